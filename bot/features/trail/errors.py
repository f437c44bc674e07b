"""How the trail fails."""

from core.errors import InputError

UNREADABLE = "the store holds something that OnRecord never wrote: run `onrecord trail verify`"


class BrokenTrailError(InputError):
    """A hash or a signature does not hold. Commands exit with 1 for this, and with 2 for other bad input."""
