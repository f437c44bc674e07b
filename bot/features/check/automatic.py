"""Automatic web checks: those of `/audit web on` and of `onrecord audit --web`."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.features.check.world import SortedClaim, WorldChecker, WorldOutcome
from bot.features.record_access import RecordAccess
from core.events import Message, WebCheck
from core.findings import WORLD, Finding
from core.judge import Judge
from core.judging.remarks import is_unanswered
from core.readers.model.grounding import addresses_a_model
from core.witnesses.record import people_of
from core.witnesses.wording import leaves_something_open, settled_among
from core.witnesses.worth import is_worth_checking

NEWEST = 200  # only this many of the latest messages are checked
_LONGEST_MESSAGE = 2000


async def check_on_web(
    access: RecordAccess,
    world: WorldChecker,
    *,
    is_wanted: Callable[[Message], bool],
    newest: int = NEWEST,
    pending: Sequence[str] = (),
) -> Counter[str]:
    """No other message is given as context, so that nobody's words can change what another is held to have claimed."""
    not_checked = Counter[str]()

    async def check(message: Message, findings: list[Finding]) -> None:
        async def mark(parts: Sequence[SortedClaim]) -> None:
            await access.log([replace(WorldOutcome(part, "").event(message), pending=True) for part in parts])

        checked = await world.check(message, findings, people, before_searching=mark)
        not_checked.update(each.outcome for each in checked if isinstance(each.outcome, str))
        # Only what was sorted as a claim about the world is logged.
        if events := [each.event(message) for each in checked if each.part.standalone]:
            await access.log(events)

    due, begun = await access.consult(
        lambda judge: (_due_for_web(is_wanted, newest, judge), _unanswered(judge, pending))
    )
    people = await access.consult(people_of) if due else []
    await asyncio.gather(*(check(*pair) for pair in due))
    if begun:
        # Those that were just taken up again have their outcome, which this does not replace.
        await access.log([replace(each, pending=False, reason="The search was cut short.") for each in begun])
    return not_checked


def _unanswered(judge: Judge, older: Sequence[str]) -> list[WebCheck]:
    """Between two rounds, these are the searches that a stop or a crash cut short."""
    return [
        each
        for events in map(judge.events_about, {*older, *(turn.id for turn in judge.record.newest(NEWEST))})
        for each in events
        if isinstance(each, WebCheck) and each.pending and is_unanswered(each, events)
    ]


def _due_for_web(
    is_wanted: Callable[[Message], bool], newest: int, judge: Judge
) -> list[tuple[Message, list[Finding]]]:
    fresh = (
        message
        for message in (turn.message for turn in judge.record.newest(newest))
        if is_wanted(message)
        and not any(
            isinstance(each, WebCheck) and not each.pending and each.edited_at == message.edited_at
            for each in judge.events_about(message.id)
        )
        and len(message.text) <= _LONGEST_MESSAGE
        and is_worth_checking(message.text)
        and not addresses_a_model(message.text)
    )
    # A claim that the rules took to be about the team is not searched for, even if they could not settle it.
    judged = ((message, [each for each in judge.check(message) if each.kind != WORLD]) for message in fresh)
    return [
        (message, findings)
        for message, findings in judged
        if leaves_something_open(message, findings) and settled_among(findings) == findings
    ]
