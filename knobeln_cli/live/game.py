"""Take a seat in a live game: as its host, as a guest, or again."""

import asyncio
import os
from collections.abc import Coroutine
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from knobeln_cli import terminal
from knobeln_cli.language import _, say
from knobeln_cli.play.console import Console, Leave
from knobeln_cli.play.loop import next_file
from knobeln_cli.userdata import own_key
from knobeln_events import KnobelnError, Log, new_game
from knobeln_events.errors import BrokenOff
from knobeln_events.game.names import validate_name
from knobeln_events.journal import Journal
from knobeln_events.verify.history import History

from .connection import NoSeat
from .messages import Offer
from .peer import Peer
from .roles import Guest, Host
from .runner import Network, Runner, SavedSeat, SeatFile
from .session import settle, take_part


class Transport(Protocol):
    route: dict[str, object]  # what the seat file needs to open it again
    invitation: list[str]  # what a host passes on

    async def run(self, runner: Runner[Any]) -> None:
        """Serve the guests, or stay connected to the host, until cancelled."""

    def close(self) -> None: ...


def for_direct_host(address: str, port: int, code: str = "") -> Transport:
    from .direct import DirectHost

    return DirectHost(address, port, code)


def for_club_host(card: Path, offer: Offer | None = None, table: tuple[str, str] | None = None) -> Transport:
    """With an `offer`, the table is open to all members."""
    from knobeln_cli.club.tables import ClubHost

    return ClubHost(card, table, offer)


def for_guest(card: Path | None, invite: str) -> Transport:
    """The invite decides, so a card that is always set does not get in the way of a direct game."""
    if not invite.strip().lower().startswith("club:"):
        from .direct import DirectGuest

        return DirectGuest(invite)
    if card is None:
        raise KnobelnError("This invite is to a club's game. Add --club CARD, or set KNOBELN_CLUB.")
    from knobeln_cli.club.tables import ClubGuest

    return ClubGuest(card, invite)


def reopen(saved: SavedSeat, invite: str | None = None) -> Transport:
    card = card_of(saved)
    if saved.invite:
        return for_guest(card, invite or saved.invite)
    if card:
        return for_club_host(card, table=saved.table)
    assert saved.listen
    return for_direct_host(*saved.listen)


def card_of(saved: SavedSeat) -> Path | None:
    """The card that a club's game was played with or, if that has moved, the one in KNOBELN_CLUB."""
    if saved.card is None:
        return None
    return Path(saved.card if Path(saved.card).exists() else os.environ.get("KNOBELN_CLUB") or saved.card)


_DIAL_EVERY = 0.3  # seconds


def host_game(console: Console, transport: Transport, name: str, offer: Offer, log_file: Path | None) -> int:
    evening = _Evening(console)
    return evening.rematches(evening.host(transport, name, offer, log_file))


def join_game(console: Console, transport: Transport, name: str, log_file: Path | None) -> int:
    evening = _Evening(console)
    return evening.rematches(evening.join(transport, name, log_file))


def resume_live(log: Log, console: Console, invite: str | None) -> int:
    evening = _Evening(console)
    return evening.rematches(evening.resume(log, invite))


def send_last_line(history: History) -> None:
    """After a finished game, the guests or a club's archive may still lack its end."""
    with suppress(KnobelnError), closing(SeatFile.open(history.game.start)) as seat:
        if card := card_of(seat.saved):
            _upload_log(card, history)
        if not seat.saved.invite and not seat.saved.end:
            runner = Runner(Host(own_key(), seat.saved, history), seat)
            with closing(reopen(seat.saved)) as transport, Network(transport.run(runner), runner):
                settle(runner)


