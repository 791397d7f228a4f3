"""A private, ordered connection between a guest and the host, over subjects that every member can use.

Frames are encrypted and counted. A forged or repeated frame is ignored. A gap or a silence ends the
link, and the guest opens a new one.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Literal

import msgspec
from msgspec import Struct
from nacl.exceptions import CryptoError
from nacl.public import Box

# In seconds. The first beat after a message comes soon, so that the message's loss is noticed soon.
_FIRST_BEAT = 0.2
_SLOWEST_BEAT = 2.0
# Some ten seconds. Counted in beats, so that a pause of this process is not taken for the other's silence.
_MOST_UNANSWERED_BEATS = 7

Kind = Literal["open", "wrong_code", "message", "beat", "close"]


class Frame(Struct, frozen=True, array_like=True):
    from_host: bool  # both directions share one key, so a frame could be sent back to its sender
    kind: Kind
    link: bytes = b""  # drawn by the host, so that an old link's frames do not fit a new one
    count: int = 0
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
    """The host makes its end with the link's id. A guest makes its end with the code, and learns the id."""

    def __init__(
        self, box: Box, publish: Callable[[bytes], None], *, id: bytes = b"", code: str = ""
    ) -> None:
        self.box = box
        self.id = id
        self.wrong_code = False
        self._publish = publish
        self._at_host = bool(id)
        self._code = code
        self._loop = asyncio.get_running_loop()
        self._inbox: deque[bytes] = deque()
        self._news = asyncio.Event()
        self._ended = False
        self._sent = self._taken = 0
        self._unanswered = 0
        self._timer = self._loop.call_later(_FIRST_BEAT if id else 0, self._beat, _FIRST_BEAT)

    def send(self, text: str) -> None:
        self._put("message", text.encode(), _FIRST_BEAT)

    async def receive(self) -> bytes:
        while not self._inbox:
            if self._ended:
                raise ConnectionError
            self._news.clear()
            await self._news.wait()
        return self._inbox.popleft()

    def drop(self) -> None:
        self._inbox.clear()
        self._end()

    def take(self, frame: Frame) -> None:
        self.id = self.id or frame.link
        if self._ended or frame.link != self.id:
            return
        if frame.kind in ("close", "wrong_code") or frame.count > self._taken:
            self.wrong_code = frame.kind == "wrong_code"
            self._end()
        elif frame.count == self._taken:
            self._taken += 1
            self._unanswered = 0
            if frame.kind == "message":
                self._inbox.append(frame.body)
                self._news.set()

    def _beat(self, pause: float) -> None:
        self._unanswered += 1
        if self._unanswered > _MOST_UNANSWERED_BEATS:
            self._end()
        elif self.id:
            self._put("beat", b"", pause)
        else:
            self._put("open", self._code.encode(), pause)

    def _put(self, kind: Kind, body: bytes, pause: float) -> None:
        if not self._ended:
            self._publish(Frame(self._at_host, kind, self.id, self._sent, body).sealed(self.box))
            self._sent += kind != "open"
            self._timer.cancel()
            self._timer = self._loop.call_later(pause, self._beat, min(pause * 2, _SLOWEST_BEAT))

    def _end(self) -> None:
        self._put("close", b"", 0)
        self._timer.cancel()
        self._ended = True
        self._news.set()
