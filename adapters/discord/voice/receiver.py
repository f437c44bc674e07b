"""From datagrams to each speaker's sound, owning up to whatever was said and could not be heard."""

import struct
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

from nacl.exceptions import CryptoError
from nacl.secret import Aead

from adapters.discord.voice.stream import SILENCE, Frame, Hole, Stream
from core.events import Person
from core.speech import Ear

_UNATTRIBUTED_FOR = 1.0  # seconds for which a packet waits to learn whose it is
_MOST_UNATTRIBUTED = 500
_WORTH_A_GAP = 0.4  # seconds; a few frames fail at every change of keys
_HOLES_APART = 1.0
_LONGEST_HOLE = 10.0  # one that goes on is reported in parts
_VERSION = 2
_OPUS = 120  # the payload type; RTCP, video and discovery replies share the socket
_PADDED, _EXTENDED = 0x20, 0x10
_NONCE, _TAG = 4, 16


class Packet(NamedTuple):
    ssrc: int
    sequence: int
    timestamp: int  # in samples at 48 kHz
    payload: bytes  # empty where the packet was only padding, which still takes up a sequence number


def open_packet(datagram: bytes, key: bytes) -> Packet | None:
    """None for whatever is not audio sealed with this key."""
    if len(datagram) < 12 + _TAG + _NONCE or datagram[0] >> 6 != _VERSION or datagram[1] & 0x7F != _OPUS:
        return None
    flags = datagram[0]
    sequence, timestamp, ssrc = struct.unpack_from(">HII", datagram, 2)
    # Of an extension, only the four bytes that give its length are in the clear.
    clear = 12 + 4 * (flags & 0x0F) + (4 if flags & _EXTENDED else 0)
    if len(datagram) < clear + _TAG + _NONCE:
        return None
    try:
        payload = Aead(key).decrypt(datagram[clear:-_NONCE], datagram[:clear], datagram[-_NONCE:] + bytes(20))
    except CryptoError:
        return None
    if flags & _EXTENDED:
        payload = payload[4 * int.from_bytes(datagram[clear - 2 : clear]) :]
    if flags & _PADDED and payload:
        payload = payload[: -payload[-1]]
    return Packet(ssrc, sequence, timestamp, payload)


class Keys(Protocol):
    """Both can change from one packet to the next."""

    @property
    def transport_key(self) -> bytes | None: ...

    def decrypt(self, user_id: int, frame: bytes) -> bytes | None: ...


class Receiver:
    def __init__(self, ear: Ear, present: Callable[[int], Person | None], now: Callable[[], float]) -> None:
        self.keys: Keys | None = None
        self._ear = ear
        self._present = present
        self._now = now
        self._users: dict[int, int] = {}  # by ssrc
        self._streams: dict[int, tuple[Person, Stream]] = {}  # by ssrc
        self._unattributed: deque[tuple[float, Packet]] = deque(maxlen=_MOST_UNATTRIBUTED)
        self._hole: Hole | None = None

    def speaker(self, ssrc: int, user_id: int) -> None:
        if self._users.get(ssrc) != user_id:
            self._end_stream(ssrc)
            self._users[ssrc] = user_id

    def gone(self, user_id: int) -> None:
        for ssrc in [ssrc for ssrc, user in self._users.items() if user == user_id]:
            self._end_stream(ssrc)
            del self._users[ssrc]

    def datagram(self, content: bytes) -> None:
        key = self.keys.transport_key if self.keys else None
        if key and (packet := open_packet(content, key)) and not self._take(packet, now := self._now()):
            self._unattributed.append((now, packet))

    def tick(self) -> None:
        now = self._now()
        for _ in range(len(self._unattributed)):
            arrived, packet = self._unattributed.popleft()
            if self._take(packet, arrived):
                continue
            if now - arrived < _UNATTRIBUTED_FOR:
                self._unattributed.append((arrived, packet))
            elif packet.payload not in (b"", SILENCE):
                self._note(Hole(arrived, arrived))
        for ssrc in self._streams:
            self._play(ssrc, now)
        if self._hole and now - self._hole.until > _UNATTRIBUTED_FOR + _HOLES_APART:
            self._report()

    def reset(self) -> None:
        """The connection is lost. The next may number its streams otherwise, and names each of them again."""
        for ssrc in list(self._streams):
            self._end_stream(ssrc)
        self._users.clear()
        self._report()

    def _take(self, packet: Packet, arrived: float) -> bool:
        """False while it is not known whose it is."""
        user_id = self._users.get(packet.ssrc)
        if self.keys is None or user_id is None or (person := self._present(user_id)) is None:
            return False
        if not self._ear.may_hear(person):
            self._streams.pop(packet.ssrc, None)
            return True
        if packet.ssrc not in self._streams:
            self._streams[packet.ssrc] = person, Stream(partial(self.keys.decrypt, user_id))
        self._streams[packet.ssrc][1].add(Frame(packet.sequence, packet.timestamp, arrived, packet.payload))
        self._play(packet.ssrc, arrived)
        return True

    def _play(self, ssrc: int, now: float) -> None:
        person, stream = self._streams[ssrc]
        for piece in stream.release(now) if self._ear.may_hear(person) else ():
            if isinstance(piece, Hole):
                self._note(piece)
            else:
                self._ear.hear(person, piece.at, piece.samples, lost=piece.lost)

    def _end_stream(self, ssrc: int) -> None:
        if ssrc in self._streams:
            self._play(ssrc, float("inf"))
            del self._streams[ssrc]

    def _note(self, hole: Hole) -> None:
        if self._hole and (hole.at - self._hole.until > _HOLES_APART or hole.at - self._hole.at > _LONGEST_HOLE):
            self._report()
        before = self._hole or hole
        self._hole = Hole(min(before.at, hole.at), max(before.until, hole.until))

    def _report(self) -> None:
        hole, self._hole = self._hole, None
        if hole and hole.until - hole.at >= _WORTH_A_GAP:
            self._ear.missed(hole.at, hole.until, "some speech was lost on the way, or could not be decrypted")
