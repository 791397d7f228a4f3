"""The seat of someone at the keyboard."""

from collections.abc import Callable, Sequence

from knobeln_cli.play.consoles.console import Console
from knobeln_cli.play.exits import EndOfInput
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.game.story import happened
from knobeln_cli.views.play.refusal import refusal_text
from knobeln_cli.views.play.tips import tips
from knobeln_events import End, Move, Resign, Undo
from knobeln_events.game.decide import Attempt, attempt
from knobeln_events.game.moves import Choice
from knobeln_events.game.refusals import SharesNeeded
from knobeln_events.sentence import Sentence
from knobeln_events.storage.recorder import Recorder

from .requests import parse_or_answer


class Person:
    def __init__(
        self,
        recorder: Recorder,
        console: Console,
        send: Callable[[Move], object] | None = None,
        *,
        coached: bool = False,
        why_not_resign: Callable[[], Sentence | None] = lambda: None,
    ) -> None:
        """In a live game, `send` hands a move to the network, which signs and records it."""
        self._recorder = recorder
        self._console = console
        self._send = send
        self._coached = coached
        self._why_not_resign = why_not_resign

    def act(self) -> None:
        game, console = self._recorder.game, self._console
        console.show(self._recorder.history, tips(game) if console.interactive else ())
        try:
            line = console.read(_("Close the pad?") + " " if game.over else f"{game.player}> ")
        except EndOfInput:
            if not game.over:
                raise
            line = str(End())
        if moves := parse_or_answer(line, self._recorder, console):
            self._play(moves)

    def lets_computer_go_on(self) -> bool:
        """Offer an undo before a computer player's move makes it impossible."""
        player = self._recorder.game.player
        self._console.show(
            self._recorder.history, [_("Enter lets {player} play.", player=player), _("Or type undo.")]
        )
        line = self._console.read("> ")
        if not line.strip():
            return True
        if (moves := parse_or_answer(line, self._recorder, self._console)) == [Undo()]:
            self._play(moves)
        elif moves:
            self._console.refuse(_("It is {player}'s turn. Press Enter, or type undo.", player=player))
        return False

    def may_resign(self) -> bool:
        """If not, the person is told why."""
        if reason := self._why_not_resign():
            self._console.refuse(say(reason))
        return reason is None

    def wants_to_resign(self, player: str) -> bool:
        question = _("{player} would take no more turns, and rank below all who stay. Resign?", player=player)
        return self.may_resign() and self._console.confirm(question)

    def _play(self, moves: Sequence[Move]) -> None:
        game = self._recorder.game
        tried = attempt(game, *moves)
        if tried.refusal and not isinstance(tried.refusal, SharesNeeded):  # the network collects those
            self._console.refuse(refusal_text(tried.refusal, tried.game, tried.refused))
        elif self._confirmed(moves[-1], tried):
            if self._send:
                self._send(*moves)
            else:
                self._recorder.record(tried)
            if moves == [Undo()] and self._console.interactive:
                self._console.tell(happened(tried.events[0], game, tried.game))

    def _confirmed(self, move: Move, tried: Attempt) -> bool:
        game, questions = self._recorder.game, []
        if isinstance(move, Resign):
            return self.wants_to_resign(game.player)
        if self._coached and game.throws and not game.throw_due and isinstance(move, Choice):
            from knobeln_cli.views.strategy.advice import coaching

            questions += coaching(game, move)
        if ends_real_game(tried):
            questions.append(_("This is the very last box, so it cannot be taken back. Fill it?"))
        return all(map(self._console.confirm, questions))


def ends_real_game(tried: Attempt) -> bool:
    """After the end of a game with real dice, no typo can be fixed."""
    return tried.game.source.typed and tried.game.over
