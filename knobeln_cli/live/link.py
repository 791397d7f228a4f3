"""A private, ordered connection between a guest and the host, over a carrier that anyone may read or write.

Frames are sealed and counted. A forged or repeated frame is ignored. A gap or a silence ends the link,
and the guest opens a new one.
"""

import asyncio
import base64
import os
from collections.abc import Callable
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from nacl.exceptions import CryptoError
from nacl.public import Box, PrivateKey, PublicKey

from .messages import PROTOCOL

# In seconds. The first beat after a message comes soon, so that the message's loss is noticed soon.
_FIRST_BEAT = 0.2
_SLOWEST_BEAT = 2.0
# Some ten seconds. Counted in beats, so that a pause of this process is not taken for the other's silence.
_MOST_UNANSWERED_BEATS = 7

Kind = Literal["open", "wrong_code", "message", "beat", "close"]


class Table(NamedTuple):
    """What a host draws for a table. An invite has the public half of the key, and the code."""

    secret: str
    code: str

    @classmethod
    def new(cls, code: str = "") -> "Table":
        return cls(os.urandom(32).hex(), code or letters(os.urandom(15)))

    @property
    def key(self) -> PrivateKey:
        return PrivateKey(bytes.fromhex(self.secret))


def letters(data: bytes) -> str:
    return base64.b32encode(data).decode().rstrip("=").lower()


class Frame(Struct, frozen=True, array_like=True):
    from_host: bool  # both directions share one key, so a frame could be sent back to its sender
    kind: Kind
    link: bytes = b""  # drawn by the host, so that an old link's frames do not fit a new one
    count: int = 0  # in an `open` frame, the guest's protocol
    body: bytes = b""

    def sealed(self, box: Box) -> bytes:
        return bytes(box.encrypt(msgspec.msgpack.encode(self)))


def unsealed(data: bytes, box: Box, *, from_host: bool) -> Frame | None:
    """None unless the other end of this box made the frame."""
    try:
        frame = msgspec.msgpack.decode(box.decrypt(data), type=Frame)
    except (CryptoError, ValueError, RecursionError):
        return None
    return frame if frame.from_host == from_host else None


class Link:
    """The host's end, which draws the link's id."""

    at_host = True

    def __init__(self, box: Box, post: Callable[[bytes], None]) -> None:
        self.box = box
        self.id = os.urandom(16) if self.at_host else b""
        self.ended = asyncio.Event()
        self._post = post
        self._loop = asyncio.get_running_loop()
        self._inbox: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._sent = self._taken = self._unanswered = 0
        self._timer = self._loop.call_later(_FIRST_BEAT if self.at_host else 0, self._beat, _FIRST_BEAT)

    def send(self, text: str) -> None:
        """Never waits, so a peer that does not read cannot hold up the others."""
        self._put("message", text.encode())

    async def receive(self) -> bytes:
        """Raises `ConnectionError` after the last message that came before the link ended."""
        if (message := await self._inbox.get()) is None:
            raise ConnectionError
        return message

    def take(self, frame: Frame) -> None:
        if self.ended.is_set() or frame.link != self.id:
            return
        if frame.kind == "close" or frame.count > self._taken:
            self.close()
        elif frame.count == self._taken:
            self._taken += 1
            self._unanswered = 0
            if frame.kind == "message":
                self._inbox.put_nowait(frame.body)

    def close(self) -> None:
        self._put("close")
        self._timer.cancel()
        self.ended.set()
        self._inbox.put_nowait(None)

    def _beat(self, pause: float) -> None:
        self._unanswered += 1
        if self._unanswered > _MOST_UNANSWERED_BEATS:
            self.close()
        else:
            self._put("beat", pause=pause)

    def _put(self, kind: Kind, body: bytes = b"", pause: float = _FIRST_BEAT) -> None:
        if not self.ended.is_set():
            self._post(self._frame(kind, body).sealed(self.box))
            self._timer.cancel()
            self._timer = self._loop.call_later(pause, self._beat, min(pause * 2, _SLOWEST_BEAT))

    def _frame(self, kind: Kind, body: bytes) -> Frame:
        self._sent += 1
        return Frame(self.at_host, kind, self.id, self._sent - 1, body)


class GuestLink(Link):
    """A guest's end. It has a key of its own, and gives the code until the host answers with the id."""

    at_host = False

    def __init__(self, host_key: bytes, code: str, post: Callable[[bytes], None]) -> None:
        key = PrivateKey.generate()
        self.key, self.wrong_code, self._code = bytes(key.public_key), False, code
        super().__init__(Box(key, PublicKey(host_key)), lambda frame: post(self.key + frame))

    def hear(self, data: bytes) -> None:
        if frame := unsealed(data, self.box, from_host=True):
            self.id = self.id or frame.link
            self.take(frame)
            if frame.kind == "wrong_code":
                self.wrong_code = True
                self.close()

    def _frame(self, kind: Kind, body: bytes) -> Frame:
        if kind == "beat" and not self.id:
            return Frame(False, "open", count=PROTOCOL, body=self._code.encode())
        return super()._frame(kind, body)
