"""A member's card, the connection to the club's server, and the requests for its list of members."""

import asyncio
import logging
import re
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import aclosing, asynccontextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from knobeln_cli.live.addresses import dial_cause
from knobeln_events import KnobelnError
from knobeln_events.errors import cause
from knobeln_events.game.events import Hex, Signature
from knobeln_events.game.names import same_name
from knobeln_events.line import Key
from knobeln_events.text import decode

from . import club_extra

with club_extra():
    from nats import errors
    from nats.aio import client
    from nats.aio.msg import Msg
    from nats.protocol import parser

MOST_KEYS = 20  # of one member, so that nobody can make the list too long to send
IDS_IN_A_REPLY = 4000
_LARGEST_CARD = 2**16
SERVER_NAME = "knobeln-club"  # in every club's certificate, so that a club can move
TIMEOUT = 5  # seconds
_MOST_UNREAD = 8 * 2**20  # bytes; a flood beyond this is dropped
_Result = TypeVar("_Result")
Delivery = Msg

# Both would print into the game: nats-py its tracebacks, and asyncio a warning about how nats-py starts TLS.
for _library in "nats", "asyncio":
    logging.getLogger(_library).addHandler(logging.NullHandler())

# nats-py's own patterns take a form feed in a subject for a space, and it then hangs up on the server.
parser.MSG_RE = re.compile(rb"\AMSG ([^ \n]+) +(\d+) +(([^ \n]+) +)?(\d+)\r\n")
parser.HMSG_RE = re.compile(rb"\AHMSG ([^ \n]+) +(\d+) +(([^ \n]+) +)?(\d+) +(\d+)\r\n")


class Address(Struct, frozen=True):
    host: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_.:-]{1,253}\Z")]
    port: Annotated[int, Meta(ge=1, le=65535)]

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class Login(Struct, frozen=True):
    user: Annotated[str, Meta(pattern=r"^[a-z0-9-]{1,64}\Z")]  # it is part of the member's subjects
    password: Annotated[str, Meta(pattern=r"^[!-~]{1,200}\Z")]


class MemberCard(Struct, frozen=True):
    format: Literal[1]
    member: str
    servers: Annotated[tuple[Address, ...], Meta(min_length=1)]
    login: Login
    certificate: str  # the only one that is trusted

    @property
    def club(self) -> str:
        """What tells this club from all others, wherever it moves."""
        return sha256(self.certificate.encode()).hexdigest()[:32]


def read_card(path: Path) -> MemberCard:
    try:
        with path.open("rb") as file:
            return msgspec.json.decode(decode(file.read(_LARGEST_CARD)), type=MemberCard)
    except OSError as error:
        raise KnobelnError(
            "The club card {file} cannot be read: {cause}. Check --club or KNOBELN_CLUB.",
            file=path,
            cause=cause(error),
        ) from None
    except (ValueError, RecursionError):
        raise KnobelnError(
            "{file} is not a club card that this version can read. Ask the organiser for yours again.",
            file=path,
        ) from None


class Unreachable(KnobelnError):
    """The server cannot be used now, and a later try may succeed."""


class NoReply(Exception):
    """Nobody answered a request in time."""


class _Client(client.Client):
    async def _process_msg(self, sid: int, subject: bytes, reply: bytes, data: bytes, headers: bytes) -> None:
        # Any member can send a header, or a subject that is not UTF-8, at which nats-py stops reading.
        with suppress(UnicodeError):
            await super()._process_msg(sid, subject, reply, data, b"")


