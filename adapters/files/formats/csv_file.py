"""Tables with a header row that names a sender and a text column, however a spreadsheet saved them."""

import csv
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from adapters.files.conversation import Conversation
from adapters.files.fields import fields_of, plain_name
from adapters.files.formats.discord_export import add_csv_row, csv_label
from adapters.files.limits import LONGEST_RECORD
from adapters.files.skips import HEADING
from adapters.files.transcript import Transcript
from core.errors import InputError

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30  # lines
_LONGEST_HEADER = 10_000
_DISCORD_COLUMNS = frozenset({"authorid", "author", "date", "content", "attachments"})
# A spreadsheet's own form of a date, in days since its epoch: these are the years 1982 to 2063.
_SERIAL_DATE = re.compile(r"[3-5]\d{4}(?:[.,]\d+)?")
_SERIAL_EPOCH = datetime.fromisoformat("1899-12-30")


class Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]


def find_header(head: str) -> Header | None:
    for number, line in enumerate(head.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN], 1):
        for delimiter in _DELIMITERS:
            if delimiter in line and len(line) < _LONGEST_HEADER:
                columns = [
                    cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                ]
                # In "Ana: who, what, text" the commas are part of a sentence.
                fields = fields_of(tuple(columns))
                if fields.senders and fields.content and ": " not in columns[0]:
                    return Header(number, delimiter, columns)
    return None


def read_csv(transcript: Transcript) -> list[Conversation]:
    source = transcript.source
    header = find_header(source.head(transcript.options.encoding))
    if header is None:
        raise InputError(f"{source.name}: no header row names the columns; add one such as sender,content,timestamp")
    plain_columns = [plain_name(column) for column in header.columns]
    from_discord = _DISCORD_COLUMNS.issubset(plain_columns)
    when = fields_of(tuple(header.columns)).timestamp
    for number, cells in _rows(transcript, header):
        row = dict(zip(plain_columns if from_discord else header.columns, cells, strict=False))
        if from_discord:
            add_csv_row(transcript, row, number)
            continue
        if when and len(row[when]) < 20 and _SERIAL_DATE.fullmatch(row[when]):
            seconds = round(float(row[when].replace(",", ".")) * 86_400)
            row[when] = (_SERIAL_EPOCH + timedelta(seconds=seconds)).isoformat()
        transcript.add_record(row, number)
    return transcript.conversations(csv_label(source.path.stem) if from_discord else "")


def _rows(transcript: Transcript, header: Header) -> Iterator[tuple[int, list[str]]]:
    """Each row below the header, filled out to the header's width, with the line on which it starts."""
    width = len(header.columns)
    content = header.columns.index(fields_of(tuple(header.columns)).content or "")
    for number, cells in _parsed(transcript, header):
        filled = sum(map(bool, cells))
        if not filled:
            continue
        if cells == header.columns:
            transcript.skips.add(HEADING, f"line {number}")
        elif any(cells[width:]):
            cause = f"{len(cells)} cells where the header has {width}; put quotes around text with {header.delimiter!r}"
            transcript.damaged(f"line {number}", cause)
        elif filled == 1 and cells[0] and (len(cells) == 1 or width > 2) and content:
            transcript.skips.add("a row with only its first cell filled", f"line {number}")
        else:
            yield number, cells + [""] * (width - len(cells))


def _parsed(transcript: Transcript, header: Header) -> Iterator[tuple[int, list[str]]]:
    def below_header() -> Iterator[str]:
        for number, line in transcript.source.lines(transcript.options.encoding):
            if number > header.line:
                yield line + "\n"
            elif number < header.line and line.strip(_DELIMITERS + ' "') and not line.startswith("sep="):
                transcript.skips.add(HEADING, f"line {number}")

    csv.field_size_limit(LONGEST_RECORD)
    # Strict, because a stray quote would otherwise swallow the rows after it.
    reader = csv.reader(below_header(), delimiter=header.delimiter, skipinitialspace=True, strict=True)
    while True:
        number = header.line + reader.line_num + 1
        try:
            yield number, [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            transcript.damaged(f"line {number}", f"a quote is not closed, or not doubled inside a cell ({error})")
