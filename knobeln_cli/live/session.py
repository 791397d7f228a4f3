"""One player's time at a live table: as its host, as a guest, or again, over any transport."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Sequence
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from knobeln_cli import terminal
from knobeln_cli.language import _, local_time, say
from knobeln_cli.play.console import Console, Leave
from knobeln_cli.play.loop import after_resigning, evening, farewell, next_file, play_game
from knobeln_cli.play.seats import Person, parse_or_answer
from knobeln_cli.play.words import is_quit
from knobeln_cli.text import Text
from knobeln_cli.userdata import own_key
from knobeln_cli.wording.rules import house_changes
from knobeln_cli.wording.story import fingerprints, named_keys
from knobeln_events import GameStarted, KnobelnError, Log, Move, Player, Resign, new_game
from knobeln_events.errors import BrokenOff, Stopped
from knobeln_events.game.names import validate_name
from knobeln_events.game.new_game import now
from knobeln_events.journal import Journal
from knobeln_events.verify.history import History

from .connection import NoSeat
from .messages import Offer
from .peer import Peer
from .roles import Guest, Host
from .runner import Network, Runner, Transport
from .seat_file import SeatFile

# All in seconds.
_PATIENCE_AT_A_TERMINAL = 600
_PATIENCE_OF_A_SCRIPT = 60
_STALLED = 3  # without a new line, after which a script that has ended leaves
_FAREWELL = 10
_DIAL_EVERY = 0.3

_Played = tuple[int, Log | None]  # the exit code, and the log if the game started


class Place:
    """One player's place at a table, for a game and its rematches. Each way in returns an exit code."""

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
        return self._evening(lambda: self._play(self._transport.run(runner), runner, ()))

    def _evening(self, first: Callable[[], _Played]) -> int:
        with closing(self._transport):
            return evening(self._console, lambda earlier: self._rematch(earlier) if earlier else first())

    def _rematch(self, earlier: Sequence[Log]) -> _Played:
        start, log_file = earlier[-1].game.start, next_file(earlier[0].path)
        if "invite" not in self._transport.route:
            return self._host(Offer.of(len(start.players), start.rule_set, start.jokers), log_file, earlier)
        terminal.show([_("Waiting for the host to open the table again. Type quit to leave.")])
        return self._join(log_file, earlier)

    def _host(self, offer: Offer, log_file: Path | None, earlier: Sequence[Log] = ()) -> _Played:
        name, key = validate_name(self._name), own_key()
        _check_new(log_file)
        seat = SeatFile.create(name, **self._transport.route)
        runner = Runner(Host(key, seat.saved), seat, log_file=log_file)
        try:
            runner.peer.open_lobby(offer, partial(_first_event, offer, earlier))
            terminal.show(self._transport.invitation[: 1 if earlier else None])
            return self._play(self._transport.run(runner), runner, earlier)
        finally:
            seat.close(discard=runner.log is None)

    def _join(self, log_file: Path | None, earlier: Sequence[Log] = ()) -> _Played:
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
            return self._play(dial(runner), runner, earlier)
        finally:
            never_seated = not old and runner.peer.host is None
            turned_away = isinstance(runner.failure, NoSeat) and not runner.peer.signed_start
            seat.close(discard=never_seated or turned_away)

    async def _dial_until_open(self, runner: Runner[Guest]) -> None:
        """The host may have yet to open the table again, or be at the last game, where one has a seat."""
        while True:
            try:
                await self._transport.run(runner)
            except KnobelnError as error:
                if runner.peer.host or (isinstance(error, NoSeat) and error.reason != "key"):
                    raise
            await asyncio.sleep(_DIAL_EVERY)

    def _play(
        self, work: Coroutine[None, None, None], runner: Runner[Peer], earlier: Sequence[Log]
    ) -> _Played:
        try:
            with Network(work, runner) as network:
                return _Session(self._console, runner, network).play(earlier), runner.log
        except Leave:
            return 0, None
        finally:
            self._console.check = None
            if runner.log:
                runner.log.close()