class _Evening:
    """One game after another at the same table. Each method returns an exit code."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._finished: list[Log] = []
        self._seat: SavedSeat | None = None  # in the latest game, if that was finished

    def host(self, transport: Transport, name: str, offer: Offer, log_file: Path | None) -> int:
        with closing(transport):
            name, key = validate_name(name), own_key()
            _check_new(log_file)
            seat = SeatFile.create(name, **transport.route)
            runner = Runner(Host(key, seat.saved), seat, log_file=log_file)
            start = partial(new_game, rules=offer.rules, jokers=offer.jokers)
            try:
                runner.peer.open_lobby(offer.seats, start)
                terminal.show(transport.invitation[: 1 if self._finished else None])
                return self._play(transport.run(runner), runner)
            finally:
                seat.close(discard=runner.log is None)

    def join(self, transport: Transport, name: str, log_file: Path | None) -> int:
        with closing(transport):
            name, key = validate_name(name), own_key()
            _check_new(log_file)
            earlier = None if self._finished else SeatFile.invited(str(transport.route["invite"]), name)
            seat = earlier or SeatFile.create(name, **transport.route)
            runner = Runner(Guest(key, seat.saved), seat, log_file=log_file)
            try:
                if seat.saved.line:
                    raise KnobelnError("You have a seat in this game already. Go on with: knobeln resume")
                return self._play(
                    _until_open(transport, runner) if self._finished else transport.run(runner), runner
                )
            finally:
                never_seated = not earlier and runner.peer.host is None
                turned_away = isinstance(runner.failure, NoSeat) and not runner.peer.signed_start
                seat.close(discard=never_seated or turned_away)

    def resume(self, log: Log, invite: str | None) -> int:
        with closing(SeatFile.open(log.game.start)) as seat:
            _check_playable(seat.saved, log.history)
            if invite and not seat.saved.invite:
                raise KnobelnError("You are this game's host. Leave out --invite.")
            with closing(reopen(seat.saved, invite)) as transport:
                if invite:
                    seat.save(**transport.route)
                peer = (Guest if seat.saved.invite else Host)(own_key(), seat.saved, log.history.copy())
                terminal.show(transport.invitation[:1])
                runner = Runner(peer, seat, log)
                return self._play(transport.run(runner), runner)

    def rematches(self, code: int) -> int:
        """The host opens the same table again, and the guests dial the same invite."""
        while (seat := self._seat) and self._wants_another():
            start, log_file = self._finished[-1].game.start, next_file(self._finished[0].path)
            if seat.invite:
                terminal.show(
                    [
                        _(
                            "Waiting for {player} to start another game. Type quit to leave.",
                            player=start.names[0],
                        )
                    ]
                )
                code = self.join(reopen(seat), seat.name, log_file)
            else:
                offer = Offer(len(start.players), start.rule_set.name, start.jokers)
                code = self.host(reopen(seat), seat.name, offer, log_file)
        return code

    def _play(self, work: Coroutine[None, None, None], runner: Runner[Peer]) -> int:
        code, self._seat = take_part(self._console, work, runner, [log.game for log in self._finished]), None
        if runner.log and runner.log.game.finished:
            self._finished.append(runner.log)
            self._seat = runner.seat.saved
        return code

    def _wants_another(self) -> bool:
        try:
            return self._console.interactive and self._console.confirm(_("Another game at this table?"))
        except Leave:
            return False


async def _until_open(transport: Transport, runner: Runner[Guest]) -> None:
    """Keep dialling a host who has yet to open the table again."""
    while True:
        try:
            await transport.run(runner)
        except KnobelnError:
            if runner.peer.host:
                raise
        await asyncio.sleep(_DIAL_EVERY)


def _upload_log(card: Path, history: History) -> None:
    try:
        from knobeln_cli.club.tables import upload_log

        upload_log(card, history.lines)
    except KnobelnError as error:
        terminal.complain(
            _("The club's archive may lack lines of this game. {cause}", cause=say(error.sentence))
        )
    else:
        terminal.show([_("The club's archive has the whole game.")])


def _check_playable(saved: SavedSeat, history: History) -> None:
    if saved.end == "broken_off":
        raise BrokenOff("This game broke off, and cannot be played on. Keep its log as evidence.")
    hashes = [line.hash for line in history.lines]
    if saved.start != hashes[0] or saved.line not in (None, *hashes):
        raise BrokenOff(
            "This log lacks a line that you signed or threw for, so playing on could look like cheating. "
            "Resume the latest copy, or ask another player for theirs."
        )


def _check_new(log_file: Path | None) -> None:
    """Fail now if the log cannot be made. It is made when the game starts, and that would be too late."""
    if log_file:
        Journal.create(log_file, b"").close()
        log_file.unlink()
