"""One module for each kind of claim. A module here that defines `KIND` is all that a new kind needs."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from core.claims.kind import Kind


@cache
def built_in_kinds() -> tuple[Kind[Any], ...]:
    return tuple(import_module(f"{__name__}.{module.name}").KIND for module in iter_modules(__path__))
