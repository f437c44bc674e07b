"""What keeps the promises about deleted and expired words."""

from bot.service.service import Service


async def keep_up(service: Service) -> None:
    """Run until cancelled."""
