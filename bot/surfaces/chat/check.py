"""`/audit check`, "Check this" and "@OnRecord check"."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace

from adapters.reports.wording import mark
from bot.features.check.claim import check_at_once, check_claim
from bot.features.check.steps import CheckRequest
from bot.features.models import ADD_A_KEY
from bot.surfaces.chat.context import ChatContext, DeclinedError, Shareable
from bot.surfaces.chat.phrasing import section_of_more, verdict_section
from core.chat.cards import Card, Code, Section, Strong
from core.chat.lines import in_quotes
from core.chat.requests import Command
from core.events import Message
from core.findings import Evidence, Finding, Status, Verdict, Withdrawal
from core.text.periods import DAY
from core.witnesses.record import LONGEST_ASKED

logger = logging.getLogger(__name__)

_POINTERS = ("", "this", "that", "it", "please", "this please", "that please")
_WORST_FIRST = (Verdict.CONTRADICTED, Verdict.DISPUTED, Verdict.UNVERIFIABLE, Verdict.SUPPORTED)
_MOST_CLAIMS = 8


async def check(context: ChatContext, command: Command) -> Shareable | Card:
    store, world = context.store, context.world
    is_typed = command.argument.lower().strip(" .?!") not in _POINTERS
    said = None if is_typed else await _message_meant(context, command)
    claim = said.text if said else command.argument
    request = CheckRequest(
        claim=claim,
        channel=command.channel,
        web=world.models.has_key and len(claim) <= LONGEST_ASKED,
        sender=said.sender if said else command.person,
        thread=command.thread,
        said=said,
    )
    author, source_id = (said.sender, said.id) if said else (command.person, command.said_in)
    sources = [Evidence(message_id=source_id, sender=author.name, sender_id=author.id, quote="")]

    def verdicts(found: Sequence[Finding]) -> Shareable:
        return Shareable(_verdicts_card(found, typed=is_typed), found, sources)

    first = await check_at_once(request, store, world)
    if pending := first.pending:

        async def then() -> Shareable:
            try:
                found = (await check_claim(request, store, world.models, world=world)).findings
            except Exception:
                logger.exception("a check failed in %s", command.channel.key)
                failed = replace(pending, status=Status.NOT_CHECKED, explanation="The cause is in OnRecord's log.")
                found = [*first.findings, failed]
            return verdicts(found) if found else Shareable(_no_claim_card(claim), [pending], sources)

        return replace(verdicts([*first.findings, pending]), then=then)
    if first.findings:
        return verdicts(first.findings)
    if first.is_objected:
        return Card.saying("My correction of that message was marked as not right, so I have withdrawn it.")
    card = _no_claim_card(claim, advice="" if world.models.has_key else f"I cannot search the web. {ADD_A_KEY}")
    return Shareable(card, sources=sources) if command.public else card


async def _message_meant(context: ChatContext, command: Command) -> Message:
    await context.store.advance(command.channel)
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


def _no_claim_card(claim: str, *, advice: str = "") -> Card:
    lines = (
        (f"{mark(None)} ", Strong("Unverifiable"), f": {in_quotes(claim)}"),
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
