"""A DAVE group whose members are Discord's own libdave, with the voice server as its external sender (RFC 9420)."""

import struct

import dave
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def vector(content):
    size = len(content)
    return (bytes([size]) if size < 64 else struct.pack(">H", 0x4000 | size)) + content


def _skip(content, at, vectors=1):
    for _ in range(vectors):
        width = 1 << (content[at] >> 6)
        at += width + int.from_bytes(content[at : at + width]) % (1 << 8 * width - 2)
    return at


def _commit_and_welcome(content):
    """They come joined, with nothing but the commit's own structure to say where it ends."""
    at = _skip(content, _skip(content, _skip(content, 4) + 13) + 1)
    has_path, at = content[at], at + 1
    if has_path:
        at = _skip(content, _skip(content, _skip(content, at, 2) + 2, 6) + 1, 4)
    at = _skip(content, at, 3)
    return content[:at], content[at:]


class DaveGroup:
    def __init__(self, channel_id):
        self._channel_id = int(channel_id)
        self._key = ec.generate_private_key(ec.SECP256R1())
        point = self._key.public_key().public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        )
        self.external_sender = vector(point) + b"\0\1" + vector(b"\0")
        self.sessions = {}  # by user id; the bot keeps its own
        self.epoch = 0
        self._leaves = []

    def add(self, user_id, key_package=None):
        """Returns the proposals, the commit and the welcome. Without a key package, the member is played here."""
        session = None
        if key_package is None:
            session = dave.Session()
            session.init(1, self._channel_id, user_id)
            session.set_external_sender(self.external_sender)
            key_package = session.get_marshalled_key_package()
        if None in self._leaves:
            self._leaves[self._leaves.index(None)] = user_id
        else:
            self._leaves.append(user_id)
        change = self._change(b"\0\1" + key_package) if self.sessions else None
        if session:
            if change:
                session.process_welcome(change[2], self._ids)
            self.sessions[user_id] = session
        return change

    def remove(self, user_id):
        del self.sessions[user_id]
        leaf = self._leaves.index(user_id)
        change = self._change(b"\0\3" + struct.pack(">I", leaf)) if self.sessions else None
        self._leaves[leaf] = None
        return change

    def encryptor(self, user_id, ssrc):
        """For the present epoch."""
        encryptor = dave.Encryptor()
        encryptor.assign_ssrc_to_codec(ssrc, dave.Codec.opus)
        encryptor.set_key_ratchet(self.sessions[user_id].get_key_ratchet(user_id))
        return encryptor

    @property
    def _ids(self):
        return set(filter(None, self._leaves))

    def _change(self, proposal):
        body = b"\0\1\0\1" + vector(struct.pack(">Q", self._channel_id)) + struct.pack(">QBI", self.epoch, 2, 0)
        body += vector(b"") + b"\2" + proposal
        signature = self._key.sign(vector(b"MLS 1.0 FramedContentTBS") + vector(body), ec.ECDSA(hashes.SHA256()))
        proposals = b"\0" + vector(body + vector(signature))
        offers = [session.process_proposals(proposals, self._ids) for session in self.sessions.values()]
        commit, welcome = _commit_and_welcome(offers[0])
        for session in self.sessions.values():
            session.process_commit(commit)
        self.epoch += 1
        return proposals, commit, welcome
