"""Sign the trail's state from time to time."""

from bot.service.service import Service


async def keep_signing(service: Service) -> None:
    """Run until cancelled."""
