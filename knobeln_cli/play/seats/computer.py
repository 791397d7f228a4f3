"""The seat of a computer player."""

from knobeln_cli.play.consoles.console import Console
from knobeln_cli.play.exits import NoBotMove
from knobeln_cli.play.practice import Practice
from knobeln_cli.strategy.players.bot import Bot, bot_move
from knobeln_cli.strategy.players.levels import Level
from knobeln_cli.views.base.language import _
from knobeln_events import Game, KnobelnError, Log, Move, TakenBack, Undo
from knobeln_events.game.decide import allowed

from .person import Person, ends_real_game


class Computer:
    def __init__(
        self, log: Log | Practice, console: Console, bot: Bot, level: Level | None, helper: Person
    ) -> None:
        """A bot file has no level. The helper types in real dice, and may undo a move."""
        self._log = log
        self._console = console
        self._bot = bot
        self._level = level
        self._helper = helper

    def act(self) -> None:
        game, helper = self._log.game, self._helper
        if game.throw_due and game.source.typed:
            helper.act()
            return
        move = self._choose(game)
        if self._console.interactive and self._undo_at_stake(game, move):
            if not helper.lets_computer_go_on():
                return
        else:
            self._console.show(self._log.history, [_("{player} is playing.", player=game.player)])
            self._console.pause()
        self._log.play(move)

    def _choose(self, game: Game) -> Move:
        if self._level and not game.throw_due:
            from knobeln_cli.views.strategy.waiting import wait_for_solver

            wait_for_solver(chances=self._level.plays_to_win)
        try:
            return bot_move(self._bot, game)
        except KnobelnError as error:
            raise NoBotMove(error.sentence.template, **error.sentence.values) from None

    def _undo_at_stake(self, game: Game, move: Move) -> bool:
        """True while a person may want to undo something, and this move would end their chance."""
        mover = game.start.players[game.before.seat] if game.before else None
        after_a_person = not game.throws and mover is not None and not mover.bot and allowed(game, Undo())
        taking_back = isinstance(self._log.history.lines[-1].event, TakenBack)
        return after_a_person or taking_back or ends_real_game(game, move)
