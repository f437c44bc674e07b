"""The report for programs. Fields may be added, but none may change its name or meaning."""

import json
import re
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from adapters.reports.style import Style
from adapters.reports.tables import minute_entries
from core.events import END_OF_TIME, Gap
from core.findings import Evidence, Finding
from core.report import ChannelReport, Report, has_date, totals_of
from core.summary import ActionSummary, DecisionSummary, MeetingSummary, MentionSummary, Minutes, VoteSummary

SCHEMA = 1
# JSON lets these stand bare, but a terminal would act on them, and UTF-8 cannot hold half a character.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def render(report: Report, style: Style) -> str:
    """One line for each finding and each channel: readable, and quick to write however many there are."""
    parts = [f' "schema": {SCHEMA}', f' "summary": {dump(asdict(report.totals))}']
    lists = {
        "findings": map(finding_json, report.findings),
        "withdrawn": (finding_json(each) | {"withdrawal": each.withdrawal} for each in report.withdrawn),
        "channels": map(_channel, report.channels),
        "notes": report.notes,
        "skipped": map(asdict, report.skipped),
    }
    for name, items in lists.items():
        lines = ",\n  ".join(map(dump, items))
        parts.append(f' "{name}": [\n  {lines}\n ]' if lines else f' "{name}": []')
    return "{\n" + ",\n".join(parts) + "\n}\n"


def dump(value: object) -> str:
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def timestamp(at: float | None) -> str | None:
    if at is None or not has_date(at) or at >= END_OF_TIME:
        return None
    return datetime.fromtimestamp(at, UTC).isoformat().replace("+00:00", "Z")


def finding_json(finding: Finding) -> dict[str, Any]:
    return {
        "id": finding.id,
        "channel": finding.channel,
        "message_id": finding.message_id,
        "sender": finding.sender,
        "claim": finding.claim,
        "kind": finding.kind,
        "status": finding.status,
        "verdict": finding.verdict,
        "severity": finding.severity,
        "claimed": finding.claimed,
        "actual": finding.actual,
        "explanation": finding.explanation,
        "hint": finding.hint,
        "thread": finding.thread,
        "timestamp": timestamp(finding.at),
        "url": finding.url,
        "evidence": [evidence_json(item) for item in finding.evidence],
    }


def evidence_json(evidence: Evidence) -> dict[str, Any]:
    return {
        "message_id": evidence.message_id,
        "sender": evidence.sender,
        "quote": evidence.quote,
        "verbatim": evidence.is_verbatim,
        "url": evidence.url,
        "timestamp": timestamp(evidence.at),
    }


def _channel(part: ChannelReport) -> dict[str, Any]:
    summary = part.summary
    return {
        "channel": part.channel.label,
        "key": part.channel.key,
        "summary": asdict(totals_of([part])),
        "first_message": timestamp(part.first),
        "last_message": timestamp(part.last),
        "votes": [vote_json(vote) for vote in summary.votes],
        "decisions": [_decision(decision) for decision in summary.decisions],
        "actions": [action_json(action) for action in summary.actions],
        "meetings": [_meeting(meeting) for meeting in summary.meetings],
        "minutes": [_minutes(held, part) for held in part.minutes],
        "unanswered_mentions": [_mention(mention) for mention in summary.mentions if mention.waiting],
        "gaps": [_gap(gap) for gap in summary.gaps],
    }


def vote_json(vote: VoteSummary) -> dict[str, Any]:
    return {
        "call": evidence_json(vote.call),
        "whole": vote.whole,
        "outcome": vote.outcome or None,
        "options": [{"option": row.option, "certain": row.certain, "possible": row.possible} for row in vote.options],
        "ballots": [{"option": row.option, "doubt": row.doubt, **evidence_json(row.source)} for row in vote.ballots],
    }


def _decision(decision: DecisionSummary) -> dict[str, Any]:
    return {
        "subject": decision.subject,
        "value": decision.value,
        "text": decision.text,
        "sure": decision.sure,
        **evidence_json(decision.source),
        "question": decision.question and evidence_json(decision.question),
        "earlier": [
            {"value": each.value, "text": each.text, **evidence_json(each.source)} for each in decision.earlier
        ],
    }


def action_json(action: ActionSummary) -> dict[str, Any]:
    return {
        "text": action.text,
        "owner": action.owner,
        "due": action.due_date,
        "due_words": action.due or None,
        "status": action.status,
        "sure": action.sure,
        **evidence_json(action.source),
    }


def _meeting(meeting: MeetingSummary) -> dict[str, Any]:
    return {
        "title": meeting.title,
        "start": timestamp(meeting.start),
        "end": timestamp(meeting.end),
        "url": meeting.url,
        "attendees": [{"name": row.source.sender, "seconds": row.seconds} for row in meeting.attendees],
    }


def _minutes(held: Minutes, part: ChannelReport) -> dict[str, Any]:
    entries = minute_entries(held, part.findings)
    items = [{"kind": kind, "text": words, "who": who, **evidence_json(at)} for kind, words, who, at in entries]
    return _meeting(held.meeting) | {"items": items}


def _mention(mention: MentionSummary) -> dict[str, Any]:
    return {"person": mention.person, **evidence_json(mention.source)}


def _gap(gap: Gap) -> dict[str, Any]:
    return {"start": timestamp(gap.at), "end": timestamp(gap.until), "reason": gap.reason, "thread": gap.thread}
