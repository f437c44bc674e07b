"""Names that were meant as settings and are not, each with the one that was probably meant. No value is ever shown."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel

PREFIX = "ONRECORD_"
TOML_FILE = "onrecord.toml"

_NEAR = 0.7
# A name without our prefix may well be another program's, so it has to be nearer.
_VERY_NEAR = 0.9
_OTHER_PROGRAMS = frozenset({"SLACK_API_TOKEN", "ANTHROPIC_BASE_URI", "ANTHROPIC_API_URL"})
_MISREMEMBERED = {"DISCORD_BOT_TOKEN": "DISCORD_TOKEN", "ANTHROPIC_KEY": "ANTHROPIC_API_KEY"}
# Kubernetes and Docker's links describe a service called "onrecord" with these.
_FROM_THE_CLUSTER = re.compile(rf"{PREFIX}(\w+_)?(SERVICE_(HOST|PORT)|PORT_\d+_(TCP|UDP))")


class Misspelling(NamedTuple):
    name: str
    place: str
    meant: str | None

    @property
    def problem(self) -> str:
        return f"{self.name} in {self.place} is not a setting, and is ignored"

    @property
    def fix(self) -> str:
        return f"did you mean {self.meant}?" if self.meant else "remove it, or look its name up in docs/settings.md"


def in_variables(places: Mapping[str, Collection[str]], known: Collection[str]) -> Iterator[Misspelling]:
    """`places` gives the names that have a value in the environment, and in `.env`."""
    given = {name.upper() for names in places.values() for name in names}
    for place, names in places.items():
        for name in sorted(names):
            spelt = name.upper()
            if spelt in known or spelt in _OTHER_PROGRAMS or _FROM_THE_CLUSTER.match(spelt):
                continue
            if spelt.startswith(PREFIX):
                by_stem = {each.removeprefix(PREFIX): each for each in known}
                yield Misspelling(name, place, by_stem.get(_nearest(spelt.removeprefix(PREFIX), by_stem) or ""))
            elif (meant := _near_miss(spelt, known)) and meant not in given:
                yield Misspelling(name, place, meant)


def _near_miss(name: str, known: Collection[str]) -> str | None:
    if name in _MISREMEMBERED:
        return _MISREMEMBERED[name]
    meant = _nearest(name, known, _VERY_NEAR)
    # DISCORD_TOKEN_2 and MY_DISCORD_TOKEN are other tokens, not slips.
    if meant and (re.fullmatch(rf"{meant}(_\w+|\d+)", name) or name.endswith(f"_{meant}")):
        return None
    return meant


def in_table(table: Mapping[str, Any], model: type[BaseModel]) -> Iterator[Misspelling]:
    # A setting's own name is read in any case, unlike the keys inside its table.
    table = {key.lower() if key.lower() in model.model_fields else key: value for key, value in table.items()}
    for path, known in _unknown_keys(table, model, ()):
        yield Misspelling(dotted(path), TOML_FILE, _meant(path, known, model))


def meant_for(path: Sequence[str | int], model: type[BaseModel]) -> str | None:
    """The key that was probably meant, where the last of `path` was refused as unknown."""
    value: Any = None
    for step in reversed(path):
        value = [value] if isinstance(step, int) else {step: value}
    known = next((known for _, known in _unknown_keys(value, model, ())), ())
    return _meant(path, known, model)


def _meant(path: Sequence[str | int], known: Collection[str], model: type[BaseModel]) -> str | None:
    key = str(path[-1]).lower().replace("-", "_").removeprefix(PREFIX.lower())
    if key in model.model_fields and key not in known:
        # In TOML, all that follows a heading belongs to that table.
        return f"{key}, above the first [table]"
    near = _nearest(key, known)
    return dotted((*path[:-1], near)) if near else None


def dotted(path: Sequence[str | int]) -> str:
    """As in `work.repositories[1].path`, where tables in a list count from 1."""
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".")


def _unknown_keys(
    value: object, kind: Any, path: tuple[str | int, ...]
) -> Iterator[tuple[tuple[str | int, ...], Collection[str]]]:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Annotated, Union, UnionType):
        for part in parts[:1] if origin is Annotated else parts:
            yield from _unknown_keys(value, part, path)
    elif isinstance(value, dict) and origin is None and isinstance(kind, type) and issubclass(kind, BaseModel):
        fields = {field.alias or name: field for name, field in kind.model_fields.items()}
        for key, item in value.items():
            if key in fields:
                yield from _unknown_keys(item, fields[key].annotation, (*path, key))
            else:
                yield (*path, key), fields
    elif isinstance(value, dict) and origin in (dict, Mapping):
        for key, item in value.items():
            yield from _unknown_keys(item, parts[1], (*path, key))
    elif isinstance(value, list) and parts:
        for index, item in enumerate(value):
            yield from _unknown_keys(item, parts[0], (*path, index))


def _nearest(name: str, known: Collection[str], cutoff: float = _NEAR) -> str | None:
    if near := get_close_matches(name, known, 1, cutoff):
        return near[0]
    # Half a name, such as `budget`, is far from the whole.
    holding = [each for each in known if f"_{name}_" in f"_{each}_"]
    return holding[0] if holding and cutoff == _NEAR else None
