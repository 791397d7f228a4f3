"""A direct game: the host listens for WebSockets, and the guests dial it."""

import asyncio
import hmac
import logging
import re
import socket
import ssl
from http import HTTPStatus
from typing import Any

from websockets.asyncio.client import connect
from websockets.asyncio.connection import Connection
from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed, InvalidStatus, InvalidURI, WebSocketException
from websockets.http11 import Request, Response
from websockets.uri import parse_uri

from knobeln_cli.language import _
from knobeln_events import KnobelnError

from .addresses import dial_cause, is_loopback, open_port, reachable_address
from .connection import GREETING_SECONDS, WRONG_CODE, Acceptor, new_code, take_seat
from .messages import LONGEST_MESSAGE, Junk
from .roles import Guest, Host
from .runner import Runner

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


def invite_to(listen: str, port: int, code: str) -> str:
    address = reachable_address(listen)
    return f"ws://{f'[{address}]' if ':' in address else address}:{port}/{code}"


def parse_invite(text: str) -> str:
    """The invite without what chat programs add to links. An older host would refuse that."""
    invite = re.split("[?#]", text.strip())[0]
    try:
        parse_uri(invite).host.encode("idna")
        if invite.isprintable():
            return invite
    except (InvalidURI, ValueError):
        pass
    raise KnobelnError(
        '"{text}" is not an invite. One begins with ws://, wss:// or club://, and comes before your name.',
        text=text[:80],
    )


class DirectHost:
    def __init__(self, address: str, port: int, code: str = "") -> None:
        self._listener = open_port(address, port)
        self._code = code or new_code()
        address, port = self._listener.getsockname()[:2]
        self.route: dict[str, object] = {"listen": (address, port, self._code)}
        invite = invite_to(address, port, self._code)
        # Scripts take the invite from the end of the first line.
        self.invitation = [f"{_('Invite:')} {invite}", _("Each guest runs: knobeln join INVITE NAME")]
        if is_loopback(address):
            self.invitation += [
                _("It works on this machine only. For your local network, add --listen 0.0.0.0")
            ]

    async def run(self, runner: Runner[Host]) -> None:
        acceptor = Acceptor(runner)

        class Incoming(ServerConnection):
            def connection_made(self, transport: Any) -> None:
                super().connection_made(transport)
                # Without this, the second of two small messages waits some 40 ms.
                transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.connection = WebSocket(self)
                acceptor.admit(self.connection)

        async def greet(incoming: Any) -> None:
            await acceptor.serve(incoming.connection)

        async with serve(
            greet,
            sock=self._listener.dup(),
            create_connection=Incoming,
            process_request=self._check_code,
            **OPTIONS,
        ):
            try:
                await asyncio.Future()
            finally:
                acceptor.drop_unseated()

    def close(self) -> None:
        self._listener.close()

    def _check_code(self, incoming: ServerConnection, request: Request) -> Response | None:
        given = request.path.partition("?")[0].rstrip("/").rpartition("/")[2].lower()
        if hmac.compare_digest(given.encode(errors="replace"), self._code.encode()):
            return None
        return incoming.respond(HTTPStatus.FORBIDDEN, "Wrong code.\n")


class _WithoutRedirects(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        return exc


class DirectGuest:
    def __init__(self, invite: str) -> None:
        self.invitation = list[str]()
        self.invite = parse_invite(invite)
        self.route: dict[str, object] = {"invite": self.invite}

    async def run(self, runner: Runner[Guest]) -> None:
        """Dial again whenever the connection ends. Give up only on a host that has never answered."""
        pause, reached = 0.1, False
        while True:
            try:
                async with _WithoutRedirects(self.invite, proxy=None, **OPTIONS) as socket:
                    reached = True
                    await take_seat(WebSocket(socket), runner)
            except (OSError, WebSocketException, Junk) as error:
                if isinstance(error, InvalidStatus) and error.response.status_code == HTTPStatus.FORBIDDEN:
                    raise KnobelnError(WRONG_CODE) from None
                if isinstance(error, ssl.SSLCertVerificationError) and not reached:
                    raise KnobelnError(
                        "The certificate at {invite} is not trusted ({cause}). If the host made it, "
                        "ask for a copy and name that file in SSL_CERT_FILE.",
                        invite=self.invite,
                        cause=error.verify_message,
                    ) from None
                if runner.peer.host is None:
                    raise KnobelnError(
                        "No Knobeln host answers at {invite} ({cause}). Check the invite with the host.",
                        invite=self.invite,
                        cause=dial_cause(error),
                    ) from None
            await asyncio.sleep(pause)
            pause = min(pause * 2, 1)

    def close(self) -> None:
        """Nothing stays open between runs."""
