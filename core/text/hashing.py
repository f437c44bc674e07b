"""A short hash that is the same in every process."""

from hashlib import blake2s


def short_hash(*parts: object) -> str:
    return blake2s(ascii(parts).encode(), digest_size=8).hexdigest()
