"""Settings of the HTTP server."""

import re
from base64 import b64decode
from contextlib import suppress
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, SecretStr
from pydantic_settings import NoDecode

from bot.config.setting_types import Token, listed


def _host_name(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*", name.lower()):
        raise ValueError(f"should list bare host names such as onrecord.example.com, and {name!r} is not one")
    return name.lower()


def _hard_to_guess(token: SecretStr | None) -> SecretStr | None:
    if token and not re.fullmatch(r"[\w.~+/=-]{32,}", token.get_secret_value(), re.ASCII):
        raise ValueError("should be at least 32 letters and digits, such as `openssl rand -hex 32` prints")
    return token


def _web_address(url: SecretStr) -> SecretStr:
    text = url.get_secret_value()
    with suppress(ValueError):
        parts = urlsplit(text)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and re.fullmatch("[!-~]+", text):
            return url
    raise ValueError("should list addresses such as https://example.com/hooks/onrecord")


def _signing_key(secret: SecretStr | None) -> SecretStr | None:
    with suppress(ValueError):
        if secret is None or len(b64decode(secret.get_secret_value().removeprefix("whsec_"), validate=True)) >= 24:
            return secret
    raise ValueError("should be at least 24 bytes in base64, such as `openssl rand -base64 32` prints")


# An address may hold a secret of the receiver's.
Webhooks = Annotated[tuple[Annotated[SecretStr, AfterValidator(_web_address)], ...], NoDecode, BeforeValidator(listed)]
HostNames = Annotated[tuple[Annotated[str, AfterValidator(_host_name)], ...], NoDecode, BeforeValidator(listed)]


class ServerSettings(BaseModel):
    host: str = Field("127.0.0.1", min_length=1)
    port: int = Field(8760, ge=0, le=65535)  # 0 takes any free one
    allowed_hosts: HostNames = ()
    operator_token: Annotated[Token, AfterValidator(_hard_to_guess)] = None  # None uses the data folder's
    api_requests_per_minute: int = Field(1200, ge=1)
    webhooks: Webhooks = ()
    webhook_private_channels: Annotated[tuple[str, ...], NoDecode, BeforeValidator(listed)] = ()  # their keys
    webhook_secret: Annotated[Token, AfterValidator(_signing_key)] = None
