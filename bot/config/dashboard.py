"""Settings of the dashboard and the local room."""

from typing import Any

from pydantic import BaseModel, PrivateAttr


class DashboardSettings(BaseModel):
    show_private_channels: bool = False

    _overridden: dict[str, Any] = PrivateAttr(default_factory=dict)

    @property
    def overridden(self) -> dict[str, Any]:
        """The configured value of each setting that was changed in the dashboard."""
        return self._overridden
