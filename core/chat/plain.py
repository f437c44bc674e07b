"""A card as plain text: for notifications, terminals, and the file that holds an over-long answer."""

from datetime import UTC, datetime

from core.chat.cards import Card, Line, Link, Moment, Span


def plain_span(span: Span, *, links: bool = False) -> str:
    if isinstance(span, str):
        return span
    if isinstance(span, Moment):
        return datetime.fromtimestamp(span.at, UTC).strftime("%Y-%m-%d %H:%M UTC" if span.with_date else "%H:%M UTC")
    if links and isinstance(span, Link):
        return f"{span.text} ({span.url})"
    return span.text


def plain_line(line: Line, *, links: bool = False) -> str:
    return "".join(plain_span(span, links=links) for span in line)


def plain_text(card: Card, *, links: bool = False) -> str:
    paragraphs = ("\n".join(plain_line(line, links=links) for line in each.with_heading) for each in card.sections)
    return "\n\n".join([card.title, *paragraphs] if card.title else paragraphs)
