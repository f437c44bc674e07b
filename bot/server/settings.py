"""Settings of the HTTP server."""

from pydantic import BaseModel, Field


class ServerSettings(BaseModel):
    port: int = Field(8760, ge=0, le=65535)  # 0 takes any free one
