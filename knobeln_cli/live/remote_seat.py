"""The seat of everyone who is somewhere else: playing it means waiting."""

import time

from knobeln_cli.play.console import Console
from knobeln_cli.play.exits import Stopped
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.play.lobby import lobby
from knobeln_events import Log

from .network import Network

# All in seconds.
_PATIENCE_AT_A_TERMINAL = 600
_PATIENCE_OF_A_SCRIPT = 60
_STALLED = 3  # without a new line, after which a script that has ended leaves


class RemoteSeat:
    def __init__(self, network: Network, console: Console) -> None:
        self._clerk = network.runner
        self._peer = network.peer
        self._console = console

    def my_move(self) -> bool:
        """Raises whatever has stopped the network."""
        with self._clerk.busy:
            if self._clerk.failure:
                raise self._clerk.failure
            mine = self._peer.may_move
        while not self._clerk.remarks.empty():
            self._console.tell(say(self._clerk.remarks.get()))
        return mine

    def for_players(self) -> Log:
        """Stay in the lobby until the game has its first line."""
        shown = None
        while not (log := self._clerk.log):
            before = self._state()
            self.my_move()
            if (lines := lobby(self._peer.players, self._peer.seats, self._peer.absent)) != shown:
                terminal.show(shown := lines)
            self._until_not(before, may_end=False)
        return log

    def act(self) -> None:
        before, log = self._state(), self._clerk.log
        assert log
        if not self.my_move() and not log.game.finished:
            self._console.show(log.history, [self._status(log), _("quit leaves; the game is saved.")])
            if self._peer.absent and not self._console.interactive:
                self._console.tell(self._status(log))
            own_card = log.game.cards[log.game.names.index(self._peer.me.name)]
            self._until_not(before, may_end=True, stay=own_card.full and not self._console.interactive)

    def _status(self, log: Log) -> str:
        if absent := self._peer.absent:
            return _("Waiting for {players} to reconnect.", players=", ".join(absent))
        if log.game.over or (log.game.throw_due and log.game.player == self._peer.me.name):
            return _("Waiting for the others.")
        return _("Waiting for {player}.", player=log.game.player)

    def _state(self) -> object:
        peer, runner = self._peer, self._clerk
        with runner.busy:
            lines = len(runner.log.history.lines) if runner.log else 0
            return lines, peer.players, peer.absent, peer.may_move, runner.remarks.empty(), runner.failure

    def _until_not(self, before: object, *, may_end: bool, stay: bool = False) -> None:
        patience = _PATIENCE_AT_A_TERMINAL if self._console.interactive else _PATIENCE_OF_A_SCRIPT
        began = time.monotonic()
        while self._state() == before:
            waited = time.monotonic() - began
            if not stay:
                self._console.idle(stalled=may_end and waited > _STALLED)
            if (absent := self._peer.absent) and waited > patience:
                raise Stopped("{players} did not come back in time.", players=", ".join(absent))
            self._clerk.changed.wait(0.1)
            self._clerk.changed.clear()