class _Session:
    """One game, from the lobby to the result."""

    def __init__(self, console: Console, runner: Runner[Peer], network: Network) -> None:
        self._console, self._runner, self._peer, self._network = console, runner, runner.peer, network
        self._resigning = False  # the player has asked to, and waits for their turn

    def play(self, earlier: Sequence[Log]) -> int:
        resumed, console = self._runner.log is not None, self._console
        log = self._wait_for_players()
        console.check = self._check
        console.tell(fingerprints(log.game.start.players))
        off = abs(datetime.fromisoformat(log.game.start.started_at) - now())
        if isinstance(self._peer, Guest) and self._peer.host and not resumed and off > timedelta(days=1):
            console.tell(Text(_wrong_date(self._peer.host.name, log.game.start), "bad"))
        person = Person(log, console, self._play)
        same_players = [each.game for each in earlier if set(each.game.names) == set(log.game.names)]
        try:
            return play_game(log, console, lambda: self._act(log, person), self._leave, same_players)
        finally:
            if log.game.finished:
                _settle(self._runner)

    def _play(self, move: Move) -> None:
        self._network.run(partial(self._peer.play, move))

    def _act(self, log: Log, person: Person) -> None:
        before = self._state()
        with self._runner.busy:
            mine = self._peer.may_move
        self._check()
        if not mine:
            self._wait_for_move(before, log, person)
        elif self._resigning:
            self._resigning = False
            self._play(Resign())
        else:
            person.act()

    def _leave(self, history: History, path: Path) -> list[Text]:
        if not self._peer.resigned:
            return farewell(history, path)
        if isinstance(self._peer, Guest):
            _settle(self._runner)
        return after_resigning(history, path, done=self._peer.settled)

    def _check(self) -> None:
        """Pass on the network's notices, and raise the error that stopped it, if any."""
        while not self._runner.notices.empty():
            notice = say(self._runner.notices.get())
            if self._runner.log:
                self._console.tell(notice)
            else:
                terminal.show([notice])
        if self._runner.failure:
            raise self._runner.failure

    def _wait_for_players(self) -> Log:
        """Stay in the lobby until the game has its first line."""
        peer, shown = self._peer, None
        while True:
            before = self._state()
            self._check()
            if log := self._runner.log:
                return log
            if isinstance(peer, Guest) and peer.host and peer.host.name in peer.quit and not self._runner.log:
                raise Stopped("{host} has closed the table. Ask for a new invite.", host=peer.host.name)
            if isinstance(peer, Guest) and peer.must_agree:
                self._agree(peer)
                continue
            may_start = isinstance(peer, Host) and peer.may_start and self._console.interactive
            advice = [_("Type start to play with those who have come.")] if may_start else []
            if (lines := _lobby(peer) + advice) != shown:
                terminal.show(shown := lines)
            if line := self._wait(before, leave_after=float("inf")):
                if is_quit(line):
                    raise Leave
                if isinstance(peer, Host) and peer.may_start and line.strip().lower() in ("start", "starten"):
                    self._network.run(peer.start)
                else:
                    terminal.show([_("The game starts when every seat is taken. Type quit to leave.")])

    def _agree(self, guest: Guest) -> None:
        """Show the host's house rules. A person may turn them down, and then takes no seat."""
        assert guest.offer
        rules = guest.offer.rule_set
        terminal.show([say(rules.sentence), *house_changes(rules)])
        if self._console.interactive and not self._console.confirm(_("Play by these rules?")):
            raise Leave
        guest.agreed = rules

    def _wait_for_move(self, before: object, log: Log, person: Person) -> None:
        peer, console = self._peer, self._console
        if log.game.finished:
            return
        if peer.settled and not log.game.over and not console.interactive:
            raise Leave  # a guest's script has resigned
        done = peer.resigned or log.game.cards[log.game.names.index(peer.me.name)].full
        offers = ["card", "who", *([] if done else ["resign"]), "help", "quit"]
        console.show(log.history, [self._status(log), *self._own_status()], offers)
        if peer.absent and not console.interactive:
            console.tell(self._status(log))
        if (line := self._wait(before, leave_after=None if done else _STALLED)) and line.strip():
            moves = parse_or_answer(line, log, console)
            if moves == [Resign()] and not done:
                self._resigning = person.wants_to_resign(peer.me.name)
            elif moves:
                console.refuse(_("It is not your turn."))

    def _status(self, log: Log) -> str:
        if self._peer.absent:
            return _absence(self._peer)
        if log.game.over or (log.game.throw_due and log.game.player == self._peer.me.name):
            return _("Waiting for the others.")
        return _("Waiting for {player}.", player=log.game.player)

    def _own_status(self) -> list[str]:
        if self._resigning:
            return [_("You resign at your next turn. To stay, type resign and say no.")]
        if self._peer.resigned and isinstance(self._peer, Host):
            return [_("You have resigned. Keep this open: the others play through you.")]
        return [_("You have resigned, and may watch or quit.")] if self._peer.resigned else []

    def _state(self) -> object:
        peer, runner = self._peer, self._runner
        with runner.busy:
            lines = len(runner.log.history.lines) if runner.log else 0
            seats = peer.players, peer.absent, peer.quit, peer.offer
            return lines, seats, peer.may_move, peer.settled, runner.notices.empty(), runner.failure

    def _wait(self, before: object, leave_after: float | None) -> str | None:
        """Until the state is no longer `before`, or a person types a line."""
        patience = _PATIENCE_AT_A_TERMINAL if self._console.interactive else _PATIENCE_OF_A_SCRIPT
        deadline = time.monotonic() + patience

        def overdue() -> bool:
            return bool(self._peer.absent) and time.monotonic() > deadline

        def changed(seconds: float) -> bool:
            if self._state() == before:
                self._runner.changed.wait(seconds)
                self._runner.changed.clear()
            return self._state() != before or overdue()

        line = self._console.wait(changed, leave_after)
        if line is None and overdue() and self._state() == before:
            raise Stopped("{players} did not come back in time.", players=", ".join(self._peer.absent))
        return line


