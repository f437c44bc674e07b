"""Settings of what is kept, and for how long."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field


class PrivacySettings(BaseModel):
    retention_days: int | None = Field(default=None, ge=1, le=36_500)
    erasure_list: Annotated[Path, AfterValidator(Path.expanduser)] | None = None  # None: in the data folder
