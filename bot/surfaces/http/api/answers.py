"""What the API answers, for its OpenAPI description. The JSON itself comes from the reports' own code."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from core.findings import Severity, Status, Verdict, Withdrawal
from core.witnesses.gate import Action, Risk


class _Described(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class _Versioned(_Described):
    version: Literal[1] = Field(alias="schema")


class Cause(_Described):
    code: str
    """For programs, such as `unauthorized` or `too_large`."""
    message: str


class Refusal(_Described):
    error: Cause


class Health(_Described):
    status: Literal["ok"]


class Evidence(_Described):
    message_id: str | None
    sender: str
    quote: str
    verbatim: bool
    """False where the quote tells of a join, a reaction or a poll answer."""
    url: str | None
    timestamp: str | None


class Source(Evidence):
    channel: str


class Answer(_Versioned):
    text: str
    evidence: list[Source]
    """Best first. Empty when the record has no answer."""


class ActionItem(Source):
    channel_key: str
    text: str
    owner: str | None
    due: str | None
    """As `2027-03-10`, where the day can be placed."""
    due_words: str | None
    status: Literal["open", "done"]
    sure: bool
    """False for a guess that nobody has confirmed."""


class ActionItems(_Versioned):
    actions: list[ActionItem]


class CheckedClaim(_Described):
    id: str
    channel: str
    message_id: str
    sender: str
    claim: str
    kind: str
    status: Status
    verdict: Verdict | None
    """It holds only while the status is `done`."""
    severity: Severity
    claimed: int | str | None
    actual: int | str | None
    explanation: str
    hint: str | None
    thread: str | None
    timestamp: str | None
    url: str | None
    evidence: list[Evidence]


class Finding(CheckedClaim):
    channel_key: str
    withdrawal: Withdrawal | None


class Outcome(_Versioned):
    """What became of a message."""

    id: str
    channel: str
    recorded: bool
    """False if its sender is not recorded here: they opted out, or the mode for their kind is `off`."""
    settled: bool
    """False while a slower check, such as that of a work claim, is still to answer."""
    findings: list[Finding]
    reply: str | None
    """What the bot answers, as plain text. Null without a contradiction, and in silent mode."""


class Outcomes(_Versioned):
    messages: list[Outcome]


class Findings(_Versioned):
    findings: list[Finding]
    next: str | None
    """The `cursor` of the next page."""


class Channel(_Described):
    channel: str
    key: str
    platform: str


class Channels(_Versioned):
    channels: list[Channel]


class Message(_Described):
    id: str
    channel: str
    channel_key: str
    thread: str | None
    sender: str
    bot: bool
    content: str
    timestamp: str | None
    edited: bool
    url: str | None


class Messages(_Versioned):
    messages: list[Message]


class Gate(_Described):
    action: Action
    """Act only on `proceed`."""
    reason: str
    risk: Risk
    confidence: float
    threshold: float
    finding: CheckedClaim | None


class Check(_Versioned):
    findings: list[CheckedClaim]
    panel: dict[str, Any] | None


class GatedCheck(Check):
    gate: Gate


class DraftCheck(_Versioned):
    contradicted: bool
    findings: list[Finding]


class Record(_Described):
    settled: int
    held: int
    score: float
    interval: tuple[float, float]
    predicted: float


class KindScore(Record):
    kind: str
    check: str | None


class AgentScore(Record):
    agent: str
    name: str
    average: float
    trend: str | None
    kinds: list[KindScore]
    history: list[dict[str, Any]]


class Advice(KindScore):
    agent: str
    name: str


class Scores(_Versioned):
    agents: list[AgentScore]
    trust: list[Advice]
    check_more: list[Advice]
