"""Settings: from flags, then the environment and `.env`, then `onrecord.toml`."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import unquote

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, PrivateAttr, SecretStr, ValidationError
from pydantic_core import ErrorDetails
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
    TomlConfigSettingsSource,
)

from adapters.speech.options import DEFAULT_LANGUAGE, DEFAULT_MODEL, Device, EngineOptions
from adapters.store.state.modes import Mode
from bot.config import misspellings
from bot.config.logs import LogFormat, LogLevel, warn_before_logging
from bot.config.misspellings import PREFIX, TOML_FILE, Misspelling, dotted
from bot.config.server import ServerSettings
from bot.config.setting_types import Address, AnyCase, AnyCaseMode, Dollars, Domains, ModelName, Token, listed
from bot.config.votes import VoteSettings
from bot.config.work import WorkSettings
from core.errors import InputError
from core.rules import Rules
from core.witnesses.credible import CREDIBLE_DOMAINS

ENV_FILE = ".env"
MODEL_PATIENCE = 20.0  # seconds
_PASSWORDS = re.compile(r"://[^/:@]*:([^/]+)@|[?&\s]password=([^&\s]+)")
_warned_of: set[Misspelling] = set()


class Settings(BaseSettings, WorkSettings, ServerSettings, VoteSettings):
    """The dashboard changes some of these in place, so read them when they are needed and keep no copy."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=ENV_FILE,
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",  # .env is shared with other programs
    )

    # A name given as an alias takes no prefix.
    slack_bot_token: Token = Field(None, validation_alias="slack_bot_token")
    slack_app_token: Token = Field(None, validation_alias="slack_app_token")
    discord_token: Token = Field(None, validation_alias="discord_token")
    discord_channels: Annotated[tuple[str, ...], NoDecode, BeforeValidator(listed)] = ()

    home: Annotated[Path, AfterValidator(Path.expanduser)] = Field(
        default_factory=lambda: user_data_path("onrecord", appauthor=False)
    )
    database_url: Token = None
    retention_days: int | None = Field(default=None, ge=1, le=36_500)
    erasure_list: Annotated[Path, AfterValidator(Path.expanduser)] | None = None  # None: in the data folder
    mode: AnyCaseMode = Mode.REPLY
    bot_mode: AnyCaseMode | None = None  # None follows `mode`
    replies_per_hour: int = Field(12, ge=0)
    closed_world: bool = False
    decision_days: float = Field(Rules().decision_days, gt=0, allow_inf_nan=False)

    speech_model: str = DEFAULT_MODEL
    speech_language: Annotated[str, AfterValidator(str.lower)] = DEFAULT_LANGUAGE
    speech_device: Device = Device.AUTO
    speech_words: Annotated[tuple[str, ...], NoDecode, BeforeValidator(listed)] = ()
    meeting_opt_in: bool = False
    voice_messages: bool = True

    anthropic_api_key: Token = Field(None, validation_alias="anthropic_api_key")
    anthropic_base_url: Address = Field(None, validation_alias="anthropic_base_url")
    endpoint_keys: dict[str, SecretStr] = Field(default_factory=dict)  # by the address in NAME@ADDRESS
    cheap_model: ModelName = "claude-haiku-5-5"
    web_model: str = Field("claude-sonnet-5-5", pattern=r"^[^@\s]+$")
    panel: Annotated[tuple[ModelName, ...], NoDecode, BeforeValidator(listed)] = ()
    read_with_model: bool = False
    send_context: bool = False  # agreement that the model is also sent earlier messages
    daily_budget: Dollars = 2.0
    meeting_budget: Dollars = 1.0
    prices: dict[str, tuple[Dollars, Dollars] | tuple[Dollars, Dollars, Dollars]] = Field(default_factory=dict)
    model_concurrency: int = Field(4, ge=1, le=64)
    model_seconds: float = Field(90, gt=0, le=600)
    max_searches: int = Field(3, ge=1, le=20)
    min_sources: int = Field(3, ge=1, le=8)
    credible_domains: Domains = CREDIBLE_DOMAINS
    extra_domains: Domains = ()
    web_cache_hours: float = Field(24, ge=0, allow_inf_nan=False)

    log_level: Annotated[LogLevel, AnyCase] = LogLevel.INFO
    log_format: Annotated[LogFormat, AnyCase] = LogFormat.TEXT

    slack_api_url: Address = None
    discord_api_url: Address = None
    discord_gateway_url: Address = None

    show_private_channels: bool = False

    _overridden: dict[str, Any] = PrivateAttr(default_factory=dict)
    _flags: set[str] = PrivateAttr(default_factory=set)

    @property
    def flags(self) -> set[str]:
        """The settings that were given on the command line, which the dashboard does not change."""
        return self._flags

    @property
    def overridden(self) -> dict[str, Any]:
        """The configured value of each setting that was changed in the dashboard."""
        return self._overridden

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        table = _without_empty(TomlConfigSettingsSource(settings_cls, TOML_FILE)())
        return init_settings, env_settings, dotenv_settings, InitSettingsSource(settings_cls, table)

    @property
    def has_a_team(self) -> bool:
        """Whether a chat platform is set up, so that the room needs no demo."""
        return bool(self.slack_bot_token or self.discord_token)

    @property
    def rules(self) -> Rules:
        patience = MODEL_PATIENCE if self.reader else 0
        return Rules(closed_world=self.closed_world, decision_days=self.decision_days, model_patience=patience)

    @property
    def reader(self) -> str | None:
        """The model that reads chat, if one does."""
        return self.cheap_model if self.read_with_model and self.send_context else None

    @property
    def speech(self) -> EngineOptions:
        return EngineOptions(
            model=self.speech_model, language=self.speech_language, device=self.speech_device, words=self.speech_words
        )

    @property
    def secrets(self) -> list[str]:
        """Wherever they are among the settings, with the database's password apart from its address too."""
        url = self.database_url.get_secret_value() if self.database_url else ""
        passwords = [found[1] or found[2] for found in _PASSWORDS.finditer(url)]
        return list(dict.fromkeys([*_secrets_in(self), *passwords, *map(unquote, passwords)]))


