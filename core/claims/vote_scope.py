"""Which vote a claim is about: what the three kinds of claim on votes share."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from itertools import pairwise

from core.claims.kind import Claim
from core.claims.readings import at_most_disputed
from core.claims.scene import Scene
from core.erased_words import has_expired
from core.findings import Evidence, Ruling, Verdict
from core.ledger.topics import OFFERING, SIGNED, VOTING
from core.ledger.votes.calls import PROCEDURE_TERMS, VOTE_NOUNS, ticket_in
from core.ledger.votes.tally import Tally
from core.ledger.votes.vote import Ballot, Origin, Vote
from core.text.mood import is_limited_in_time
from core.text.periods import DAY, HOUR, time_positions
from core.text.phrases import Phrases, words_in
from core.text.places import is_out_of_sight, names_private_talk
from core.text.sentences import Clause, opening_words
from core.text.subjects import FUNCTION_WORDS, is_akin, is_content, term_of, terms, terms_for, terms_of
from core.text.tokens import Token

# How long after its last ballot a vote is still "the vote", for a claim that does not say which it means.
_REMEMBERED = {Origin.CALLED: 4 * DAY, Origin.CAST: DAY, Origin.ASKED: 4 * HOUR, Origin.RAISED: HOUR / 3}
_EARLIER_ROUND = Phrases(
    "first|original|initial|earlier|previous|old|last|1st round|vote|poll|ballot, first time, round one|1"
)
_LATER_ROUND = Phrases(
    "revote, runoff, second|new|latest|2nd|this|final round|time|one|poll, second|new vote, round two|2"
)
_HISTORY = Phrases("""
    originally, initially, at first, before, until, at one point, for a while, earlier, ago, previously, used to,
    briefly, when, without counting|him|her|me, excluding, not counting, apart from, except, besides, other than, among,
    aside, changed, switched, all|everyone but, close to, far from, hardly unanimous, anything but, much for, margin,
    the first 2|two|3|three, across, minimum, quorum, outstanding, waiting on|for, came in after, else,
    other|new votes|vote, from me, wins|won for me, and i make, twice, long run, me over,
    last job|year|company|quarter|season|term
""")
_NOT_OURS = Phrases("""
    counts double|twice, binding, non-binding, proxy|proxies, absentee, postal, weighted, upvotes, electoral, senate,
    congress
