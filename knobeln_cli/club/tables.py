"""A table at a club: the invite, the links between its seats, and the list of open tables.

Frames are encrypted and counted. A forged or repeated frame is ignored. A gap or a silence ends the
link, and the guest opens a new one.
"""

import asyncio
import base64
import hmac
import os
import re
from collections import defaultdict, deque
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from nacl.exceptions import CryptoError
from nacl.public import Box, PrivateKey, PublicKey

from knobeln_cli import terminal
from knobeln_cli.language import _, say
from knobeln_cli.live.connection import WRONG_CODE, Acceptor, new_code, take_seat
from knobeln_cli.live.messages import Junk, Offer
from knobeln_cli.live.peer import Peer
from knobeln_cli.live.roles import Guest, Host
from knobeln_cli.live.runner import Runner
from knobeln_events import KnobelnError, Player
from knobeln_events.errors import Sentence
from knobeln_events.game.events import Hex
from knobeln_events.game.rules import MOST_PLAYERS
from knobeln_events.line import Line

from .archive import Archive, Uploader
from .broker import Broker, Delivery, connect, read_card, reconnect, until_one_ends, with_broker
from .members import Members, NoMemberList, ask_members
from .text import OpenTable, about_seats, archive_behind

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


class Invite(Struct, frozen=True):
    key: bytes
    code: str

    def subject(self, listener: str) -> str:
        """Every member can see subjects, so they hold only a hash of the key."""
        return f"table.{sha256(self.key).hexdigest()[:32]}.{listener}"

    def __str__(self) -> str:
        return f"club://{base64.b32encode(self.key).decode().rstrip('=').lower()}/{self.code}"


def parse_club_invite(text: str) -> Invite:
    if found := re.fullmatch(r"club://([a-z2-7]{52})/([a-z0-9]{0,99})/?([?#].*)?", text.strip().lower()):
        key = base64.b32decode(found[1].upper() + "====")
        try:
            Box(PrivateKey.generate(), PublicKey(key))
        except CryptoError:
            pass
        else:
            return Invite(key, found[2])
    raise KnobelnError("The invite is cut or mistyped. Ask the host for the whole invite.")


async def serve_guests(broker: Broker, key: PrivateKey, invite: Invite, runner: Runner[Host]) -> None:
    acceptor = Acceptor(runner)
    links: dict[bytes, Link] = {}
    serving: set[asyncio.Task[None]] = set()

    async def serve(sender: bytes, link: Link) -> None:
        try:
            await acceptor.serve(link)
        finally:
            link.drop()
            del links[sender]

    def take(message: Delivery) -> None:
        sender, data = message.data[: PublicKey.SIZE], message.data[PublicKey.SIZE :]
        link = links.get(sender)
        try:
            box = link.box if link else Box(key, PublicKey(sender))
        except CryptoError:
            return
        frame = unsealed(data, box, from_host=False)
        reply = partial(broker.send, invite.subject(sender.hex()))
        if frame is None:
            return
        if link and frame.link == link.id:
            link.take(frame)
        elif frame.kind in ("message", "beat"):
            reply(Frame(True, "close", frame.link).sealed(box))  # that link has ended at this end
        elif frame.kind == "open" and not hmac.compare_digest(frame.body, invite.code.encode()):
            reply(Frame(True, "wrong_code").sealed(box))
        elif frame.kind == "open" and not link:
            links[sender] = link = Link(box, reply, id=os.urandom(16))
            acceptor.admit(link)
            serving.add(task := asyncio.create_task(serve(sender, link)))
            task.add_done_callback(serving.discard)

    try:
        async with broker.listening(invite.subject("host"), take):
            await asyncio.Future()
    finally:
        for link in links.values():
            link.drop()
        await asyncio.gather(*serving)


async def dial_host(broker: Broker, invite: Invite, runner: Runner[Guest]) -> None:
    """Open a new link whenever one ends. Give up only on a host that has never answered."""
    while True:
        link = await _one_link(broker, invite, runner)
        if link.wrong_code:
            raise KnobelnError(WRONG_CODE)
        if not link.id and runner.peer.host is None:
            raise KnobelnError(
                "No host answers this invite at your club. Ask whether the host is still waiting, "
                "and whether you have cards of the same club."
            )
        await asyncio.sleep(0.05)


