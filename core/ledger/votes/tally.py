"""What a vote's ballots allow: for each option a range, from the certain ballots to all that are possible."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from operator import attrgetter

from core.events import NO_TIME, Person
from core.ledger.votes.vote import ABSTAIN, NO, OUT, YES, Ballot, Option, Vote

# A tally may have been typed before a change that is this fresh.
MOMENTS = 300


@dataclass(slots=True)
class Standing:
    """Where one person stands: every option that their ballots leave open."""

    voter: Person
    options: set[Option] = field(default_factory=lambda: {OUT})
    ballots: list[Ballot] = field(default_factory=list)  # the last certain one, and any doubtful ones since


@dataclass(frozen=True, slots=True)
class Count:
    certain: int
    most: int
    ballots: tuple[Ballot, ...]  # the certain ones
    doubtful: tuple[Ballot, ...]
    least: int

    def allows(self, number: int) -> bool:
        return self.least <= number <= self.most


class Tally:
    """`unspoken` people may have voted either way without a word here: the announcer, and anyone who opted out."""

    def __init__(
        self, vote: Vote, *, now: float = NO_TIME, announcer: Person | None = None, unrecorded: Iterable[Person] = ()
    ) -> None:
        self.vote = vote
        self.standings: dict[str, Standing] = {}
        self._everything = {*vote.choices, ABSTAIN, OUT}
        for ballot in sorted(vote.ballots, key=attrgetter("order")):
            # From whoever keeps the count, "PR-12: +1" may have been a count too.
            is_count = (
                announcer and ballot.voter.id == announcer.id and vote.ticket and vote.ticket in ballot.said.text[:12]
            )
            self._take(replace(ballot, doubt="it may be an earlier count") if is_count else ballot, now)
        # What each person's own ballots say, before anything unspoken is allowed for.
        self._spoken = {key: set(standing.options) for key, standing in self.standings.items()}
        if announcer and all(ballot.doubt for ballot in self.standing_of(announcer).ballots):
            # A figure for an option that all its voters have left is their old count, not a silent vote.
            held = {option for standing in self.standings.values() for option in standing.options}
            left = {ballot.option for ballot in vote.ballots if ballot.option} - held
            self.standing_of(announcer).options |= self._everything - left
        for person in unrecorded:
            self.standing_of(person).options |= self._everything

    def standing_of(self, person: Person) -> Standing:
        return self.standings.setdefault(person.id, Standing(person))

    def _take(self, ballot: Ballot, now: float) -> None:
        standing = self.standing_of(ballot.voter)
        options = {ballot.option} if ballot.option else self._everything
        edited_at = ballot.said.message.edited_at
        if ballot.mark is None and edited_at and 0 <= now - edited_at < MOMENTS:
            options = self._everything
        is_fresh_change = standing.ballots and ballot.order[0] != NO_TIME and 0 <= now - ballot.order[0] < MOMENTS
        if ballot.doubt or is_fresh_change:
            standing.options |= options
            standing.ballots.append(ballot)
        else:
            standing.options = set(options)
            standing.ballots = [ballot]

    def count(self, options: Collection[Option], *, perhaps: Collection[Option] = ()) -> Count:
        """How many people chose one of these options; those who chose one in `perhaps` may be counted too."""
        wanted, allowed = set(options), {*options, *perhaps}
        sure = [s for key, s in self.standings.items() if self._spoken.get(key, {OUT}) <= wanted and s.ballots]
        possible = [s for s in self.standings.values() if s.options & allowed]
        return Count(
            certain=len(sure),
            least=sum(s.options <= wanted for s in sure),
            most=len(possible),
            ballots=tuple(next(b for b in reversed(s.ballots) if not b.doubt) for s in sure),
            doubtful=tuple(s.ballots[-1] for s in possible if s.ballots and s not in sure),
        )

    def of(self, option: Option) -> Count:
        if option is not ABSTAIN:
            return self.count([option])
        # Saying "I'm not voting" may be counted as abstaining.
        count = self.count([ABSTAIN])
        sitting_out = sum(OUT in s.options and ABSTAIN not in s.options for s in self.standings.values())
        return Count(count.certain, count.most + sitting_out, count.ballots, count.doubtful, count.least)

    def turnout(self) -> Count:
        """How many voted. An abstention may be counted as a vote or not."""
        return self.count(self.vote.choices, perhaps=[ABSTAIN])

    def net(self) -> tuple[int, int]:
        """The least and the most that yes minus no can be."""
        worths = [[(option is YES) - (option is NO) for option in s.options] for s in self.standings.values()]
        return sum(map(min, worths)), sum(map(max, worths))

    def ranking(self) -> list[tuple[Option, Count]]:
        return sorted(((option, self.of(option)) for option in self.vote.choices), key=lambda pair: -pair[1].certain)

    def ballots(self) -> list[Ballot]:
        """The ballots that stand or may stand, in the order in which they were cast."""
        return sorted((b for s in self.standings.values() for b in s.ballots), key=attrgetter("order"))
