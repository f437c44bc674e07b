"""Claims about one person's ballot: "Ana voted for Redis", "Bo didn't vote", "I never voted no"."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.claims.actors import Party, predicate_at
from core.claims.kind import Kind
from core.claims.readings import for_each_person
from core.claims.scene import Scene
from core.claims.tallies import SIDES
from core.claims.vote_scope import (
    VoteClaim,
    check_against_votes,
    cite,
    is_about_what_would_stop,
    may_have_votes,
    strange_words,
    votes_meant,
)
from core.events import Person
from core.findings import Ruling, Severity
from core.ledger.topics import SIGNED, VOTING
from core.ledger.votes.tally import Tally
from core.ledger.votes.vote import ABSTAIN, NO, OUT, YES, Option, Origin, Vote
from core.text.mood import is_asserted
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause
from core.text.subjects import term_of

_VOTING = Phrases("""
    voted, vote, cast|submitted a|his|her|their|my|its vote|ballot, cast, participate|participated in the vote|poll,
    take|took|taken part in the vote|poll
""")
# These are about a ballot only where an option of the vote follows.
_CHOOSING = Phrases("""
    picked|pick|chose|choose|chosen|backed|back|supported|support|selected, went|go|gone for|with, opted for,
    gave|give|given, was|were|is|'s a|for|against|in|voting, was|were|is|'s +1|-1, votes,
    's vote|ballot|pick was|is|went, 's current|final vote was|is, plumped for, said yes|no|yay|nay|aye,
    changed|switched|moved his|her|their|its vote to, is|'s|was in the, is|'s|was on team