async def _one_link(broker: Broker, invite: Invite, runner: Runner[Guest]) -> Link:
    key = PrivateKey.generate()
    public, box = bytes(key.public_key), Box(key, PublicKey(invite.key))
    link = Link(box, lambda data: broker.send(invite.subject("host"), public + data), code=invite.code)

    def take(message: Delivery) -> None:
        if frame := unsealed(message.data, box, from_host=True):
            link.take(frame)

    try:
        async with broker.listening(invite.subject(public.hex()), take):
            with suppress(ConnectionError, TimeoutError, Junk):
                await take_seat(link, runner)
    finally:
        link.drop()
    return link


MOST_TABLES = 4  # that one member is heard to wait at
_BEAT = 0.2  # seconds
_LISTEN = 1.0
_OPEN = "0"  # begins an open table's code, and no private one's


class Waiting(Struct, frozen=True):
    table: Annotated[bytes, Meta(min_length=32, max_length=32)]  # its public key
    offer: Offer | None = None  # from its host
    guests: Annotated[tuple[Hex, ...], Meta(max_length=MOST_PLAYERS - 1)] = ()  # their keys, from its host


def open_code(user: str) -> str:
    """It follows from the host's login, so that nobody can offer another's table as their own."""
    return _OPEN + user.replace("-", "")


async def announce(broker: Broker, invite: Invite, peer: Peer, offer: Offer | None = None) -> None:
    """Tell the lobby that one waits at this table, if it is an open one. This never returns."""
    while invite.code.startswith(_OPEN) and not peer.signed_start:
        if peer.me in peer.players:
            guests = tuple(str(player.key) for player in peer.players[1:])
            broker.send(f"lobby.{broker.user}", msgspec.json.encode(Waiting(invite.key, offer, guests)))
        await asyncio.sleep(_BEAT)
    await asyncio.Future()


def open_tables(card_file: Path) -> list[OpenTable]:
    return with_broker(card_file, _listen)


async def _listen(broker: Broker) -> list[OpenTable]:
    heard = defaultdict[str, dict[bytes, Waiting]](dict)  # by login, which the server vouches for

    def take(message: Delivery) -> None:
        with suppress(ValueError, RecursionError):
            waiting = msgspec.json.decode(message.data, type=Waiting)
            tables = heard[message.subject.removeprefix("lobby.")]
            if waiting.table in tables or len(tables) < MOST_TABLES:
                tables[waiting.table] = waiting

    async with broker.listening("lobby.*", take):
        await asyncio.sleep(_LISTEN)
    return _tables(heard, await ask_members(broker))


def _tables(heard: dict[str, dict[bytes, Waiting]], members: Members) -> list[OpenTable]:
    """A guest is named only if the host lists their key and they say themselves that they sit there."""
    by_name = {members.names[user]: tables for user, tables in heard.items() if user in members.names}
    found = []
    for user, host in sorted(members.names.items(), key=lambda member: member[1]):
        for table, waiting in by_name.get(host, {}).items():
            if offer := waiting.offer:
                owners = [members.owners.get(key, "") for key in waiting.guests]
                guests = [name if table in by_name.get(name, ()) else "?" for name in owners]
                invite = str(Invite(table, open_code(user)))
                found.append(OpenTable(host, (host, *guests), offer.seats, offer.rules, offer.jokers, invite))
    return found


_LOOK_EVERY = 0.05  # seconds


