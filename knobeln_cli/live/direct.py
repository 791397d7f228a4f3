"""A direct game: the host listens for WebSockets, the guests dial it, and each socket carries one link."""

import asyncio
import errno
import logging
import re
import socket
import ssl
from collections.abc import Callable, Iterator
from contextlib import aclosing, closing, contextmanager, suppress
from functools import cache, partial
from hashlib import sha256
from typing import Any

import msgspec
from nacl.exceptions import CryptoError
from websockets.asyncio.client import connect
from websockets.asyncio.connection import Connection
from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed, InvalidURI, WebSocketException
from websockets.uri import parse_uri

from knobeln_cli.language import _
from knobeln_events import KnobelnError
from knobeln_events.errors import N_, Sentence

from .addresses import dial_cause, is_loopback, open_port, reachable_address
from .connection import CUT_INVITE, GREETING_SECONDS, LONGEST_MESSAGE, MOST_UNSEATED, OLDER_GUEST, Door, visit
from .link import GuestLink, Link, Table, letters
from .messages import PROTOCOL, Junk, read_message
from .roles import Guest, Host
from .runner import Runner

_TRIES = 3  # before a host is given up that has never answered, since one try can be spoilt on the way
# An invite's secret is its fragment, which no release sends. 1.0 refuses one, and quotes this path instead.
_NEEDS = "needs-knobeln-1.3"
_SECRET = re.compile("([a-z2-7]{24})([a-z0-9]+)")  # a hash of the table's key, then the code
_OLD_CODE = re.compile("/[a-z2-7]{24}/*$", re.IGNORECASE)  # protocol 1 had it in the path
_OLD_INVITE = N_(
    "This invite is from an older Knobeln. The host must upgrade, and then has a new invite. "
    "A game that has started goes on with: knobeln resume --invite INVITE"
)
_OPTIONS: dict[str, Any] = {
    "open_timeout": GREETING_SECONDS,
    "close_timeout": 1,
    "ping_interval": None,  # a link has its beats
    "max_size": LONGEST_MESSAGE + 2**10,
    "max_queue": 4,
    "compression": None,
    "logger": logging.Logger("websockets", logging.CRITICAL + 1),  # or junk would print tracebacks
}


class Greeting(msgspec.Struct):
    """The one message that is not sealed. An older guest reads its `protocol`, and says to upgrade."""

    protocol: int
    key: bytes


def invite_to(listen: str, port: int, table: Table) -> str:
    address = reachable_address(listen)
    secret = _hashed(bytes(table.key.public_key)) + table.code
    return f"ws://{f'[{address}]' if ':' in address else address}:{port}/{_NEEDS}#{secret}"


class DirectHost:
    def __init__(self, address: str, port: int, table: Table | None = None) -> None:
        self._listener, self._table = open_port(address, port), table or Table.new()
        address, port = self._listener.getsockname()[:2]
        self.route: dict[str, object] = {"listen": (address, port), "table": self._table}
        invite = invite_to(address, port, self._table)
        # Scripts take the invite from the end of the first line.
        self.invitation = [f"{_('Invite:')} {invite}", _("Each guest runs: knobeln join INVITE NAME")]
        if is_loopback(address):
            opening = _("It works on this machine only. For your local network, add --listen 0.0.0.0")
            self.invitation.append(opening)

    async def run(self, runner: Runner[Host]) -> None:
        door, strangers = Door(self._table, runner), list[asyncio.Transport]()
        greeting = msgspec.json.encode(Greeting(PROTOCOL, bytes(self._table.key.public_key)))
        tell_of_older = cache(partial(runner.notify, Sentence(OLDER_GUEST)))  # once: anyone can cause it

        class Incoming(ServerConnection):
            def connection_made(self, transport: Any) -> None:
                super().connection_made(transport)
                # Without this, the second of two small messages waits some 40 ms.
                transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                strangers.append(transport)
                if len(strangers) > MOST_UNSEATED:
                    strangers.pop(0).abort()

        async def carry(guest: ServerConnection) -> None:
            take = partial(door.take, post=lambda sender, frame: _post(guest, frame))
            if guest.request and (_NEEDS in guest.request.path or _OLD_CODE.search(guest.request.path)):
                tell_of_older()
            _post(guest, greeting)
            with suppress(ConnectionClosed, TimeoutError):
                if link := take(await _first_message(guest)):
                    strangers[:] = (each for each in strangers if each is not guest.transport)
                    with _feeding(link, guest, take):
                        await link.ended.wait()

        # The port stays open for a rematch, so the server gets a copy to close.
        server = serve(carry, sock=self._listener.dup(), create_connection=Incoming, **_OPTIONS)
        async with server, aclosing(door):
            try:
                await asyncio.Future()
            finally:
                for transport in strangers:
                    transport.abort()

    def close(self) -> None:
        self._listener.close()


