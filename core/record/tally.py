"""What a vote's ballots allow: for each option a range, from the certain ballots to all that are possible."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from core.acts.votes import ABSTAIN, NO, YES, OpenVote, Threshold, VoteRules
from core.events import NO_TIME, Person
from core.findings import Evidence
from core.record.ballots import ANY, OUT, Cast
from core.record.entries import Turn

MOMENTS = 300  # a tally may have been typed before a change that is this many seconds old
COUNTLESS = 10**9  # the most ballots that a gap may hide


@dataclass(slots=True)
class Standing:
    """Where one person stands."""

    voter: Person
    ballots: list[Cast] = field(default_factory=list)  # the certain ones that stand: one, unless several may be chosen
    doubtful: list[Cast] = field(default_factory=list)  # those since
    otherwise: set[str] = field(default_factory=set)  # where else they may stand

    @property
    def chosen(self) -> set[str]:
        return {option for ballot in self.ballots for option in ballot.options} or {OUT}

    def may_choose(self, options: Collection[str]) -> bool:
        return ANY in self.otherwise or not (self.chosen | self.otherwise).isdisjoint(options)

    def must_choose(self, options: Collection[str]) -> bool:
        return not self.chosen.isdisjoint(options) and self.otherwise <= self.chosen.union(options)


@dataclass(frozen=True, slots=True)
class Tally:
    certain: int  # by each person's last certain ballot
    least: int
    most: int
    ballots: tuple[Cast, ...] = ()  # the certain ones
    doubtful: tuple[Cast, ...] = ()  # those that may add to them

    def allows(self, number: int) -> bool:
        return self.least <= number <= self.most


@dataclass(frozen=True, kw_only=True)
class Vote:
    turn: Turn  # the message that opened it
    call: OpenVote
    question: Evidence  # the call's words, or the proposal's
    rules: VoteRules  # the call's, with those stated apart from it
    labels: dict[str, str]  # every option that was offered or chosen, with its name for people
    casts: tuple[Cast, ...]  # oldest first
    closing: Turn | None
    unrecorded: tuple[Person, ...]  # each of them may have cast any ballot
    whole: bool  # False where a gap may hide any number of ballots
    # Only in a vote that is read `in_favour_of` a speaker.
    speaker: Person | None = None
    now: float = NO_TIME

    @property
    def id(self) -> str:
        return self.turn.id

    @property
    def is_motion(self) -> bool:
        return YES in self.labels and self.labels.keys() <= {YES, NO}

    @property
    def is_hidden(self) -> bool:
        return self.call.hidden and not self.call.counts

    @property
    def has_passed(self) -> bool:
        """Whether it is a motion that passes under every reading of its ballots and rules."""
        return self.is_motion and self.could_pass() == (True, False)

    def option(self, label: str) -> str:
        """The vote's own spelling of an option."""
        return next((option for option in self.labels if option.casefold() == label.casefold()), label)

    def in_favour_of(self, speaker: Person, now: float) -> Self:
        """With all that could excuse a claim: the speaker's unspoken ballot, late ones, and fresh changes undone."""
        return replace(self, speaker=speaker, now=now)

    def binding(self) -> Self:
        return replace(self, casts=tuple(cast for cast in self.casts if cast.binding))

    @cached_property
    def standings(self) -> dict[str, Standing]:
        standings: dict[str, Standing] = {}
        for cast in self.casts:
            self._take(cast, standings.setdefault(cast.voter.id, Standing(cast.voter)))
        unspoken = [*self.unrecorded]
        has_voted = self.speaker and self.speaker.id in standings and standings[self.speaker.id].ballots
        if self.speaker and not has_voted and not self.turn.message.terms:
            unspoken.append(self.speaker)
        for person in unspoken:
            if not self.rules.voters or any(person.id in who for who in self.rules.voters):
                standings.setdefault(person.id, Standing(person)).otherwise.add(ANY)
        for standing in standings.values() if self.rules.unknown_voters else ():
            standing.otherwise.add(OUT)
        return standings

    def _take(self, cast: Cast, standing: Standing) -> None:
        is_fresh = cast.changed_at is not None and self._is_fresh(cast.changed_at)
        is_removed = cast.changed_at is not None and not cast.source.is_verbatim
        if (cast.weak and standing.ballots) or (is_removed and not is_fresh):
            return
        if cast.doubt:
            standing.doubtful.append(cast)
            if self.speaker or not (cast.late or is_removed or not cast.binding):
                standing.otherwise |= cast.options
            return
        if self.call.multiple and OUT not in cast.options:
            standing.ballots = [*(each for each in standing.ballots if OUT not in each.options), cast]
            return
        before = standing.chosen | standing.otherwise if standing.ballots and self._is_fresh(cast.order[0]) else set()
        # A reaction that was taken back a moment ago gave way to this ballot.
        before.update(*(each.options for each in standing.doubtful if each.changed_at and self.speaker))
        standing.ballots, standing.doubtful = [cast], []
        standing.otherwise = {ANY} if is_fresh else before

    def _is_fresh(self, at: float) -> bool:
        return at != NO_TIME and 0 <= self.now - at < MOMENTS

    def standing_of(self, person: Person) -> Standing:
        return self.standings.get(person.id) or Standing(person)

    def tally(self, option: str) -> Tally:
        if shown := dict(zip(self.call.options, self.call.counts, strict=False)):
            count = shown.get(option, 0)
            return Tally(count, count, count, self._tally([option]).ballots)
        # To say "I'm not voting" may be counted as abstaining.
        withdrawn = [each for each in self.standings.values() if each.ballots and each.chosen == {OUT}]
        tally = self._tally([option])
        return replace(tally, most=tally.most + len(withdrawn)) if option == ABSTAIN else tally

    def turnout(self, *, abstaining: bool = False) -> Tally:
        """How many people chose an option or, with `abstaining`, took part at all."""
        if counts := self.call.counts:
            return Tally(sum(counts), max(counts) if self.call.multiple else sum(counts), sum(counts))
        return self._tally([*self.labels, ABSTAIN] if abstaining else self.labels)

    def _tally(self, options: Collection[str]) -> Tally:
        everyone = self.standings.values()
        possible = [each for each in everyone if each.may_choose(options)]
        certain = [each for each in possible if not each.chosen.isdisjoint(options)]
        is_seen = self.whole and not self.is_hidden
        return Tally(
            certain=len(certain),
            least=sum(each.must_choose(options) for each in certain) if is_seen else 0,
            most=len(possible) if is_seen else COUNTLESS,
            ballots=tuple(_last_for(each.ballots, options) for each in certain),
            doubtful=tuple(each.doubtful[-1] for each in possible if each.doubtful and each.chosen.isdisjoint(options)),
        )

    def ranking(self) -> list[tuple[str, Tally]]:
        """Most certain ballots first. Abstentions are not in it."""
        return sorted(((option, self.tally(option)) for option in self.labels), key=lambda pair: -pair[1].certain)

    def could_pass(self) -> tuple[bool, bool]:
        """Whether the ballots and rules allow a motion to pass, and whether they allow it to fail."""
        vote, rules = self.binding(), self.rules
        yes, no, took_part = vote.tally(YES), vote.tally(NO), vote.turnout(abstaining=True)
        can_pass = _passes(rules, yes.most, no.least, took_part.most)
        can_fail = not _passes(rules, yes.least, no.most, took_part.least)
        if rules.threshold is Threshold.UNKNOWN:
            return yes.most > 0, True
        return can_pass, can_fail or (rules.needed is not None and yes.least <= no.most)


def _passes(rules: VoteRules, yes: int, no: int, took_part: int) -> bool:
    if not yes or took_part < (rules.quorum or 0) or yes < (rules.needed or 0) or (rules.veto and no):
        return False
    if rules.threshold is Threshold.UNANIMOUS:
        return not no and yes >= len(rules.voters)
    if rules.threshold is Threshold.TWO_THIRDS:
        return yes >= 2 * no
    return yes > no or (rules.needed is not None and rules.threshold is None)


def _last_for(ballots: Iterable[Cast], options: Collection[str]) -> Cast:
    return [ballot for ballot in ballots if not ballot.options.isdisjoint(options)][-1]
