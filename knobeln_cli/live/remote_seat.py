"""The remote players' seats: waits for their moves, and answers the local player meanwhile."""

import time

from knobeln_cli.live.protocol.host import Host
from knobeln_cli.play.consoles.console import Console
from knobeln_cli.play.exits import Leave, Stopped
from knobeln_cli.play.seats.person import Person
from knobeln_cli.play.seats.requests import hear
from knobeln_cli.play.typed.words import is_quit
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.play.lobby import absence, lobby
from knobeln_events import Log, Resign

from .network import Network

# All in seconds.
_PATIENCE_AT_A_TERMINAL = 600
_PATIENCE_OF_A_SCRIPT = 60
_STALLED = 3  # without a new line, after which a script that has ended leaves


class RemoteSeat:
    def __init__(self, network: Network, console: Console) -> None:
        self._runner = network.runner
        self._peer = network.peer
        self._console = console
        self.resigning = False  # the local player has asked to, and waits for their turn

    def my_move(self) -> bool:
        """Raises the error that stopped the network, if any."""
        with self._runner.busy:
            if self._runner.failure:
                raise self._runner.failure
            mine = self._peer.may_move
        while not self._runner.remarks.empty():
            self._console.tell(say(self._runner.remarks.get()))
        return mine

    def wait_for_players(self) -> Log:
        """Stay in the lobby until the game has its first line."""
        shown = None
        while True:
            before = self._state()
            self.my_move()
            if log := self._runner.log:
                return log
            if (
                lines := lobby(self._peer.players, self._peer.seats, self._peer.absent, self._peer.quit)
            ) != shown:
                terminal.show(shown := lines)
            if line := self._wait(before, leave_after=float("inf")):
                if is_quit(line):
                    raise Leave
                terminal.show([_("The game starts when every seat is taken. Type quit to leave.")])

    def wait_for_move(self, log: Log, person: Person) -> None:
        before = self._state()
        if self.my_move() or log.game.finished:
            return
        peer, console = self._peer, self._console
        if peer.settled and not log.game.over and not console.interactive:
            raise Leave  # a guest's script has resigned
        done = peer.resigned or log.game.cards[log.game.names.index(peer.me.name)].full
        words = ["card", "who", *([] if done else ["resign"]), "help", "quit"]
        console.show(
            log.history, [self._status(log), *self._own_status(), _("Also: {words}", words=", ".join(words))]
        )
        if peer.absent and not console.interactive:
            console.tell(self._status(log))
        if (line := self._wait(before, leave_after=None if done else _STALLED)) and line.strip():
            self._answer(line, log, person, done=done)

    def _answer(self, line: str, log: Log, person: Person, *, done: bool) -> None:
        moves = hear(line, log, self._console)
        if moves == [Resign()] and not done:
            self.resigning = person.wants_to_resign(self._peer.me.name)
        elif moves:
            self._console.refuse(_("It is not your turn."))

    def _status(self, log: Log) -> str:
        if absent := self._peer.absent:
            return absence(absent, self._peer.quit)
        if log.game.over or (log.game.throw_due and log.game.player == self._peer.me.name):
            return _("Waiting for the others.")
        return _("Waiting for {player}.", player=log.game.player)

    def _own_status(self) -> list[str]:
        if self.resigning:
            return [_("You resign at your next turn. To stay, type resign and say no.")]
        if self._peer.resigned and isinstance(self._peer, Host):
            return [_("You have resigned. Keep this open: the others play through you.")]
        return [_("You have resigned, and may watch or quit.")] if self._peer.resigned else []

    def _state(self) -> object:
        peer, runner = self._peer, self._runner
        with runner.busy:
            lines = len(runner.log.history.lines) if runner.log else 0
            seats = peer.players, peer.absent, peer.quit
            return lines, seats, peer.may_move, peer.settled, runner.remarks.empty(), runner.failure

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
