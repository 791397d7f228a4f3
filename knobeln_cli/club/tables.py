"""A table at a club: its links run through the server, and its seats keep the archive supplied."""

import asyncio
import base64
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import aclosing, suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from nacl.exceptions import CryptoError
from nacl.public import Box, PrivateKey, PublicKey

from knobeln_cli import terminal
from knobeln_cli.language import _, say
from knobeln_cli.live.connection import CUT_INVITE, Door, visit
from knobeln_cli.live.link import GuestLink, Table, letters
from knobeln_cli.live.messages import Offer
from knobeln_cli.live.peer import Peer
from knobeln_cli.live.roles import Guest, Host
from knobeln_cli.live.runner import Runner
from knobeln_cli.play.loop import resume_command
from knobeln_cli.userdata import own_key
from knobeln_events import KnobelnError, Player
from knobeln_events.errors import N_, Sentence
from knobeln_events.game.events import Hex
from knobeln_events.game.rules import MOST_PLAYERS
from knobeln_events.line import Line
from knobeln_events.verify.history import History

from .archive import Archive, Uploader
from .broker import (
    Broker,
    Delivery,
    NoMemberList,
    ask_members,
    connect,
    link_key,
    read_card,
    reconnect,
    until_one_ends,
    with_broker,
)
from .text import OpenTable, about_seats

MOST_TABLES = 4  # that one member is heard to wait at
_BEAT = 0.2  # seconds
_LISTEN = 1.0
_OPEN = "0"  # begins an open table's code, and no private one's


class Invite(Struct, frozen=True):
    key: bytes
    code: str

    @classmethod
    def parse(cls, text: str) -> "Invite":
        if found := re.fullmatch(r"club://([a-z2-7]{52})/([a-z0-9]{0,99})(\W.*)?", text.strip().lower()):
            key = base64.b32decode(found[1].upper() + "====")
            with suppress(CryptoError):
                Box(PrivateKey.generate(), PublicKey(key))
                return cls(key, found[2])
        raise KnobelnError(CUT_INVITE)

    def subject(self, listener: str) -> str:
        """Every member can see subjects, so they hold only a hash of the key."""
        return f"table.{sha256(self.key).hexdigest()[:32]}.{listener}"

    def __str__(self) -> str:
        return f"club://{letters(self.key)}/{self.code}"


class Waiting(Struct, frozen=True):
    """Whoever waits at an open table says this several times a second, so a table ends with its host."""

    table: Annotated[bytes, Meta(min_length=32, max_length=32)]  # its public key
    offer: Offer | None = None  # from its host
    guests: Annotated[tuple[Hex, ...], Meta(max_length=MOST_PLAYERS - 1)] = ()  # their keys, from its host


class _ClubSeat:
    """What a host's and a guest's transport have in common. It outlasts the server's restarts."""

    _invite: Invite
    _offer: Offer | None = None  # of an open table, from its host

    def __init__(self, card_file: Path) -> None:
        self.route: dict[str, object] = {"card": str(card_file.absolute())}
        self.invitation: list[str] = []
        self._card = read_card(card_file)
        self._told: set[str] = set()
        self._behind: set[Path] = set()  # the logs of which the archive may lack lines

    async def run(self, runner: Runner[Any]) -> None:
        peer, broker = runner.peer, await connect(self._card)
        peer.club = self._card.club
        async with aclosing(broker):
            if peer.history is None:
                await link_key(broker, peer.key)
            await self._attend(broker, runner)
        while True:
            runner.notify(Sentence("The connection to the club's server is lost. Trying again."))
            async with aclosing(await reconnect(self._card)) as broker:
                runner.notify(Sentence("The club's server answers again."))
                await self._attend(broker, runner)

    def close(self) -> None:
        advice = N_(
            "The club's archive may lack the latest lines of this game. To add them later, run: {command}"
        )
        terminal.complain(*(_(advice, command=resume_command(log)) for log in self._behind))

    async def _play(self, broker: Broker, runner: Runner[Any]) -> None:
        raise NotImplementedError

    async def _attend(self, broker: Broker, runner: Runner[Peer]) -> None:
        """Until the connection is lost."""

        def lines() -> Sequence[Line]:
            # The log's and not the peer's: a move that is not on disk must not leave this machine.
            return runner.log.history.lines if runner.log else ()

        runner.look_up = partial(self._look_up, broker, runner)
        self._uploader = Uploader(Archive(broker), lines, first_writer=isinstance(runner.peer, Host))
        try:
            playing, announcing = self._play(broker, runner), self._announce(broker, runner.peer)
            await until_one_ends(playing, announcing, self._uploader.keep_up(), broker.lost.wait())
        finally:
            if not broker.lost.is_set():
                await self._uploader.finish()
            if runner.log:
                stored = self._uploader.stored == len(lines())
                (self._behind.discard if stored else self._behind.add)(runner.log.path)

    async def _look_up(self, broker: Broker, runner: Runner[Peer], players: Sequence[Player]) -> None:
        """Learn each key's member, and tell what the typed names do not show. Without that, a link ends."""
        try:
            runner.peer.owners = (await ask_members(broker)).owners
        except NoMemberList as error:
            self._tell(runner, [error.sentence])
            await asyncio.sleep(_BEAT)
            raise ConnectionError from None
        self._tell(runner, about_seats(players, runner.peer.owners))

    def _tell(self, runner: Runner[Peer], notices: Sequence[Sentence]) -> None:
        for notice in notices:
            if str(notice) not in self._told:
                self._told.add(str(notice))
                runner.notify(notice)

    async def _announce(self, broker: Broker, peer: Peer) -> None:
        """Tell the lobby that one waits at this table, if it is an open one. This never returns."""
        if peer.history and not peer.history.game.start.club:
            with suppress(NoMemberList):  # a game from before protocol 2 could start without a link
                await ask_members(broker, peer.key)
        while self._invite.code.startswith(_OPEN) and not peer.signed_start:
            if peer.me in peer.players:
                guests = tuple(str(player.key) for player in peer.players[1:])
                waiting = Waiting(self._invite.key, self._offer, guests)
                broker.send(f"lobby.{broker.user}", msgspec.json.encode(waiting))
            await asyncio.sleep(_BEAT)
        self._offer = None  # a rematch is for those who were there
        await asyncio.Future()


