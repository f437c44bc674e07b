"""The settings that are safe to change while it runs."""

from collections.abc import Mapping

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from adapters.store.state.modes import Mode
from bot.config.live_settings import RefusedChangesError, save_changes
from bot.config.settings import Settings, variable_for
from bot.surfaces.dashboard.rendering import Running, page
from bot.surfaces.dashboard.setting_fields import FIELDS, GROUPS

router = APIRouter()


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
