"""Settings of what is kept, and for how long."""

from pydantic import BaseModel


class PrivacySettings(BaseModel):
    pass
