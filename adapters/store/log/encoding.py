"""How events and findings are stored. Every later release must read this, so names are spelt out, never derived.

An entry is a JSON body and its words. The body holds nothing that anyone wrote, so that words can be erased while the
entry stays. A field may be added, with a default for the entries that lack it; none is renamed or removed.
"""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from adapters.store.log import remarks
from core import events
from core.events import Closing, Event, Person, Poll, Remark, Terms, ToolRun
from core.findings import Evidence, Finding, Severity, Status, Verdict, Withdrawal

MESSAGE = "message"
FINDING = "finding"

EVENT_LAYOUTS: dict[str, tuple[type[Event], str]] = {
    MESSAGE: (
        events.Message,
        "id at sender text thread reply_to mentions pings_group url poll edited_at meeting spoken unsure unread tool "
        "closes",
    ),
    "edit": (events.Edit, "at message_id text mentions pings_group unread"),
    "deletion": (events.Deletion, "at message_id"),
    "reaction": (events.Reaction, "at message_id person emoji added seen_at"),
    "reactions_cleared": (events.ReactionsCleared, "at message_id emoji"),
    "poll_vote": (events.PollVote, "at message_id person option added seen_at"),
    "vote_call": (events.VoteCall, "at message_id person text poll"),
    "request_step": (events.RequestStep, "at message_id action by text"),
    "join": (events.Join, "at person meeting timed"),
    "leave": (events.Leave, "at person meeting"),
    "meeting_start": (events.MeetingStart, "at meeting title message_id url heard"),
    "meeting_end": (events.MeetingEnd, "at meeting"),
    "gap": (events.Gap, "at until reason thread"),
    "opt_out": (events.OptOut, "at person out"),
    "objection": (events.Objection, "at message_id finding_id person"),
    "strike": (events.Strike, "at message_id author_id person"),
    "amendment": (events.Amendment, "at message_id person item action part text owner due"),
    "reading": (events.Reading, "at message_id edited_at person model statements complete"),
    "web_check": (events.WebCheck, "at message_id edited_at person span ruling reason pending"),
    "work_check": (
        events.WorkCheck,
        "at message_id edited_at person span check pending commits branches doubt ruling reason",
    ),
}
TOOL_FIELDS = "command output exit_status edits"
TERMS_FIELDS = "id deadline voters quorum threshold needed veto early request valid_for"
CLOSING_FIELDS = "counts winner early cancelled_by"
PERSON_FIELDS = "id name aliases bot utc_offset"
EVIDENCE_FIELDS = "message_id sender quote url at sender_id role choice"
FINDING_FIELDS = (
    "id channel channel_key message_id thread at url sender sender_id sender_is_bot claim span kind status verdict "
    "severity claimed actual explanation hint evidence withdrawal check"
)

_TYPE_NAMES = {kind: name for name, (kind, _) in EVENT_LAYOUTS.items()}
_EVENT_WORDS = ("text", "title")
# Values and explanations are made from what people wrote, so they count as words too.
_FINDING_WORDS = ("claim", "claimed", "actual", "explanation", "hint")
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True, allow_nan=False).encode
# A great many messages come from few people.
_shared_person = lru_cache(maxsize=20_000)(Person)


class Words(NamedTuple):
    slot: str
    person_id: str | None
    text: str


class Encoded(NamedTuple):
    type: str
    body: str
    words: list[Words]


def person_of(event: Event) -> Person | None:
    """Who did it, where the event says."""
    person: Person | None = getattr(event, "sender", None) or getattr(event, "person", None)
    return person


