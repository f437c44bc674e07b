"""The voice connection. All use of discord.py's private API for voice is here, and holds for the pinned version only.

discord.py connects and runs the DAVE key exchange, but throws away what it receives.
"""

import asyncio
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol

import davey
import discord
from discord.voice_state import SocketReader, VoiceConnectionState

_SPEAKING, _CLIENT_DISCONNECT, _PREPARE_EPOCH = 5, 13, 24
_ENCRYPTED = b"\xfa\xfa"  # how every DAVE frame ends


class Sink(Protocol):
    """Called on the event loop."""

    def datagram(self, content: bytes) -> None: ...

    def speaker(self, ssrc: int, user_id: int) -> None: ...

    def gone(self, user_id: int) -> None: ...


class _State(VoiceConnectionState):
    def __init__(self, link: "Link", hook: Any, on_datagram: Callable[[bytes], None]) -> None:
        super().__init__(link, hook=hook)
        self._listeners: list[Callable[[bytes], Any]] = [on_datagram]

    def add_socket_listener(self, callback: Callable[[bytes], Any]) -> None:
        self._listeners.append(callback)

    def remove_socket_listener(self, callback: Callable[[bytes], Any]) -> None:
        self._listeners.remove(callback)

    def _create_socket(self) -> None:
        super()._create_socket()
        # After a reconnection the old reader would wait on the dead socket for 30 seconds.
        self._socket_reader.stop()
        self._socket_reader = SocketReader(self, start_paused=False)
        self._socket_reader.register(self._pass_to_loop)
        self._socket_reader.start()

    def _pass_to_loop(self, content: bytes) -> None:
        # discord.py listens for its own address only after asking, so on the reader's thread the answer can be missed.
        with suppress(RuntimeError):  # the loop has closed
            self.voice_client.loop.call_soon_threadsafe(self._dispatch, content)

    def _dispatch(self, content: bytes) -> None:
        for listener in self._listeners if len(content) > 1 else ():
            listener(content)


class Link(discord.VoiceClient):
    supported_modes = ("aead_xchacha20_poly1305_rtpsize",)

    def __init__(self, client: discord.Client, channel: discord.abc.Connectable, sink: Sink) -> None:
        self._sink = sink
        self._beats = 0
        self.is_closed = False  # for good: discord.py will not try again
        super().__init__(client, channel)

    def create_connection_state(self) -> VoiceConnectionState:
        return _State(self, self._on_frame, self._sink.datagram)

    def cleanup(self) -> None:
        # A second call would unregister the link that has taken this one's place.
        if not self.is_closed:
            self.is_closed = True
            super().cleanup()

    @property
    def is_live(self) -> bool:
        """`is_connected` stays true while discord.py waits to reconnect."""
        return self.is_connected() and not self.ws.ws.closed

    @property
    def transport_key(self) -> bytes | None:
        key = self._connection.secret_key
        return bytes(key) if key else None

    def decrypt(self, user_id: int, frame: bytes) -> bytes | None:
        """None where it fails. Such a frame must not be decoded: Opus makes noise out of almost anything."""
        state = self._connection
        if state.dave_protocol_version == 0 and not frame.endswith(_ENCRYPTED):
            return frame
        try:
            return state.dave_session.decrypt(user_id, davey.MediaType.audio, frame) if state.dave_session else None
        except ValueError:
            return None

    def keep_alive(self) -> None:
        """discord.py sends none, and without them Discord stops sending audio after some minutes."""
        self._beats += 1
        with suppress(OSError):
            self._connection.send_packet(struct.pack("<I4x", self._beats % 2**32))

    async def disconnect(self, *, force: bool = True) -> None:
        """Also stops discord.py's own attempts to reconnect, which would go on."""
        for task in (self._connection._runner, self._connection._connector):
            if task and not task.done():
                task.cancel()
                await asyncio.wait([task])
        if not self.is_closed:
            self._connection.timeout = 2.0  # for Discord's confirmation, which a dead gateway never brings
            await super().disconnect(force=force)

    async def _on_frame(self, _socket: object, frame: dict[str, Any]) -> None:
        # "Speaking" comes about once for each person, so it tells whose stream this is and not who is talking.
        if frame["op"] == _SPEAKING and "user_id" in frame["d"]:
            self._sink.speaker(int(frame["d"]["ssrc"]), int(frame["d"]["user_id"]))
        elif frame["op"] == _CLIENT_DISCONNECT:
            self._sink.gone(int(frame["d"]["user_id"]))
        elif frame["op"] == _PREPARE_EPOCH and frame["d"]["epoch"] == 1 and self._connection.dave_session is None:
            # discord.py follows a restart of the group, but not its first start in a call that began unencrypted.
            self._connection.dave_protocol_version = frame["d"]["protocol_version"]
            await self._connection.reinit_dave_session()
