"""The wording of corrections, and of the notice that a channel is recorded."""

from collections.abc import Iterator, Sequence

from adapters.store.state.modes import Mode
from core.acts.votes import Voted
from core.chat.cards import Button, Card, Code, Line, Link, Moment, Section, Span, Strong
from core.chat.lines import shortened
from core.findings import WORK, Evidence, Finding, Verdict
from core.report import has_date

NOT_RIGHT = "not_right"
RETRACTION = Card.saying("I have withdrawn this correction: it was marked as not right.")

_MOST_CORRECTIONS = 5
_MOST_CHOICES = 4
_MOST_NAMES = 15
_MOST_QUOTES = 2
_MOST_OUTPUT_LINES = 6
_LONGEST_SENTENCE = 300
_LONGEST_QUOTE = 160
_LONGEST_NAME = 40
# From this long before the claim, a time of day alone would be taken for today's.
_ANOTHER_DAY = 12 * 3600

_WHAT_IT_DOES = {
    Mode.REPLY: "When the record contradicts a claim, I reply in its thread with the evidence.",
    Mode.PRIVATE: "When the record contradicts a claim, I show the evidence to its author alone.",
    Mode.SILENT: "I correct nobody here: what the record contradicts appears only in reports.",
    Mode.OFF: "I record only bots here, and nothing that people write.",
}


def reply_card(contradictions: Sequence[Finding]) -> Card:
    """One reply for all that is wrong with one message."""
    sections = [correction_section(finding) for finding in contradictions[:_MOST_CORRECTIONS]]
    if more := len(contradictions) - len(sections):
        sections.append(Section(lines=((f"And {more} more: see ", Code("/audit report"), "."),)))
    button = Button(label="Not right", action=NOT_RIGHT, value=contradictions[0].id)
    return Card(sections=tuple(sections), buttons=(button,), verdict=Verdict.CONTRADICTED)


def correction_section(finding: Finding) -> Section:
    """A finding and its evidence, in a few lines."""
    opening: Line = (Strong(shortened(finding.headline, _LONGEST_SENTENCE)),)
    if finding.hint:
        opening += (" " + shortened(finding.hint, _LONGEST_SENTENCE),)
    if finding.kind == WORK:
        return Section(lines=(opening, *_last_output(finding)))
    # A claim about one person's ballot gets that ballot's words, and a tally only the voters' names.
    is_tally = finding.kind != Voted.kind or len(finding.evidence) > 1
    ballots = [item for item in finding.evidence if is_tally and item.role == "ballot"]
    others = [item for item in finding.evidence if not (is_tally and item.role == "ballot")]
    quotes = [_quoted(item, finding.at) for item in others[:_MOST_QUOTES]]
    if more := len(others) - len(quotes):
        quotes[-1] += (f" and {more} more",)
    if len(quotes) == 1 and not ballots and not finding.hint:
        return Section(lines=((*opening, " ", *quotes[0]),))
    return Section(lines=tuple(filter(None, (opening, tuple(_who_voted(ballots)), *quotes))))


def announcement_card(mode: Mode, *, reader: str | None = None) -> Card:
    """`reader` is the model that reads messages, if one does."""
    records = (
        " I store its messages, reactions and who joins its calls, recent history included, "
        "on the server that your team runs me on."
    )
    if reader:
        records += (
            f" Messages are also sent, with earlier ones, to a language model to be read ({reader.partition('@')[0]})."
        )
    return Card(
        sections=(
            Section(
                lines=(
                    (Strong("OnRecord now keeps this channel's record."), records),
                    (_WHAT_IT_DOES[mode],),
                    ("Ask @OnRecord what was decided or who is doing what. For a summary: ", Code("/audit digest")),
                    ("To opt out, type ", Code("/audit me off"), ". For the rest, ", Code("/audit help"), "."),
                )
            ),
        )
    )


def _last_output(finding: Finding) -> list[Line]:
    """Of a check that did not simply pass."""
    shown = finding.evidence[:1] if finding.verdict is not Verdict.SUPPORTED else ()
    lines = [line for item in shown for line in item.quote.splitlines()][-_MOST_OUTPUT_LINES:]
    return [(Code(shortened(line, _LONGEST_QUOTE)),) for line in lines if line.strip()]


def _who_voted(ballots: Sequence[Evidence]) -> Iterator[Span]:
    """As in "Redis: Raj, Lena. Postgres: Kenji.", or just the names where all chose the same."""
    choices = list(dict.fromkeys(ballot.choice for ballot in ballots))
    if len(choices) < 2:
        yield from _names(ballots)
        return
    for position, choice in enumerate(choices[:_MOST_CHOICES]):
        label = shortened(choice or "doubtful", _LONGEST_NAME)
        yield f"{' ' * (position > 0)}{label[:1].upper()}{label[1:]}: "
        yield from _names([ballot for ballot in ballots if ballot.choice == choice], _MOST_NAMES // 2)
        yield "."


def _names(ballots: Sequence[Evidence], most: int = _MOST_NAMES) -> Iterator[Span]:
    for position, ballot in enumerate(ballots[:most]):
        if position:
            yield ", "
        name = shortened(ballot.sender, _LONGEST_NAME)
        yield Link(name, ballot.url) if ballot.url else name
    if len(ballots) > most:
        yield f" and {len(ballots) - most} more"


def _quoted(evidence: Evidence, claimed_at: float) -> Line:
    line: Line = (shortened(evidence.sender, _LONGEST_NAME),)
    if evidence.at is not None and has_date(evidence.at):
        line += (", ", Moment(evidence.at, with_date=claimed_at - evidence.at > _ANOTHER_DAY))
    if quote := shortened(evidence.quote, _LONGEST_QUOTE):
        line += (f": {evidence.shown(quote)}",)
    if evidence.url:
        line += (" (", Link("link", evidence.url), ")")
    return line
