"""Take a seat in a live game: as its host, as a guest, or again."""

from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from knobeln_cli.live.protocol.guest import Guest
from knobeln_cli.live.protocol.host import Host
from knobeln_cli.live.websocket.client import dial
from knobeln_cli.live.websocket.invites import invite_to, is_loopback, new_code, open_port, parse_invite
from knobeln_cli.live.websocket.server import listen
from knobeln_cli.play.console import Console
from knobeln_cli.play.exits import BrokenOff
from knobeln_cli.userdata.identity import own_key, own_public_key
from knobeln_cli.views.base import terminal
from knobeln_cli.views.play.lobby import invitation
from knobeln_events import KnobelnError, Log, new_game
from knobeln_events.game.names import validate_name
from knobeln_events.storage.journal import Journal
from knobeln_events.verify.history import History

from .network import Network
from .runner import Runner
from .seat_file import SeatFile
from .session import settle, take_part


def host_game(
    console: Console, name: str, seats: int, jokers: int, where: tuple[str, int], log_file: Path | None
) -> int:
    name, key, code = validate_name(name), own_key(), new_code()
    _check_new(log_file)
    with open_port(*where) as listener:
        address, port = listener.getsockname()[:2]
        seat = SeatFile.create(name, listen=(address, port, code))
        host, runner = Host(key, seat.notes), Runner(seat, None, log_file)
        host.open_lobby(seats, partial(new_game, jokers=jokers))
        try:
            terminal.show(invitation(invite_to(address, port, code), local_only=is_loopback(address)))
            return take_part(console, listen(listener, code, runner, host), runner, host, seat)
        finally:
            seat.close(discard=runner.log is None)


def join_game(console: Console, invite: str, name: str, log_file: Path | None) -> int:
    invite, name, key = parse_invite(invite), validate_name(name), own_key()
    _check_new(log_file)
    earlier = SeatFile.invited(invite, name)
    seat = earlier or SeatFile.create(name, invite=invite)
    guest, runner = Guest(key, seat.notes), Runner(seat, None, log_file)
    try:
        if seat.notes.line:
            raise KnobelnError("You have a seat in this game already. Go on with: knobeln resume")
        return take_part(console, dial(invite, runner, guest), runner, guest, seat)
    finally:
        seat.close(discard=not earlier and guest.host is None)


def resume_live(log: Log, console: Console, invite: str | None) -> int:
    history = log.history.copy()
    with closing(_own_seat(history)) as seat:
        notes, runner = seat.notes, Runner(seat, log)
        if notes.end == "broken_off":
            raise BrokenOff("This game broke off, and cannot be played on. Keep its log as evidence.")
        if notes.start != history.lines[0].hash or notes.line not in (
            None,
            *(line.hash for line in history.lines),
        ):
            raise BrokenOff(
                "This log lacks a line that you signed or threw for, so playing on could look like cheating. "
                "Resume the latest copy, or ask another player for theirs."
            )
        if notes.listen is None:
            if invite:
                seat.note(invite=(invite := parse_invite(invite)))
            guest = Guest(own_key(), notes, history)
            return take_part(console, dial(invite or str(notes.invite), runner, guest), runner, guest, seat)
        if invite:
            raise KnobelnError("You are this game's host. Leave out --invite.")
        address, port, code = notes.listen
        with open_port(address, port) as listener:
            host = Host(own_key(), notes, history)
            terminal.show(invitation(invite_to(address, port, code))[:1])
            return take_part(console, listen(listener, code, runner, host), runner, host, seat)


def send_last_line(history: History) -> None:
    """A host that crashed at the very end may still owe its guests the last line."""
    with suppress(KnobelnError), closing(_own_seat(history)) as seat:
        if seat.notes.listen and not seat.notes.end:
            address, port, code = seat.notes.listen
            host, runner = Host(own_key(), seat.notes, history), Runner(seat, None)
            with (
                open_port(address, port) as listener,
                Network(listen(listener, code, runner, host), runner, host) as network,
            ):
                settle(network, seat)


def _own_seat(history: History) -> SeatFile:
    own = own_public_key()
    for player in history.game.start.players:
        if player.key == own and (seat := SeatFile.open(str(player.anchor))):
            return seat
    raise KnobelnError(
        "You have no seat in this live game. Resume it where you played it, with the same KNOBELN_HOME."
    )


def _check_new(log_file: Path | None) -> None:
    """The log is made when the game starts, which is too late to tell that it cannot be."""
    if log_file:
        Journal.create(log_file, b"").close()
        log_file.unlink()