def encode_event(event: Event) -> Encoded:
    name = _TYPE_NAMES[type(event)]
    body = _present(event, EVENT_LAYOUTS[name][1])
    person = person_of(event)
    author = person.id if person else None
    words = [Words(slot, author, body.pop(slot)) for slot in _EVENT_WORDS if slot in body]
    for field in body.keys() & {"sender", "person", "owner"}:
        body[field] = encode_person(body[field])
    if "mentions" in body:
        body["mentions"] = list(map(encode_person, body["mentions"]))
    if isinstance(event, Remark):
        words += [Words(slot, author, _to_json(value)) for slot, value in remarks.take_words(body).items()]
    if tool := body.pop("tool", None):
        words.append(Words("tool", author, _to_json(_present(tool, TOOL_FIELDS))))
    if poll := body.get("poll"):
        body["poll"] = {"options": len(poll.options), "multiple": poll.multiple}
        words += [Words(f"option.{position}", author, option) for position, option in enumerate(poll.options)]
        if terms := poll.terms:
            body["poll"]["terms"] = _present(terms, TERMS_FIELDS) | {"voters": list(map(encode_person, terms.voters))}
    if "closes" in body:
        body["closes"] = _present(body["closes"], CLOSING_FIELDS)
    return Encoded(name, _to_json(body), words)


def decode_event(name: str, body: str, words: Mapping[str, str]) -> Event:
    kind, layout = EVENT_LAYOUTS[name]
    fields = json.loads(body)
    fields.update((slot, words.get(slot, "")) for slot in _EVENT_WORDS if slot in layout.split())
    for field in fields.keys() & {"sender", "person", "owner"}:
        fields[field] = decode_person(fields[field])
    if "mentions" in fields:
        fields["mentions"] = tuple(map(decode_person, fields["mentions"]))
    if poll := fields.get("poll"):
        options = tuple(words.get(f"option.{position}", "") for position in range(poll["options"]))
        if terms := poll.get("terms"):
            terms = Terms(**terms | {"voters": tuple(map(decode_person, terms["voters"]))})
        fields["poll"] = Poll(options=options, multiple=poll["multiple"], terms=terms)
    if closes := fields.get("closes"):
        fields["closes"] = Closing(counts=tuple(closes.pop("counts")), winner=closes.pop("winner", None), **closes)
    if tool := json.loads(words.get("tool") or "{}"):
        fields["tool"] = ToolRun(**tool | {"edits": tuple(tool["edits"])})
    if issubclass(kind, Remark):
        remarks.put_words(fields, {slot: json.loads(text) for slot, text in words.items() if text})
    return kind(**fields)


def encode_finding(finding: Finding) -> Encoded:
    body = _present(finding, FINDING_FIELDS)
    words = [
        Words(slot, finding.sender_id, body.pop(slot)) for slot in _FINDING_WORDS if isinstance(body.get(slot), str)
    ]
    body["evidence"] = [_present(item, EVIDENCE_FIELDS) for item in finding.evidence]
    words += [
        Words(f"{slot}.{position}", item.get("sender_id"), item.pop(slot))
        for position, item in enumerate(body["evidence"])
        for slot in ("quote", "choice")
        if slot in item
    ]
    return Encoded(FINDING, _to_json(body), words)


def decode_finding(body: str, words: Mapping[str, str]) -> Finding:
    fields = dict.fromkeys(FINDING_FIELDS.split()) | {"claim": "", "explanation": ""} | json.loads(body)
    fields.update((slot, words[slot]) for slot in _FINDING_WORDS if slot in words)
    fields.update(
        span=tuple(fields["span"]),
        status=Status(fields["status"]),
        severity=Severity(fields["severity"]),
        verdict=fields["verdict"] and Verdict(fields["verdict"]),
        withdrawal=fields["withdrawal"] and Withdrawal(fields["withdrawal"]),
        evidence=tuple(
            Evidence(
                **{"message_id": None, "quote": words.get(f"quote.{position}", ""), **item},
                choice=words.get(f"choice.{position}") or None,
            )
            for position, item in enumerate(fields["evidence"])
        ),
    )
    return Finding(**fields)


def encode_person(person: Person) -> dict[str, Any]:
    return _present(person, PERSON_FIELDS)


def decode_person(fields: dict[str, Any]) -> Person:
    fields["aliases"] = tuple(fields["aliases"])
    return _shared_person(**fields)


def _present(value: object, layout: str) -> dict[str, Any]:
    return {name: field for name in layout.split() if (field := getattr(value, name)) is not None}
