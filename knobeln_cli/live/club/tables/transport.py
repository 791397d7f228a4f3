"""A seat at a club: play through the server, keep the archive supplied, and outlast the server's restarts."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from pathlib import Path

from nacl.public import PrivateKey

from knobeln_cli.live.club.archive.stream import Archive
from knobeln_cli.live.club.archive.uploader import Uploader
from knobeln_cli.live.club.broker import Broker, connect, reconnect, until_one_ends, with_broker
from knobeln_cli.live.club.card import read_card
from knobeln_cli.live.connection import new_code
from knobeln_cli.live.protocol.guest import Guest
from knobeln_cli.live.protocol.host import Host
from knobeln_cli.live.protocol.peer import Peer
from knobeln_cli.live.runner import Runner
from knobeln_cli.views.base import terminal
from knobeln_cli.views.play.club import archive_behind, club_invitation
from knobeln_events.format.line import Line
from knobeln_events.sentence import Sentence

from .dialling import Invite, dial_host, parse_club_invite, serve_guests


class _ClubSeat:
    def __init__(self, card_file: Path) -> None:
        self.route: dict[str, object] = {"card": str(card_file.absolute())}
        self.invitation: list[str] = []
        self._card = read_card(card_file)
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

        self._runner = runner
        broker = await connect(self._card)
        while True:
            self._uploader = Uploader(Archive(broker), lines, first_writer=isinstance(runner.peer, Host))
            try:
                await until_one_ends(play(broker), self._uploader.keep_up(), broker.lost.wait())
            finally:
                if not broker.lost.is_set():
                    await self._uploader.finish()
                await broker.close()
            runner.notices.put(Sentence("The connection to the club's server is lost. Trying again."))
            broker = await reconnect(self._card)
            runner.notices.put(Sentence("The club's server answers again."))


class ClubHost(_ClubSeat):
    def __init__(self, card_file: Path, table: tuple[str, str] | None = None) -> None:
        """`table` is the secret key and the code of a table that is opened again."""
        super().__init__(card_file)
        secret, code = self.route["table"] = table or (bytes(PrivateKey.generate()).hex(), new_code())
        self._key = PrivateKey(bytes.fromhex(secret))
        self._invite = Invite(bytes(self._key.public_key), code)
        self.invitation = club_invitation(str(self._invite))
        with_broker(
            self._card, lambda broker: asyncio.sleep(0)
        )  # so that no invite is shown which cannot work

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