""")
_SIDED = (
    (Phrases("abstained|abstain"), ABSTAIN),
    (Phrases("+1ed, upvoted"), YES),
    (Phrases("-1ed, objected|object|opposed|vetoed|dissented, downvoted"), NO),
)
_ONLY_ONE = Phrases(
    "was|is|am|were|are|'s the only one|person|ones|vote who|that|to, was|is|am|'s the only|sole|lone, was alone in"
)
_PRESENT = words_in("vote pick choose back support go give abstain object participate take")
_OTHER_SENSES = words_in("out off with twice first last late")
_AFTERTHOUGHTS = words_in("too well also either times both already end same yet record and camp column")
TRIGGERS = words_in(
    "voted vote votes cast ballot picked pick chose chosen backed supported selected went opted gave abstained "
    "abstain <digit> submitted said downvoted upvoted voting objected opposed vetoed dissented favour favor against "
    "only yes no camp team"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class TargetClaim(VoteClaim):
    voters: Party
    verb: tuple[int, int]
    is_present: bool  # "Ana is +1" may pass on a ballot that she has not cast herself
    negated: bool
    only: bool


def read(scene: Scene) -> Iterator[TargetClaim]:
    if not (scene.said.topics & (VOTING | SIGNED) or scene.is_near_vote):
        return
    for clause in scene.clauses(TRIGGERS):
        only = _ONLY_ONE.find(clause.words)
        for phrases in (_VOTING, _CHOOSING, *(phrases for phrases, _ in _SIDED)):
            claims = (_claim(clause, verb, only, scene) for verb in phrases.spans(clause.words))
            if claim := next(filter(None, claims), None):
                yield claim
                break
        else:
            if only and (claim := _claim(clause, only, only, scene)):
                yield claim


def _claim(clause: Clause, verb: tuple[int, int], only: tuple[int, int] | None, scene: Scene) -> TargetClaim | None:
    predicate = predicate_at(clause, only[0] if only and only[0] <= verb[0] else verb[0], scene)
    word = clause.words[verb[0]]
    # "I vote for X" and "I don't vote" are ballots; only "did" makes a bare verb a report.
    is_report = (
        word not in _PRESENT or only or not {"did", "yet", "failed", "forgot"}.isdisjoint(clause.words[: verb[0]])
    )
    if not predicate.subject or not predicate.subject.members or not is_report or not is_asserted(clause, verb[0]):
        return None
    if (predicate.passive and word == "voted") or clause.word(verb[1]) in _OTHER_SENSES:
        return None
    is_present = word in ("is", "'s", "votes") and "vote" not in clause.words and not only
    if only and "not" in clause.words[only[1] :]:
        return None
    if is_present and (predicate.subject.members[0][0].id == scene.speaker.id or "now" in clause.words):
        return None
    says_vote = (
        word in ("voted", "vote", "cast", "abstained", "abstain", "downvoted", "upvoted", "+1ed", "-1ed", "submitted")
        or "vote" in clause.words
    )

    def fits(vote: Vote) -> bool:
        return _object(clause, verb, vote, predicate.subject) is not None

    votes = votes_meant(scene, clause.part(verb[0]), fits) if may_have_votes(scene) else []
    if not votes and not says_vote:
        return None
    if (
        votes
        and not says_vote
        and (
            (votes[0].origin is Origin.RAISED and "+1" not in clause.words and "-1" not in clause.words)
            or _object(clause, verb, votes[0], predicate.subject) == [None]
        )
    ):
        return None
    return TargetClaim(
        span=clause.span(predicate.start),
        clause=clause,
        vote=votes[0] if votes else None,
        others=tuple(votes[1:]),
        voters=predicate.subject,
        verb=verb,
        is_present=is_present,
        negated=predicate.negated,
        only=bool(only) or clause.word(predicate.start - 1) == "only",
    )


def _object(clause: Clause, verb: tuple[int, int], vote: Vote, voters: Party | None) -> list[Option | None] | None:
    """The option that follows the verb, [None] where none does, or None where the words do not fit this vote."""
    rest = clause.part(verb[1])
    if "and" in rest.words[1:]:
        rest = rest.part(0, rest.words.index("and", 1))
    read = {position for position, word in enumerate(rest.words) if word in _AFTERTHOUGHTS}
    option = next((side for phrases, side in _SIDED if phrases.length_at(clause.words, verb[0])), None)
    if option and option is not ABSTAIN and not vote.is_yes_no:
        return None
    if namings := vote.namings(rest.tokens, markers=len(rest.words) <= 2):
        if (len(namings) > 1 and "over" not in rest.words and "not" not in rest.words) or "against" in rest.words:
            return None
        option = option or namings[0].option
        read |= {position for naming in namings for position in range(naming.start, naming.end)}
    elif {"herself", "himself", "myself", "themselves", "itself"} & set(rest.words) and voters:
        if (option := vote.option_for(voters.members[0][0])) is None:
            return None
    elif side := _side(clause.part(verb[1] - 1), vote):
        if rest.word(0) in ("against", "for") and is_about_what_would_stop(rest, vote):
            return None
        option = option or side[0]
        read |= {position - 1 for position in range(*side[1])}
    elif option is None and (rest.word(0) in ("for", "to") or clause.words[verb[0]] in ("backed", "supported")):
        is_subject = any(
            term_of(word) in vote.subject or word in ("it", "this", "that", "motion", "proposal") for word in rest.words
        )
        if (
            not vote.is_yes_no
            or not is_subject
            or is_about_what_would_stop(rest, vote)
            or {"keep", "keeping", "not", "stay", "leave"} & set(rest.words)
        ):
            return None
        option = YES
    return None if strange_words(rest, vote, read or {-1}) else [option]


def _side(words: Clause, vote: Vote) -> tuple[Option, tuple[int, int]] | None:
    found = [(span, side) for phrases, side in SIDES if (span := phrases.find(words.words[:8]))]
    if not found:
        return (ABSTAIN, (1, 2)) if words.word(1) == "0" else (NO, (0, 0)) if "down" in words.words[:3] else None
    span, side = min(found, key=lambda pair: pair[0])
    return (side, span) if vote.is_yes_no or side is ABSTAIN else None


def check(claim: TargetClaim, scene: Scene) -> Ruling:
    """Compare what is said of each person with their ballots."""

    def against(tally: Tally) -> Ruling | None:
        [option] = _object(claim.clause, claim.verb, tally.vote, claim.voters) or [None]
        ruling = for_each_person(claim.voters, lambda person: _check_person(person, option, claim, tally, scene))
        if claim.only and option and not claim.negated and ruling.verdict is not ruling.verdict.CONTRADICTED:
            return _check_nobody_else(option, claim, tally) or ruling
        return ruling

    return check_against_votes(claim, scene, against)


def _check_person(person: Person, option: Option | None, claim: TargetClaim, tally: Tally, scene: Scene) -> Ruling:
    standing = tally.standing_of(person)
    own = [ballot for ballot in tally.vote.ballots if ballot.voter.id == person.id]
    wanted = {option} if option else set(tally.vote.choices)
    # Abstaining and not voting are each often said for the other.
    allowed = wanted | ({OUT} if option is ABSTAIN else {ABSTAIN} if option is None else set())
    ever = [ballot for ballot in own if ballot.option in wanted and not ballot.doubt]
    last = next((ballot for ballot in reversed(own) if not ballot.doubt), None)
    shown = f"The record shows {_ballot_in_words(person, last.option if last else None)}."
    evidence = cite(standing.ballots)
    if standing.options <= wanted:
        holds: bool | None = True
    elif claim.negated and ever and option and "never" in claim.clause.words:
        shown, evidence, holds = f"The record shows {_ballot_in_words(person, option)} at one point.", cite(ever), True
    elif (
        (own and last is None)
        or (ever and not claim.is_present and "still" not in claim.clause.words)
        or (standing.options & allowed and (own or option is not ABSTAIN or not claim.negated))
    ):
        holds = None
    else:
        holds = False
    if claim.negated and last and last.option is OUT and not ever:
        holds = False
    if holds is None:
        why = "Their ballot changed, or is in doubt." if last else "Something that they said may be one."
        return Ruling.disputed(f"{shown} {why}", cite(own))
    if holds != claim.negated:
        return Ruling.supported(shown, evidence)
    if claim.is_present and last is None:
        return Ruling.unverifiable(f"{shown} This may be passing one on.")
    if not own and not _is_silent(person, tally.vote, scene):
        return Ruling.unverifiable(f"{shown} They may have voted in a way that we cannot see.")
    actual = last.option.label if last and last.option else None
    return Ruling.contradicted(shown, evidence or [tally.vote.call.cite()], severity=Severity.ERROR, actual=actual)


def _is_silent(person: Person, vote: Vote, scene: Scene) -> bool:
    """Whether someone of this channel said nothing since a formal call that could have been a ballot."""
    since = [said for said in scene.view.history if said.order >= vote.call.order and said.sender.id == person.id]
    is_known = vote.origin is Origin.CALLED and person.id in scene.people.known
    return is_known and all(said is not vote.call and len(said.text) > 30 for said in since)


def _check_nobody_else(option: Option, claim: TargetClaim, tally: Tally) -> Ruling | None:
    named = {person.id for people in claim.voters.members for person in people}
    others = [ballot for ballot in tally.of(option).ballots if ballot.voter.id not in named]
    if not others:
        return None
    shown = f"The record shows {_ballot_in_words(others[0].voter, option)} too."
    return Ruling.contradicted(shown, cite(others), severity=Severity.ERROR, actual=tally.of(option).certain)


def _ballot_in_words(person: Person, option: Option | None) -> str:
    if option is None:
        return f"no certain ballot from {person.name}"
    what = {YES: "voted yes", NO: "voted no", ABSTAIN: "abstained", OUT: "chose not to vote"}
    return f"that {person.name} {what.get(option, f'voted for {option.label}')}"


KIND = Kind(name="vote_target", triggers=TRIGGERS, read=read, check=check)
