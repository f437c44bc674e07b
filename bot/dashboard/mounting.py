"""Where the dashboard and the local room join the server."""

from fastapi import FastAPI

from adapters.store.store import Store
from bot.service.service import Service
from bot.settings import Settings
from core.chat.platform import Platform


def room_platforms(settings: Settings, store: Store) -> list[Platform]:
    return []


def mount(app: FastAPI, service: Service) -> None:
    """Add the pages."""


def announce(service: Service, address: str) -> None:
    """Print the link that opens them."""
