"""The kinds of value that settings take."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr
from pydantic_settings import NoDecode

from adapters.store.state.modes import Mode


def listed(value: object) -> object:
    if isinstance(value, str | int):
        return str(value).replace(",", " ").split()
    return [str(item) for item in value] if isinstance(value, list) else value


def _trimmed(value: object) -> object:
    return value.strip() or None if isinstance(value, str) else value


def _with_scheme(url: str | None) -> str | None:
    if url and not url.startswith(("http://", "https://", "ws://", "wss://")):
        raise ValueError("should start with https://, http://, wss:// or ws://")
    return url


def _model_name(name: str) -> str:
    if not re.fullmatch(r"[^@\s]+(@https?://[^@\s]+)?", name):
        raise ValueError("should be a Claude model, or NAME@ADDRESS such as llama3.2@http://localhost:11434")
    return name


def _domain(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)+", name.lower()):
        raise ValueError(f"should list bare domains such as python.org, and {name!r} is not one")
    return name.lower()


Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]
ModelName = Annotated[str, AfterValidator(_model_name)]
Domains = Annotated[tuple[Annotated[str, AfterValidator(_domain)], ...], NoDecode, BeforeValidator(listed)]
Token = Annotated[SecretStr | None, BeforeValidator(_trimmed)]
Address = Annotated[str | None, AfterValidator(_with_scheme)]
AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
AnyCaseMode = Annotated[Mode, AnyCase]
