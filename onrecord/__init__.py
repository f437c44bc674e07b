"""OnRecord's public Python API."""

from adapters.library.auditor import Auditor, Statistics
from adapters.library.custom_kind import cite
from core.errors import InputError
from core.events import Message, Person
from core.findings import Evidence, Finding, Ruling, Severity, Status, Verdict

__all__ = [
    "Auditor",
    "Evidence",
    "Finding",
    "InputError",
    "Message",
    "Person",
    "Ruling",
    "Severity",
    "Statistics",
    "Status",
    "Verdict",
    "cite",
]
