"""A Word document as text, which is how Teams and Otter give a meeting's transcript."""

import re
import zipfile
import zlib
from dataclasses import replace
from functools import cache
from io import BytesIO

from adapters.files.source import Source
from core.errors import InputError

# Teams once wrote a cue as three lines: its times, the speaker and the words.
_OLD_CUE = re.compile(r"^(\d[\d:.]{1,15} --> \d[\d:.]{1,15})\n(.{1,100})\n(?=.)(?!\d[\d:.]{1,15} -->)", re.MULTILINE)


def is_document(source: Source) -> bool:
    try:
        with source.opener() as stream, zipfile.ZipFile(stream) as archive:
            return "word/document.xml" in archive.namelist()
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError):
        return False


def as_text(source: Source) -> Source:
    @cache
    def content() -> bytes:
        from docx import Document

        with source.binary() as stream:
            try:
                paragraphs = Document(stream).element.body.xpath(".//w:p")
            except (KeyError, ValueError, SyntaxError, AttributeError):
                raise InputError(f"{source.name}: this Word document is damaged; download it again") from None
        return _OLD_CUE.sub(r"\n\1\n<v \2>", "\n".join(paragraph.text for paragraph in paragraphs)).encode()

    return replace(source, opener=lambda: BytesIO(content()), encoding="utf-8")