""")
VOTE_TALK = PROCEDURE_TERMS | terms_for(
    "count tally total result final score current summary standing record note end first second original last latest "
    "overall altogether official clear easily comfortably narrowly outright fair square landslide mile hand team way "
    "thing plan idea panel three-way four-way increase change request reckoning surprisingly recorded formal earlier "
    "round"
)
_MOST_CITED = 40
_OUTBURST = re.compile(r"(?:aw+|ye+s+|yay+|wo+(?:ho+)?|wel+p|dam+n|ha+h?|lo+l|ug+h|o+f|pretty|looks|seems|ez|gg)")
_UNBINDING = words_in("lets despite like same by lol lmao and too again yet ty thanks last along")
_SUPPOSING = words_in("more another flip flips convince switch switches change changes persuade")
_STOPPING = terms_for("freeze stop ban drop remove cancel block pause disable kill sunset deprecate skip")
_ITEMS = words_in("ticket issue pr rfc proposal item")
_SINCE = words_in("so but because since")


@dataclass(frozen=True, slots=True, kw_only=True)
class VoteClaim(Claim):
    clause: Clause
    vote: Vote | None  # None where the claim is about no vote on record
    others: tuple[Vote, ...] = ()  # earlier votes that it could be about instead


def may_have_votes(scene: Scene) -> bool:
    """A cheap test, before any vote is read."""
    if scene.said.topics & VOTING or any(said.topics & (VOTING | SIGNED) for said in scene.view.recent(400, 14 * DAY)):
        return True
    return any(said.topics & OFFERING or scene.view.is_annotated(said.id) for said in scene.view.recent(20, DAY))


def votes_meant(scene: Scene, clause: Clause, fits: Callable[[Vote], bool] = lambda _: True) -> list[Vote]:
    """The votes that a clause may be about, the likeliest first."""
    words = [*clause.before, *clause.words]
    own_part = _own_part(clause)
    votes = [vote for vote in reversed(scene.votes) if _is_real(vote) and fits(vote)]
    votes = [
        vote for vote in votes if not _numbers_another(clause.sentence.words[: clause.offset + len(clause.words)], vote)
    ]
    if _NOT_OURS.occur_in([*clause.before, *own_part]):
        return []
    if names_private_talk(own_part):
        return []
    if is_out_of_sight(own_part, meetings=True):
        # In a vote on moving standup, "on moving standup" is the subject and not the place.
        votes = [
            vote
            for vote in votes
            if not is_out_of_sight([word for word in own_part if term_of(word) not in vote.subject], meetings=True)
        ]
    if ticket := ticket_in(clause.text()) or ticket_in(
        clause.sentence.source[clause.sentence.start : clause.span()[1]]
    ):
        named = [vote for vote in votes if ticket == vote.ticket or ticket in terms_of(vote.call.text)]
        votes = [vote for vote in named if vote.ticket in (None, ticket)]
    is_pointed = bool(ticket)
    period = scene.period(clause.words) or scene.period(clause.before) or scene.period(own_part)
    if period:
        on_topic = [vote for vote in votes if _is_subject(own_part, vote)]
        votes = [vote for vote in votes if period.holds(vote.call.at) or period.holds(vote.latest.at)] or on_topic
        is_pointed = is_pointed or not on_topic
    if _EARLIER_ROUND.occur_in(words) and len(votes) == 1 and votes[0] is not scene.votes[-1]:
        return votes
    said = _terms(clause) or set(terms(clause.sentence.tokens[: clause.offset]))
    best = max((len(said & vote.subject) for vote in votes), default=0)
    in_thread = [vote for vote in votes if scene.said.thread in (vote.call.root, vote.latest.root)]
    if in_thread and max(len(said & vote.subject) for vote in in_thread) >= best:
        votes, is_pointed = in_thread, True
    elif best:
        votes = [vote for vote in votes if len(said & vote.subject) == best]
    elif scene.said.thread:
        return []
    if _EARLIER_ROUND.occur_in(words):
        return votes[1:] or ([] if _is_rerun(votes) or "last" in words else votes)
    if _LATER_ROUND.occur_in(words):
        return votes[:1]
    patience = 4 if best else 1
    return [
        vote
        for vote in votes
        if (is_pointed and vote.origin is not Origin.RAISED)
        or scene.now - vote.latest.at <= patience * _REMEMBERED[vote.origin]
    ]


def _numbers_another(words: list[str], vote: Vote) -> bool:
    """ "Build 901", where the vote was on build 902."""
    ours = {pair for pair in pairwise(opening_words(vote.call.text)) if pair[1].isdigit() and pair[0] in words}
    numbered = {name for name, _ in ours if name not in FUNCTION_WORDS | VOTE_NOUNS} - {
        term for option in vote.options for term in option.terms
    }
    theirs = {(name, number) for name, number in pairwise(words) if name in numbered and number.isdigit()}
    # "Ticket 99" and "2.3.0", where the vote names neither.
    labels = {
        number for name, number in pairwise(words) if (name in _ITEMS and number.isdigit()) or number.count(".") == 2
    }
    labels |= {word for word in words[:1] if word.count(".") == 2}
    is_unknown = any(label[0].isdigit() and label not in vote.call.text and label != vote.ticket for label in labels)
    return (is_unknown and not vote.ticket) or (bool(theirs) and theirs.isdisjoint(ours))


def _is_real(vote: Vote) -> bool:
    """A question that offered a choice is a vote only once people have answered it as one."""
    return vote.origin is not Origin.ASKED or sum(not ballot.doubt for ballot in vote.ballots) > 1


def _own_part(clause: Clause) -> list[str]:
    """The sentence, without the reason or the consequence that follows."""
    after = clause.after
    end = next((at for at, word in enumerate(after) if word in _SINCE or word == "i"), len(after))
    before = [] if clause.before[-1:] == ["that"] else clause.before
    return [*before, *clause.words, *after[:end]]


def _terms(clause: Clause) -> set[str]:
    return set(terms(clause.tokens)) - VOTE_TALK


def _is_subject(words: list[str], vote: Vote) -> bool:
    """In a vote on Friday deploys, "Friday" does not say when the vote was."""
    return any(term_of(words[position]) in vote.subject for position in time_positions(words))


def _is_rerun(votes: list[Vote]) -> bool:
    return any(vote.is_rerun for vote in votes)


def is_about_what_would_stop(words: Clause, vote: Vote) -> bool:
    """In a vote on freezing deploys, whoever is "against deploys" votes yes."""
    named = set(terms(words.tokens))
    return bool(named & vote.subject - VOTE_TALK) and bool(_STOPPING & vote.subject) and _STOPPING.isdisjoint(named)


def strange_words(clause: Clause, vote: Vote, read: Collection[int]) -> list[int]:
    """The positions, outside those already `read`, of words that have nothing to do with the vote."""
    when = time_positions(clause.words)
    return [
        position
        for position, token in enumerate(clause.tokens)
        if position not in read
        and position not in when
        and is_strange(token, vote)
        and _is_bound(clause, position, read)
    ]


def _is_bound(clause: Clause, position: int, read: Collection[int]) -> bool:
    """Whether a word is part of the claim ("won the quiz"), not an outburst beside it ("won lets go")."""
    if position < min(read, default=0):
        return position > 0 or not _OUTBURST.fullmatch(clause.words[0])
    before = clause.words[max(read, default=-1) + 1 : position]
    return position < max(read, default=0) or not before or _UNBINDING.isdisjoint(before)


def is_strange(token: Token, vote: Vote) -> bool:
    term = term_of(token.word)
    is_outburst = _OUTBURST.fullmatch(token.word)
    return (
        is_content(token)
        and not is_outburst
        and term not in VOTE_TALK
        and term != vote.ticket
        and not _is_like(term, vote.subject)
    )


def _is_like(term: str, subject: set[str]) -> bool:
    """Looser than elsewhere, since a vote has few rivals: "the extension" is about "extending"."""
    return is_akin(term, subject) or (
        len(term) > 6 and any(len(other) > 5 and other[:5] == term[:5] for other in subject)
    )


def check_against_votes(claim: VoteClaim, scene: Scene, check: Callable[[Tally], Ruling | None]) -> Ruling:
    """Run a check on the vote that is meant, and hold back a red that another reading would not give."""
    if claim.vote is None or not (claim.vote.ballots or claim.vote.origin is Origin.CALLED):
        return Ruling.unverifiable("No such vote is on record here.")
    vote = claim.vote
    ruling = check(tally_of(vote, scene))
    if ruling is None or not vote.ballots:
        return Ruling.unverifiable("The ballots on record here do not settle it.")
    if not is_whole(vote, scene):
        if ruling.verdict is Verdict.SUPPORTED:
            return Ruling.disputed(
                f"{ruling.explanation} Part of the vote is missing from the record.", ruling.evidence
            )
        return Ruling.unverifiable("Part of the vote is missing from the record.")
    if all(ballot.doubt for ballot in vote.ballots) and vote.origin is not Origin.RAISED:
        return at_most_disputed(ruling, "No ballot here is certain, so the vote may have been held elsewhere.")
    if (period := scene.period(claim.clause.words)) and has_expired(scene.view.recorded_gaps, period.start):
        return at_most_disputed(ruling, "The vote that is meant may be older than the record.")
    if _HISTORY.occur_in(
        [word for word, after in pairwise([*_own_part(claim.clause), ""]) if after != "now"]
    ) and not _EARLIER_ROUND.occur_in(claim.clause.words):
        return at_most_disputed(ruling, "The claim may be about an earlier stage of the vote, or a part of it.")
    if _is_consequence(claim.clause) or is_limited_in_time(claim.clause):
        return at_most_disputed(ruling, "The claim may be about another time.")
    for other in claim.others[:3]:
        alternative = check(tally_of(other, scene))
        is_rival = other.origin is not Origin.RAISED and vote.call.at - other.latest.at < 2 * DAY
        if is_rival and alternative and alternative.verdict is Verdict.SUPPORTED:
            return at_most_disputed(ruling, "It is true of an earlier vote.")
    return ruling


def _is_consequence(clause: Clause) -> bool:
    """ "One more vote and it's a tie"."""
    return clause.words[0] == "and" and len(clause.before) <= 6 and not _SUPPOSING.isdisjoint(clause.before)


def tally_of(vote: Vote, scene: Scene) -> Tally:
    return Tally(vote, now=scene.now, announcer=scene.speaker, unrecorded=scene.view.unrecorded(vote.call.at))


def is_whole(vote: Vote, scene: Scene) -> bool:
    if vote.origin is not Origin.CALLED and scene.view.unrecorded(vote.call.at - HOUR):
        return False  # its call may have come from someone who is forgotten, or is not recorded
    # A vote that nobody called may have begun before its first ballot that we have.
    since = vote.call.at - (0 if vote.origin is Origin.CALLED or vote.ticket else HOUR)
    return scene.view.is_whole(since, thread=vote.call.root) and scene.is_whole(since, thread=vote.call.thread)


def cite(ballots: Iterable[Ballot]) -> list[Evidence]:
    return [ballot.cite() for ballot in ballots][:_MOST_CITED]


def counted(number: int, noun: str = "vote") -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
