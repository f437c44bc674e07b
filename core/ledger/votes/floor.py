"""The votes that are open as a channel's messages go by, and how each new message stands to them."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from core.ledger.people import Names
from core.ledger.said import Said
from core.ledger.view import View
from core.ledger.votes.marks import ballots_on_call
from core.ledger.votes.vote import Origin, Vote
from core.text.periods import DAY, HOUR
from core.text.words import trigger_words

# How long a vote stays open after its last ballot, in seconds and in messages of the channel.
_LIFE = {
    Origin.CALLED: (7 * DAY, 300),
    Origin.CAST: (DAY, 100),
    Origin.ASKED: (4 * HOUR, 20),
    Origin.RAISED: (HOUR / 2, 25),
}
# Within this many messages of a vote's last ballot, any message may be one.
_NEAR = 15
# For this many messages, a question or a proposal may be what a "yes" answers.
_ASIDE = 4
_MOST_OPEN = 8
CURT_ANSWERS = frozenset({"yes", "no", "yep", "nope", "aye", "nay", "approve", "reject", "yay", "support", "oppose"})


@dataclass(frozen=True, slots=True)
class Setting:
    """How a message stands to a vote."""

    vote: Vote
    is_home: bool  # it is where this vote's ballots go: the vote's thread, or the channel just after it
    asked: bool  # someone else's question came between
    proposed: bool  # someone else's proposal came between


@dataclass(slots=True)
class Proceedings:
    """All that a floor has gathered."""

    votes: list[Vote]
    open: list[Vote]
    heard_at: dict[Vote, int]
    asked: dict[str | None, int]
    proposed: dict[str | None, int]
    watched: dict[Vote, frozenset[str]]

    def copy(self, *, shift: int = 0) -> "Proceedings":
        """With votes of its own, and every position moved by `shift`."""
        twins = {vote: vote.copy() for vote in self.votes}
        return Proceedings(
            votes=list(twins.values()),
            open=[twins[vote] for vote in self.open],
            heard_at={twins[vote]: position + shift for vote, position in self.heard_at.items()},
            asked={thread: position + shift for thread, position in self.asked.items()},
            proposed={thread: position + shift for thread, position in self.proposed.items()},
            watched={twins[vote]: words for vote, words in self.watched.items()},
        )


class Floor:
    """Positions are those in the view's history. Informal votes are followed closely from `informal_from` on."""

    def __init__(self, view: View, people: Names, informal_from: int, *, has_agenda: bool) -> None:
        self.view = view
        self.people = people
        self.informal_from = informal_from
        self.has_agenda = has_agenda  # whether tickets that got "+1" count before that too
        self.votes: list[Vote] = []
        self.open: list[Vote] = []  # the latest first
        self.heard_at: dict[Vote, int] = {}  # each vote's last sure sign of life
        self.asked: dict[str | None, int] = {}  # by thread
        self.proposed: dict[str | None, int] = {}
        self._by_thread: dict[str, list[Vote]] = {}
        self._watched: dict[Vote, frozenset[str]] = {}
        self._all_alive_until = (-inf, 0)  # a time, and a position

    @property
    def proceedings(self) -> Proceedings:
        return Proceedings(self.votes, self.open, self.heard_at, self.asked, self.proposed, self._watched)

    def take_up(self, proceedings: Proceedings) -> None:
        self.votes, self.open, self.heard_at = proceedings.votes, proceedings.open, proceedings.heard_at
        self.asked, self.proposed, self._watched = proceedings.asked, proceedings.proposed, proceedings.watched
        for vote in reversed(self.votes):
            self._by_thread.setdefault(vote.call.root, []).append(vote)

    def add(self, vote: Vote, position: int) -> None:
        vote.ballots.extend(ballots_on_call(vote, self.view, vote.call.at))
        self.votes.append(vote)
        self.open = [vote, *self.open][:_MOST_OPEN]
        self._by_thread.setdefault(vote.call.root, []).insert(0, vote)
        self.hear(vote, position)

    def hear(self, vote: Vote, position: int) -> None:
        self.heard_at[vote] = position
        self._watched[vote] = frozenset(word for o in vote.options for word in trigger_words(o.label) if len(word) > 2)
        vote.last_heard = self.view.history[position]
        self._all_alive_until = (-inf, 0)

    def drop_stale(self, position: int) -> None:
        at = self.view.history[position].at
        if not self.open or (at < self._all_alive_until[0] and position <= self._all_alive_until[1]):
            return
        ends = {vote: self._end_of(vote) for vote in self.open}
        self.open = [vote for vote, (time, last) in ends.items() if at <= time and position <= last]
        self._all_alive_until = min(time for time, _ in ends.values()), min(last for _, last in ends.values())

    def _end_of(self, vote: Vote) -> tuple[float, int]:
        seconds, messages = _LIFE[vote.origin]
        return vote.latest.at + seconds, self.heard_at[vote] + messages

    def is_near(self, vote: Vote, position: int) -> bool:
        return position - self.heard_at[vote] <= _NEAR

    def within_reach(self, said: Said) -> list[Vote]:
        """The votes of the message's own thread or, if it has none, those that are open. The latest first."""
        return self._by_thread.get(said.thread or "", self.open)[:_MOST_OPEN]

    def may_be_ballot(self, position: int) -> bool:
        """A cheap test, for a message that has no word about voting."""
        said = self.view.history[position]
        if said.thread in self._by_thread:
            return True
        words = None
        for vote in self.open:
            if vote.origin is Origin.RAISED and position < self.informal_from:
                continue
            if position - self.heard_at[vote] <= _NEAR:
                return True
            if words is None:
                words = trigger_words(said.text[:500])
                if words and words[0] in CURT_ANSWERS:
                    return True
            if not self._watched[vote].isdisjoint(words):
                return True
        return False

    def settings(self, position: int) -> Iterator[Setting]:
        return (self.setting(vote, position) for vote in self.within_reach(self.view.history[position]))

    def setting(self, vote: Vote, position: int) -> Setting:
        history = self.view.history
        said = history[position]

        def came_between(notes: dict[str | None, int]) -> bool:
            noted = notes.get(said.thread, -1)
            is_live = self.heard_at[vote] < noted < position <= noted + _ASIDE
            return is_live and history[noted].sender.id != said.sender.id

        is_in_flow = not vote.in_thread and self.is_near(vote, position)
        is_home = vote.call.root == said.thread if said.thread else is_in_flow
        return Setting(vote, is_home, came_between(self.asked), came_between(self.proposed))
