"""The caches in this process that hold what people wrote."""

import sys
from collections.abc import MutableMapping
from typing import Any, TypeVar
from weakref import WeakValueDictionary

Cache = TypeVar("Cache", bound=MutableMapping[Any, Any])

_caches: WeakValueDictionary[int, MutableMapping[Any, Any]] = WeakValueDictionary()


def forgettable(cache: Cache) -> Cache:
    """Have a cache emptied whenever anyone is forgotten."""
    _caches[id(cache)] = cache
    return cache


def clear_text_caches() -> None:
    for cache in list(_caches.values()):
        cache.clear()
    # The rules remember sentences that they have read. All their caches are swept, so that a new one is not missed.
    for name, module in list(sys.modules.items()):
        if name.startswith("core."):
            for value in list(vars(module).values()):
                if hasattr(value, "cache_clear"):
                    value.cache_clear()
