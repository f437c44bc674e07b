"""The gate for a program that holds the conversation itself, and brings its own validators' results."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from bot.features.check.record import CheckRequest, ask_the_record
from bot.features.record_access import RecordAccess
from bot.surfaces.library.running import run
from core.errors import InputError
from core.findings import Ruling
from core.judge import Judge
from core.judging.remarks import world_finding
from core.witnesses.gate import GateResult, Risk, decide, to_revise
from core.witnesses.outward import is_private
from core.witnesses.panel import Opinion, convene
from core.witnesses.record import asked, unsettled, with_the_rest
from core.witnesses.wording import why_no_claim


def gate_on(
    judge: Judge,
    claim: str,
    risk: str,
    *,
    model: str | None,
    caller: str | None,
    approvers: Sequence[str],
    validators: Iterable[Opinion | Mapping[str, Any]],
) -> GateResult:
    if str(risk).lower() not in list(Risk):
        raise InputError(f"the risk is low, medium or high, not {risk!r}")
    level, listed = Risk(risk.lower()), [approvers] if isinstance(approvers, str) else approvers
    opinions = [_opinion(each) for each in validators]
    if reason := why_no_claim(asked(claim, None).text):
        return to_revise(reason, level)
    question = CheckRequest(claim=claim, risk=level, caller=caller, approvers=listed)
    checked = run(model, partial(ask_the_record, question, RecordAccess.in_memory(judge)))
    message, findings = checked.message, checked.findings
    if findings:
        return decide(with_the_rest(judge.channel, message, findings), None, level)
    whole = (0, len(message.text))
    if is_private(message.text, checked.people):
        why = "That is the team's own matter, and the record does not settle it."
        return decide([unsettled(judge.channel, message, whole, why)], None, level)
    finding = world_finding(judge.channel, message, whole, Ruling.unverifiable("The record does not settle it."))
    return decide([finding], convene(opinions) if opinions else None, level)


def _opinion(given: Opinion | Mapping[str, Any]) -> Opinion:
    try:
        return given if isinstance(given, Opinion) else Opinion(**given)
    except TypeError:
        raise InputError("a validator's result has a validator, a stance, a confidence and reasoning") from None
