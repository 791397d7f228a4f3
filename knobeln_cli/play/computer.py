"""The seat of a computer player."""

from knobeln_cli.strategy.levels import Level
from knobeln_cli.views.base.language import _
from knobeln_events import Game, Log, Move, Roll, Scored, TakenBack

from .console import Console
from .person import Person, closes_real_game


class Computer:
    def __init__(self, log: Log, console: Console, level: Level, helper: Person) -> None:
        """The helper types in real dice, and may take a move back."""
        self._log = log
        self._console = console
        self._level = level
        self._helper = helper

    def act(self) -> None:
        game, helper = self._log.game, self._helper
        if game.throw_due and game.source.typed:
            helper.act()
            return
        move = self._choose(game)
        if self._console.interactive and self._would_seal(game, move):
            if not helper.lets_computer_go_on():
                return
        else:
            self._console.show(self._log.history, [_("{player} is playing.", player=game.player)])
            self._console.linger()
        self._log.play(move)

    def _choose(self, game: Game) -> Move:
        if game.throw_due:
            return Roll()
        from knobeln_cli.strategy.outlook import outlook_at
        from knobeln_cli.strategy.position import Position
        from knobeln_cli.views.strategy.advice import solved

        position = Position.of(game)
        return outlook_at(solved(), position, self._level).best(position)

    def _would_seal(self, game: Game, move: Move) -> bool:
        """Whether moving at once would rob a person of a take-back."""
        after_a_person = isinstance(game.last, Scored) and not game.start.players[game.seat - 1].bot
        taking_back = isinstance(self._log.history.lines[-1].event, TakenBack)
        return after_a_person or taking_back or closes_real_game(game, move)
