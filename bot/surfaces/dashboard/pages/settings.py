"""The settings that are safe to change while it runs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from adapters.store.state.modes import Mode
from bot.config.live_settings import RefusedChangesError, save_changes
from bot.config.settings import Settings, variable_for
from bot.surfaces.dashboard.rendering import Running, page

# A model's address may carry a key in its query.
_QUERY = re.compile(r"\?\S+")
router = APIRouter()


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str
    help: str
    control: Literal["mode", "number", "line", "lines"]

    def shown(self, value: Any) -> str:
        if isinstance(value, dict):
            value = tuple(" ".join([name, *map(_figure, figures)]) for name, figures in value.items())
        if isinstance(value, float):
            return _figure(value)
        text = "\n".join(value) if isinstance(value, tuple) else "" if value is None else str(value)
        return _QUERY.sub("?[secret]", text)

    def read(self, text: str) -> object:
        """For the setting's own type to check."""
        if "[secret]" in text:
            raise ValueError("holds a part that is not shown here: type it in full")
        if self.name == "prices":
            rows = [line.split() for line in text.splitlines() if line.strip()]
            if any(len(row) not in (3, 4) for row in rows):
                raise ValueError("should give a model and two or three prices on each line")
            return {name: figures for name, *figures in rows}
        return text.strip() or None if self.control == "mode" else text.strip()


def _figure(number: float) -> str:
    return str(number).removesuffix(".0")


GROUPS = {
    "Modes": (
        Field("mode", "For people", "In channels where no mode was chosen.", "mode"),
        Field("bot_mode", "For bots and agents", "In channels where no mode was chosen.", "mode"),
    ),
    "Thresholds": (
        Field("replies_per_hour", "Replies an hour", "In each channel, so that two bots cannot loop.", "number"),
        Field("min_sources", "Sources for a verdict", "How many independent sites must agree.", "number"),
        Field("max_searches", "Searches for a claim", "The most that one check may make.", "number"),
        Field("web_cache_hours", "Hours to reuse a web verdict", "0 searches anew every time.", "number"),
    ),
    "Allowlist": (
        Field("credible_domains", "Credible sites", "One domain on each line. Empty searches the whole web.", "lines"),
        Field("extra_domains", "Further sites", "Added to the list above.", "lines"),
    ),
    "Models": (
        Field("cheap_model", "Reads and sorts claims", "A Claude model, or NAME@ADDRESS for any other.", "line"),
        Field("web_model", "Searches the web", "A Claude model.", "line"),
        Field("panel", "Panel of validators", "One model on each line. Empty takes three Claude models.", "lines"),
    ),
    "Prices and budget": (
        Field("daily_budget", "Budget for 24 hours", "In US dollars. Calls stop when it is spent.", "number"),
        Field("meeting_budget", "Budget for a meeting", "In US dollars.", "number"),
        Field(
            "prices",
            "Your own prices",
            "On each line a model, then dollars for a million tokens in and out, and optionally for a search.",
            "lines",
        ),
    ),
}
FIELDS = {field.name: field for group in GROUPS.values() for field in group}


@router.get("/settings")
async def show(request: Request, service: Running, saved: bool = False) -> Response:
    return _form(request, service.settings, typed={}, causes={}, saved=saved)


@router.post("/settings")
async def change(request: Request, service: Running) -> Response:
    form = {name: str(value).replace("\r\n", "\n") for name, value in (await request.form()).items()}
    # Against what the page showed, so that an old page does not undo what was changed elsewhere since.
    typed = {name: form[name] for name in FIELDS if name in form and form[name] != form.get(f"was_{name}")}
    undone = FIELDS.keys() & {form.get("reset")}
    try:
        await save_changes(service.store, service.settings, {} if undone else _read(typed), undone=undone)
    except RefusedChangesError as refused:
        return _form(request, service.settings, typed=typed, causes=refused.causes)
    await service.roster.apply_defaults()  # a default mode may have become off, or stopped being so
    if undone and (unsaved := {name: typed[name] for name in typed.keys() - undone}):
        return _form(request, service.settings, typed=unsaved, causes={})
    return RedirectResponse("/settings?saved=1", 303)


def _read(typed: Mapping[str, str]) -> dict[str, object]:
    values, causes = {}, {}
    for name, text in typed.items():
        try:
            values[name] = FIELDS[name].read(text)
        except ValueError as error:
            causes[name] = str(error)
    if causes:
        raise RefusedChangesError(causes)
    return values


def _form(
    request: Request, settings: Settings, *, typed: Mapping[str, str], causes: Mapping[str, str], saved: bool = False
) -> Response:
    return page(
        request,
        "settings",
        status=400 if causes else 200,
        groups=GROUPS,
        current={name: field.shown(getattr(settings, name)) for name, field in FIELDS.items()},
        configured={name: FIELDS[name].shown(value) for name, value in settings.overridden.items()},
        typed=typed,
        causes=causes,
        saved=saved,
        modes=list(Mode),
        variable_for=variable_for,
    )
