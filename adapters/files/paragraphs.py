"""Split a text file into messages, each of which runs on until the next one opens."""

import re
from collections.abc import Callable, Iterator

from adapters.files.skips import HEADING
from adapters.files.transcript import Transcript


def paragraphs(
    transcript: Transcript, opens: Callable[[str], re.Match[str] | None]
) -> Iterator[tuple[int, re.Match[str], str]]:
    """Each message's line number, its opening line's match (which has a group `text`), and its whole text."""
    current: tuple[int, re.Match[str]] | None = None
    lines: list[str] = []
    for number, line in transcript.source.lines(transcript.options.encoding):
        if opening := opens(line):
            if current:
                yield *current, "\n".join(lines).strip()
            current, lines = (number, opening), [opening["text"].strip()]
        elif current:
            lines.append(line.strip())
        elif line.strip():
            transcript.skips.add(HEADING, f"line {number}")
    if current:
        yield *current, "\n".join(lines).strip()
