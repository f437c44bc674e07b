"""RTP as Discord sends it, under its transport encryption."""

import struct
from typing import NamedTuple

from nacl.exceptions import CryptoError
from nacl.secret import Aead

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
