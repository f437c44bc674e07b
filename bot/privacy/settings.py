"""Settings of what is kept, and for how long."""

from pydantic import BaseModel, Field


class PrivacySettings(BaseModel):
    retention_days: int | None = Field(default=None, ge=1, le=36_500)
