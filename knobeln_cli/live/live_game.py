"""Take a seat in a live game: as its host, as a guest, or again."""

from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from knobeln_cli.play.consoles.console import Console
from knobeln_cli.play.exits import BrokenOff
from knobeln_cli.userdata.identity import own_key
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _, say
from knobeln_events import KnobelnError, Log, new_game
from knobeln_events.game.names import validate_name
from knobeln_events.storage.journal import Journal
from knobeln_events.verify.history import History

from . import transports
from .connection import NoSeat
from .protocol.guest import Guest
from .protocol.host import Host
from .runner import Network, Runner
from .seat_file import SavedSeat, SeatFile
from .session import settle, take_part


def host_game(
    console: Console,
    name: str,
    seats: int,
    jokers: int,
    card: Path | None,
    listen: tuple[str, int],
    log_file: Path | None,
) -> int:
    """With a card the game is at that club, and otherwise the host listens at this address and port."""
    name, key = validate_name(name), own_key()
    _check_new(log_file)
    with closing(transports.for_host(card, (*listen, ""))) as transport:
        seat = SeatFile.create(name, **transport.route)
        runner = Runner(Host(key, seat.saved), seat, log_file=log_file)
        runner.peer.open_lobby(seats, partial(new_game, jokers=jokers))
        try:
            terminal.show(transport.invitation)
            return take_part(console, transport, runner)
        finally:
            seat.close(discard=runner.log is None)


def join_game(console: Console, invite: str, name: str, card: Path | None, log_file: Path | None) -> int:
    with closing(transports.for_guest(card, invite)) as transport:
        name, key = validate_name(name), own_key()
        _check_new(log_file)
        earlier = SeatFile.invited(str(transport.route["invite"]), name)
        seat = earlier or SeatFile.create(name, **transport.route)
        runner = Runner(Guest(key, seat.saved), seat, log_file=log_file)
        try:
            if seat.saved.line:
                raise KnobelnError("You have a seat in this game already. Go on with: knobeln resume")
            return take_part(console, transport, runner)
        finally:
            never_seated = not earlier and runner.peer.host is None
            turned_away = isinstance(runner.failure, NoSeat) and not runner.peer.signed_start
            seat.close(discard=never_seated or turned_away)


def resume_live(log: Log, console: Console, invite: str | None) -> int:
    with closing(SeatFile.open(log.game.start)) as seat:
        _check_playable(seat.saved, log.history)
        if invite and not seat.saved.invite:
            raise KnobelnError("You are this game's host. Leave out --invite.")
        with closing(transports.reopen(seat.saved, invite)) as transport:
            if invite:
                seat.save(**transport.route)
            peer = (Guest if seat.saved.invite else Host)(own_key(), seat.saved, log.history.copy())
            terminal.show(transport.invitation[:1])
            return take_part(console, transport, Runner(peer, seat, log))


def send_last_line(history: History) -> None:
    """After a finished game, the guests or a club's archive may still lack its end."""
    with suppress(KnobelnError), closing(SeatFile.open(history.game.start)) as seat:
        if card := transports.card_of(seat.saved):
            _upload_log(card, history)
        if not seat.saved.invite and not seat.saved.end:
            runner = Runner(Host(own_key(), seat.saved, history), seat)
            with closing(transports.reopen(seat.saved)) as transport, Network(transport.run(runner), runner):
                settle(runner)


def _upload_log(card: Path, history: History) -> None:
    try:
        from .club.tables.transport import upload_log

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
