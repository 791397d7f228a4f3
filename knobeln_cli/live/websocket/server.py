"""The host's end of the network."""

import asyncio
import hmac
import socket
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from knobeln_cli.live.protocol.host import Host
from knobeln_cli.live.protocol.messages import (
    PROTOCOL,
    Challenge,
    Hello,
    Junk,
    OtherProtocol,
    Refused,
    Welcome,
)
from knobeln_cli.live.runner import Runner

from .connection import OPTIONS, converse, hear, nonce, send_now

MOST_STRANGERS = 32


async def listen(listener: socket.socket, code: str, runner: Runner, host: Host) -> None:
    strangers: list[ServerConnection] = []
    seated: dict[str, ServerConnection] = {}

    class Door(ServerConnection):
        def connection_made(self, transport: Any) -> None:
            super().connection_made(transport)
            # Without this, the second of two small messages waits some 40 ms.
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            strangers.append(self)
            # The oldest goes, so that silent connections cannot keep a guest out.
            if len(strangers) > MOST_STRANGERS:
                strangers.pop(0).transport.abort()

    def check_code(connection: ServerConnection, request: Request) -> Response | None:
        given = request.path.rstrip("/").rpartition("/")[2].lower()
        if hmac.compare_digest(given.encode(errors="replace"), code.encode()):
            return None
        return connection.respond(HTTPStatus.FORBIDDEN, "Wrong code.\n")

    async def receive_guest(connection: ServerConnection) -> None:
        with suppress(ConnectionClosed, TimeoutError, Junk):
            challenge = Challenge(PROTOCOL, nonce())
            await connection.send(challenge.encode())
            try:
                hello = await hear(connection, Hello)
            except OtherProtocol:
                await connection.send(Refused("protocol").encode())
                return
            answer = host.answer(challenge.nonce, hello)
            # No waiting from the answer to the seating, or two guests could get the last seat.
            send_now(connection, answer.encode())
            if isinstance(answer, Welcome) and connection in strangers:
                strangers.remove(connection)
                if earlier := seated.get(hello.player.name):
                    earlier.transport.abort()
                seated[hello.player.name] = connection
                await converse(connection, runner, host, hello.player)

    async with serve(
        receive_guest, sock=listener, create_connection=Door, process_request=check_code, **OPTIONS
    ):
        try:
            await asyncio.Future()
        finally:
            for stranger in strangers:
                stranger.transport.abort()
