"""Truth scores, for a terminal or for a program."""

from collections import Counter
from typing import Any

from adapters.reports.json_report import SCHEMA, timestamp
from adapters.reports.wording import aligned, clean, kind_word
from core.scores.board import AgentScore, KindScore, Record, Scoreboard

_HEADINGS = ("Agent", "Score", "Held", "95% interval", "Average", "Trend", "Next holds", "Fails most")
_MOST_KINDS = 3
_MOST_ADVICE = 10
_LONGEST_NAME = 40
_DIGITS = 4


def scores_json(board: Scoreboard) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "agents": [_agent_json(score) for score in board.agents],
        "trust": [{"agent": each.agent, "name": each.name, **_kind_json(each)} for each in board.trust],
        "check_more": [{"agent": each.agent, "name": each.name, **_kind_json(each)} for each in board.check_more],
    }


def scores_text(board: Scoreboard, asked_for: str | None = None) -> str:
    if not board.agents:
        called = f' called "{clean(asked_for)}"' if asked_for else ""
        return f"No agent{called} has a settled claim. Only bots and agents are scored, never people."
    shown = names_on(board)
    blocks = ["\n".join(aligned([_HEADINGS, *(_row(score, shown[score.agent]) for score in board.agents)]))]
    for heading, advice in (("Trust", board.trust), ("Check more", board.check_more)):
        if advice:
            rows = [(f"  {shown[each.agent]}", work_word(each), f"{held_of(each)} held") for each in advice]
            blocks.append("\n".join([heading, *aligned(rows[:_MOST_ADVICE])]))
    return "\n\n".join(blocks)


def names_on(board: Scoreboard) -> dict[str, str]:
    """By each agent's key. Anyone can take a display name, so namesakes are told apart."""
    names = {score.agent: clean(score.name)[:_LONGEST_NAME] for score in board.agents}
    uses = Counter(names.values())
    return {key: name if uses[name] == 1 else f"{name} ({clean(key)})" for key, name in names.items()}


def work_word(score: KindScore) -> str:
    kind = kind_word(score.kind).lower()
    return f"{kind} ({clean(score.check)})" if score.check else kind


def held_of(record: Record) -> str:
    return f"{record.held:,} of {record.settled:,}"


def percent(share: float) -> str:
    """Never rounded to all or nothing."""
    return f"{min(max(share, 0.01), 0.99) if 1e-9 < share < 1 - 1e-9 else share:.0%}"


def interval_of(record: Record) -> str:
    return " to ".join(map(percent, record.interval))


def fails_most(score: AgentScore) -> str:
    return ", ".join(f"{work_word(each)} ×{each.failed:,}" for each in score.kinds[:_MOST_KINDS] if each.failed)


def _row(score: AgentScore, name: str) -> tuple[str, ...]:
    return (
        name,
        percent(score.score),
        held_of(score),
        interval_of(score),
        percent(score.average),
        score.trend or "too few",
        percent(score.predicted),
        fails_most(score),
    )


def _agent_json(score: AgentScore) -> dict[str, Any]:
    return {
        "agent": score.agent,
        "name": score.name,
        **_record_json(score),
        "average": round(score.average, _DIGITS),
        "trend": score.trend,
        "kinds": [_kind_json(each) for each in score.kinds],
        "history": [
            {"timestamp": timestamp(at.at), "score": round(at.score, _DIGITS), "average": round(at.average, _DIGITS)}
            for at in score.history
        ],
    }


def _kind_json(score: KindScore) -> dict[str, Any]:
    return {"kind": score.kind, "check": score.check, **_record_json(score)}


def _record_json(record: Record) -> dict[str, Any]:
    return {
        "settled": record.settled,
        "held": record.held,
        "score": round(record.score, _DIGITS),
        "interval": [round(end, _DIGITS) for end in record.interval],
        "predicted": round(record.predicted, _DIGITS),
    }
