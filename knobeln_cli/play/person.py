"""The seat of someone at the keyboard."""

from collections.abc import Callable
from os.path import expanduser
from pathlib import Path

from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.game.card import card
from knobeln_cli.views.game.rules import prompt_help, rules
from knobeln_cli.views.game.story import happened
from knobeln_cli.views.play.refusal import refusal_text
from knobeln_cli.views.play.screen import tips
from knobeln_events import Game, KnobelnError, Log, Move, Refusal, TakenBack, Undo, decide, evolve
from knobeln_events.game.refusals import SharesNeeded, ThrowFirst
from knobeln_events.storage.log import save_copy

from .console import Console
from .exits import Leave
from .parser import NotUnderstood, Request, Word, parse


class Person:
    def __init__(
        self, log: Log, console: Console, play: Callable[[Move], object], *, coached: bool = False
    ) -> None:
        self._log = log
        self._console = console
        self._play = play
        self._coached = coached

    def act(self) -> None:
        self._console.show(self._log.history, tips(self._log.game))
        if move := self._hear(self._console.read(f"{self._log.game.player}> ")):
            self._make(move)

    def lets_computer_go_on(self) -> bool:
        """The last chance to take something back."""
        game = self._log.game
        self._console.show(
            self._log.history, [_("Enter lets {player} play.", player=game.player), _("Or type undo.")]
        )
        line = self._console.read("> ")
        if not line.strip():
            return True
        if isinstance(move := self._hear(line), Undo):
            self._make(move)
        elif move:
            self._console.refuse(_("It is {player}'s turn. Press Enter, or type undo.", player=game.player))
        return False

    def _hear(self, line: str) -> Move | None:
        """The move that a line asks for. Anything else is dealt with here."""
        try:
            wish = parse(line, self._log.game)
        except NotUnderstood as error:
            self._console.refuse(say(error.sentence))
            return None
        if not isinstance(wish, Request):
            return wish
        self._answer(wish)
        return None

    def _make(self, move: Move) -> None:
        game = self._log.game
        event = decide(game, move)
        # A live throw gets its shares on the way.
        if isinstance(event, Refusal) and not isinstance(event, SharesNeeded):
            self._console.refuse(refusal_text(event, game))
        elif all(map(self._console.confirm, self._questions(game, move))):
            self._play(move)
            if isinstance(event, TakenBack) and self._console.interactive:
                self._console.tell(happened(event, game, self._log.game))

    def _questions(self, game: Game, move: Move) -> list[str]:
        questions = []
        if self._coached and not game.throw_due and not isinstance(move, Undo):
            from knobeln_cli.views.strategy.advice import coaching

            questions += coaching(game, move)
        if closes_real_game(game, move):
            questions.append(_("This is the very last box, so it cannot be taken back. Fill it?"))
        return questions

    def _answer(self, request: Request) -> None:
        game, width = self._log.game, terminal.width()
        match request.word:
            case Word.QUIT:
                raise Leave
            case Word.CARD:
                self._console.page(card(game, width, playing=True))
            case Word.RULES:
                self._console.page(rules(width))
            case Word.HINT:
                self._hint(game)
            case Word.SAVE:
                self._save(request.file)
            case _:
                self._console.page(prompt_help(width))

    def _hint(self, game: Game) -> None:
        if game.source.live:
            self._console.refuse(_("There are no hints in a live game. Review it afterwards."))
        elif game.throw_due:
            self._console.refuse(refusal_text(ThrowFirst(), game))
        else:
            from knobeln_cli.views.strategy.advice import hint

            self._console.tell(*hint(game))

    def _save(self, file: str) -> None:
        if not file:
            self._console.tell(_("Every move is saved already, in {file}", file=self._log.path))
            return
        try:
            save_copy(Path(expanduser(file)), self._log.history.lines)  # noqa: PTH111 (Path raises on ~nobody)
        except KnobelnError as error:
            if not self._console.interactive:
                raise
            self._console.refuse(say(error.sentence))
        else:
            self._console.tell(_("A copy is now in {file}", file=file))


def closes_real_game(game: Game, move: Move) -> bool:
    """Whether the move makes typed dice final."""
    event = decide(game, move)
    return game.source.typed and not isinstance(event, Refusal) and evolve(game, event).over
