"""`/audit check`, "Check this" and "@OnRecord check"."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace

from bot.features.witnesses.models import ADD_A_KEY
from bot.features.witnesses.world import leaves_something_open
from bot.features.work.inspector import Inspector, claims_work
from bot.surfaces.chat.answer import Answer, Context, DeclinedError
from bot.surfaces.chat.phrasing import UNJUDGED, in_quotes, section_of_more, verdict_section
from bot.surfaces.chat.web import pending, with_the_web
from core.chat.cards import Card, Code, Section, Strong
from core.chat.requests import Command
from core.events import Message
from core.findings import WORK, Finding, Status, Verdict, Withdrawal
from core.judge import Judge
from core.judging.remarks import world_finding
from core.text.periods import DAY
from core.witnesses.record import LONGEST_ASKED

logger = logging.getLogger(__name__)

# The id of a claim that was typed into the command, and so is no message.
TYPED = "typed"

_POINTERS = ("", "this", "that", "it", "please", "this please", "that please")
_WORST_FIRST = (Verdict.CONTRADICTED, Verdict.DISPUTED, Verdict.UNVERIFIABLE, Verdict.SUPPORTED)
_MOST_CLAIMS = 8


async def check(context: Context, command: Command) -> Answer | Card:
    await context.store.advance(command.channel)
    message = await _message_meant(context, command)
    findings = await findings_for(context, command, message)
    standing = [finding for finding in findings if finding.status is not Status.WITHDRAWN]
    is_objected = any(finding.withdrawal is Withdrawal.NOT_RIGHT for finding in findings)
    settings = context.world.models.settings
    if message.id == TYPED and claims_work(settings, command.channel, message.text):
        return _running(context, command, message, standing)
    is_open = not is_objected and len(message.text) <= LONGEST_ASKED and leaves_something_open(message, standing)
    if is_open and context.world.models.has_key:
        return _pending(context, command, message, standing)
    if standing:
        return _verdicts(message, standing)
    if is_objected:
        return Card.saying("My correction of that message was marked as not right, so I have withdrawn it.")
    return _no_claim_card(
        message, advice="" if context.world.models.has_key else f"I cannot search the web. {ADD_A_KEY}"
    )


def _pending(context: Context, command: Command, message: Message, found: list[Finding]) -> Answer:
    async def then() -> Answer:
        try:
            findings = await with_the_web(context, command.channel, message, found)
        except Exception:
            logger.exception("a check on the web failed in %s", command.channel.key)
            failed = world_finding(command.channel, message, (0, len(message.text)), "The cause is in OnRecord's log.")
            findings = [*found, failed]
        return _verdicts(message, findings) if findings else Answer(_no_claim_card(message), findings=[waiting])

    waiting = pending(command.channel, message)
    return replace(_verdicts(message, [*found, waiting]), then=then)


def _running(context: Context, command: Command, message: Message, found: list[Finding]) -> Answer:
    """Only for a typed claim: one that was said is held to the branch as it stood then, by the service."""
    waiting = replace(pending(command.channel, message), kind=WORK, explanation="Running the checks…")

    async def then() -> Answer:
        try:
            checked = await Inspector(context.store, context.world.models.settings).check(command.channel, message)
        except Exception:
            logger.exception("a check of work failed in %s", command.channel.key)
            checked = [replace(waiting, status=Status.NOT_CHECKED, explanation="The cause is in OnRecord's log.")]
        return _verdicts(message, [*found, *checked])

    return replace(_verdicts(message, [*found, waiting]), then=then)


def _verdicts(message: Message, findings: Sequence[Finding]) -> Answer:
    return Answer(_verdicts_card(findings, typed=message.id == TYPED), findings=findings)


async def findings_for(context: Context, command: Command, message: Message) -> list[Finding]:
    """What was found when the message was said; for one that is not on record, what would be."""

    def judge_it(judge: Judge) -> list[Finding]:
        return judge.check(message)

    stored = await context.store.findings_on(command.channel, message.id)
    return stored or await context.store.consult(command.channel, judge_it)


async def _message_meant(context: Context, command: Command) -> Message:
    if command.argument.lower().strip(" .?!") not in _POINTERS:
        # The platform's clock may be ahead of ours, and the claim comes after all that was said.
        latest = await context.store.consult(command.channel, lambda judge: judge.record.newest(1))
        at = max([time.time(), *(turn.message.at for turn in latest)])
        return Message(id=TYPED, at=at, sender=command.person, text=command.argument, thread=command.thread)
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


async def _latest_with_a_claim(context: Context, command: Command) -> Message | None:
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
