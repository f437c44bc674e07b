"""Whether an agent should act on a claim, going by what the witnesses said of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from core.findings import WORLD, Finding, Status, Verdict
from core.witnesses.panel import Panel, Stance


class Risk(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"

    @property
    def threshold(self) -> float:
        return {Risk.LOW: 0.60, Risk.MEDIUM: 0.75, Risk.HIGH: 0.90}[self]


class Need(StrEnum):
    """How many of a request's approvers must approve."""

    ANY = "any"
    MAJORITY = "majority"
    ALL = "all"


class Action(StrEnum):
    PROCEED = "proceed"
    ABORT = "abort"
    ESCALATE = "escalate"
    REVISE = "revise"


@dataclass(frozen=True, slots=True, kw_only=True)
class GateResult:
    """True only for `proceed`, so that `if auditor.gate(...)` is safe."""

    action: Action
    reason: str
    risk: Risk
    confidence: float  # in what the action rests on
    finding: Finding | None = None
    panel: Panel | None = None

    def __bool__(self) -> bool:
        return self.action is Action.PROCEED


def to_revise(reason: str, risk: Risk) -> GateResult:
    return GateResult(action=Action.REVISE, reason=reason, risk=risk, confidence=0.0)


def decide(findings: Sequence[Finding], panel: Panel | None, risk: Risk) -> GateResult:
    """A claim in several parts is as weak as its weakest."""
    order = (Action.ABORT, Action.ESCALATE, Action.PROCEED)
    results = []
    for finding in findings:
        action, confidence, reason = _on_world(finding, panel, risk) if finding.kind == WORLD else _on_record(finding)
        results.append(
            GateResult(action=action, reason=reason, risk=risk, confidence=confidence, finding=finding, panel=panel)
        )
    return min(results, key=lambda result: (order.index(result.action), result.confidence))


def _on_record(finding: Finding) -> tuple[Action, float, str]:
    """What the team did is for its record to say: no model's opinion can stand in for it."""
    actions = {Verdict.SUPPORTED: Action.PROCEED, Verdict.CONTRADICTED: Action.ABORT}
    action = actions.get(finding.verdict) if finding.verdict else None
    return action or Action.ESCALATE, 1.0 if action else 0.0, finding.explanation


def _on_world(finding: Finding, panel: Panel | None, risk: Risk) -> tuple[Action, float, str]:
    said = f"{finding.explanation} {panel.explanation}" if panel else finding.explanation
    failed = [opinion.validator for opinion in panel.opinions if opinion.stance is Stance.ABSTAIN] if panel else []
    consensus = panel.consensus if panel else None
    if finding.verdict is Verdict.CONTRADICTED:
        return Action.ABORT, _confidence_from(len(finding.evidence)), finding.explanation
    if finding.status is not Status.DONE:
        return Action.ESCALATE, 0.0, finding.explanation
    if failed:
        return Action.ESCALATE, 0.0, f"No answer came from {', '.join(failed)}. {said}"

    is_green = finding.verdict is Verdict.SUPPORTED
    if finding.verdict is Verdict.DISPUTED or (consensus is None if panel else not is_green):
        return Action.ESCALATE, 0.0, said
    if is_green and consensus is False:
        return Action.ESCALATE, 0.0, f"The sources and the panel disagree. {said}"
    confidence = max(_confidence_from(len(finding.evidence)) if is_green else 0.0, panel.confidence if panel else 0.0)
    if risk is Risk.HIGH and not panel:
        return Action.ESCALATE, confidence, f"High risk never proceeds on one model's reading of the sources. {said}"
    if confidence < risk.threshold:
        shortfall = f"The confidence is {confidence:.1%}, and {risk} risk needs {risk.threshold:.0%}."
        return Action.ESCALATE, confidence, f"{shortfall} {said}"
    return Action.ABORT if consensus is False else Action.PROCEED, confidence, said


def _confidence_from(sources: int) -> float:
    """Each independent source halves the doubt, and some always stays. It is a convention, not a measurement."""
    return min(0.95, 1 - 0.5**sources)
