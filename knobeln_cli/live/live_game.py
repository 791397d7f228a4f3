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
from .conversation import NoSeat
from .network import Network
from .protocol.guest import Guest
from .protocol.host import Host
from .runner import Runner
from .seat_file import Notes, SeatFile
from .session import settle, take_part


def host_game(
    console: Console, name: str, seats: int, jokers: int, where: tuple[str, int] | Path, log_file: Path | None
) -> int:
    name, key = validate_name(name), own_key()
    _check_new(log_file)
    with closing(transports.for_host(where)) as transport:
        seat = SeatFile.create(name, **transport.notes)
        host, runner = Host(key, seat.notes), Runner(seat, None, log_file)
        host.open_lobby(seats, partial(new_game, jokers=jokers))
        try:
            terminal.show(transport.invitation)
            return take_part(console, transport.run(runner, host), runner, host, seat)
        finally:
            seat.close(discard=runner.log is None)


def join_game(console: Console, invite: str, name: str, card: Path | None, log_file: Path | None) -> int:
    with closing(transports.for_guest(invite, card)) as transport:
        name, key = validate_name(name), own_key()
        _check_new(log_file)
        earlier = SeatFile.invited(transport.invite, name)
        seat = earlier or SeatFile.create(name, **transport.notes)
        guest, runner = Guest(key, seat.notes), Runner(seat, None, log_file)
        try:
            if seat.notes.line:
                raise KnobelnError("You have a seat in this game already. Go on with: knobeln resume")
            return take_part(console, transport.run(runner, guest), runner, guest, seat)
        finally:
            never_seated = not earlier and guest.host is None
            turned_away = isinstance(runner.failure, NoSeat) and not guest.signed_start
            seat.close(discard=never_seated or turned_away)


def resume_live(log: Log, console: Console, invite: str | None) -> int:
    history = log.history.copy()
    with closing(SeatFile.open(history.game.start)) as seat:
        notes, runner = seat.notes, Runner(seat, log)
        _check_playable(notes, history)
        if notes.invite:
            with closing(transports.for_guest(invite or notes.invite, transports.card_of(notes))) as to_host:
                if invite:
                    seat.note(**to_host.notes)
                guest = Guest(own_key(), notes, history)
                return take_part(console, to_host.run(runner, guest), runner, guest, seat)
        if invite:
            raise KnobelnError("You are this game's host. Leave out --invite.")
        with closing(transports.for_returning_host(notes)) as transport:
            host = Host(own_key(), notes, history)
            terminal.show(transport.invitation[:1])
            return take_part(console, transport.run(runner, host), runner, host, seat)


def send_last_line(history: History) -> None:
    """After a finished game, the guests or a club's archive may still lack its end."""
    with suppress(KnobelnError), closing(SeatFile.open(history.game.start)) as seat:
        if card := transports.card_of(seat.notes):
            _supply_archive(card, history)
        if not seat.notes.invite and not seat.notes.end:
            host, runner = Host(own_key(), seat.notes, history), Runner(seat, None)
            with (
                closing(transports.for_returning_host(seat.notes)) as transport,
                Network(transport.run(runner, host), runner, host) as network,
            ):
                settle(network, seat)


def _supply_archive(card: Path, history: History) -> None:
    try:
        from .club.transport import supply_archive

        supply_archive(card, history.lines)
    except KnobelnError as error:
        terminal.complain(
            _("The club's archive may lack lines of this game. {cause}", cause=say(error.sentence))
        )
    else:
        terminal.show([_("The club's archive has the whole game.")])


def _check_playable(notes: Notes, history: History) -> None:
    if notes.end == "broken_off":
        raise BrokenOff("This game broke off, and cannot be played on. Keep its log as evidence.")
    hashes = [line.hash for line in history.lines]
    if notes.start != hashes[0] or notes.line not in (None, *hashes):
        raise BrokenOff(
            "This log lacks a line that you signed or threw for, so playing on could look like cheating. "
            "Resume the latest copy, or ask another player for theirs."
        )


def _check_new(log_file: Path | None) -> None:
    """Fail now if the log cannot be made. It is made when the game starts, and that would be too late."""
    if log_file:
        Journal.create(log_file, b"").close()
        log_file.unlink()