class _ClubSeat:
    _invite: Invite

    def __init__(self, card_file: Path) -> None:
        self.route: dict[str, object] = {"card": str(card_file.absolute())}
        self.invitation: list[str] = []
        self.offer: Offer | None = None
        self._card = read_card(card_file)
        self._told: set[str] = set()
        self._behind: set[Path] = set()  # the logs of which the archive may lack lines
        self._uploader: Uploader | None = None

    def close(self) -> None:
        terminal.complain(*map(archive_behind, self._behind))

    async def _stay_connected(
        self, runner: Runner[Peer], play: Callable[[Broker], Coroutine[None, None, None]]
    ) -> None:
        def lines() -> Sequence[Line]:
            # The log's and not the peer's: a move that is not on disk must not leave this machine.
            return runner.log.history.lines if runner.log else ()

        async def attend(broker: Broker) -> None:
            with suppress(NoMemberList):  # first, so that the others find this key in the list
                await ask_members(broker, runner.peer.key)
            await until_one_ends(
                play(broker),
                announce(broker, self._invite, runner.peer, offer),
                self._introduce(broker, runner),
            )

        offer, self.offer = self.offer, None  # a rematch is for those who were there
        broker = await connect(self._card)
        while True:
            self._uploader = Uploader(Archive(broker), lines, first_writer=isinstance(runner.peer, Host))
            try:
                await until_one_ends(attend(broker), self._uploader.keep_up(), broker.lost.wait())
            finally:
                if not broker.lost.is_set():
                    await self._uploader.finish()
                if runner.log:
                    behind = self._uploader.stored < len(lines())
                    (self._behind.add if behind else self._behind.discard)(runner.log.path)
                await broker.aclose()
            runner.notify(Sentence("The connection to the club's server is lost. Trying again."))
            broker = await reconnect(self._card)
            runner.notify(Sentence("The club's server answers again."))

    async def _introduce(self, broker: Broker, runner: Runner[Peer]) -> None:
        """Tell of each seat whose name or key is not its member's. This never returns."""
        seen: tuple[Player, ...] = ()
        with suppress(NoMemberList):
            while runner.log is None or seen != runner.peer.players:
                if seen != runner.peer.players:
                    seen = runner.peer.players
                    notices = about_seats(seen, (await ask_members(broker)).owners)
                    for notice in notices:
                        if str(notice) not in self._told:
                            runner.notify(notice)
                    self._told.update(map(str, notices))
                await asyncio.sleep(_LOOK_EVERY)
        await asyncio.Future()


class ClubHost(_ClubSeat):
    def __init__(
        self, card_file: Path, table: tuple[str, str] | None = None, offer: Offer | None = None
    ) -> None:
        """`table` is the secret key and the code of one that is opened again. An `offer` makes it open."""
        super().__init__(card_file)
        code = open_code(self._card.login.user) if offer else new_code()
        secret, code = self.route["table"] = table or (bytes(PrivateKey.generate()).hex(), code)
        self._key = PrivateKey(bytes.fromhex(secret))
        self._invite, self.offer = Invite(bytes(self._key.public_key), code), offer
        self.invitation = [
            f"{_('Invite:')} {self._invite}",
            _("The table is open to all members. They run: knobeln join")
            if offer
            else _("Each guest runs: knobeln join INVITE --club CARD"),
        ]
        # Show no invite that cannot work.
        with_broker(card_file, ask_members if offer else Broker.flush)

    async def run(self, runner: Runner[Host]) -> None:
        await self._stay_connected(
            runner, lambda broker: serve_guests(broker, self._key, self._invite, runner)
        )


class ClubGuest(_ClubSeat):
    def __init__(self, card_file: Path, invite: str) -> None:
        super().__init__(card_file)
        self._invite = parse_club_invite(invite)
        self.route["invite"] = str(self._invite)

    async def run(self, runner: Runner[Guest]) -> None:
        await self._stay_connected(runner, lambda broker: dial_host(broker, self._invite, runner))


def upload_log(card_file: Path, lines: Sequence[Line]) -> None:
    """Add the lines that the club's archive lacks, and say how that went."""
    try:
        with_broker(card_file, lambda broker: Uploader(Archive(broker), lambda: lines).upload(lines))
    except KnobelnError as error:
        cause = say(error.sentence)
        terminal.complain(_("The club's archive may lack lines of this game. {cause}", cause=cause))
    else:
        terminal.show([_("The club's archive has the whole game.")])
