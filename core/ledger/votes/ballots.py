"""Work out which open vote a message's words are a ballot in, and how sure that is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.events import UNKNOWN_SPEAKER
from core.ledger.people import Names, stranger
from core.ledger.said import Said
from core.ledger.votes.choices import Choice, choice_in
from core.ledger.votes.floor import Setting
from core.ledger.votes.relays import named_voter
from core.ledger.votes.stances import LOOSE, Stance, stances_in
from core.ledger.votes.vote import ABSTAIN, NO, OUT, YES, Ballot, Option, Origin, Vote, naming_cues
from core.ledger.votes.wording import (
    CASTING,
    CHANGING,
    FOLLOWING,
    LATENESS,
    LEANING,
    PRAISE,
    RELAYING,
    SECONDING,
    reconsiders,
    reports_a_count,
)
from core.text.mood import is_conditional, is_guess, is_joke, is_question
from core.text.phrases import Phrases
from core.text.sentences import Clause, opening, opening_words
from core.text.subjects import terms, terms_for, terms_of

ASIDE = "it may answer something else"
RELAYED = "someone else passed it on"
UNREAD = "we could not read it"


_OWN_REASON = terms_for("same reason record")
_HAVING_VOTED = Phrases("i voted, i have|already|also|just voted")
_RELAYING_TOO = Phrases("he|she is|'s a yes|no|+1|-1, he|she is|'s +1|-1, he|she votes, texted|messaged|dmed me")
_REPEATING = Phrases("still, repeating|repeat, again, stands, sticking, keep|keeping, not changing")
_WAVERING = Phrases("""
    ->, =>, but, now, then, fine, ok, after all, makes more sense, better, go|going with, i am, i will, can live, sold,
    lets, it is, join|joining
