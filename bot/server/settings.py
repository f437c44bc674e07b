"""Settings of the HTTP server."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, SecretStr
from pydantic_settings import NoDecode

from bot.setting_types import Token, listed


def _host_name(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*", name.lower()):
        raise ValueError(f"should list bare host names such as onrecord.example.com, and {name!r} is not one")
    return name.lower()


def _hard_to_guess(token: SecretStr | None) -> SecretStr | None:
    if token and not re.fullmatch(r"[\w.~+/=-]{32,}", token.get_secret_value(), re.ASCII):
        raise ValueError("should be at least 32 letters and digits, such as `openssl rand -hex 32` prints")
    return token


HostNames = Annotated[tuple[Annotated[str, AfterValidator(_host_name)], ...], NoDecode, BeforeValidator(listed)]


class ServerSettings(BaseModel):
    host: str = Field("127.0.0.1", min_length=1)
    port: int = Field(8760, ge=0, le=65535)  # 0 takes any free one
    allowed_hosts: HostNames = ()
    operator_token: Annotated[Token, AfterValidator(_hard_to_guess)] = None  # None uses the data folder's