def _without_empty(table: dict[str, Any]) -> dict[str, Any]:
    return {key: _without_empty(value) if type(value) is dict else value for key, value in table.items() if value != ""}


def _secrets_in(value: object) -> Iterator[str]:
    if isinstance(value, SecretStr):
        yield value.get_secret_value()
    elif isinstance(value, BaseModel | dict):
        yield from _secrets_in(list(dict(value).values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _secrets_in(item)


def variable_for(name: str) -> str:
    """A setting's name in the environment."""
    return ("" if Settings.model_fields[name].validation_alias else PREFIX) + name.upper()


def load_settings(**flags: Any) -> Settings:
    """A flag that is None was not given. Misspelt names are reported on standard error, once."""
    settings = read_settings(**flags)
    for misspelling in misspelt_settings():
        if misspelling not in _warned_of:
            _warned_of.add(misspelling)
            warn_before_logging(__name__, f"{misspelling.problem}: {misspelling.fix}", settings.log_format)
    return settings


def read_settings(**flags: Any) -> Settings:
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        settings = Settings(**given)
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling says more.
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise InputError(_explained(problem)) from None
    except SettingsError as error:
        name = str(error).split('"')[1]
        raise InputError(f"the setting {variable_for(name)} should be a JSON object") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"onrecord.toml is not valid TOML: {error}") from None
    except UnicodeDecodeError:
        raise InputError(".env and onrecord.toml must be saved as UTF-8") from None
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None
    settings.flags.update(given)
    return settings


def _explained(problem: ErrorDetails) -> str:
    cause = problem["msg"].removeprefix("Input ").removeprefix("Value error, ")
    # Pydantic also names the branch of a union that it tried, as in `tuple[...]`.
    path = [step for step in problem["loc"] if isinstance(step, int) or not re.search(r"[\[(]", step)]
    if not path:
        return cause
    if problem["type"] == "missing":
        cause = "is missing"
    elif problem["type"] == "extra_forbidden":
        meant = misspellings.meant_for(path, Settings)
        cause = f"is unknown: did you mean {meant}?" if meant else "is unknown"
    key = dotted(path) if any(isinstance(step, str) for step in path[1:]) else path[0]
    return f"the setting {variable_for(str(path[0]))} ({key} in {TOML_FILE}) {cause}"


def misspelt_settings() -> list[Misspelling]:
    """Call it once the settings have been read, so that their files are known to be sound."""
    in_file = dotenv_values(ENV_FILE, encoding="utf-8-sig", interpolate=False) if Path(ENV_FILE).is_file() else {}
    places: dict[str, Mapping[str, str | None]] = {"the environment": os.environ, ENV_FILE: in_file}
    named = {place: [name for name, value in values.items() if value] for place, values in places.items()}
    table = tomllib.loads(Path(TOML_FILE).read_text("utf-8")) if Path(TOML_FILE).is_file() else {}
    return [
        *misspellings.in_variables(named, set(map(variable_for, Settings.model_fields))),
        *misspellings.in_table(table, Settings),
    ]
