"""The models' work on a channel's messages that nobody asked for. The service and `onrecord audit` share it."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeVar

from cachetools import LRUCache

from bot.features.witnesses.reader import Reader
from bot.features.witnesses.triage import Part
from bot.features.witnesses.world import Checked, World, leaves_something_open, settled_among
from core.events import Event, Message, Reading, WebCheck
from core.findings import WORLD, Finding
from core.judge import REOPENED, Judge
from core.ledger.ledger import END
from core.readings.candidates import LONGEST_MESSAGE, addresses_a_model
from core.readings.errands import next_unread, to_compare, unread
from core.readings.judging import is_unanswered
from core.statement import Statement
from core.witnesses.failure import NotCheckedError
from core.witnesses.record import people_of
from core.witnesses.worth import is_worth_checking

T = TypeVar("T")


class Consult(Protocol):
    async def __call__(self, ask: Callable[[Judge], T]) -> T: ...


@dataclass(slots=True, kw_only=True)
class Docket:
    """One channel's judge, the way to add to its log, and what has been passed over in it."""

    consult: Consult
    log: Callable[[Sequence[Event]], Awaitable[object]]
    sorted_out: LRUCache[tuple[str, float | None], bool] = field(default_factory=lambda: LRUCache(2 * REOPENED))


async def read_messages(
    docket: Docket, reader: Reader, *, is_wanted: Callable[[Message], bool], newest: int = REOPENED
) -> Counter[str]:
    """In order, since a ballot is read against the call before it. Returns how many went unread, for each reason."""

    async def retrieve(message: Message, reading: Reading) -> dict[Statement, list[Message]]:
        return await docket.consult(lambda judge: to_compare(judge, message, reading))

    def is_untried(message: Message) -> bool:
        return (message.id, message.edited_at) not in tried and is_wanted(message)

    unread_for = Counter[str]()
    tried: set[tuple[str, float | None]] = set()
    while briefing := await docket.consult(lambda judge: next_unread(judge, newest, is_untried)):
        tried.add((briefing.message.id, briefing.message.edited_at))
        try:
            await docket.log([await reader.read(briefing, retrieve)])
        except NotCheckedError as error:
            unread_for[str(error)] += 1
            if reader.is_resting:
                unread_for[str(error)] += await docket.consult(lambda judge: len(unread(judge, newest, is_untried)))
                break
    return unread_for


async def check_on_web(
    docket: Docket, world: World, *, is_wanted: Callable[[Message], bool], newest: int = REOPENED
) -> Counter[str]:
    """No other message is given as context, so that nobody's words can change what another is held to have claimed."""
    not_checked = Counter[str]()

    async def check(message: Message, findings: list[Finding]) -> None:
        async def mark(parts: Sequence[Part]) -> None:
            await docket.log([replace(Checked(part, "").event(message), pending=True) for part in parts])

        checked = await world.check(message, findings, people, before_searching=mark)
        not_checked.update(each.outcome for each in checked if isinstance(each.outcome, str))
        # Only what was sorted as a claim about the world is logged.
        if events := [each.event(message) for each in checked if each.part.standalone]:
            await docket.log(events)

    due, begun = await docket.consult(
        lambda judge: (_due_for_web(docket, is_wanted, newest, judge), _unanswered(judge))
    )
    people = await docket.consult(people_of) if due else []
    docket.sorted_out.update(((message.id, message.edited_at), True) for message, _ in due)
    await asyncio.gather(*(check(*pair) for pair in due))
    if begun:
        # Those that were just taken up again have their outcome, which this does not replace.
        await docket.log([replace(each, pending=False, reason="The search was cut short.") for each in begun])
    return not_checked


def _unanswered(judge: Judge) -> list[WebCheck]:
    """Between two rounds, these are the searches that a stop or a crash cut short."""
    return [
        each
        for remarks in judge.ledger.remarks.values()
        for each in remarks
        if isinstance(each, WebCheck) and each.pending and is_unanswered(each, remarks)
    ]


def _due_for_web(
    docket: Docket, is_wanted: Callable[[Message], bool], newest: int, judge: Judge
) -> list[tuple[Message, list[Finding]]]:
    ledger = judge.ledger
    wordings = (ledger.wording(said, END) for said in ledger.messages[-newest:])
    fresh = (
        message
        for message in (said.message for said in wordings if said)
        if is_wanted(message)
        and (message.id, message.edited_at) not in docket.sorted_out
        and not any(isinstance(remark, WebCheck) and not remark.pending for remark in ledger.remarks_on(message))
        and len(message.text) <= LONGEST_MESSAGE
        and is_worth_checking(message.text)
        and not addresses_a_model(message.text)
    )
    # Unasked, a claim that the rules took for one about the team is left to them, settled or not.
    judged = ((message, [each for each in judge.check(message) if each.kind != WORLD]) for message in fresh)
    return [
        (message, findings)
        for message, findings in judged
        if leaves_something_open(message, findings) and settled_among(findings) == findings
    ]
