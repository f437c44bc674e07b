"""Settings of the dashboard and the local room."""

from pydantic import BaseModel


class DashboardSettings(BaseModel):
    pass
