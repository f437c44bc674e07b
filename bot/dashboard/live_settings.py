"""The settings that the operator changes while it runs."""

from adapters.store.store import Store
from bot.settings import Settings


async def apply_changes(store: Store, settings: Settings) -> None:
    """Bring `settings` up to date, in place, with what was saved in the dashboard."""
