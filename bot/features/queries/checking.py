"""Check a claim or a draft without recording it."""

import json
import time
from dataclasses import replace
from typing import Any

from adapters.files.tidying import tidy
from adapters.reports import check_report
from adapters.reports.json_report import SCHEMA
from bot.config.settings import Settings
from bot.features.queries.forms import finding_form
from bot.features.queries.scope import Scope
from bot.features.witnesses.inquiry import Question, inquire
from bot.features.witnesses.models import Models
from bot.features.work.inspector import Inspector
from core.errors import InputError
from core.events import Gap, Message, Person
from core.findings import Finding
from core.judge import Judge
from core.record.record import Supposing
from core.witnesses.record import asked, people_of

LONGEST_CONTEXT = 8000
LONGEST_MESSAGE = 40_000  # as on Slack
# The service notes every few seconds that it still hears a channel.
STILL_HEARD = 120

_DRAFT = "?draft"  # no platform's id


async def check_claim(scope: Scope, models: Models, question: Question) -> dict[str, Any]:
    """In the form that `onrecord check --format json` prints."""
    if not question.claim.strip():
        raise InputError("the claim is empty")
    if question.approvers and question.channel is None:
        raise InputError("approvers are about a channel's ballots: name the channel")
    key = None if question.channel is None else (await scope.channel(question.channel)).key
    question = replace(question, claim=tidy(question.claim), context=tidy(question.context), channel=key)
    result = await inquire(question, scope.store, models)
    answer: dict[str, Any] = json.loads(check_report.as_json(result.findings, result.panel, result.gate))
    return answer


async def check_draft(
    scope: Scope, settings: Settings, name: str, text: str, *, sender: str, thread: str | None
) -> dict[str, Any]:
    """What the record and the operator's checks would say of this message if it were posted now."""
    channel, now = await scope.channel(name), time.time()
    heard_until = await scope.store.channels.heard_until(channel)

    def ask(judge: Judge) -> tuple[Message, list[Finding]]:
        # An imported record is taken as it stood at its end.
        at = asked("", None if heard_until is None else now, judge).at
        is_unheard = heard_until is not None and now - heard_until > STILL_HEARD
        gap = Gap(at=heard_until or 0, until=now, reason="OnRecord is not running") if is_unheard else None
        parent = judge.record.turn(thread)
        root = (parent and parent.message.thread) or thread
        draft = Message(id=_DRAFT, at=at, sender=_person(sender, judge), text=tidy(text), thread=root)
        return draft, judge.check(draft, supposing=Supposing(unheard=gap))

    draft, findings = await scope.store.consult(channel, ask)
    findings += await Inspector(scope.store, settings).check(channel, draft)
    findings.sort(key=lambda finding: finding.span)
    contradicted = any(finding.is_contradiction for finding in findings)
    return {"schema": SCHEMA, "contradicted": contradicted, "findings": list(map(finding_form, findings))}


def _person(name: str, judge: Judge) -> Person:
    """By id first, since anyone can take a display name."""
    people, wanted = people_of(judge), name.removeprefix("@").casefold()
    found = [person for person in people if person.id in (name, wanted)] or [
        person for person in people if wanted in map(str.casefold, (person.name, *person.aliases))
    ]
    if len(found) > 1:
        raise InputError(f"the sender {name!r} may be any of {', '.join(person.id for person in found)}: give the id")
    return found[0] if found else Person(id=wanted, name=name, bot=True)
