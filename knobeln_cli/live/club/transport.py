"""A seat at a club: play through the server, keep the archive supplied, and outlast the server's restarts."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from pathlib import Path

from nacl.public import PrivateKey

from knobeln_cli.live.conversation import new_code
from knobeln_cli.live.protocol.guest import Guest
from knobeln_cli.live.protocol.host import Host
from knobeln_cli.live.protocol.peer import Peer
from knobeln_cli.live.runner import Runner
from knobeln_cli.views.base import terminal
from knobeln_cli.views.play.club import archive_behind, club_invitation
from knobeln_events.format.line import Line
from knobeln_events.sentence import Sentence

from .archive import Archive
from .archivist import Archivist
from .broker import Broker, connect, connected, reconnect
from .invites import Invite, parse_club_invite
from .member_card import read_card
from .table import serve_guests, visit_host
from .tasks import until_one_ends


class _ClubSeat:
    def __init__(self, card_file: Path) -> None:
        self.notes: dict[str, object] = {"card": str(card_file.absolute())}
        self._card = read_card(card_file)
        self._runner: Runner | None = None
        self._archivist: Archivist | None = None

    def close(self) -> None:
        log = self._runner.log if self._runner else None
        if log and self._archivist and self._archivist.stored < len(log.history.lines):
            terminal.complain(archive_behind(log.path))

    async def _attend(
        self, runner: Runner, peer: Peer, talk: Callable[[Broker], Coroutine[None, None, None]]
    ) -> None:
        def lines() -> Sequence[Line]:
            # The log's and not the peer's: a move that is not on disk must not leave this machine.
            return runner.log.history.lines if runner.log else ()

        self._runner = runner
        broker = await connect(self._card)
        while True:
            archivist = Archivist(Archive(broker), lines, first_writer=isinstance(peer, Host))
            self._archivist = archivist
            try:
                await until_one_ends(talk(broker), archivist.keep_up(), broker.lost.wait())
            finally:
                if not broker.lost.is_set():
                    await archivist.finish()
                await broker.close()
            runner.remarks.put(Sentence("The connection to the club's server is lost. Trying again."))
            broker = await reconnect(self._card)
            runner.remarks.put(Sentence("The club's server answers again."))


class ClubHost(_ClubSeat):
    def __init__(self, card_file: Path, table: tuple[str, str] | None = None) -> None:
        """`table` is the secret key and the code of a table that is opened again."""
        super().__init__(card_file)
        secret, code = table or (bytes(PrivateKey.generate()).hex(), new_code())
        self._key = PrivateKey(bytes.fromhex(secret))
        self._invite = Invite(bytes(self._key.public_key), code)
        self.notes["table"] = secret, code
        self.invitation = club_invitation(str(self._invite))
        asyncio.run(self._check_card())  # so that no invite is shown which cannot work

    async def run(self, runner: Runner, host: Host) -> None:
        await self._attend(
            runner, host, lambda broker: serve_guests(broker, self._key, self._invite, runner, host)
        )

    async def _check_card(self) -> None:
        async with connected(self._card):
            pass


class ClubGuest(_ClubSeat):
    def __init__(self, card_file: Path, invite: str) -> None:
        super().__init__(card_file)
        self._invite = parse_club_invite(invite)
        self.invite = self.notes["invite"] = str(self._invite)

    async def run(self, runner: Runner, guest: Guest) -> None:
        await self._attend(
            runner, guest, partial(visit_host, invite=self._invite, runner=runner, guest=guest)
        )


def supply_archive(card_file: Path, lines: Sequence[Line]) -> None:
    """Add the lines that the club's archive lacks."""

    async def supply() -> None:
        async with connected(read_card(card_file)) as broker:
            await Archivist(Archive(broker), lambda: lines).supply(lines)

    asyncio.run(supply())
