"""Check a claim or a draft without recording it."""

import json
from dataclasses import replace
from typing import Any

from adapters.files.tidying import tidy
from adapters.reports import check_report
from adapters.reports.json_report import SCHEMA
from bot.features.queries.forms import finding_form
from bot.features.queries.scope import Scope
from bot.features.witnesses.inquiry import inquire
from bot.features.witnesses.models import Models
from bot.features.witnesses.record import Question
from core.errors import InputError

LONGEST_CONTEXT = 8000
LONGEST_MESSAGE = 40_000  # as on Slack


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
    scope: Scope, models: Models, name: str, text: str, *, sender: str, thread: str | None
) -> dict[str, Any]:
    """What the record and the operator's checks would say of this message if it were posted now."""
    draft = Question(claim=tidy(text), channel=(await scope.channel(name)).key, web=False, sender=sender, thread=thread)
    result = await inquire(draft, scope.store, models)
    return {
        "schema": SCHEMA,
        "contradicted": any(finding.is_contradiction for finding in result.findings),
        "findings": list(map(finding_form, result.findings)),
        "notes": result.notes,
    }
