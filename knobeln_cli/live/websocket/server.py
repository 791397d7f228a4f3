"""The host's end of a direct game."""

import asyncio
import hmac
import socket
from http import HTTPStatus
from typing import Any

from websockets.asyncio.server import ServerConnection, serve
from websockets.http11 import Request, Response

from knobeln_cli.live.addresses import is_loopback, open_port
from knobeln_cli.live.conversation import Door, new_code
from knobeln_cli.live.protocol.host import Host
from knobeln_cli.live.runner import Runner
from knobeln_cli.views.play.lobby import invitation

from .connection import OPTIONS, WebSocket
from .invites import invite_to


class DirectHost:
    def __init__(self, address: str, port: int, code: str | None = None) -> None:
        self._listener = open_port(address, port)
        self._code = code or new_code()
        address, port = self._listener.getsockname()[:2]
        self.notes: dict[str, object] = {"listen": (address, port, self._code)}
        self.invitation = invitation(invite_to(address, port, self._code), local_only=is_loopback(address))

    async def run(self, runner: Runner, host: Host) -> None:
        door = Door(runner, host)

        class Caller(ServerConnection):
            def connection_made(self, transport: Any) -> None:
                super().connection_made(transport)
                # Without this, the second of two small messages waits some 40 ms.
                transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.connection = WebSocket(self)
                door.admit(self.connection)

        async def greet(caller: Any) -> None:
            await door.serve(caller.connection)

        async with serve(
            greet, sock=self._listener, create_connection=Caller, process_request=self._check_code, **OPTIONS
        ):
            try:
                await asyncio.Future()
            finally:
                door.drop_strangers()

    def close(self) -> None:
        self._listener.close()

    def _check_code(self, caller: ServerConnection, request: Request) -> Response | None:
        given = request.path.partition("?")[0].rstrip("/").rpartition("/")[2].lower()
        if hmac.compare_digest(given.encode(errors="replace"), self._code.encode()):
            return None
        return caller.respond(HTTPStatus.FORBIDDEN, "Wrong code.\n")
