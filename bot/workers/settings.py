"""Settings of the processes that share the work."""

from pydantic import BaseModel


class WorkerSettings(BaseModel):
    pass