class ClubHost(_ClubSeat):
    def __init__(self, card_file: Path, table: Table | None = None, offer: Offer | None = None) -> None:
        """`table` is one that is opened again. An `offer` opens a new one to all members."""
        super().__init__(card_file)
        # Show no invite that cannot work.
        with_broker(card_file, Broker.flush if table else partial(link_key, key=own_key()))
        code = _open_code(self._card.login.user) if offer else ""
        self.route["table"] = self._table = table or Table.new(code)
        self._invite, self._offer = Invite(bytes(self._table.key.public_key), self._table.code), offer
        to_all = _("The table is open to all members. They run: knobeln join --club CARD")
        to_some = _("Each guest runs: knobeln join INVITE --club CARD")
        self.invitation = [f"{_('Invite:')} {self._invite}", to_all if offer else to_some]

    async def _play(self, broker: Broker, runner: Runner[Host]) -> None:
        def post(guest: bytes, frame: bytes) -> None:
            broker.send(self._invite.subject(guest.hex()), frame)

        async with (
            aclosing(Door(self._table, runner)) as door,
            broker.listening(self._invite.subject("host"), lambda message: door.take(message.data, post)),
        ):
            await asyncio.Future()


class ClubGuest(_ClubSeat):
    def __init__(self, card_file: Path, invite: str) -> None:
        super().__init__(card_file)
        self._invite = Invite.parse(invite)
        self.route["invite"] = str(self._invite)

    async def _play(self, broker: Broker, runner: Runner[Guest]) -> None:
        """Open a new link whenever one ends. Give up only on a host that has never answered."""
        while await self._dial(broker, runner) or runner.peer.host:
            await asyncio.sleep(0.05)
        raise KnobelnError(
            "No host answers this invite at your club. Ask whether the host is still waiting, "
            "and whether you have cards of the same club."
        )

    async def _dial(self, broker: Broker, runner: Runner[Guest]) -> bool:
        """True if the host answered."""
        invite = self._invite
        link = GuestLink(invite.key, invite.code, partial(broker.send, invite.subject("host")))
        async with broker.listening(invite.subject(link.key.hex()), lambda message: link.hear(message.data)):
            await visit(link, runner)
        return bool(link.id)


def card_for(history: History, used: str) -> Path:
    """The card that a game was played with, or else KNOBELN_CLUB's. Another club must not get the game."""
    for card in map(Path, (used, os.environ.get("KNOBELN_CLUB", ""))):
        if card.is_file() and history.game.start.club in (None, read_card(card).club):
            return card
    raise KnobelnError("Your card for this game's club is no longer {file}. Set KNOBELN_CLUB.", file=used)


def upload_log(used_card: str, history: History) -> None:
    """Add the lines that the club's archive lacks, and say how that went."""
    try:
        card, lines = card_for(history, used_card), history.lines
        with_broker(card, lambda broker: Uploader(Archive(broker), lambda: lines).upload(lines))
    except KnobelnError as error:
        cause = say(error.sentence)
        terminal.complain(_("The club's archive may lack lines of this game. {cause}", cause=cause))
    else:
        terminal.show([_("The club's archive has the whole game.")])


def open_tables(card_file: Path) -> list[OpenTable]:
    return with_broker(card_file, _listen)


async def _listen(broker: Broker) -> list[OpenTable]:
    """A guest is named only if the host lists their key and they say themselves that they sit there."""
    heard = defaultdict[str, dict[bytes, Waiting]](dict)  # by login, which the server vouches for

    def take(message: Delivery) -> None:
        with suppress(ValueError, RecursionError):
            waiting = msgspec.json.decode(message.data, type=Waiting)
            tables = heard[message.subject.removeprefix("lobby.")]
            if waiting.table in tables or len(tables) < MOST_TABLES:
                tables[waiting.table] = waiting

    async with broker.listening("lobby.*", take):
        await asyncio.sleep(_LISTEN)
    members, found = await ask_members(broker), []
    by_name = {name: heard[user] for user, name in members.names.items()}
    for user, host in sorted(members.names.items(), key=lambda member: member[1]):
        for table, waiting in heard[user].items():
            if waiting.offer:
                owners = [members.owners.get(key, "") for key in waiting.guests]
                guests = [name if table in by_name.get(name, ()) else "?" for name in owners]
                found.append(OpenTable((host, *guests), waiting.offer, str(Invite(table, _open_code(user)))))
    return found


def _open_code(user: str) -> str:
    """It follows from the host's login, so that nobody can offer another's table as their own."""
    return _OPEN + user.replace("-", "")