class Broker:
    """It never reconnects by itself, because nats-py would dial any server that this one advertises."""

    def __init__(self, card: MemberCard) -> None:
        self.user = card.login.user
        self.lost = asyncio.Event()
        self.card = card
        self._client = _Client()
        self._outbox: asyncio.Queue[tuple[str, bytes]] = asyncio.Queue()
        self._tasks: list[asyncio.Task[None]] = []  # once it is open

    def send(self, subject: str, data: bytes) -> None:
        """Never waits. The message may be lost."""
        self._outbox.put_nowait((subject, data))

    async def ask(self, subject: str, data: bytes, seconds: float = TIMEOUT) -> bytes:
        try:
            return (await self._client.request(subject, data, seconds)).data
        except (errors.Error, OSError):
            raise NoReply from None

    async def flush(self) -> None:
        """Wait until the server has dealt with all that came before."""
        with suppress(errors.Error, OSError):
            # Twice, because nats-py's first ping overtakes whatever it has yet to write.
            await self._client.flush(TIMEOUT)
            await self._client.flush(TIMEOUT)

    @asynccontextmanager
    async def listening(self, subject: str, take: Callable[[Delivery], object]) -> AsyncIterator[None]:
        async def deliver(message: Delivery) -> None:
            take(message)

        subscription = None
        with suppress(errors.Error):  # the connection has ended, and `lost` says so
            subscription = await self._client.subscribe(subject, cb=deliver, pending_bytes_limit=_MOST_UNREAD)
        try:
            yield
        finally:
            with suppress(errors.Error, OSError):
                if subscription:
                    await subscription.unsubscribe()

    async def aclose(self) -> None:
        """Send what is still waiting, if that is quick."""
        with suppress(errors.Error, OSError):
            if self._client.is_connected:
                async with asyncio.timeout(1):
                    await self._outbox.join()
                    await self._client.flush()
        for task in self._tasks:
            task.cancel()
        with suppress(errors.Error, OSError):
            async with asyncio.timeout(1):
                await self._client.close()

    async def _open(self, server: Address) -> None:
        async def check(error: Exception) -> None:
            if not self._tasks:
                raise error  # or nats-py goes on dialling a closed port for two minutes

        async with asyncio.timeout(TIMEOUT):
            await self._client.connect(
                f"tls://{server}",
                tls=_trusting(self.card.certificate),
                tls_hostname=SERVER_NAME,
                user=self.user,
                password=self.card.login.password,
                inbox_prefix=f"inbox.{self.user}",
                allow_reconnect=False,
                connect_timeout=TIMEOUT,
                ping_interval=TIMEOUT,
                error_cb=check,
            )
        self._tasks = [asyncio.create_task(self._send_all()), asyncio.create_task(self._notice_loss())]

    async def _notice_loss(self) -> None:
        # By looking, because nats-py skips its callbacks if the connection dies with data unsent.
        while self._client.is_connected:
            await asyncio.sleep(0.25)
        self.lost.set()

    async def _send_all(self) -> None:
        while True:
            subject, data = await self._outbox.get()
            with suppress(errors.Error, OSError):
                await self._client.publish(subject, data)
            self._outbox.task_done()


async def connect(card: MemberCard) -> Broker:
    """Try each of the card's servers once."""
    if [int(part) for part in client.__version__.split(".")[:2]] < [2, 17]:
        raise KnobelnError("This nats-py can log in unencrypted. Upgrade it: pip install --upgrade nats-py")
    failures = []
    for server in card.servers:
        broker = Broker(card)
        try:
            await broker._open(server)
        except BaseException as error:
            await broker.aclose()
            if not isinstance(error, errors.Error | OSError | ValueError):
                raise
            failures.append(_explained(error, server))
        else:
            return broker
    raise next((failure for failure in failures if not isinstance(failure, Unreachable)), failures[0])


async def reconnect(card: MemberCard) -> Broker:
    """Keep trying, unless the card is refused."""
    pause = 0.1
    while True:
        with suppress(Unreachable):
            return await connect(card)
        await asyncio.sleep(pause)
        pause = min(pause * 2, 1)


def with_broker(card_file: Path, work: Callable[[Broker], Awaitable[_Result]]) -> _Result:
    """Connect, do one piece of work, and close."""

    async def run() -> _Result:
        async with aclosing(await connect(read_card(card_file))) as broker:
            return await work(broker)

    return asyncio.run(run())


