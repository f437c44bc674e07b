"""Have a model read one message into typed statements, and compare what it recalls with earlier messages."""

import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from cachetools import TTLCache

from adapters.models.model import AnyCase, Few, Form, FormT, Model, Short, Task, Words
from bot.features.privacy.caches import forgettable
from core.events import Message, Reading
from core.readings.candidates import Briefing
from core.readings.grounding import reading_from, span_of
from core.readings.recollection import comparison_from
from core.statement import Act, Comparison, Statement
from core.witnesses.failure import MeetingBudgetError, NotCheckedError, UnusableAnswerError

Retrieval = Callable[[Message, Reading], Awaitable[Mapping[Statement, Sequence[Message]]]]

_REST = 60  # seconds without calls after an outage or a spent budget
_READING = """
    You read one message from a team's chat, in any language, and list what its author does in it. Most messages do
    none of these things: then give an empty list. Questions, proposals, wishes, conditions, jokes, guesses and other
    people's quoted words are not claims. `options_on_offer` are those of a vote under way, if there is one.
    The acts:
    call: opens a vote (options: the choices, none for yes or no; subject: what is voted on).
    ballot: casts the author's own vote (options: one, spelt as in options_on_offer, or yes, no, abstain, withdraw).
    decide: makes, announces or changes a decision (subject, value).
    vote_count: says how many voted (number; options: for what, or yes, no, abstain; none for all who voted).
    vote_target: says how a person voted (person; options: for what, none if only that they voted; negated).
    vote_outcome: says how a vote ended (value: won, passed, failed, tie or unanimous; options: the winner; negated).
    mention: says that a person was tagged by anyone, or by nobody (person; negated).
    presence: says that a person attended (person; value: standup, retro, planning, review, call or meeting; negated).
    response: says that a person replied (person; negated).
    decision: recalls what was decided earlier (subject; value).
    quote: recalls what a person said (person; subject; value: what they are said to have said; negated).
    Copy `words` exactly from the message: the whole clause that does it. Copy every person, option, subject and value
    exactly as the message spells it, and never translate them; only the fixed values listed above are in English. For
    the author, the person is "I". Leave unused fields empty, and number at 0. Set `plain` to false for a conditional
    ballot, and for any claim with a qualification that the fields cannot hold: another time, place, vote or meeting,
    who did the tagging, what the reply was to, "at least", "about".
"""
_COMPARING = """
    Someone recalls a decision, or what a person said. Find the one earlier message that settles it: on the very same
    subject and, if the matter changed, the latest. Give its number, a quote copied exactly from it, and the value that
    it gives, copied exactly from the quote. The stance is `agrees` if the recollection is right in any reasonable sense
    (the same value in other words, or an earlier value recalled as history), and `contradicts` only if it is wrong
    under every reading. A proposal or a question is no decision. If no message settles it, the stance is `unsettled`.
"""


class Read(Form):
    act: AnyCase[Act]
    words: Words
    plain: bool
    options: Few[Short]
    number: int
    person: Short
    subject: Short
    value: Short
    negated: bool


class MessageReading(Form):
    statements: Few[Read]


class Compared(Form):
    stance: AnyCase[Literal["agrees", "contradicts", "unsettled"]]
    message: int
    quote: Words
    value: Short


class Reader:
    def __init__(self, model: Model) -> None:
        self._model = model
        # A model sees nothing but the prompt, so the same words in another place need no second call.
        self._answers: TTLCache[str, Form] = forgettable(TTLCache(5000, 3600))
        self._resting: tuple[float, str] = (0.0, "")

    @property
    def is_resting(self) -> bool:
        return time.monotonic() < self._resting[0]

    async def read(self, briefing: Briefing, retrieve: Retrieval) -> Reading:
        """NotCheckedError means that it may be tried again later. A useless answer gives an incomplete reading."""
        message = briefing.message
        material: dict[str, object] = {"message": message.text, "options_on_offer": briefing.options}
        try:
            answer = await self._ask(MessageReading, "reading", _READING, material, message)
        except UnusableAnswerError:
            return reading_from(briefing, [None])
        reading = reading_from(briefing, [_statement(read, message.text) for read in answer.statements])
        if not any(statement.act.is_recollection for statement in reading.statements):
            return reading
        compared = {
            statement: replace(statement, comparison=await self._compare(statement, message, earlier))
            for statement, earlier in (await retrieve(message, reading)).items()
        }
        return replace(reading, statements=tuple(compared.get(each, each) for each in reading.statements))

    async def _compare(self, statement: Statement, message: Message, earlier: Sequence[Message]) -> Comparison | None:
        material: dict[str, object] = {
            "recollection": {"sender": message.sender.name, "text": message.text[slice(*statement.span)]},
            "earlier_messages": [
                {"number": number, "sender": other.sender.name, "text": other.text}
                for number, other in enumerate(earlier, 1)
            ],
        }
        try:
            answer = await self._ask(Compared, "comparing", _COMPARING, material, message)
        except UnusableAnswerError:
            return None
        if answer.stance == "unsettled":
            return None
        return comparison_from(earlier, answer.message, answer.quote, answer.value, agrees=answer.stance == "agrees")

    async def _ask(
        self, form: type[FormT], purpose: str, instructions: str, material: dict[str, object], message: Message
    ) -> FormT:
        task = Task(purpose=purpose, instructions=instructions, material=material, meeting=message.meeting)
        if isinstance(known := self._answers.get(task.prompt), form):
            return known
        if self.is_resting:
            raise NotCheckedError(self._resting[1])
        try:
            answer = self._answers[task.prompt] = await self._model.fill(form, task)
        except NotCheckedError as error:
            if not isinstance(error, UnusableAnswerError | MeetingBudgetError):
                self._resting = (time.monotonic() + _REST, str(error))
            raise
        return answer


def _statement(read: Read, text: str) -> Statement | None:
    span = span_of(read.words, text)
    return span and Statement(
        act=read.act,
        span=span,
        sure=read.plain,
        options=tuple(option.strip() for option in read.options if option.strip()),
        number=read.number if read.act is Act.VOTE_COUNT else None,
        person=read.person.strip(),
        subject=read.subject.strip(),
        value=read.value.strip(),
        negated=read.negated,
    )
