"""The seat of someone at the keyboard."""

from collections.abc import Callable, Collection, Sequence

from knobeln_cli.play.consoles.console import Console
from knobeln_cli.play.exits import EndOfInput
from knobeln_cli.play.typed.pad_parser import column_owner
from knobeln_cli.views.base.language import _
from knobeln_cli.views.game.story import happened
from knobeln_cli.views.play.refusal import refusal_text
from knobeln_cli.views.play.tips import tips
from knobeln_events import End, EnterDice, Game, Move, Resign, Rolled, TakenBack, Undo
from knobeln_events.game.decide import Attempt, allowed, attempt
from knobeln_events.game.moves import Choice
from knobeln_events.game.refusals import SharesNeeded
from knobeln_events.storage.recorder import Recorder

from .requests import parse_or_answer


class Person:
    def __init__(
        self,
        recorder: Recorder,
        console: Console,
        send: Callable[[Move], object] | None = None,
        *,
        computers: Collection[int] = (),
        coached: bool = False,
    ) -> None:
        """In a live game, `send` hands a move to the network. `computers` are the seats that bots play."""
        self._recorder = recorder
        self._console = console
        self._send = send
        self._computers = computers
        self._coached = coached
        self._box_by_box: list[Game] = []  # these look as if a column had been typed

    def act(self) -> None:
        game, console = self._recorder.game, self._console
        console.show(self._recorder.history, tips(game) if console.interactive else (), self.offers())
        try:
            line = console.read(_("Close the pad?") + " " if game.over else f"{game.player}> ")
        except EndOfInput:
            if not game.over:
                raise
            line = str(End())
        self.answer(line)

    def offers(self) -> list[str]:
        """The words that would help now."""
        game = self._recorder.game
        if not self._console.interactive:
            return []
        choosing = game.throws and not game.throw_due and game.seat not in self._computers
        hint = ["hint"] if choosing and not game.source.live else []
        undo = ["undo"] if allowed(game, Undo()) and not self._computers_move_stands(game) else []
        return [*hint, *undo, "help", "quit"]

    def answer(self, line: str) -> None:
        """Do what a line says, or say why not."""
        game, console = self._recorder.game, self._console
        moves = parse_or_answer(line, self._recorder, console)
        if moves == [Undo()]:
            self.take_back()
        elif moves and game.seat in self._computers and not isinstance(moves[0], EnterDice):
            console.refuse(
                _("{player} chooses its own moves. Type only what its dice show.", player=game.player)
                if game.source.typed
                else _("It is not your turn.")
            )
        elif moves:
            self._play(moves)

    def take_back(self) -> None:
        """With real dice, the computer's choices go with the throw before them, or it would repeat them."""
        game = earlier = self._recorder.game
        if self._console.interactive and self._computers_move_stands(game):
            self._console.refuse(_("The computer's moves stand. Yours can be undone until it throws."))
            return
        if (owner := column_owner(game)) and not any(game is each for each in self._box_by_box):
            if self._play([Undo()] * game.rules.rounds) and self._console.interactive:
                self._console.tell(_("Taken back: {player}'s column.", player=owner))
            return
        moves = [Undo()]
        while game.source.typed and earlier.before and self._by_computer(earlier):
            earlier = earlier.before
            moves.append(Undo())
        if self._play(moves) and self._console.interactive:
            self._console.tell(happened(TakenBack(game.player), earlier, self._recorder.game))

    def wants_to_resign(self, player: str) -> bool:
        question = _("{player} would take no more turns, and rank below all who stay. Resign?", player=player)
        return self._console.confirm(question)

    def _by_computer(self, game: Game) -> bool:
        """True if the latest event was a computer player's choice."""
        return bool(game.before and game.before.seat in self._computers) and not isinstance(game.last, Rolled)

    def _computers_move_stands(self, game: Game) -> bool:
        return not game.source.typed and self._by_computer(game)

    def _play(self, moves: Sequence[Move]) -> bool:
        tried = attempt(self._recorder.game, *moves)
        if tried.refusal and not isinstance(tried.refusal, SharesNeeded):  # the network collects those
            self._console.refuse(refusal_text(tried.refusal, tried.game, tried.refused))
            return False
        if not self._confirmed(moves[-1], tried):
            return False
        if self._send:
            self._send(*moves)
        else:
            self._recorder.record(tried)
        if (
            len(moves) < tried.game.rules.rounds
            and not isinstance(moves[0], Undo)
            and column_owner(tried.game)
        ):
            self._box_by_box.append(self._recorder.game)
        return True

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
