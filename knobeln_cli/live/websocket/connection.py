"""A WebSocket as the protocol's connection, and the limits that both ends set."""

import logging
from typing import Any

from websockets.asyncio.connection import Connection
from websockets.asyncio.server import broadcast
from websockets.exceptions import ConnectionClosed

from knobeln_cli.live.conversation import GREETING_SECONDS
from knobeln_cli.live.protocol.messages import LONGEST_MESSAGE

# The library would log a traceback for every stranger's junk.
_SILENT = logging.Logger("websockets", logging.CRITICAL + 1)

OPTIONS: dict[str, Any] = {
    "open_timeout": GREETING_SECONDS,
    "close_timeout": 1,
    "ping_interval": 10,
    "ping_timeout": 20,
    "max_size": LONGEST_MESSAGE,
    "max_queue": 4,
    "compression": None,
    "logger": _SILENT,
}


class WebSocket:
    def __init__(self, socket: Connection) -> None:
        self._socket = socket

    def send(self, text: str) -> None:
        broadcast([self._socket], text)  # the library's only way to send without waiting

    async def receive(self) -> bytes:
        try:
            return await self._socket.recv(decode=False)
        except ConnectionClosed as error:
            raise ConnectionError(str(error)) from None

    def drop(self) -> None:
        self._socket.transport.abort()
