"""Take a drop of files and folders from the room's page, and ask there for what a file does not say."""

import asyncio
import codecs
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import field_validator
from starlette.datastructures import UploadFile

from adapters.files.options import DateOrder, InputFormat, ReadOptions
from bot.surfaces.dashboard.pages.room import Here, RoomUser
from bot.surfaces.dashboard.rendering import Running, html, may_show
from bot.surfaces.room.dropping import LARGEST_DROP, MOST_FILES, take_files
from core.errors import InputError

router = APIRouter()

# A refusal ends with advice for the command line. The page has a field in the place of each of these flags.
_FLAG = re.compile(r"--(date-order|timezone|encoding|input-format|skip-bad)\b")
_ADVICE = re.compile(rf"(; | \()[^;(]*{_FLAG.pattern}.*")
_LONGEST_NAME = 240  # bytes


class Upload(RoomUser):
    date_order: DateOrder | None = None
    timezone: ZoneInfo | None = None
    encoding: str | None = None
    input_format: InputFormat | None = None
    skip_bad: bool = False

    @field_validator("encoding")
    @classmethod
    def _is_for_text(cls, name: str) -> str:
        try:
            "".encode(name)
        except LookupError:
            raise ValueError("not a text encoding; try cp1251 or shift_jis") from None
        return codecs.lookup(name).name


@router.put("/room/{channel_id}", max_body_size=LARGEST_DROP)
async def drop(request: Request, service: Running, channel: Here, upload: Annotated[Upload, Query()]) -> Response:
    options = ReadOptions(
        date_order=upload.date_order,
        zone=upload.timezone,
        encoding=upload.encoding,
        format=upload.input_format,
        skip_bad=upload.skip_bad,
    )
    with TemporaryDirectory(prefix="onrecord-upload-") as temporary:
        folder = Path(temporary, "export")
        async with request.form(max_files=MOST_FILES) as form:
            files = [each for each in form.getlist("file") if isinstance(each, UploadFile)]
            paths = await asyncio.to_thread(_save, files, folder)
        try:
            channels, card = await take_files(service, channel, upload.person, paths, options)
        except InputError as error:
            return _question(str(error).replace(f"{folder}/", "").replace(f"{temporary}/", ""))
    return JSONResponse(
        {
            "go": next((f"/room/{each.id}" for each in channels if may_show(service, each)), None),
            "html": card and html(request, "answer", card=card, person=None, content=""),
        }
    )


def _question(refusal: str) -> Response:
    if not (advice := _ADVICE.search(refusal)):
        raise InputError(refusal)
    return JSONResponse({"cause": refusal[: advice.start()], "ask": _FLAG.findall(advice[0])}, 422)


def _save(files: list[UploadFile], folder: Path) -> list[Path]:
    """Each file's name is its path within the drop. Returns the files and folders that were dropped."""
    if not files:
        raise InputError("there is no file in that")
    for file in files:
        path = folder.joinpath(*(_safe(part) for part in (file.filename or "").split("/") if part != ".."))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as copy:
                shutil.copyfileobj(file.file, copy)
        except OSError as error:
            cause = "two files have that name; drop them in turn" if path.exists() else error.strerror
            raise InputError(f"{path.name}: {cause}") from None
    # The contents of a Slack export belong together: its lists say who is who, and which channels are private.
    is_export = any((folder / name).exists() for name in ("channels.json", "users.json"))
    return [folder] if is_export else sorted(folder.iterdir())


def _safe(name: str) -> str:
    name = "".join(letter for letter in name if letter.isprintable() and letter not in '\\:*?"<>|')
    return name.encode()[-_LONGEST_NAME:].decode(errors="ignore").rstrip(". ") or "file"
