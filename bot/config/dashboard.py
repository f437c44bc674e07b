"""Settings of the dashboard and the local room."""

from typing import Any

from pydantic import BaseModel, PrivateAttr


class DashboardSettings(BaseModel):
    show_private_channels: bool = False

    _overridden: dict[str, Any] = PrivateAttr(default_factory=dict)
    _flags: set[str] = PrivateAttr(default_factory=set)

    @property
    def flags(self) -> set[str]:
        """The settings that were given on the command line, which the dashboard does not change."""
        return self._flags

    @property
    def overridden(self) -> dict[str, Any]:
        """The configured value of each setting that was changed in the dashboard."""
        return self._overridden
