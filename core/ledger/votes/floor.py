"""The votes that are open as a channel's messages go by, and how each new message stands to them."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.language.periods import DAY, HOUR
from core.language.words import trigger_words
from core.ledger.people import People
from core.ledger.said import Said
from core.ledger.view import View
from core.ledger.votes.marks import ballots_on_call
from core.ledger.votes.vote import Origin, Vote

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


class Floor:
    """Positions are those in the view's history. Informal votes are followed closely from `informal_from` on."""

    def __init__(self, view: View, people: People, informal_from: int, *, has_agenda: bool) -> None:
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

    def drop_stale(self, position: int) -> None:
        self.open = [vote for vote in self.open if self._is_alive(vote, position)]

    def _is_alive(self, vote: Vote, position: int) -> bool:
        seconds, messages = _LIFE[vote.origin]
        return self.view.history[position].at - vote.latest.at <= seconds and position - self.heard_at[vote] <= messages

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
        watched = [vote for vote in self.open if vote.origin is not Origin.RAISED or position >= self.informal_from]
        if not watched or any(self.is_near(vote, position) for vote in watched):
            return bool(watched)
        words = trigger_words(said.text[:500])
        return not CURT_ANSWERS.isdisjoint(words[:1]) or any(not self._watched[v].isdisjoint(words) for v in watched)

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
