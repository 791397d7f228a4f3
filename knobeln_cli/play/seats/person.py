"""The seat of someone at the keyboard."""

from collections.abc import Callable, Sequence

from knobeln_cli.play.consoles.console import Console
from knobeln_cli.play.exits import EndOfInput
from knobeln_cli.play.practice import Practice
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.game.story import happened
from knobeln_cli.views.play.refusal import refusal_text
from knobeln_cli.views.play.tips import tips
from knobeln_events import (
    End,
    Game,
    Hold,
    Log,
    Move,
    Refusal,
    Resign,
    Roll,
    Score,
    Undo,
    UseJoker,
    decide,
    evolve,
)
from knobeln_events.game.refusals import SharesNeeded
from knobeln_events.sentence import Sentence

from .requests import hear


class Person:
    def __init__(
        self,
        log: Log | Practice,
        console: Console,
        play: Callable[[Move], object],
        *,
        coached: bool = False,
        why_not_resign: Callable[[], Sentence | None] = lambda: None,
    ) -> None:
        self._log = log
        self._console = console
        self._play = play
        self._coached = coached
        self._why_not_resign = why_not_resign

    def act(self) -> None:
        game = self._log.game
        self._console.show(self._log.history, tips(game))
        try:
            line = self._console.read(_("Close the pad?") + " " if game.over else f"{game.player}> ")
        except EndOfInput:
            if not game.over:
                raise
            self._play(End())
        else:
            self._make(hear(line, self._log, self._console))

    def lets_computer_go_on(self) -> bool:
        """Offer an undo before a computer player's move makes it impossible."""
        game = self._log.game
        self._console.show(
            self._log.history, [_("Enter lets {player} play.", player=game.player), _("Or type undo.")]
        )
        line = self._console.read("> ")
        if not line.strip():
            return True
        if (moves := hear(line, self._log, self._console)) == [Undo()]:
            self._make(moves)
        elif moves:
            self._console.refuse(_("It is {player}'s turn. Press Enter, or type undo.", player=game.player))
        return False

    def may_resign(self) -> bool:
        """If not, the person is told why."""
        if reason := self._why_not_resign():
            self._console.refuse(say(reason))
        return reason is None

    def wants_to_resign(self, player: str) -> bool:
        question = _("{player} would take no more turns, and rank below all who stay. Resign?", player=player)
        return self.may_resign() and self._console.confirm(question)

    def _make(self, moves: Sequence[Move]) -> None:
        """All of a line's moves, or none."""
        game = self._log.game
        if reason := _refusal(game, moves):
            self._console.refuse(reason)
        elif all(self._confirmed(game, move) for move in moves):
            for move in moves:
                self._play(move)
            if moves == [Undo()] and self._console.interactive:
                self._console.tell(happened(self._log.history.lines[-1].event, game, self._log.game))

    def _confirmed(self, game: Game, move: Move) -> bool:
        if isinstance(move, Resign):
            return self.wants_to_resign(game.player)
        questions = []
        if (
            self._coached
            and game.throws
            and not game.throw_due
            and isinstance(move, Roll | Hold | UseJoker | Score)
        ):
            from knobeln_cli.views.strategy.advice import coaching

            questions += coaching(game, move)
        if ends_real_game(game, move):
            questions.append(_("This is the very last box, so it cannot be taken back. Fill it?"))
        return all(map(self._console.confirm, questions))


def ends_real_game(game: Game, move: Move) -> bool:
    """True if the move ends a real-dice game, after which no typo can be fixed."""
    event = decide(game, move)
    return game.source.typed and not isinstance(event, Refusal) and evolve(game, event).over


def _refusal(game: Game, moves: Sequence[Move]) -> str | None:
    for move in moves:
        event = decide(game, move)
        if isinstance(event, SharesNeeded):
            return None  # the network collects them
        if isinstance(event, Refusal):
            return refusal_text(event, game, move)
        game = evolve(game, event)
    return None
