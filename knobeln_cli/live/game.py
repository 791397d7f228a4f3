"""Take a seat in a live game: as its host, as a guest, or again. Each way returns an exit code."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from knobeln_cli import terminal
from knobeln_cli.language import _
from knobeln_cli.play.console import Console
from knobeln_cli.play.loop import evening, next_file
from knobeln_cli.userdata import own_key
from knobeln_events import GameStarted, KnobelnError, Log, Player, new_game
from knobeln_events.errors import BrokenOff
from knobeln_events.game.names import validate_name
from knobeln_events.journal import Journal
from knobeln_events.verify.history import History

from .connection import NoSeat
from .messages import Offer
from .roles import Guest, Host
from .runner import Network, Runner, Transport
from .seat_file import SeatFile
from .session import settle, take_part

_DIAL_EVERY = 0.3  # seconds


class Place:
    """One player's place at a table, for a game and its rematches."""

    def __init__(self, console: Console, transport: Transport, name: str) -> None:
        self._console, self._transport, self._name = console, transport, name

    def host(self, offer: Offer, log_file: Path | None) -> int:
        return self._evening(partial(self._host, offer, log_file))

    def join(self, log_file: Path | None) -> int:
        return self._evening(partial(self._join, log_file))

    def resume(self, seat: SeatFile, log: Log) -> int:
        peer = (Guest if seat.saved.invite else Host)(own_key(), seat.saved, log.history.copy())
        runner = Runner(peer, seat, log)
        terminal.show(self._transport.invitation)
        return self._evening(lambda: take_part(self._console, self._transport.run(runner), runner, ()))

    def _evening(self, first: Callable[[], tuple[int, Log | None]]) -> int:
        with closing(self._transport):
            return evening(self._console, lambda earlier: self._rematch(earlier) if earlier else first())

    def _rematch(self, earlier: Sequence[Log]) -> tuple[int, Log | None]:
        start, log_file = earlier[-1].game.start, next_file(earlier[0].path)
        if "invite" not in self._transport.route:
            return self._host(Offer.of(len(start.players), start.rule_set, start.jokers), log_file, earlier)
        terminal.show([_("Waiting for the host to open the table again. Type quit to leave.")])
        return self._join(log_file, earlier)

    def _host(
        self, offer: Offer, log_file: Path | None, earlier: Sequence[Log] = ()
    ) -> tuple[int, Log | None]:
        name, key = validate_name(self._name), own_key()
        _check_new(log_file)
        seat = SeatFile.create(name, **self._transport.route)
        runner = Runner(Host(key, seat.saved), seat, log_file=log_file)
        try:
            runner.peer.open_lobby(offer, partial(_first_event, offer, earlier))
            terminal.show(self._transport.invitation[: 1 if earlier else None])
            return take_part(self._console, self._transport.run(runner), runner, earlier)
        finally:
            seat.close(discard=runner.log is None)

    def _join(self, log_file: Path | None, earlier: Sequence[Log] = ()) -> tuple[int, Log | None]:
        name, key, route = validate_name(self._name), own_key(), self._transport.route
        _check_new(log_file)
        old = None if earlier else SeatFile.invited(str(route["invite"]), name)
        seat = old or SeatFile.create(name, **route)
        runner = Runner(Guest(key, seat.saved), seat, log_file=log_file)
        runner.peer.agreed = earlier[-1].game.rules if earlier else None
        try:
            if seat.saved.line:
                raise KnobelnError("You have a seat in this game already. Go on with: knobeln resume")
            dial = self._dial_until_open if earlier else self._transport.run
            return take_part(self._console, dial(runner), runner, earlier)
        finally:
            never_seated = not old and runner.peer.host is None
            turned_away = isinstance(runner.failure, NoSeat) and not runner.peer.signed_start
            seat.close(discard=never_seated or turned_away)

    async def _dial_until_open(self, runner: Runner[Guest]) -> None:
        """The host may have yet to open the table again."""
        while True:
            try:
                await self._transport.run(runner)
            except KnobelnError:
                if runner.peer.host:
                    raise
            await asyncio.sleep(_DIAL_EVERY)


def serve_last_line(transport: Transport, seat: SeatFile, history: History) -> None:
    """Open a finished game's table for a moment, since a guest may still lack its end."""
    runner = Runner(Host(own_key(), seat.saved, history), seat)
    with closing(transport), Network(transport.run(runner), runner):
        settle(runner)


def check_playable(seat: SeatFile, history: History) -> None:
    if seat.saved.end == "broken_off":
        raise BrokenOff("This game broke off, and cannot be played on. Keep its log as evidence.")
    hashes = [line.hash for line in history.lines]
    if seat.saved.start != hashes[0] or seat.saved.line not in (None, *hashes):
        raise BrokenOff(
            "This log lacks a line that you signed or threw for, so playing on could look like cheating. "
            "Resume the latest copy, or ask another player for theirs."
        )


def _first_event(offer: Offer, earlier: Sequence[Log], players: Sequence[Player]) -> GameStarted:
    """In a rematch everyone moves one seat up, and a newcomer sits last."""
    keys = [player.key for player in earlier[-1].game.start.players] if earlier else []
    order = [*keys[1:], *keys[:1], *(player.key for player in players)]
    seated = sorted(players, key=lambda player: order.index(player.key))
    return new_game(seated, rules=offer.rule_set, jokers=offer.jokers)


def _check_new(log_file: Path | None) -> None:
    """Fail now if the log cannot be made. It is made when the game starts, and that would be too late."""
    if log_file:
        Journal.create(log_file, b"").close()
        log_file.unlink()
