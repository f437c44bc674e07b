"""How the store fails."""

from core.errors import InputError


class StoreError(InputError):
    """The database cannot be used, through no fault of what was asked of it."""


class DamagedStoreError(StoreError):
    """It does not pass by itself."""
