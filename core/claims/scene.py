"""A message, and all that its claims may be read against. Each part is worked out only if a claim asks for it."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from core.events import MeetingStart, Person
from core.ledger.archive import Archive
from core.ledger.meetings.meeting import Meeting
from core.ledger.meetings.reading import read_meetings
from core.ledger.people import People, includes
from core.ledger.said import Said
from core.ledger.topics import OFFERING, SIGNED, VOTING
from core.ledger.view import View
from core.ledger.votes.calls import may_open_a_vote, offered_terms
from core.ledger.votes.reading import read_votes
from core.ledger.votes.vote import Vote
from core.rules import Rules
from core.text.mood import is_joke, is_taken_back
from core.text.periods import DAY, HOUR, Period, period_in
from core.text.places import is_here
from core.text.sentences import Clause, Sentence, sentences_of
from core.text.subjects import term_of, terms_of
from core.text.words import trigger_words

# These bound the work that one message can cause.
_MOST_SENTENCES = 8
_MOST_CHARACTERS = 900

# Votes and meetings from longer ago are not held against a claim.
_LOOK_BACK = 22 * DAY

# "The current conversation", for a claim that points at nothing else.
_CONVERSATION_MESSAGES = 40
_CONVERSATION_SECONDS = 24 * HOUR


class Scene:
    def __init__(self, said: Said, view: View, *, now: float, rules: Rules, archive: Archive) -> None:
        self.said = said
        self.speaker = said.sender
        self.view = view
        self.now = now
        self.rules = rules
        self.archive = archive

    @cached_property
    def words(self) -> list[str]:
        """The message's trigger words."""
        return trigger_words(self.said.text)

    @cached_property
    def people(self) -> People:
        return People(self.view, self.speaker, by_ear=self.said.message.spoken)

    @cached_property
    def votes(self) -> list[Vote]:
        informal_from = len(self.view.history) - _CONVERSATION_MESSAGES
        return read_votes(
            self.view, self.people, now=self.now, informal_from=informal_from, since=self.now - _LOOK_BACK
        )

    @cached_property
    def meetings(self) -> list[Meeting]:
        return read_meetings(self.view, self.people, since=self.now - _LOOK_BACK)

    @cached_property
    def is_near_vote(self) -> bool:
        """A cheap test of whether words that do not say "vote" could be about one."""
        nearby = self.thread if self.said.thread else self.view.recent(25, _CONVERSATION_SECONDS)
        for said in nearby:
            if said.topics & (VOTING | SIGNED) and (
                said.message.poll or may_open_a_vote(said.text) or self.said.thread
            ):
                return True
        return self.view.has_annotations and any(self.view.is_annotated(said.id) for said in nearby)

    def may_name_an_option(self, clause: Clause) -> bool:
        """A cheap test, before any vote is read."""
        said, lately = set(map(term_of, clause.words)), self.now - 4 * HOUR
        return any(
            other.message.poll or not said.isdisjoint(offered_terms(other.text))
            for other in self.thread or self.view.recent(400, 14 * DAY)
            if other.topics and (other.topics & (VOTING | SIGNED) or (other.topics & OFFERING and other.at > lately))
        )

    def is_close_to(self, said: Said) -> bool:
        """Whether a message is in the same thread, or among the last few."""
        return self.said.thread == said.root or any(other.id == said.id for other in self.view.history[-12:])

    @cached_property
    def thread(self) -> list[Said]:
        """The root and the earlier replies of the thread that the message is in."""
        root = self.said.thread
        return [said for said in self.view.history if root in (said.thread, said.id)] if root else []

    @cached_property
    def conversation(self) -> list[Said]:
        return self.view.recent(_CONVERSATION_MESSAGES, _CONVERSATION_SECONDS)

    @cached_property
    def familiar(self) -> frozenset[str]:
        """The terms of what has been talked about lately."""
        return frozenset(term for said in self.view.history[-_CONVERSATION_MESSAGES:] for term in terms_of(said.text))

    def sentences(self, triggers: frozenset[str]) -> Iterator[Sentence]:
        """The sentences with one of these words, unless they are said in jest or taken back."""
        sentences = sentences_of(self.said.text)
        triggered = (at for at, sentence in enumerate(sentences) if not triggers.isdisjoint(sentence.trigger_words))
        characters = 0
        for position in islice(triggered, _MOST_SENTENCES):
            characters += sentences[position].end - sentences[position].start
            if characters > _MOST_CHARACTERS:
                return
            following = [word for sentence in sentences[position + 1 : position + 2] for word in sentence.words]
            if not is_joke([*sentences[position].words, *following]) and not is_taken_back(following[:8]):
                yield sentences[position]

    def clauses(self, triggers: frozenset[str]) -> Iterator[Clause]:
        return (clause for sentence in self.sentences(triggers) for clause in sentence.clauses)

    def heading(self, sentence: Sentence) -> list[str]:
        """The words of an earlier line that ends in a colon, as "Results:" does above a list."""
        earlier = (other for other in reversed(sentences_of(self.said.text)) if other.end <= sentence.start)
        return next((other.words for other in islice(earlier, 8) if other.words[-1:] == [":"]), [])

    def period(self, words: list[str]) -> Period | None:
        return period_in(words, self.now, self.speaker.utc_offset)

    def puts_it_here(self, words: list[str]) -> bool:
        """Whether a claim is about this channel, so that silence here can contradict it."""
        return self.rules.closed_world or is_here(words)

    def why_silence_proves_nothing(self, person: Person | None, *, since: float | None = None) -> str | None:
        """What may be missing of one person's words, or anyone's, in the thread or the current conversation."""
        if since is None:
            since = self.thread[0].at if self.thread else self.now - _CONVERSATION_SECONDS
        unrecorded = self.view.unrecorded(since)
        if not self.is_whole(since, thread=self.said.thread):
            return "Part of the record is missing."
        if unrecorded if person is None else includes(unrecorded, person):
            return "Not everyone here is recorded."
        return None

    def is_whole(self, since: float, *, thread: str | None = None) -> bool:
        """Whether we heard all that was said from then on; a thread whose root we lack is not whole."""
        roots = (event.message_id for _, event in self.view.notices if isinstance(event, MeetingStart))
        has_root = thread is None or self.view.get(thread) is not None or thread in roots
        return has_root and self.view.is_whole(since, thread=thread)
