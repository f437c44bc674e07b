"""OnRecord's public Python API."""

from bot.features.answers.asking import Answer
from bot.surfaces.library.auditor import Auditor, Statistics
from bot.surfaces.library.custom_kind import cite
from core.errors import InputError
from core.events import Message, Person
from core.findings import Evidence, Finding, Ruling, Severity, Status, Verdict
from core.witnesses.gate import Action, GateResult, Risk
from core.witnesses.panel import Opinion, Outcome, Panel, Stance

__all__ = [
    "Action",
    "Answer",
    "Auditor",
    "Evidence",
    "Finding",
    "GateResult",
    "InputError",
    "Message",
    "Opinion",
    "Outcome",
    "Panel",
    "Person",
    "Risk",
    "Ruling",
    "Severity",
    "Stance",
    "Statistics",
    "Status",
    "Verdict",
    "cite",
]
