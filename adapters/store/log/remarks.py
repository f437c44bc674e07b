"""The stored form of what models added to messages. It is made from what people wrote, so it counts as their words."""

from collections.abc import Mapping
from typing import Any

from core.findings import Evidence, Ruling, Severity, Verdict
from core.statement import Statement, Verb

STATEMENT_FIELDS = "act span sure about replaces quote people by options emoji numbers quorum subject value date flags"
RULING_FIELDS = "verdict explanation severity claimed actual hint"
SOURCE_FIELDS = "sender quote url"


def take_words(body: dict[str, Any]) -> dict[str, object]:
    """Move the statements or the ruling out of an entry's body."""
    if "ruling" in body:
        return {"ruling": encode_ruling(body.pop("ruling"))}
    statements = [_encode_statement(statement) for statement in body.pop("statements", ())]
    return {"statements": statements} if statements else {}


def put_words(fields: dict[str, Any], words: Mapping[str, Any]) -> None:
    fields.update(_with_tuples(fields))
    if "ruling" in words:
        fields["ruling"] = decode_ruling(words["ruling"])
    if "statements" in words:
        fields["statements"] = tuple(map(_decode_statement, words["statements"]))


def encode_ruling(ruling: Ruling) -> dict[str, Any]:
    """For a ruling from the web, whose evidence is no message."""
    return _fields(ruling, RULING_FIELDS) | {"evidence": [_fields(item, SOURCE_FIELDS) for item in ruling.evidence]}


def decode_ruling(fields: dict[str, Any]) -> Ruling:
    evidence = tuple(Evidence(message_id=None, **item) for item in fields["evidence"])
    typed: dict[str, Any] = {
        "verdict": Verdict(fields["verdict"]),
        "severity": Severity(fields["severity"]),
        "evidence": evidence,
    }
    return Ruling(**fields | typed)


def _encode_statement(statement: Statement) -> dict[str, Any]:
    return {name: value for name, value in _fields(statement, STATEMENT_FIELDS).items() if value or name == "sure"}


def _decode_statement(fields: dict[str, Any]) -> Statement:
    if "comparison" in fields:  # as schema 0009 stored it
        outcome = {"passed": "won", "failed": "lost"}.get(fields["value"], fields["value"])
        fields |= {
            "people": [fields["person"]] * bool(fields["person"]),
            "numbers": [fields["number"]] * (fields["number"] is not None),
            "flags": ["negated"] * fields["negated"] + [outcome] * (fields["act"] == Verb.VOTE_OUTCOME),
        }
    known = {name: fields[name] for name in STATEMENT_FIELDS.split() if name in fields}
    return Statement(**_with_tuples({**known, "act": Verb(fields["act"])}))


def _fields(value: object, layout: str) -> dict[str, Any]:
    return {name: getattr(value, name) for name in layout.split()}


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