def _trusting(certificate: str) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        context.load_verify_locations(cadata=certificate)
    except (ssl.SSLError, TypeError, ValueError):
        raise KnobelnError("The certificate on your club card is damaged. Ask for the card again.") from None
    return context


def _explained(error: BaseException, server: Address) -> KnobelnError:
    if isinstance(error, ssl.SSLCertVerificationError | errors.SecureConnWantedError):
        return Unreachable(
            "The server at {server} does not have the certificate on your club card, so your password was "
            "not sent. Ask the organiser whether you need a new card.",
            server=server,
        )
    if "authorization violation" in str(error).lower():
        return KnobelnError(
            "The club does not accept the password on your card. Ask the organiser for a new card."
        )
    return Unreachable(
        "No club server answers at {server} ({cause}). Ask the organiser whether it is running.",
        server=server,
        cause=dial_cause(error),
    )


async def until_one_ends(*work: Coroutine[Any, Any, object]) -> None:
    """Run coroutines side by side until one ends. Its error is raised unwrapped, unlike in a task group."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        # Again and again, because nats-py swallows a cancellation that meets a reply.
        while running := [task for task in tasks if task.cancel()]:
            await asyncio.wait(running, timeout=0.5)
        errors = {task: task.exception() for task in tasks if not task.cancelled()}
    for task in done:
        if error := errors.get(task):
            raise error


class Request(Struct, frozen=True):
    """Asks for the list of members. With a key, it first links that to the sender."""

    key: Hex | None = None
    proof: Signature | None = None
    earlier_from: Annotated[int, Meta(ge=0)] | None = None  # asks for `earlier` instead, from this index on


class Members(Struct, frozen=True):
    names: dict[str, str] = {}  # by login, of today's members
    owners: dict[Hex, str] = {}  # each key's member, also after they have left
    earlier: list[str] | None = None  # ids of the games from before a game named its club

    def keys_of(self, member: str) -> int:
        return sum(bool(same_name(owner, [member])) for owner in self.owners.values())


class NoMemberList(KnobelnError):
    """A game that has started goes on without it."""


def link_text(club: str, user: str) -> str:
    """What a member signs to show that they hold a key. It is valid for no other login or club."""
    return f"knobeln-member {club} {user}"


async def ask_members(broker: Broker, key: Key | None = None) -> Members:
    proof = key.sign(link_text(broker.card.club, broker.user)) if key else None
    return await _ask_registry(broker, Request(key.public if key else None, proof))


async def link_key(broker: Broker, key: Key) -> str:
    """Link a key to the card's member, or say why that cannot be done. Returns the member's name."""
    members = await ask_members(broker, key)
    member, owner = members.names.get(broker.user, broker.card.member), members.owners.get(key.public)
    if owner and same_name(owner, [member]):
        return owner
    if owner:
        raise KnobelnError(
            "This machine's key is linked to {owner}, so {member} cannot play with it. "
            "Members who share a computer each need their own KNOBELN_HOME.",
            owner=owner,
            member=member,
        )
    if members.keys_of(member) >= MOST_KEYS:
        raise KnobelnError(
            "A member can have {most} keys. Ask the organiser to free one with: knobeln club unlink",
            most=MOST_KEYS,
        )
    raise KnobelnError("The club could not store your key. Ask the organiser what knobeln club serve says.")


async def ask_earlier(broker: Broker) -> list[str] | None:
    ids: list[str] = []
    while (more := (await _ask_registry(broker, Request(earlier_from=len(ids)))).earlier) is not None:
        ids += more
        if len(more) < IDS_IN_A_REPLY:
            return ids
    return None


async def _ask_registry(broker: Broker, request: Request) -> Members:
    """The server lets nobody else send to this subject. It drops what a member asks too often."""
    for _try in range(3):
        with suppress(NoReply, ValueError, RecursionError):
            reply = await broker.ask(f"members.{broker.user}", msgspec.json.encode(request), TIMEOUT / 3)
            return msgspec.json.decode(reply, type=Members)
    raise NoMemberList("The club's list of members does not answer. Try again, or tell the organiser.")
