"""Where the dashboard and the local room join the server."""

from pathlib import Path
from urllib.parse import quote

import typer
from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from adapters.store.store import Store
from bot.config.settings import Settings
from bot.pipeline.service import Service
from bot.surfaces.dashboard.guard import DashboardGuard
from bot.surfaces.dashboard.pages import agents, connections, record, room, settings, spending, uploads
from bot.surfaces.dashboard.rendering import answer_errors_with_pages
from bot.surfaces.http.tokens import operator_token
from bot.surfaces.room.platform import RoomPlatform
from core.chat.platform import Platform

_LARGEST_FORM = 256 * 1024


def room_platforms(settings: Settings, store: Store) -> list[Platform]:
    return [RoomPlatform(store, with_demo=not settings.has_a_team, shows_private=settings.show_private_channels)]


def mount(app: FastAPI, service: Service) -> None:
    app.state.service, app.state.token = service, operator_token(service.settings)
    for part in (room, uploads, record, agents, spending, connections, settings):
        app.include_router(part.router, max_body_size=_LARGEST_FORM)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    answer_errors_with_pages(app)
    app.add_middleware(DashboardGuard, token=app.state.token, store=service.store)


def announce(service: Service, address: str) -> None:
    """On standard output, since the log never holds a secret."""
    what = "the dashboard" if service.settings.has_a_team else "the local room and the dashboard"
    link = f"{address}/?token={quote(operator_token(service.settings), safe='')}"
    typer.echo(f"\nOnRecord is running. Open {what}:\n\n    {link}\n")
