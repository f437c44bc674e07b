"""The former name of `search`."""

from adapters.store.search import compact, remove

__all__ = ["compact", "remove"]