class DirectGuest:
    def __init__(self, text: str) -> None:
        link, _mark, fragment = text.strip().partition("#")
        address, secret = link.partition("?")[0], _SECRET.match(fragment.lower())  # chat programs add to both
        if not _is_websocket_address(address):
            raise KnobelnError(
                '"{text}" is not an invite. One begins with ws://, wss:// or club://, '
                "and comes before your name.",
                text=text[:80],
            )
        if not secret:
            raise KnobelnError(_OLD_INVITE if _OLD_CODE.search(address) else CUT_INVITE)
        self._address, self._key_hash, self._code = address.partition(_NEEDS)[0], secret[1], secret[2]
        self.invitation = list[str]()
        self.route: dict[str, object] = {"invite": f"{address}#{secret[0]}"}

    async def run(self, runner: Runner[Guest]) -> None:
        """Dial again whenever the link ends. Give up on another table, or a host that never answered."""
        failures, wrong, answered = 0, 0, False
        while True:
            try:
                await self._dial(runner)
                failures, wrong, answered = 0, 0, True
            except (OSError, WebSocketException, Junk) as error:
                failures += 1
                wrong = wrong + 1 if isinstance(error, Junk | ssl.SSLCertVerificationError) else 0
                # A known host may be away for now, and in mid-game a wrong table may be a spoilt greeting.
                hopeless = wrong >= _TRIES and not (answered and runner.log)
                if hopeless or (failures >= _TRIES and runner.peer.host is None):
                    raise self._explained(error) from None
            await asyncio.sleep(min(0.05 * 2 ** min(failures, 5), 1))

    def close(self) -> None:
        """Nothing stays open between runs."""

    async def _dial(self, runner: Runner[Guest]) -> None:
        async with _WithoutRedirects(self._address, proxy=None, **_OPTIONS) as host:
            key = read_message(await _first_message(host), Greeting).key
            if _hashed(key) != self._key_hash:
                raise Junk
            try:
                link = GuestLink(key, self._code, partial(_post, host))
            except CryptoError:
                raise Junk from None
            with _feeding(link, host, link.hear):
                await visit(link, runner)
        if not link.id:
            raise ConnectionResetError(errno.ECONNRESET, "")

    def _explained(self, error: Exception) -> KnobelnError:
        if isinstance(error, Junk):
            return KnobelnError(
                "The table at {invite} is not this invite's. Ask the host for the whole, latest invite.",
                invite=self._address,
            )
        if isinstance(error, ssl.SSLCertVerificationError):
            return KnobelnError(
                "The certificate at {invite} is not trusted ({cause}). If the host made it, "
                "ask for a copy and name that file in SSL_CERT_FILE.",
                invite=self._address,
                cause=error.verify_message,
            )
        return KnobelnError(
            "No Knobeln host answers at {invite} ({cause}). Check the invite with the host.",
            invite=self._address,
            cause=dial_cause(error),
        )


class _WithoutRedirects(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        return exc


def _is_websocket_address(text: str) -> bool:
    with suppress(InvalidURI, ValueError):
        return bool(parse_uri(text).host.encode("idna")) and text.isprintable()
    return False


def _hashed(key: bytes) -> str:
    """120 bits stand for the key, so that an invite fits on one line."""
    return letters(sha256(key).digest()[:15])


def _post(connection: Connection, data: bytes) -> None:
    broadcast([connection], data)  # the library's only way to send without waiting


async def _first_message(connection: Connection) -> bytes:
    async with asyncio.timeout(GREETING_SECONDS):
        return await connection.recv(decode=False)


@contextmanager
def _feeding(link: Link, connection: Connection, take: Callable[[bytes], object]) -> Iterator[None]:
    """Hand on what the socket brings, and end the link with it."""

    async def feed() -> None:
        with closing(link), suppress(ConnectionClosed):
            while True:
                take(await connection.recv(decode=False))

    task = asyncio.create_task(feed())
    try:
        yield
    finally:
        task.cancel()
