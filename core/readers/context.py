"""A message to read, and what a reader may know of its surroundings."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar

from core.acts.base import Act, Topic
from core.readers.names import Directory, Names
from core.record.entries import Filed, Placed, Turn, in_thread_key, line_key
from core.record.record import Record, acts_among
from core.record.storage import Storage
from core.text.mood import is_joke, is_taken_back
from core.text.periods import Period, period_in
from core.text.sentences import Clause, Sentence, sentences_of
from core.text.words import trigger_words

ActT = TypeVar("ActT", bound=Act)

# How many earlier turns of its own thread, or of the channel outside threads, a reader is shown.
RECENT = 12


class Context:
    """`recent`, `root`, `lately`, `in_thread` and `names` are free to use on every message.

    A lookup through `record` reaches any distance, but is stored with the message. So make one only once the words
    are known to need it, as a claim's do.
    """

    __slots__ = ("_recent", "_storage", "acts", "events", "message", "names", "order", "record", "text", "words")

    def __init__(
        self, turn: Turn, events: Sequence[Placed], record: Record, storage: Storage, directory: Directory
    ) -> None:
        self.message = turn.message
        self.order = turn.order
        self.text = turn.message.text
        self.words = frozenset(trigger_words(self.text))
        self.events = events  # all those about this message, such as a model's reading of it
        self.record = record
        self.acts: list[Act] = []  # what has been read in it so far
        self.names = Names(directory, turn.order, by_ear=turn.message.spoken)
        self._storage = storage
        self._recent: list[Turn] | None = None

    @property
    def recent(self) -> list[Turn]:
        """Newest first. A thread's root is not among them."""
        if self._recent is None:
            entries = islice(self._storage.before(line_key(self.message.thread), self.order), RECENT)
            self._recent = [entry for entry in entries if isinstance(entry, Turn)]
        return self._recent

    @property
    def root(self) -> Turn | None:
        """The first message of the thread that this one is in, if it is on record."""
        root = self._storage.turn(self.message.thread) if self.message.thread else None
        return root if root and not root.deleted and root.order < self.order else None

    def just_before(self, count: int) -> list[Turn]:
        """That many recent turns and the thread's root: first any that this one replies to, and then the newest."""
        turns = [*self.recent[:count], *filter(None, [self.root])]
        return sorted(turns, key=lambda turn: turn.id != self.message.reply_to) if self.message.reply_to else turns

    def lately(self, topic: Topic, kind: type[ActT]) -> list[Filed[ActT]]:
        """The topic's latest acts anywhere in the channel, newest first."""
        return acts_among(self.turns_lately(topic), kind, topic.key)

    def turns_lately(self, topic: Topic) -> Iterator[Turn]:
        since = self.order[0] - topic.seconds
        for entry in islice(self._storage.before(topic.key, self.order), topic.count):
            if entry.order[0] < since:
                break
            if isinstance(entry, Turn):
                yield entry

    def in_thread(self, topic: Topic, kind: type[ActT]) -> list[Filed[ActT]]:
        """The topic's latest acts in this message's thread, however old, newest first and ending with the root's."""
        if not self.message.thread:
            return []
        replies = islice(self._storage.before(in_thread_key(topic.key, self.message.thread), self.order), topic.count)
        turns = (entry for entry in (*replies, self.root) if isinstance(entry, Turn))
        return acts_among(turns, kind, topic.key)

    def sentences(self, triggers: frozenset[str] | None = None) -> Iterator[Sentence]:
        """The sentences with one of these `trigger_words`, unless they are said in jest or taken back."""
        if triggers is not None and triggers.isdisjoint(self.words):
            return
        sentences = sentences_of(self.text)
        for position, sentence in enumerate(sentences):
            if triggers is None or len(sentences) == 1 or not triggers.isdisjoint(sentence.trigger_words):
                yield from [sentence] if is_meant(sentences, position) else ()

    def clauses(self, triggers: frozenset[str] | None = None) -> Iterator[Clause]:
        return (clause for sentence in self.sentences(triggers) for clause in sentence.clauses)

    def period(self, words: Sequence[str]) -> Period | None:
        """The time that words such as "yesterday" name, in the speaker's zone."""
        return period_in(words, self.message.at, self.message.sender.utc_offset)


def is_meant(sentences: Sequence[Sentence], position: int) -> bool:
    """Whether a sentence is neither said in jest nor taken back by the next."""
    following = sentences[position + 1].words if position + 1 < len(sentences) else []
    return not is_joke([*sentences[position].words, *following]) and not is_taken_back(following[:8])
