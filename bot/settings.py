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
    SettingsError,
    TomlConfigSettingsSource,
)

from adapters.speech.options import DEFAULT_LANGUAGE, DEFAULT_MODEL, Device, EngineOptions
from adapters.store.modes import Mode
from bot.dashboard.settings import DashboardSettings
from bot.privacy.settings import PrivacySettings
from bot.server.settings import ServerSettings
from bot.setting_types import Address, AnyCaseMode, Dollars, Domains, ModelName, Token, listed
from bot.work.settings import WorkSettings
from bot.workers.settings import WorkerSettings
from core.errors import InputError
from core.rules import Rules
from core.witnesses.credible import CREDIBLE_DOMAINS

_PREFIX = "ONRECORD_"


class Settings(BaseSettings, WorkSettings, ServerSettings, DashboardSettings, PrivacySettings, WorkerSettings):
    """The dashboard changes some of these in place, so read them when they are needed and keep no copy."""

    model_config = SettingsConfigDict(
        env_prefix=_PREFIX,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        toml_file="onrecord.toml",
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
    def speech(self) -> EngineOptions:
        return EngineOptions(
            model=self.speech_model, language=self.speech_language, device=self.speech_device, words=self.speech_words
        )

    @property
    def secrets(self) -> list[str]:
        values = (*(value for _, value in self), *self.endpoint_keys.values())
        return [value.get_secret_value() for value in values if isinstance(value, SecretStr)]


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
    except SettingsError as error:
        name = str(error).split('"')[1]
        raise InputError(f"the setting {variable_for(name)} should be a JSON object") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"onrecord.toml is not valid TOML: {error}") from None
    except UnicodeDecodeError:
        raise InputError(".env and onrecord.toml must be saved as UTF-8") from None
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None
