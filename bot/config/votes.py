"""The rules of a formal vote, as a profile or `/audit vote` gives them, and the settings of requests for approval."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from core.text.periods import DAY, HOUR, WEEK

LONGEST_VOTE = 60 * DAY

_SECONDS = {"s": 1, "m": 60, "h": HOUR, "d": DAY, "w": WEEK}
_DURATION = re.compile(r"(?:in )?([0-9]{1,6}) ?(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|w|weeks?)")
_THRESHOLDS = {"2/3": "two_thirds", "two thirds": "two_thirds", "two-thirds": "two_thirds", "plurality": "most"}


def _by_commas(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


def _distinct(options: tuple[str, ...]) -> tuple[str, ...]:
    options = tuple(option.lstrip("@* ") for option in options if option.casefold() != "abstain")
    if not 2 <= len(options) == len({option.casefold() for option in options}) <= 10:
        raise ValueError("should be 2 to 10 different options, with commas between")
    if not all(0 < len(option) <= 60 for option in options):
        raise ValueError("should have at most 60 characters each")
    return options


def _duration(value: object) -> object:
    said = _DURATION.fullmatch(value.lower()) if isinstance(value, str) else None
    seconds = int(said[1]) * _SECONDS[said[2][0]] if said else value
    if not isinstance(seconds, float) and not said:
        raise ValueError("should be a time such as 30m, 12h or 3d")
    if not 0 < seconds <= LONGEST_VOTE:  # type: ignore[operator]
        raise ValueError("should be in the next 60 days")
    return seconds


def _quorum(value: object) -> str:
    if not re.fullmatch(r"[0-9]{1,4}|([1-9][0-9]?|100)%", str(value)):
        raise ValueError("should be a number of people, or a share such as 50%")
    return str(value)


def _threshold(value: object) -> str:
    said = _THRESHOLDS.get(str(value).lower(), str(value).lower())
    if not re.fullmatch("most|majority|two_thirds|unanimous|veto|[1-9][0-9]{0,3}", said):
        raise ValueError("should be majority, two thirds, unanimous, veto, most, or a number of votes")
    return said


class VoteProfile(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    options: Annotated[tuple[str, ...], BeforeValidator(_by_commas), AfterValidator(_distinct)] = ()
    voters: Annotated[tuple[str, ...], BeforeValidator(_by_commas)] = ()
    quorum: Annotated[str, BeforeValidator(_quorum)] = "0"
    threshold: Annotated[str, BeforeValidator(_threshold)] = ""  # a majority, or among options the most votes
    veto: bool = False
    deadline: Annotated[float, BeforeValidator(_duration)] = DAY  # seconds from the opening
    early: bool = False


class VoteSettings(BaseModel):
    votes: dict[str, VoteProfile] = Field(default_factory=dict)
    approval_minutes: float = Field(15, gt=0, le=1440)
    requests_per_hour: int = Field(10, ge=0)
