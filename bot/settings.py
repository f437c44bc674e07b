"""Settings: from flags, then the environment and `.env`, then `onrecord.toml`."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import (
    BaseSettings,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    TomlConfigSettingsSource,
)

from adapters.store.modes import Mode
from core.errors import InputError
from core.rules import Rules

_PREFIX = "ONRECORD_"


def _listed(value: object) -> object:
    if isinstance(value, str | int):
        return str(value).replace(",", " ").split()
    return [str(item) for item in value] if isinstance(value, list) else value


def _trimmed(value: object) -> object:
    return value.strip() or None if isinstance(value, str) else value


def _with_scheme(url: str | None) -> str | None:
    if url and not url.startswith(("http://", "https://", "ws://", "wss://")):
        raise ValueError("should start with https://, http://, wss:// or ws://")
    return url


Token = Annotated[SecretStr | None, BeforeValidator(_trimmed)]
Address = Annotated[str | None, AfterValidator(_with_scheme)]
AnyCaseMode = Annotated[Mode, BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=_PREFIX,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        toml_file="onrecord.toml",
        extra="ignore",  # .env is shared with other programs
        frozen=True,
    )

    # A name given as an alias takes no prefix.
    slack_bot_token: Token = Field(None, validation_alias="slack_bot_token")
    slack_app_token: Token = Field(None, validation_alias="slack_app_token")
    discord_token: Token = Field(None, validation_alias="discord_token")
    discord_channels: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_listed)] = ()

    home: Annotated[Path, AfterValidator(Path.expanduser)] = Field(
        default_factory=lambda: user_data_path("onrecord", appauthor=False)
    )
    mode: AnyCaseMode = Mode.REPLY
    bot_mode: AnyCaseMode | None = None  # None follows `mode`
    replies_per_hour: int = Field(12, ge=0)
    closed_world: bool = False
    decision_days: float = Field(Rules().decision_days, gt=0, allow_inf_nan=False)

    slack_api_url: Address = None
    discord_api_url: Address = None
    discord_gateway_url: Address = None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, dotenv_settings, TomlConfigSettingsSource(settings_cls)

    @property
    def rules(self) -> Rules:
        return Rules(closed_world=self.closed_world, decision_days=self.decision_days)

    @property
    def secrets(self) -> list[str]:
        return [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]


def variable_for(name: str) -> str:
    """A setting's name in the environment."""
    return ("" if Settings.model_fields[name].validation_alias else _PREFIX) + name.upper()


def load_settings(**flags: Any) -> Settings:
    """A flag that is None was not given."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        name, cause = str(problem["loc"][0]), problem["msg"].removeprefix("Input ").removeprefix("Value error, ")
        raise InputError(f"the setting {variable_for(name)} ({name} in onrecord.toml) {cause}") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"onrecord.toml is not valid TOML: {error}") from None
    except UnicodeDecodeError:
        raise InputError(".env and onrecord.toml must be saved as UTF-8") from None
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None
