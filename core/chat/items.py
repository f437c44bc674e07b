"""How a decision, a task and a vote are worded on a card. The first line of each can stand alone."""

from typing import TypeAlias

from core.chat.cards import Line, Strong
from core.chat.lines import byline, cited, counted, in_quotes, joined, linked, name_of, shortened
from core.findings import Evidence
from core.summary import ActionSummary, DecisionSummary, MentionSummary, OptionSummary, VoteSummary

Listed: TypeAlias = DecisionSummary | ActionSummary | VoteSummary | MentionSummary | Evidence

_LONGEST_ITEM = 200
_MOST_EARLIER = 3
_MOST_OPTIONS = 4


def lines_of(item: Listed) -> list[Line]:
    match item:
        case DecisionSummary():
            return _decision_lines(item)
        case ActionSummary():
            return [(*task_line(item), *_marks(item))]
        case VoteSummary():
            return _vote_lines(item)
        case MentionSummary():
            return [(f"{name_of(item.person)}, asked by ", *cited(item.source))]
    return [cited(item, 2 * _LONGEST_ITEM)]


def bulleted(item: Listed, mark: str = "• ") -> list[Line]:
    first, *rest = lines_of(item)
    return [(mark, *first), *(("↳ ", *line) for line in rest)]


def sources_of(item: Listed) -> list[Evidence]:
    """All that its lines may quote or name, with what stands first."""
    match item:
        case DecisionSummary():
            sources = [item.source, item.proposal, item.question]
            sources += (source for each in item.earlier for source in (each.source, each.proposal))
        case ActionSummary():
            sources = [item.source, item.request, item.done_in]
        case VoteSummary():
            sources = [item.call, *(ballot.source for ballot in item.ballots)]
        case MentionSummary():
            sources = [item.source]
        case _:
            sources = [item]
    return [source for source in sources if source]


def _marks(item: DecisionSummary | ActionSummary) -> Line:
    mark = "; corrected" if item.corrected else "" if item.sure else "; unconfirmed"
    if isinstance(item, ActionSummary) and item.request:
        return (" (asked by ", *byline(item.request), f"{mark})")
    return (" (", *byline(item.source), f"{mark})")


def _decision_lines(decision: DecisionSummary) -> list[Line]:
    lines: list[Line] = [(Strong(shortened(decision.text, _LONGEST_ITEM)), *_marks(decision))]
    if decision.question and decision.question != decision.proposal:
        lines.append(("In answer to ", *cited(decision.question)))
    if decision.proposal:
        lines.append(("Proposed by ", *byline(decision.proposal), f". Settled with {in_quotes(decision.source.quote)}"))
    if earlier := decision.earlier[::-1][:_MOST_EARLIER]:
        lines.append(("It replaced ", *joined((linked(in_quotes(each.text), each.source.url),) for each in earlier)))
    return lines


def task_line(action: ActionSummary) -> Line:
    words = shortened(action.text.removeprefix(f"@{action.owner} "), _LONGEST_ITEM)
    return (Strong(name_of(action.owner or "No owner")), f": {words}{state_of(action)}")


def state_of(action: ActionSummary) -> str:
    if action.done or action.due_date:
        return " – done" if action.done else f" – due {action.due_date}"
    return "" if action.due in action.text else f" – {name_of(action.due)}"


def result_of(vote: VoteSummary) -> str:
    if not any(each.possible for each in vote.options):
        return "Nobody has voted yet"
    counts = ", ".join(f"{name_of(each.option)} {each.certain}" for each in vote.options[:_MOST_OPTIONS])
    return f"{counts} – {vote.outcome}" if vote.outcome else counts


def _vote_lines(vote: VoteSummary) -> list[Line]:
    doubtful = [ballot for ballot in vote.ballots if ballot.doubt]
    note = f" ({counted(len(doubtful), 'doubtful ballot')})" if doubtful else ""
    lines: list[Line] = [
        (f'"{shortened(vote.call.quote, _LONGEST_ITEM)}" (', *byline(vote.call), "): ", Strong(result_of(vote)), note)
    ]
    lines += (_option_line(vote, option) for option in vote.options if option.possible)
    lines += (
        ("Doubtful: ", linked(name_of(b.source.sender), b.source.url), f" ({name_of(b.option)}): {b.doubt}.")
        for b in doubtful
    )
    return lines if vote.whole else [*lines, ("A gap in the record may hide ballots.",)]


def _option_line(vote: VoteSummary, option: OptionSummary) -> Line:
    voters = [ballot.source for ballot in vote.ballots if ballot.option == option.option and not ballot.doubt]
    line: Line = (f"{name_of(option.option)}: {counted(option.certain, 'vote')}",)
    if voters:
        line += (" (", *joined((linked(name_of(voter.sender), voter.url),) for voter in voters), ")")
    if option.possible > option.certain:
        line += (f", or up to {option.possible}",)
    return line
