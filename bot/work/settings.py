"""Settings of the checks that work claims are held to."""

from pydantic import BaseModel


class WorkSettings(BaseModel):
    pass
