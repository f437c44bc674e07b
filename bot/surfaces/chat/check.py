"""`/audit check`, "Check this" and "@OnRecord check"."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.features.check.claim import check_claim, check_message_on_web
from bot.features.check.record import CheckRequest
from bot.features.check.world import leaves_something_open
from bot.features.models import ADD_A_KEY
from bot.features.work.inspector import claims_work
from bot.surfaces.chat.context import ChatContext, DeclinedError, Shareable
from bot.surfaces.chat.phrasing import UNJUDGED, section_of_more, verdict_section
from core.chat.cards import Card, Code, Section, Strong
from core.chat.lines import in_quotes
from core.chat.requests import Command
from core.events import Channel, Message
from core.findings import Evidence, Finding, Status, Verdict, Withdrawal
from core.judging.remarks import AWAITING_MODEL, searching
from core.text.periods import DAY
from core.witnesses.record import DRAFT, LONGEST_ASKED, drafted

logger = logging.getLogger(__name__)

_POINTERS = ("", "this", "that", "it", "please", "this please", "that please")
_WORST_FIRST = (Verdict.CONTRADICTED, Verdict.DISPUTED, Verdict.UNVERIFIABLE, Verdict.SUPPORTED)
_MOST_CLAIMS = 8
_POLL = 0.2  # seconds


async def check(context: ChatContext, command: Command) -> Shareable | Card:
    models, channel = context.world.models, command.channel
    await context.store.advance(channel)
    message = await _message_meant(context, command)
    findings = await context.store.findings_on(channel, message.id)
    is_new = not findings and await context.store.message(channel, message.id) is None
    findings = findings or await context.store.consult(channel, lambda judge: judge.check(message))
    standing = _standing(findings)
    is_objected = any(finding.withdrawal is Withdrawal.NOT_RIGHT for finding in findings)
    # A claim of work that was said is held to the branch as it stood then, by the service.
    is_work = message.id == DRAFT and claims_work(models.settings, channel, message)
    asks_again = is_work or (is_new and models.settings.reader is not None)

    source_id = command.said_in if message.id == DRAFT else message.id
    sources = [Evidence(message_id=source_id, sender=message.sender.name, sender_id=message.sender.id, quote="")]

    def verdicts(found: Sequence[Finding]) -> Shareable:
        return Shareable(_verdicts_card(found, typed=message.id == DRAFT), found, sources)

    def is_for_the_web(found: Sequence[Finding]) -> bool:
        is_open = len(message.text) <= LONGEST_ASKED and leaves_something_open(message, found)
        return models.has_key and is_open and not (is_objected or is_work)

    async def then() -> Shareable:
        found = standing
        try:
            found = await _once_read(context, channel, standing)
            if asks_again:
                draft = CheckRequest(
                    claim=message.text, channel=channel.key, web=False, sender=message.sender, thread=message.thread
                )
                found = list((await check_claim(draft, context.store, models)).findings)
            if is_for_the_web(found):
                found = await check_message_on_web(context.store, context.world, channel, message, found)
        except Exception:
            logger.exception("a check failed in %s", channel.key)
            found = [*found, replace(waiting, status=Status.NOT_CHECKED, explanation="The cause is in OnRecord's log.")]
        return verdicts(found) if found else Shareable(_no_claim_card(message), [waiting], sources)

    waiting = searching(channel, message, (0, len(message.text)))
    if any(map(_awaits_model, standing)):
        return replace(verdicts(standing), then=then)
    if asks_again or is_for_the_web(standing):
        if asks_again:
            waiting = replace(waiting, explanation="Running the checks…" if is_work else "Reading it…")
        return replace(verdicts([waiting] if asks_again else [*standing, waiting]), then=then)
    if standing:
        return verdicts(standing)
    if is_objected:
        return Card.saying("My correction of that message was marked as not right, so I have withdrawn it.")
    card = _no_claim_card(message, advice="" if models.has_key else f"I cannot search the web. {ADD_A_KEY}")
    return Shareable(card, sources=sources) if command.public else card


def _standing(findings: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.status is not Status.WITHDRAWN]


async def _once_read(context: ChatContext, channel: Channel, found: list[Finding]) -> list[Finding]:
    while any(map(_awaits_model, found)):
        await asyncio.sleep(_POLL)
        await context.store.advance(channel)
        found = _standing(await context.store.findings_on(channel, found[0].message_id))
    return found


def _awaits_model(finding: Finding) -> bool:
    return finding.explanation == AWAITING_MODEL


async def _message_meant(context: ChatContext, command: Command) -> Message:
    if command.argument.lower().strip(" .?!") not in _POINTERS:
        typed = partial(drafted, command.argument, time.time(), sender=command.person, thread=command.thread)
        return await context.store.consult(command.channel, typed)
    message = command.message or await _latest_with_a_claim(context, command)
    if message is None:
        raise DeclinedError(
            "I see no claim in this thread. " if command.thread else "I see no claim here in the last day. ",
            "Give me one, as in ",
            Code("@OnRecord check Bo voted for Redis" if command.thread else "/audit check Bo voted for Redis"),
            ".",
        )
    if not context.roster.records(command.channel, message.sender):
        raise DeclinedError("That message's author is not recorded here, so I do not check what they say.")
    return message


async def _latest_with_a_claim(context: ChatContext, command: Command) -> Message | None:
    store, thread = context.store, command.thread
    root = await store.message(command.channel, thread) if thread else None
    for finding in reversed(await store.findings(command.channel, since=root.at if root else time.time() - DAY)):
        is_here = thread in (finding.thread, finding.message_id)
        if is_here and finding.withdrawal in (None, Withdrawal.NOT_RIGHT):
            return await store.message(command.channel, finding.message_id)
    return None


def _verdicts_card(findings: Sequence[Finding], *, typed: bool) -> Card:
    sections = [verdict_section(finding, with_author=not typed) for finding in findings[:_MOST_CLAIMS]]
    sections += section_of_more(len(findings) - _MOST_CLAIMS)
    verdicts = {finding.verdict for finding in findings}
    return Card(sections=tuple(sections), verdict=next((each for each in _WORST_FIRST if each in verdicts), None))


def _no_claim_card(message: Message, *, advice: str = "") -> Card:
    lines = (
        (f"{UNJUDGED} ", Strong("Unverifiable"), f": {in_quotes(message.text)}"),
        ("I see no claim in that which this channel's record could settle.",),
        (
            "I check statements about votes, mentions, attendance, replies, decisions and what someone said, such as ",
            Code("Bo voted for Redis"),
            " or ",
            Code("we agreed to launch on March 10"),
            ".",
        ),
    )
    return Card(sections=(Section(lines=(*lines, (advice,)) if advice else lines),), verdict=Verdict.UNVERIFIABLE)
