"""A voice server: the WebSocket over TLS, DAVE's key exchange, and each speaker's audio over UDP."""

import asyncio
import ipaddress
import itertools
import os
import ssl
import struct
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import dave
from aiohttp import WSMsgType, web
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.fakes.discord.dave_group import DaveGroup
from tests.fakes.discord.rtp import FRAME, SILENCE, sealed
from tests.fakes.waiting import until

_MODE = "aead_xchacha20_poly1305_rtpsize"
_BOT_SSRC = 1


@dataclass
class _Speaker:
    ssrc: int
    sequence: int = 65_500  # about to wrap
    encryptor: object = None


class VoiceServer(asyncio.DatagramProtocol):
    """Give a bot `environment`, so that it trusts the certificate. People come and go through `join` and `leave`."""

    def __init__(self, discord, folder):
        self._discord = discord
        self._server = discord.server
        self._certificate = _certificate(folder / "voice.pem")
        self.environment = {"SSL_CERT_FILE": str(self._certificate)}
        self.keepalives = 0
        self.connections = 0  # on which the bot got as far as the group
        self.complaints = []  # commits and welcomes that the bot refused
        self.protocol_version = 1  # 0 for a call that begins unencrypted
        self._socket = self._peer = self._group = self._forming = self._key = None
        self._speakers = {}  # by user id
        self._numbers = itertools.count(100)
        self._ready_for = set()
        self._admitting = asyncio.Event()
        self._admitting.set()

    async def __aenter__(self):
        application = web.Application()
        application.router.add_get("/", self._serve)
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self._certificate)
        await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=context).start()
        loop = asyncio.get_running_loop()
        self._udp, _ = await loop.create_datagram_endpoint(lambda: self, local_addr=("127.0.0.1", 0))
        self._discord.gateway.on_voice_request = self._move_bot
        return self

    async def __aexit__(self, *_):
        self._admitting.set()
        self._udp.close()
        await self._runner.cleanup()

    @property
    def has_bot(self):
        return self._server.bot.id in self._server.in_voice

    async def connected(self, times=1):
        await until(lambda: self.connections >= times)

    async def join(self, name):
        """Where the bot is in the call, return once everyone has changed keys."""
        await self._discord.join_call(name)
        if self._group:
            user_id = self._discord.member(name).id
            await self._introduce(user_id)
            await self._transition(self._group.add(user_id))

    async def leave(self, name):
        await self._discord.leave_call(name)
        if self._group and self.has_bot:
            user_id = self._discord.member(name).id
            del self._speakers[user_id]
            await self._send(13, {"user_id": user_id})
            if change := self._group.remove(user_id):
                await self._transition(change)

    async def restart_group(self):
        """Announce a new group, and return once the bot has been welcomed to it."""
        before = self.connections
        self._group = None
        self._forming = DaveGroup(self._server.in_voice[self._server.bot.id].id)
        await self._send(24, {"protocol_version": 1, "epoch": 1})
        await self._send(21, {"protocol_version": 1, "transition_id": 0})
        await self._send_binary(25, self._forming.external_sender)
        await self.connected(before + 1)

    async def speak(self, name, frames, *, network=None, encrypted=True):
        """In real time, and returns when the last frame went. `network` turns the datagrams into those that arrive."""
        user_id, start = self._discord.member(name).id, time.monotonic()
        speaker = self._speakers.get(user_id)

        def datagrams():
            for number, frame in enumerate([*frames, *[SILENCE] * 5]):
                if encrypted and frame != SILENCE:
                    frame = speaker.encryptor.encrypt(dave.MediaType.audio, speaker.ssrc, frame)
                speaker.sequence += 1
                timestamp, padding = round(start * 48_000) + number * FRAME, 7 if number % 9 == 4 else 0
                yield sealed(self._key, speaker.ssrc, speaker.sequence, timestamp, frame, padding=padding)

        for number, datagram in enumerate((network or iter)(datagrams()) if self._group else ()):
            await asyncio.sleep(start + number * 0.02 - time.monotonic())
            if datagram and self._group:
                self._udp.sendto(datagram, self._peer)
        return start + len(frames) * 0.02

    async def drop(self, code=4006):
        """Close the bot's connection, and keep it waiting until `restore`."""
        self._admitting.clear()
        self._group = None
        await self._socket.close(code=code)

    def restore(self):
        self._admitting.set()

    async def kick_bot(self):
        self._discord.changes.move_to_voice(self._server.bot, None)
        await self.drop(4014)

    def datagram_received(self, data, address):
        if len(data) == 74:
            self._peer = address
            self._udp.sendto(struct.pack(">HHI64sH", 2, 70, _BOT_SSRC, address[0].encode(), address[1]), address)
        elif len(data) == 8:
            self.keepalives += 1
            self._udp.sendto(data, address)

    def _move_bot(self, request):
        room = self._server.rooms.get(str(request["channel_id"]))
        self._discord.changes.move_to_voice(self._server.bot, room)
        if room:
            endpoint = f"127.0.0.1:{self._runner.addresses[0][1]}"
            update = {"guild_id": self._server.id, "token": "voice-token", "endpoint": endpoint}
            self._discord.gateway.dispatch("VOICE_SERVER_UPDATE", update)

    async def _serve(self, request):
        await self._admitting.wait()
        self._socket = socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        await self._send(8, {"heartbeat_interval": 13_750})
        async for frame in socket:
            if frame.type is WSMsgType.TEXT:
                await self._answer(frame.json()["op"], frame.json()["d"])
            elif frame.type is WSMsgType.BINARY and frame.data[0] == 26:
                await self._welcome_bot(self._forming, frame.data[1:])
        if self._socket is socket:
            self._group = None
        return socket

    async def _answer(self, op, data):
        if op == 0:
            port = self._udp.get_extra_info("sockname")[1]
            modes = ["aead_aes256_gcm_rtpsize", _MODE]
            await self._send(2, {"ssrc": _BOT_SSRC, "ip": "127.0.0.1", "port": port, "modes": modes})
        elif op == 1:
            self._key = os.urandom(32)
            await self._send(
                4, {"mode": _MODE, "secret_key": list(self._key), "dave_protocol_version": self.protocol_version}
            )
            if self.protocol_version:
                self._forming = DaveGroup(self._server.in_voice[self._server.bot.id].id)
                await self._send_binary(25, self._forming.external_sender)
            else:
                self.connections += 1
        elif op == 3:
            await self._send(6, {"t": data["t"]})
        elif op == 7:
            await self._send(9, None)
        elif op == 23:
            self._ready_for.add(data["transition_id"])
            await self._send(22, data)
        elif op == 31:
            self.complaints.append(data)

    async def _welcome_bot(self, group, key_package):
        bot_id, in_voice = self._server.bot.id, self._server.in_voice
        self._speakers = {}
        for user_id in [each for each, room in in_voice.items() if room is in_voice[bot_id] and each != bot_id]:
            await self._introduce(user_id)
            group.add(user_id)
        _, _, welcome = group.add(bot_id, key_package)
        await self._send_binary(30, b"\0\0" + welcome)
        self._group = group
        self._change_keys()
        self.connections += 1

    async def _introduce(self, user_id):
        self._speakers[user_id] = _Speaker(next(self._numbers))
        await self._send(11, {"user_ids": [user_id]})
        await self._send(5, {"user_id": user_id, "ssrc": self._speakers[user_id].ssrc, "speaking": 1})

    async def _transition(self, change):
        (proposals, commit, _), number = change, next(self._numbers)
        await self._send_binary(27, proposals)
        await self._send_binary(29, struct.pack(">H", number) + commit)
        await until(lambda: number in self._ready_for or self._group is None)
        self._change_keys()

    def _change_keys(self):
        for user_id, speaker in self._speakers.items() if self._group else ():
            speaker.encryptor = self._group.encryptor(user_id, speaker.ssrc)

    async def _send(self, op, data):
        await self._socket.send_json({"op": op, "d": data})

    async def _send_binary(self, op, content):
        await self._socket.send_bytes(struct.pack(">HB", next(self._numbers), op) + content)


def _certificate(path):
    """discord.py speaks to a voice server only over TLS."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, f"loopback {os.urandom(4).hex()}")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + secret)
    return path