""")
_OWN_BALLOT = Phrases("my vote|ballot|+1|-1")


class BallotReader:
    def __init__(self, said: Said, settings: Sequence[Setting], people: Names) -> None:
        """`settings` has the open votes, the latest first."""
        self._said = said
        self._settings = settings
        self._people = people
        self._words = opening_words(said.text)
        self._sentences = [sentence for sentence in opening(said.text) if not reports_a_count(sentence)]

    def ballots(self) -> list[tuple[Vote, Ballot]]:
        home = next((setting.vote for setting in self._settings if setting.is_home), None)
        if home and self._sentences and self._followed(home, self._sentences[0].words):
            return list(self._unread())
        chosen = list(self._choices())
        taken = [vote for vote, ballot in chosen if not ballot.doubt]
        stances = self._stances()
        if taken:
            # "Parquet for the format. I abstain on the scheduler."
            stances = [stance for stance in stances if stance.is_explicit and self._named(stance) not in (None, *taken)]
        found = chosen + [pair for stance in stances for pair in self._place(stance)]
        found = found or list(self._unread()) or list(self._told_of(home))
        # Whatever else it seems to say, a voter's talk of their own stance may change it.
        standing = home.ballot_of(self._said.sender) if home and home.origin is not Origin.RAISED else None
        if home and standing and reconsiders(self._words):
            is_settled = any(
                not ballot.doubt and (ballot.option is not standing.option or _REPEATING.occur_in(self._words))
                for _, ballot in found
            )
            found += [] if is_settled else [(home, self._plain(None, UNREAD))]
        if home and _RELAYING_TOO.occur_in(self._words) and all(ballot.doubt != RELAYED for _, ballot in found):
            found.append(
                (home, replace(self._plain(None, RELAYED), voter=stranger(f"someone through {self._said.sender.name}")))
            )
        if "both" in self._words:
            # One message may pass on the ballots of two people.
            second = stranger(f"someone else through {self._said.sender.name}")
            found += [(vote, replace(b, voter=second)) for vote, b in found if b.doubt == RELAYED]
        return found

    def _choices(self) -> Iterator[tuple[Vote, Ballot]]:
        seen: set[str] = set()
        offering = [setting for setting in self._settings if setting.vote.options]
        cues = naming_cues(tuple(token for sentence in self._sentences if offering for token in sentence.tokens))
        for setting in offering:
            vote = setting.vote
            may_choose = vote.may_be_named_in(cues) or ("myself" in cues or "me" in cues)
            choice = choice_in(self._sentences, vote, self._said.sender) if may_choose else None
            # Of two votes with the same option, the later one is meant.
            if choice is None or choice.option.terms & seen:
                continue
            seen |= choice.option.terms
            doubt = choice.doubt or (None if setting.is_home or choice.is_explicit else ASIDE)
            ballot = self._ballot(vote, choice, doubt)
            has_voted = vote.ballot_of(ballot.voter) is not None
            is_wavering = CHANGING.occur_in(self._words) or (setting.is_home and _WAVERING.occur_in(self._words))
            is_talk = doubt and has_voted and choice.option is not OUT and not is_wavering
            if not is_talk:
                yield vote, ballot

    def _stances(self) -> list[Stance]:
        """The one stance of a message, or one for each vote that it names."""
        stances = [s for at, sentence in enumerate(self._sentences) for s in stances_in(sentence, is_first=not at)]
        by_vote: dict[Vote | None, Stance] = {}
        for stance in stances:
            vote = self._named(stance)
            earlier = by_vote.get(vote)
            if earlier is None or (not stance.doubt and (earlier.doubt or stance.is_explicit or earlier.option is OUT)):
                by_vote[vote] = stance
            elif not stance.doubt and stance.option is not earlier.option and stance.is_signed:
                by_vote[vote] = Stance(
                    stance.option, stance.clause, stance.position, "it takes more than one side", True
                )
        if len(by_vote) > 1:
            by_vote.pop(None, None)
        return list(by_vote.values())

    def _named(self, stance: Stance) -> Vote | None:
        """The vote whose ticket or subject a stance's own words name."""
        said = set(terms(stance.clause.tokens))
        for setting in self._settings:
            if setting.vote.ticket and setting.vote.ticket in ([stance.ticket] if stance.ticket else said):
                return setting.vote
        scored = [(len(said & s.vote.subject), s.vote) for s in self._settings if s.vote.origin is not Origin.RAISED]
        best = max(scored, key=lambda pair: pair[0], default=(0, None))
        return best[1] if best[0] else None

    def _place(self, stance: Stance) -> Iterator[tuple[Vote, Ballot]]:
        named = self._named(stance)
        takes_any = stance.option in (ABSTAIN, OUT) and not stance.is_signed
        homes = [setting for setting in self._settings if setting.is_home]
        setting = next((s for s in self._settings if s.vote is named), None) or next(
            iter(homes or self._settings), None
        )
        if setting is None:
            return
        vote = setting.vote
        if not vote.is_yes_no and not takes_any:
            yield from self._seconded(setting, stance)
            setting = next((s for s in self._settings if s.vote.is_yes_no), None)
            if setting is None or named:
                return
            doubt = None if stance.is_explicit and not stance.doubt else ASIDE
            yield setting.vote, self._ballot(setting.vote, stance, doubt)
            return
        if vote.origin is Origin.RAISED and not stance.is_signed and not stance.is_explicit:
            # Where people vote with "+1", "ok" and "yes" are only talk, though praise is sometimes counted.
            if not setting.asked and PRAISE.occur_in(stance.clause.words):
                yield vote, self._ballot(vote, stance, LOOSE)
            return
        doubt = stance.doubt or (None if named else self._aside(setting, stance))
        if (
            stance.doubt
            and stance.option is NO
            and stance.clause.words[0] == "no"
            and len(stance.clause.words) > 1
            and not vote.ballot_of(self._said.sender)
        ):
            yield vote, self._plain(None, UNREAD)  # "no doubt", "no more Friday deploys": either side
            return
        standing = vote.ballot_of(self._said.sender)
        if standing and standing.option is not stance.option and not CHANGING.occur_in(self._words):
            if doubt and not stance.is_signed and not stance.is_explicit:
                return
            doubt = doubt or (None if stance.is_explicit or stance.is_signed or len(self._words) <= 3 else ASIDE)
        twins = [] if named else [s.vote for s in homes[1:] if s.vote.is_yes_no and _are_side_by_side(s.vote, vote)]
        for candidate in (vote, *twins):
            yield candidate, self._ballot(candidate, stance, "it may be for another vote" if twins else doubt)

    def _aside(self, setting: Setting, stance: Stance) -> str | None:
        """Whether a stance that names no vote may be meant for something else."""
        if stance.is_explicit and (CASTING.occur_in(self._words) or stance.option in (ABSTAIN, OUT)):
            return None
        if (
            not setting.is_home
            or setting.proposed
            or (setting.asked and not stance.is_signed and not stance.is_explicit)
        ):
            return ASIDE
        following = stance.clause.tokens[stance.position + 1 : stance.position + 4]
        is_about_another = stance.is_signed and following and following[0].word in ("to", "for", "on")
        if is_about_another and setting.vote.origin is Origin.CALLED and set(terms(following)) - _OWN_REASON:
            return ASIDE
        return ASIDE if stance.is_signed and self._people.names_in(following[:2]) else None

    def _seconded(self, setting: Setting, stance: Stance | None) -> Iterator[tuple[Vote, Ballot]]:
        """ "+1" or "same" in a vote between options may back the ballot before it."""
        vote = setting.vote
        last = next((ballot for ballot in reversed(vote.ballots) if ballot.option and not ballot.doubt), None)
        is_assent = stance is None or stance.option is YES
        if setting.is_home and is_assent and not setting.proposed and vote.ballot_of(self._said.sender) is None:
            option = last.option if last and len(self._words) <= 2 else None
            yield vote, self._plain(option, "it may back someone else's ballot")

    def _unread(self) -> Iterator[tuple[Vote, Ballot]]:
        """Words that we cannot read as a ballot, but that may be one, leave their speaker's ballot open."""
        setting = next((setting for setting in self._settings if setting.is_home), None)
        if setting is None or not self._sentences:
            return
        vote, words = setting.vote, [word for sentence in self._sentences for word in sentence.words]
        has_voted = vote.ballot_of(self._said.sender) is not None
        is_asking = all(is_question(clause) for sentence in self._sentences for clause in sentence.clauses)
        if is_asking and ("?" in words or len(words) > 3) and not (has_voted and CHANGING.occur_in(words)):
            return
        if RELAYING.occur_in(words) and vote.origin is not Origin.RAISED:
            yield vote, replace(self._plain(None, RELAYED), voter=stranger(f"someone through {self._said.sender.name}"))
        elif followed := self._followed(vote, words):
            doubt = LOOSE if has_voted else doubt_about(self._said, self._sentences[0].clauses[0], vote)
            yield vote, self._plain(followed.option, doubt)
        elif not has_voted and SECONDING.occur_in(words[:3]) and len(words) <= 8 and words[:2] != ["this", "is"]:
            yield from self._seconded(setting, None)
        elif CASTING.occur_in(words) or _OWN_BALLOT.occur_in(words):
            yield vote, self._plain(None, UNREAD)
        elif not has_voted and vote.origin is not Origin.RAISED and self._said.sender.id != vote.call.sender.id:
            is_on_topic = self._said.thread == vote.call.id or terms_of(self._said.text) & vote.subject
            is_curt = len(words) <= 3 and not setting.asked and not setting.proposed
            if is_on_topic or is_curt or LEANING.occur_in(words):
                yield vote, self._plain(None, UNREAD)

    def _told_of(self, vote: Vote | None) -> Iterator[tuple[Vote, Ballot]]:
        """ "I voted for Paris", from someone with no ballot on record, may be their way of casting it."""
        if vote and vote.ballot_of(self._said.sender) is None and _HAVING_VOTED.occur_in(self._words):
            yield vote, self._plain(None, UNREAD)

    def _followed(self, vote: Vote, words: list[str]) -> Ballot | None:
        """The ballot that "same as Mo" or "I'm with Mo" takes over."""
        cue = FOLLOWING.find(words[:4])
        name = cue and self._people.name_at(self._sentences[0].tokens, cue[1])
        return vote.ballot_of(name.people[0]) if name and len(name.people) == 1 and len(words) <= name.end + 3 else None

    def _plain(self, option: Option | None, doubt: str | None) -> Ballot:
        return Ballot(voter=self._said.sender, option=option, said=self._said, order=self._said.order, doubt=doubt)

    def _ballot(self, vote: Vote, reading: Stance | Choice, doubt: str | None) -> Ballot:
        voter = self._said.sender
        if named := named_voter(reading.clause, reading.position, vote, self._people, voter):
            person, is_relayed = named
            voter, doubt = (person, RELAYED) if is_relayed else (voter, ASIDE)
        doubt = doubt or doubt_about(self._said, reading.clause, vote)
        if voter == UNKNOWN_SPEAKER:
            voter, doubt = stranger(f"{UNKNOWN_SPEAKER.name} {self._said.id}"), "it is not known who said it"
        return Ballot(voter=voter, option=reading.option, said=self._said, order=self._said.order, doubt=doubt)


def doubt_about(said: Said, clause: Clause, vote: Vote) -> str | None:
    """What can put even a plainly worded ballot in doubt."""
    words = opening_words(said.text)
    if vote.is_over(said.order) or (LATENESS.occur_in(words) and is_conditional(clause)):
        return "it came after the vote had closed"
    if is_conditional(clause):
        return "it has a condition"
    if said.unsure:
        return "it may have been misheard" if said.message.unsure else "it was edited later"
    if vote.multiple:
        return "several options may be chosen"
    return LOOSE if is_guess(clause) or (is_joke(words) and "kidding" in words) or "jk" in words else None


def _are_side_by_side(earlier: Vote, later: Vote) -> bool:
    """Whether two votes were put together, with no ballot between them."""
    is_called = earlier.origin is later.origin is Origin.CALLED
    return (
        is_called and later.call.at - earlier.call.at < 600 and all(b.order > later.call.order for b in earlier.ballots)
    )