def serve_last_line(transport: Transport, seat: SeatFile, history: History) -> None:
    """Open a finished game's table for a moment, since a guest may still lack its end."""
    runner = Runner(Host(own_key(), seat.saved, history), seat)
    terminal.show(transport.invitation)
    with closing(transport), Network(transport.run(runner), runner):
        _settle(runner)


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


def _settle(runner: Runner[Peer]) -> None:
    """Stay a little, until the others have the last line that they need from this seat."""
    deadline = time.monotonic() + _FAREWELL
    while not runner.peer.settled and not runner.failure and time.monotonic() < deadline:
        time.sleep(0.005)
    with runner.busy:
        if runner.peer.settled:
            runner.seat.save(end="settled")


def _lobby(peer: Peer) -> list[str]:
    if peer.absent:
        return [_absence(peer)]
    count, players = len(peer.players), named_keys(peer.players)
    seated = _("Seated, {count} of {seats}: {players}", count=count, seats=peer.seats, players=players)
    return [seated] if peer.players else []


def _absence(peer: Peer) -> str:
    told = [_("{player} has quit, and can resume.", player=name) for name in peer.quit]
    if lost := [name for name in peer.absent if name not in peer.quit]:
        told.append(_("No connection. Waiting for {players} to reconnect.", players=", ".join(lost)))
    return " ".join(told)


def _wrong_date(host: str, start: GameStarted) -> str:
    return _(
        "{host} has dated this game {time}, over a day off your clock. "
        "The date decides its place in a season. If it is wrong, quit now and ask for a new game.",
        host=host,
        time=local_time(start.started_at),
    )
