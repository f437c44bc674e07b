"""Prometheus metrics."""

from bot.service.service import Service


async def exposition(service: Service) -> bytes:
    """The body of `/metrics`."""
    return b""
