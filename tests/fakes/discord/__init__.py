"""A Discord on loopback: REST and gateway, with its limits and permissions."""

from tests.fakes.discord.workspace import FakeDiscord

__all__ = ["FakeDiscord"]
