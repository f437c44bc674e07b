"""The answer to one claim, for a terminal or for a program."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from adapters.reports.json_report import SCHEMA, finding_json
from adapters.reports.wording import clean, verdict_word, web_link
from core.findings import Finding, Status
from core.witnesses.gate import GateResult
from core.witnesses.panel import Opinion, Panel, Stance

_MOST_QUOTES = 12


def check_json(findings: Sequence[Finding], panel: Panel | None, gate: GateResult | None) -> dict[str, Any]:
    decided = None
    if gate is not None:
        decided = {
            "action": gate.action,
            "reason": gate.reason,
            "risk": gate.risk,
            "confidence": gate.confidence,
            "threshold": gate.risk.threshold,
            "finding": gate.finding and finding_json(gate.finding),
        }
    listed = list(map(finding_json, findings))
    return {"schema": SCHEMA, "findings": listed, "panel": panel and asdict(panel), "gate": decided}


def as_text(findings: Sequence[Finding], panel: Panel | None, gate: GateResult | None) -> str:
    blocks = [list(_finding(finding)) for finding in findings]
    if panel:
        blocks.append([f"PANEL: {panel.outcome}", f"  {clean(panel.explanation)}", *map(_opinion, panel.opinions)])
    if gate is not None:
        confidence = f", confidence {gate.confidence:.0%}" if gate.confidence else ""
        is_said = len(findings) == 1 and gate.reason == findings[0].explanation
        reason = [] if is_said else [f"  {clean(gate.reason)}"]
        blocks.append([f"GATE: {gate.action} ({gate.risk} risk{confidence})", *reason])
    return "\n\n".join("\n".join(block) for block in blocks)


def _finding(finding: Finding) -> Iterator[str]:
    yield f'{verdict_word(finding).upper()}: "{clean(finding.claim)}"'
    is_unchecked = finding.status is Status.NOT_CHECKED
    yield f"  {clean(finding.explanation.removeprefix('Not checked. ' * is_unchecked))}"
    for item in finding.evidence[:_MOST_QUOTES]:
        yield f"  - {clean(item.sender)}: {item.shown(clean(item.quote))}"
        if link := web_link(item.url):
            yield f"    {link}"
    if len(finding.evidence) > _MOST_QUOTES:
        yield f"  … and {len(finding.evidence) - _MOST_QUOTES} more; add --format json"


def _opinion(opinion: Opinion) -> str:
    stance = "abstains" if opinion.stance is Stance.ABSTAIN else f"{opinion.stance}, {opinion.confidence:.0%}"
    aside = f", set aside for {opinion.fallacy}" if opinion.fallacy else ""
    return "  - " + clean(f"{opinion.validator} ({stance}{aside}): {opinion.reasoning}")
