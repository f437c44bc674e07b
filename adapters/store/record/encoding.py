"""How acts, names and keys are stored. Unlike the log's forms these may change, if READER_VERSION rises too."""

import json
from collections.abc import Sequence
from functools import cache
from hashlib import blake2b

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from adapters.store.log.encoding import decode_person, encode_person
from core.acts.base import Act
from core.acts.catalogue import ACT_TYPES
from core.events import Person
from core.record.entries import Order

Names = Sequence[tuple[Order, Person]]

_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=to_jsonable_python).encode


def hashed(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(errors="surrogatepass"), digest_size=8).digest(), signed=True)


def encode_acts(acts: Sequence[Act]) -> str:
    return _to_json([(name := type(act).__name__, _adapter(name).dump_python(act)) for act in acts])


def decode_acts(text: str) -> tuple[Act, ...]:
    return tuple(_adapter(name).validate_python(fields) for name, fields in json.loads(text))


def encode_names(names: Names) -> str:
    return _to_json([(*order, encode_person(person)) for order, person in names])


def decode_names(text: str) -> Names:
    return [((at, seq), decode_person(person)) for at, seq, person in json.loads(text)]


@cache
def _adapter(name: str) -> TypeAdapter[Act]:
    return TypeAdapter(ACT_TYPES[name])
