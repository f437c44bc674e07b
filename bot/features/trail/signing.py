"""Make a checkpoint, but never one that would vouch for a history other than the one signed before."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from adapters.store.store import Store
from adapters.store.trail.checkpoints import Survey
from adapters.store.trail.sealed import UnreadableError, reading
from bot.features.trail.errors import UNREADABLE, BrokenTrailError
from bot.features.trail.keys import PRIVATE_FILE, PUBLIC_FILE, SigningKey, doubt_checkpoint, own_key, trusted_keys
from core.errors import InputError
from core.trail.checkpoint import Checkpoint, Fault, Head, tree_of

_TRIES = 10


class Signed(NamedTuple):
    checkpoint: Checkpoint
    heads: list[Head]
    faults: list[Fault]  # these channels keep the heads that they had


async def sign(store: Store, home: Path) -> Signed:
    """Sign all that is on record with this machine's key. If nothing has changed, the last checkpoint is returned."""
    checkpoints = store.checkpoints
    for _ in range(_TRIES):
        try:
            survey = await checkpoints.survey()
            signed = await asyncio.to_thread(_following, survey, _key_for(survey.last, home))
        except UnreadableError:
            raise BrokenTrailError(UNREADABLE) from None
        if signed.checkpoint == survey.last or await checkpoints.add(signed.checkpoint, survey.moved):
            return signed
    raise InputError("other processes keep signing first: try again, and if it stays so run `onrecord trail verify`")


def _key_for(last: Checkpoint | None, home: Path) -> SigningKey:
    """The key for the next checkpoint. It is refused if an unknown key signed the last one."""
    if last:
        trusted = trusted_keys(home)
        if last.key not in trusted:
            raise InputError(
                f"checkpoint {last.number} was signed with a key that {home} lacks: copy {PRIVATE_FILE} there from the "
                f"machine that signed it, or list that key's public half in {PUBLIC_FILE}"
            )
        if problem := doubt_checkpoint(trusted, last):
            raise BrokenTrailError(f"checkpoint {last.number} {problem}")
    return own_key(home)


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _following(survey: Survey, key: SigningKey) -> Signed:
    with reading():
        last, tree = survey.last, tree_of(survey.heads)
    if last and tree.root != last.root:
        raise BrokenTrailError(f"checkpoint {last.number} does not match its heads: run `onrecord trail verify`")
    if last and last.key == key.public and not survey.moved:
        return Signed(last, survey.heads, survey.faults)
    for place, head in survey.moved.items():
        tree.put(place, head.leaf)
    heads = list((dict(enumerate(survey.heads, 1)) | survey.moved).values())
    checkpoint = Checkpoint(
        number=last.number + 1 if last else 1,
        signed_at=now(),
        channels=len(heads),
        entries=sum(head.size for head in heads),
        root=tree.root,
        key=key.public,
    )
    return Signed(replace(checkpoint, signature=key.sign(checkpoint.statement)), heads, survey.faults)
