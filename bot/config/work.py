"""Settings of the checks that work claims are held to."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator
from pydantic_settings import NoDecode

from bot.config.setting_types import listed
from core.work.checks import Check, Repository


def _check_name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name):
        raise ValueError("should be named in small letters, digits, - and _")
    return name


def _source(source: str) -> str:
    """A path is made absolute, since git runs in another folder."""
    return source if re.match(r"[^/]+:", source) else str(Path(source).expanduser().absolute())


_Name = Annotated[str, AfterValidator(_check_name)]
_Names = Annotated[tuple[str, ...], BeforeValidator(listed)]
_Text = Annotated[str, Field(pattern=r"^[^\x00]*[^\s\x00][^\x00]*$")]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class CheckSettings(_Table):
    run: _Text
    prepare: str = ""
    seconds: float = Field(300, gt=0, le=1500)
    network: bool = False
    called: tuple[str, ...] = ()


_Checks = dict[
    _Name, Annotated[CheckSettings, BeforeValidator(lambda value: {"run": value} if isinstance(value, str) else value)]
]


class RoleSettings(_Table):
    checks: _Names = Field(min_length=1)
    agents: tuple[str, ...] = ()


class RepositorySettings(_Table):
    source: Annotated[_Text, AfterValidator(_source)] = Field(repr=False)  # a URL may hold a token
    channels: _Names = Field(min_length=1)
    branches: _Names = Field(min_length=1)
    checks: _Checks = Field(default_factory=dict)
    push_seconds: float = Field(30, ge=0, le=300)


class WorkSettings(BaseModel):
    checks: _Checks = Field(default_factory=dict)
    roles: dict[str, RoleSettings] = Field(default_factory=dict)
    repositories: tuple[RepositorySettings, ...] = ()
    check_paths: Annotated[tuple[Path, ...], NoDecode, BeforeValidator(listed)] = ()
    check_user: str | None = None

    @field_validator("roles")
    @classmethod
    def _roles_name_checks(cls, roles: dict[str, RoleSettings], info: ValidationInfo) -> dict[str, RoleSettings]:
        for role, settings in roles.items():
            if unknown := [name for name in settings.checks if name not in info.data.get("checks", settings.checks)]:
                raise ValueError(f"gives {role} the check {unknown[0]!r}, which is not under [checks]")
        return roles

    @field_validator("repositories")
    @classmethod
    def _repositories_can_be_checked(
        cls, repositories: tuple[RepositorySettings, ...], info: ValidationInfo
    ) -> tuple[RepositorySettings, ...]:
        channels = [name.lstrip("#").casefold() for each in repositories for name in set(each.channels)]
        if twice := [name for name in channels if channels.count(name) > 1]:
            raise ValueError(f"ties the channel {twice[0]!r} to more than one repository")
        if not all(each.checks or info.data.get("checks", True) for each in repositories):
            raise ValueError("has a repository with no checks: name them under [checks]")
        return repositories

    @property
    def named_checks(self) -> tuple[Check, ...]:
        return _checks(self.checks)

    def repository(self, settings: RepositorySettings) -> Repository:
        checks = _checks(settings.checks or self.checks)
        return Repository(
            source=settings.source, branches=settings.branches, checks=checks, push_seconds=settings.push_seconds
        )


def _checks(tables: dict[str, CheckSettings]) -> tuple[Check, ...]:
    return tuple(Check(name=name, **table.model_dump()) for name, table in tables.items())
