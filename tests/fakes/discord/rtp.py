"""Sound as a Discord client sends it: Opus frames, in RTP, under the transport's encryption."""

import struct

import av
import numpy as np
from nacl.secret import Aead

from core.speech import RATE
from tests.fakes.voices import resampled

FRAME = 960  # samples at 48 kHz
SILENCE = b"\xf8\xff\xfe"


def opus_frames(samples):
    encoder = av.CodecContext.create("libopus", "w")
    encoder.sample_rate, encoder.layout, encoder.format, encoder.bit_rate = 48_000, "stereo", "s16", 64_000
    encoder.options = {"compression_level": "3"}
    wide = resampled(samples, RATE, 48_000)
    wide = np.pad(wide, (0, -len(wide) % FRAME))
    frame = av.AudioFrame.from_ndarray(np.repeat(wide, 2)[None], format="s16", layout="stereo")
    frame.sample_rate = 48_000
    return [bytes(packet) for packet in encoder.encode(frame) + encoder.encode(None)]


def sealed(key, ssrc, sequence, timestamp, payload, *, padding=0, extension=b"\x10\x7f\0\0", kind=120):
    flags = 0x80 | (0x20 if padding else 0) | (0x10 if extension else 0)
    clear = struct.pack(">BBHII", flags, kind, sequence % 2**16, timestamp % 2**32, ssrc)
    clear += struct.pack(">2sH", b"\xbe\xde", len(extension) // 4) if extension else b""
    nonce = struct.pack(">I", sequence % 2**32)
    content = extension + payload + (bytes(padding - 1) + bytes([padding]) if padding else b"")
    return clear + Aead(key).encrypt(content, clear, nonce + bytes(20)).ciphertext + nonce
