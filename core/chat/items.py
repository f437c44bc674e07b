"""How a decision, a task and a vote are worded on a card. The first line of each can stand alone."""

import re
from datetime import date
from typing import TypeAlias

from core.chat.cards import Line, Moment, Strong
from core.chat.lines import byline, cited, counted, in_quotes, joined, linked, name_of, shortened, when
from core.findings import Evidence
from core.summary import TELLER, ActionSummary, DecisionSummary, MentionSummary, OptionSummary, VoteSummary
from core.text.periods import DAY

Listed: TypeAlias = DecisionSummary | ActionSummary | VoteSummary | MentionSummary | Evidence

_LONGEST_ITEM = 200
_MOST_EARLIER = 3
_MOST_OPTIONS = 4

# An item is shown in its own words, less those that only suited the moment: "how about", "can you", "tomorrow".
_PROPOSING = re.compile(
    r"(?:(?:how|what) about|I (?:propose|suggest|move)(?: that| to)?|(?:shall|should) we) (.+?)\??", re.IGNORECASE
)
_TASKING = re.compile(r"(?:I['’]ll|I will|(?:can|could|will|would) you(?: please)?|please|to) (.+?)\??", re.IGNORECASE)
_CLOSING_DAY = re.compile(r" ((?:by |on )?(?:[a-z]{2,6}day|tomorrow))$", re.IGNORECASE)
_YEAR_IS_PLAIN = 180  # days from when it was said, within which a day needs no year


def lines_of(item: Listed) -> list[Line]:
    match item:
        case DecisionSummary():
            return _decision_lines(item)
        case ActionSummary():
            return [(*task_line(item), *credit_of(item))]
        case VoteSummary():
            return _vote_lines(item)
        case MentionSummary():
            return [(f"{name_of(item.person)}, asked by ", *cited(item.source))]
    return [cited(item, 2 * _LONGEST_ITEM)]


def bulleted(item: Listed, mark: str = "• ") -> list[Line]:
    first, *rest = lines_of(item)
    return [(mark, *first), *(("↳ ", *line) for line in rest)]


def undated(line: Line) -> Line:
    """For the list of one period or meeting, where a time on each line would crowd out the words."""
    is_time = [isinstance(span, Moment) for span in line]
    return tuple(span for at, span in enumerate(line) if not any(is_time[at : at + 1 + (span == ", ")]))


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


def words_of(item: DecisionSummary | ActionSummary) -> str:
    text = " ".join(item.text.split())
    if isinstance(item, DecisionSummary):
        return bare[1] if item.proposal and (bare := _PROPOSING.fullmatch(text)) else text
    if item.owner:
        text = re.sub(rf"^@?{re.escape(item.owner)}[,:]? (?!and |or |[&+@])", "", text)
    text = (bare[1] if (bare := _TASKING.fullmatch(text)) else text).rstrip(".")
    day = _CLOSING_DAY.search(text)
    # A deadline that was corrected is still in the words.
    is_due = day and item.due_date and (day[1] == item.due or (item.corrected and day[1].startswith("by ")))
    return text[: day.start()] if day and is_due else text


def credit_of(item: DecisionSummary | ActionSummary) -> Line:
    """Whose words they are, and when."""
    mark = "; corrected)" if item.corrected else ")" if item.sure else "; unconfirmed)"
    if isinstance(item, ActionSummary) and item.request:
        return (" (asked by ", *byline(item.request), mark)
    if isinstance(item, DecisionSummary) and (proposal := item.proposal):
        source = item.source
        how = "passed by vote" if source.sender_id == TELLER.id else f"settled with {in_quotes(source.quote)}"
        who = linked(name_of(proposal.sender), proposal.url)
        return (" (proposed by ", who, "; ", linked(how, source.url), *when(source.at), mark)
    return (" (", *byline(item.source), mark)


def _decision_lines(decision: DecisionSummary) -> list[Line]:
    lines: list[Line] = [(Strong(shortened(words_of(decision), _LONGEST_ITEM)), *credit_of(decision))]
    if (question := decision.question) and question != decision.proposal:
        lines.append(("In answer to ", linked(in_quotes(question.quote), question.url)))
    if earlier := decision.earlier[::-1][:_MOST_EARLIER]:
        lines.append(("It replaced ", *joined((linked(in_quotes(words_of(it)), it.source.url),) for it in earlier)))
    return lines


def task_line(action: ActionSummary) -> Line:
    return (Strong(name_of(action.owner or "No owner")), f": {task_words(action)}")


def task_words(action: ActionSummary) -> str:
    words = shortened(words_of(action), _LONGEST_ITEM)
    if action.done:
        return f"{words} – done"
    if action.due_date:
        day = date.fromisoformat(action.due_date)
        is_near = abs((day - date(1970, 1, 1)).days - (action.source.at or 0) / DAY) < _YEAR_IS_PLAIN
        return f"{words} – due {day:%a} {day.day} {day:%b}" + ("" if is_near else f" {day.year}")
    return words if action.due in action.text else f"{words} – {name_of(action.due)}"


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
