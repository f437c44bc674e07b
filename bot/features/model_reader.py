"""Have a model read a channel's messages, several to a call, and log what code could bear out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, takewhile

from adapters.models.model import Model, Task
from bot.features.record_access import RecordAccess
from core.events import NO_TIME, Message, Reading
from core.judge import Judge
from core.readers.model.grounding import addresses_a_model, grounded, reading_of
from core.readers.model.prompt import INSTRUCTIONS, ChatReading
from core.readers.model.view import View, view_of
from core.record.entries import REVISED, Turn
from core.witnesses.failure import NotCheckedError, UnusableAnswerError

STRETCH = 30  # the most messages in one call
LONGEST_MESSAGE = 8000

_STRETCH_CHARACTERS = 16_000
_FEWEST_TO_SPLIT = 8
_MOST_FAILURES = 3  # in a row
_BEFORE_A_QUESTION = 4 * STRETCH
_NOT_SENT = f"They are over {LONGEST_MESSAGE:,} characters long, or try to instruct the model."


class ModelReader:
    """`unread` counts the messages that it has failed to read, by the reason."""

    def __init__(self, model: Model) -> None:
        self.unread = Counter[str]()
        self.model = model
        self._failures = 0
        self._trouble = ""

    @property
    def is_down(self) -> bool:
        """Whether the last call failed in a way that may pass, so that its messages are still due."""
        return self._failures > 0

    async def read(self, access: RecordAccess, messages: Sequence[Message]) -> None:
        """Oldest first, since each stretch is read against what the ones before it put on record."""
        sent = list(filter(_is_fit_to_send, messages))
        if len(sent) < len(messages):
            await self._give_up(access, [each for each in messages if each not in sent], _NOT_SENT)
        for stretch in _stretches(sent):
            if self._failures < _MOST_FAILURES:
                await self._read(access, stretch)
            else:
                self.unread[self._trouble] += len(stretch)

    async def read_among(self, access: RecordAccess, message_ids: Sequence[str]) -> list[str]:
        """Those of these messages that are due. Returns the ids of those that still are, after an outage."""
        among = partial(due_among, access, message_ids)
        await self.read(access, await access.consult(among))
        return [message.id for message in await access.consult(among)]

    async def read_aside(self, access: RecordAccess, message: Message, *, handed_in: bool = False) -> list[Reading]:
        """For words that are not on record. What was said just before them is read first, if it has not been."""
        await self.read(access, await access.consult(partial(due, access, most=_BEFORE_A_QUESTION)))
        if not _is_fit_to_send(message):
            self.unread[_NOT_SENT] += 1
            return []
        view = await access.consult(
            lambda judge: view_of([judge.context(message)], access.may_send, handed_in=handed_in)
        )
        try:
            return await self._ask(view)
        except NotCheckedError as error:
            self.unread[str(error)] += 1
            return []

    def notes(self) -> list[str]:
        return [
            f"The model did not read {count:,} message{'s' * (count != 1)}, so only the rules did. {reason}"
            for reason, count in self.unread.most_common(3)
        ]

    async def _read(self, access: RecordAccess, stretch: Sequence[Message]) -> None:
        view = await access.consult(lambda judge: view_of(list(map(judge.context, stretch)), access.may_send))
        try:
            readings = await self._ask(view)
        except UnusableAnswerError as error:
            # One message can draw a refusal, and a busy stretch an answer that is cut off.
            if len(stretch) < _FEWEST_TO_SPLIT:
                await self._give_up(access, stretch, str(error))
            else:
                await self._read(access, stretch[: len(stretch) // 2])
                await self._read(access, stretch[len(stretch) // 2 :])
        except NotCheckedError as error:
            self._failures, self._trouble = self._failures + 1, str(error)
            self.unread[self._trouble] += len(stretch)
        else:
            self._failures = 0
            await access.log(readings)

    async def _ask(self, view: View) -> list[Reading]:
        task = Task(
            purpose="reading",
            instructions=INSTRUCTIONS,
            material=view.material,
            meeting=next(iter(view.to_read.values())).meeting,
            max_tokens=2000 + 250 * len(view.to_read),
            routine=True,
        )
        said = (await self.model.fill(ChatReading, task)).acts
        return [
            reading_of(message, self.model.name, list(grounded(number, said, view.shown)))
            for number, message in view.to_read.items()
        ]

    async def _give_up(self, access: RecordAccess, messages: Sequence[Message], reason: str) -> None:
        """To ask again would cost the same and end the same."""
        self.unread[reason] += len(messages)
        await access.log([reading_of(message, self.model.name, None) for message in messages])


def is_due(access: RecordAccess, judge: Judge, message: Message) -> bool:
    return access.may_send(message.sender) and judge.lacks_reading(message)


def due(access: RecordAccess, judge: Judge, *, most: int, since: float = NO_TIME) -> list[Message]:
    """The messages that no model has read, oldest first: back to a stretch that is all read, and those just edited."""
    found: dict[str, Turn] = {}
    done = 0
    for turn in takewhile(lambda turn: turn.order[0] >= since, islice(judge.record.turns(), most)):
        if is_due(access, judge, turn.message):
            found[turn.id], done = turn, 0
        elif turn.message.tool is None and (done := done + 1) > STRETCH:
            break
    edited = islice(judge.record.turns(REVISED, (since, 0)), STRETCH)
    found |= {turn.id: turn for turn in edited if is_due(access, judge, turn.message)}
    return [turn.message for turn in sorted(found.values(), key=lambda turn: turn.order)]


def due_among(access: RecordAccess, message_ids: Iterable[str | None], judge: Judge) -> list[Message]:
    turns = sorted(filter(None, map(judge.record.turn, set(message_ids))), key=lambda turn: turn.order)
    return [turn.message for turn in turns if is_due(access, judge, turn.message)]


def _is_fit_to_send(message: Message) -> bool:
    return len(message.text) <= LONGEST_MESSAGE and not addresses_a_model(message.text)


def _stretches(messages: Sequence[Message]) -> Iterator[list[Message]]:
    stretch: list[Message] = []
    for message in messages:
        if len(stretch) == STRETCH or sum(len(each.text) for each in (*stretch, message)) > _STRETCH_CHARACTERS:
            yield stretch
            stretch = []
        stretch.append(message)
    if stretch:
        yield stretch
