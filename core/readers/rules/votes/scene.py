"""The votes that a message may be about, and the message as seen from one of them."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice

from core.acts.base import Act
from core.acts.votes import (
    ABSTAIN,
    NO,
    PERSON_MARK,
    VOTES,
    YES,
    Ballot,
    CloseVote,
    OpenVote,
    Outcome,
    Result,
    vote_key,
    vote_term_key,
)
from core.readers.context import Context
from core.record.entries import Filed, Turn
from core.record.record import acts_in
from core.text.periods import DAY, HOUR
from core.text.sentences import Clause, Sentence
from core.text.subjects import FUNCTION_WORDS, terms, terms_of
from core.text.tokens import Shape
from core.text.words import DIGIT, stem, trigger_words

_ROUND = re.compile(r"\b(?:day|round|ballot)\s+#?(\d{1,3})\b", re.IGNORECASE)
_MOST_BALLOTS = 200  # how many of a vote's latest ballots are searched for the spelling of a write-in
_SHORT_LIVED = (DAY, HOUR / 2)  # how long a choice and a motion that nobody called stay in view
_MOST_TERMS = 8
_MOST_FOR_A_TERM = 4
_LABELS = ("vote", "votes", "pick", "ballot", "choice", "winner", "answer")


def round_in(text: str) -> int | None:
    return int(found[1]) if (found := _ROUND.search(text)) else None


@lru_cache(maxsize=256)
def _cues(options: tuple[str, ...]) -> frozenset[str]:
    words = (word for option in options for word in trigger_words(option))
    return frozenset(stem(word) for word in words if word not in FUNCTION_WORDS and word != DIGIT)


class Call:
    """A vote, as the reader of one message knows it."""

    def __init__(self, filed: Filed[OpenVote], context: Context, closing: Turn | None = None) -> None:
        self.turn = filed.turn
        self.act = filed.act
        self.id = filed.turn.id
        self.closing = closing
        self.age = context.order[0] - filed.turn.order[0]
        self._context = context

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(self.act.terms) or terms_of(self.turn.message.text)

    @cached_property
    def round(self) -> int | None:
        return round_in(self.turn.message.text)

    @cached_property
    def ballots(self) -> list[Filed[Ballot]]:
        """The latest, newest first. This is a lookup."""
        return list(islice(self._context.record.acts(vote_key(self.id), Ballot, self.turn.order), _MOST_BALLOTS))

    @cached_property
    def options(self) -> tuple[str, ...]:
        """Those that it names or, where it names none, those that people chose."""
        if self.act.options:
            return self.act.options
        chosen = (option for filed in reversed(self.ballots) if filed.act.sure for option in filed.act.options)
        return tuple(dict.fromkeys(option for option in chosen if option != ABSTAIN))

    @cached_property
    def may_be_motion(self) -> bool:
        return not self.act.any_person and set(self.options) <= {YES, NO}

    @cached_property
    def is_election(self) -> bool:
        return self.act.any_person or any(option.startswith(PERSON_MARK) for option in self.options)

    @cached_property
    def is_open_election(self) -> bool:
        return not self.act.options and self.is_election

    @property
    def is_beside(self) -> bool:
        """Whether the message is where the vote is held: in its thread or, outside threads, in the channel."""
        thread = self._context.message.thread
        return thread in (self.turn.root, self.act.proposal) if thread else not self.turn.message.thread

    @cached_property
    def since(self) -> list[Turn] | None:
        """What was said here since the call or its last sure ballot, newest first. None if that is long ago."""
        recent = self._context.recent
        for position, turn in enumerate(recent):
            if turn.acts and self.is_in(turn):
                return recent[:position]
        return recent if self._context.message.thread and self.is_beside else None

    @property
    def is_asked(self) -> bool:
        """Whether the room was asked to choose, in a call or in a plain "Pizza or sushi?"."""
        return not self.act.informal or bool(self.act.proposal and YES not in self.act.options)

    @property
    def is_announced(self) -> bool:
        """Whether, with the last ballot or since, someone said who won."""
        turns = self._context.recent[: len(self.since or ()) + 1]
        told = (act for turn in turns for act in turn.acts if isinstance(act, Outcome) and act.result is Result.WON)
        return any(self.id in act.votes for act in told)

    @property
    def is_above(self) -> bool:
        """Whether the message is in a thread that hangs from a ballot or a reminder."""
        return bool((root := self._context.root) and acts_in(root, Ballot, vote_key(self.id)))

    @cached_property
    def named_by(self) -> frozenset[str]:
        """The message's trigger words that are in one of the options that the call lists."""
        cues = _cues(self.act.options)
        return frozenset(word for word in self._context.words if stem(word) in cues) if cues else cues

    @cached_property
    def is_in_play(self) -> bool:
        """Whether it is worth reading words against this vote that say nothing of voting."""
        return self.since is not None or (self.act.options not in ((), (YES, NO)) and bool(self.named_by))

    def is_in(self, turn: Turn) -> bool:
        """Whether a message is this call, a sure ballot in it, or its closing."""
        return turn.id == self.id or any(
            isinstance(act, Ballot | CloseVote) and act.vote == self.id and act.sure for act in turn.acts
        )


class Scene(Context):
    """A context in which words are read as being about one vote or, with None, about one that is not on record."""

    __slots__ = ("call",)

    def __init__(self, context: Context, call: Call | None) -> None:
        for name in Context.__slots__:
            setattr(self, name, getattr(context, name))
        self.call = call


def calls_in_view(context: Context) -> list[Call]:
    """Those of the message's own thread, then the channel's latest. Newest first."""
    calls, closings = {}, {}
    own = [filed.turn for filed in context.in_thread(VOTES, Act)] if context.message.thread else []
    for turn in (*own, *context.turns_lately(VOTES)):
        for act in turn.acts:
            if isinstance(act, CloseVote) and act.sure:
                closings[act.vote] = turn
            elif isinstance(act, OpenVote) and turn.id not in calls:
                age = context.order[0] - turn.order[0]
                if turn in own or not act.informal or age < _SHORT_LIVED[act.options == (YES, NO)]:
                    calls[turn.id] = Filed(turn, act)
    return [Call(filed, context, closings.get(vote_id)) for vote_id, filed in calls.items()]


def older_calls(
    context: Context, clause: Clause, known: Iterable[Call], most: int = _MOST_FOR_A_TERM
) -> Iterator[Call]:
    """The last votes about any of a clause's words, and the last of all, however long ago. Newest first."""
    keys = [VOTES.key, *map(vote_term_key, list(dict.fromkeys(terms(clause.tokens)))[:_MOST_TERMS])]
    found = (filed for key in keys for filed in islice(context.record.acts(key, OpenVote), most))
    seen = {call.id for call in known}
    for filed in sorted(found, key=lambda filed: filed.turn.order, reverse=True):
        if filed.turn.id not in seen:
            seen.add(filed.turn.id)
            yield Call(filed, context)


def units_of(sentence: Sentence) -> list[Clause]:
    """Its clauses, but with a label joined to its value: "my vote: Redis", "Redis: 4", "| Redis | 4 |"."""
    units: list[Clause] = []
    for clause in sentence.clauses:
        if units and sentence.words[units[-1].offset + len(units[-1].words)] in (":", "|", "("):
            is_figure = clause.tokens[0].number is not None
            if clause.before[-1] == "(":
                is_figure = clause.words[1:] in ([], ["votes"]) and clause.tokens[0].shape is Shape.NUMBER
            if is_figure or units[-1].words[-1] in _LABELS:
                clause = sentence.part(units.pop().offset, clause.offset + len(clause.words))
        units.append(clause)
    return units
