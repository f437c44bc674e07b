"""Checkpoints and proofs as JSON files. A file holds nothing that its hashes and signatures leave unchecked."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator, ValidationError

from bot.features.trail.errors import BrokenTrailError
from core.errors import InputError
from core.trail.checkpoint import Checkpoint, Head

LARGEST_FILE = 32 * 2**20


def _from_hex(value: object) -> bytes:
    if isinstance(value, bytes):
        return value
    if not isinstance(value, str) or bytes.fromhex(value).hex() != value:
        raise ValueError("should be hex digits")
    return bytes.fromhex(value)


Hex = Annotated[bytes, PlainValidator(_from_hex), PlainSerializer(bytes.hex)]
Count = Annotated[int, Field(ge=0, lt=2**63)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Document(Part):
    version: Literal[1] = Field(alias="schema")

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True)


class CheckpointPart(Part):
    number: Count
    signed_at: str
    channels: Count
    entries: Count
    root: Hex
    key: str
    signature: Hex

    @property
    def value(self) -> Checkpoint:
        return Checkpoint(**dict(self))


class HeadPart(Part):
    channel_key: str
    entries: Count
    root: Hex

    @property
    def value(self) -> Head:
        return Head(self.channel_key, self.entries, self.root)


class CheckpointFile(Document):
    type: Literal["checkpoint"]
    checkpoint: CheckpointPart
    heads: list[HeadPart]


class WordsPart(Part):
    person_id: str | None
    text: str
    salt: Hex


class EntryPart(Part):
    seq: Count
    recorded_at: float
    key: str
    at: float
    message_id: str | None
    person_id: str | None
    body: str
    salt: Hex
    words: dict[str, WordsPart]
    erased: dict[str, Hex]  # the commitments to words that are gone
    previous: Hex
    path: list[Hex]


class ProvedHeadPart(HeadPart):
    place: Count
    path: list[Hex]


class ProofFile(Document):
    type: Literal["proof"]
    entry: EntryPart
    head: ProvedHeadPart
    checkpoint: CheckpointPart
    proved_at: str
    signature: Hex


D = TypeVar("D", bound=Document)


def checkpoint_json(checkpoint: Checkpoint, heads: Sequence[Head]) -> dict[str, Any]:
    listed = [{"channel_key": key, "entries": size, "root": root} for key, size, root in heads]
    fields = {"schema": 1, "type": "checkpoint", "checkpoint": asdict(checkpoint), "heads": listed}
    return CheckpointFile.model_validate(fields).as_json()


def read_document(path: Path, *types: str) -> dict[str, Any]:
    """A file that claims to be of one of these types."""
    wanted = " or a ".join(types)
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
        fields = json.loads(data, object_pairs_hook=_without_repeats) if len(data) <= LARGEST_FILE else None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except BrokenTrailError:
        raise
    except (ValueError, RecursionError):
        raise InputError(f"{path} is not a {wanted}: it is not valid JSON") from None
    if not isinstance(fields, dict) or fields.get("type") not in types:
        raise InputError(f"{path} is not a {wanted} from `onrecord trail`")
    if isinstance(schema := fields.get("schema"), int) and schema > 1:
        raise InputError(f"{path} was made by a newer OnRecord: upgrade OnRecord to check it")
    return fields


def parsed(model: type[D], fields: dict[str, Any]) -> D:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))[:100]
        raise BrokenTrailError(f"the {fields.get('type')} was altered, at {where}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of two fields with one name a person would read the first, and we would check the second."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise BrokenTrailError("the file was altered: a field is given twice")
    return fields
