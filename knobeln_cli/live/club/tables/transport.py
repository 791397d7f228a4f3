"""A seat at a club: play through the server, keep the archive supplied, and outlast the server's restarts."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from pathlib import Path

from nacl.public import PrivateKey

from knobeln_cli.live.club.archive.stream import Archive
from knobeln_cli.live.club.archive.uploader import Uploader
from knobeln_cli.live.club.broker import Broker, connect, reconnect, until_one_ends, with_broker
from knobeln_cli.live.club.card import read_card
from knobeln_cli.live.club.members import NoMemberList, ask_members
from knobeln_cli.live.connection import new_code
from knobeln_cli.live.protocol.guest import Guest
from knobeln_cli.live.protocol.host import Host
from knobeln_cli.live.protocol.messages import Offer
from knobeln_cli.live.protocol.peer import Peer
from knobeln_cli.live.runner import Runner
from knobeln_cli.views.base import terminal
from knobeln_cli.views.play.club import about_seats, archive_behind, club_invitation
from knobeln_events import Player
from knobeln_events.format.line import Line
from knobeln_events.sentence import Sentence

from .dialling import Invite, dial_host, parse_club_invite, serve_guests
from .lobby import announce, open_code

_LOOK_EVERY = 0.05  # seconds


class _ClubSeat:
    _invite: Invite

    def __init__(self, card_file: Path) -> None:
        self.route: dict[str, object] = {"card": str(card_file.absolute())}
        self.invitation: list[str] = []
        self.offer: Offer | None = None
        self._card = read_card(card_file)
        self._told: set[str] = set()
        self._runner: Runner[Peer] | None = None
        self._uploader: Uploader | None = None

    def close(self) -> None:
        log = self._runner.log if self._runner else None
        if log and self._uploader and self._uploader.stored < len(log.history.lines):
            terminal.complain(archive_behind(log.path))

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
                announce(broker, self._invite, runner.peer, self.offer),
                self._introduce(broker, runner),
            )

        self._runner = runner
        broker = await connect(self._card)
        while True:
            self._uploader = Uploader(Archive(broker), lines, first_writer=isinstance(runner.peer, Host))
            try:
                await until_one_ends(attend(broker), self._uploader.keep_up(), broker.lost.wait())
            finally:
                if not broker.lost.is_set():
                    await self._uploader.finish()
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
                    runner.notify(*(notice for notice in notices if str(notice) not in self._told))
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
        self.invitation = club_invitation(str(self._invite), open_to_all=bool(offer))
        # Show no invite that cannot work.
        with_broker(self._card, ask_members if offer else Broker.flush)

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
    """Add the lines that the club's archive lacks."""
    with_broker(read_card(card_file), lambda broker: Uploader(Archive(broker), lambda: lines).upload(lines))
