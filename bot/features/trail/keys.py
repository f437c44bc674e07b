"""The signing key, and the public keys whose checkpoints this machine accepts."""

import os
import re
import tempfile
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from core.errors import InputError
from core.trail.checkpoint import Checkpoint

PRIVATE_FILE = "trail.key"
PUBLIC_FILE = "trail.pub"

_PREFIX = "ed25519:"
PUBLIC_KEY = _PREFIX + "[0-9a-f]{64}"
_LARGEST_FILE = 100_000


class SigningKey:
    def __init__(self, private: Ed25519PrivateKey) -> None:
        self.sign = private.sign
        self.public = _PREFIX + private.public_key().public_bytes_raw().hex()


def existing_key(home: Path) -> SigningKey | None:
    path = home / PRIVATE_FILE
    if not os.path.lexists(path):
        return None
    try:
        private = serialization.load_pem_private_key(_read(path), None)
    except InputError:
        raise
    except (ValueError, TypeError, UnsupportedAlgorithm):
        private = None
    if not isinstance(private, Ed25519PrivateKey):
        raise InputError(f"{path} is not an Ed25519 private key in PEM: put your copy of the key back")
    if path.stat().st_mode & 0o077:
        with suppress(OSError):  # a mounted secret is read-only
            path.chmod(0o600)
    return SigningKey(private)


def own_key(home: Path) -> SigningKey:
    """Made on first use. Of two processes that make one at once, both end up with the same."""
    if key := existing_key(home):
        return key
    pem = Ed25519PrivateKey.generate().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=home) as draft:
            draft.write(pem)
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                os.link(draft.name, home / PRIVATE_FILE)
    except OSError as error:
        raise InputError(f"cannot write {home / PRIVATE_FILE}: {error.strerror}") from None
    return own_key(home)


def trusted_keys(home: Path) -> set[str]:
    """Our own, and those listed beside it: earlier ones, or other machines'."""
    key, listed = existing_key(home), home / PUBLIC_FILE
    return {*([key.public] if key else []), *(_listed_in(listed) if listed.exists() else [])}


def trust(home: Path, keys: Iterable[str]) -> None:
    if new := sorted(set(keys) - trusted_keys(home)):
        with open(home / PUBLIC_FILE, "a", opener=lambda path, flags: os.open(path, flags, 0o600)) as listed:
            listed.write("\n" * bool(listed.tell()) + "".join(f"{key}\n" for key in new))


def given_keys(values: Iterable[str]) -> set[str]:
    """Each value is a public key, or a file of them."""
    keys = set()
    for value in values:
        if not value.startswith(_PREFIX):
            if not (listed := _listed_in(Path(value))):
                raise InputError(f"--key: {value} holds no public key")
            keys.update(listed)
        elif is_public_key(value):
            keys.add(value)
        else:
            raise InputError(f"--key: a public key is {_PREFIX} and 64 hex digits, as `onrecord trail key` prints it")
    return keys


def is_public_key(text: str) -> bool:
    return bool(re.fullmatch(PUBLIC_KEY, text))


def doubt(trusted: Collection[str], key: str, statement: bytes, signature: bytes) -> str | None:
    """What is wrong with a signature. `key` only says which of the trusted keys to try."""
    if key not in trusted:
        return f"was signed with another key ({key[:72]})"
    try:
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(key.removeprefix(_PREFIX))).verify(signature, statement)
    except InvalidSignature:
        return "was altered or forged: its signature does not hold"
    return None


def doubt_checkpoint(trusted: Collection[str], checkpoint: Checkpoint) -> str | None:
    try:
        return doubt(trusted, checkpoint.key, checkpoint.statement, checkpoint.signature)
    except TypeError:  # SQLite lets any column hold anything
        return "was altered"


def _listed_in(path: Path) -> list[str]:
    keys = _read(path).decode("utf-8-sig", "replace").split()
    if not all(map(is_public_key, keys)):
        raise InputError(f"{path} should hold public keys, one to a line, as `onrecord trail key` prints them")
    return keys


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_LARGEST_FILE)
    except OSError as error:
        raise InputError(f"cannot read the key in {path}: {error.strerror}") from None
