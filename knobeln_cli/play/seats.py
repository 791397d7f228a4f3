"""Who moves at this terminal. A typed line is read, parsed, tried and played here, in that order."""

from collections.abc import Callable, Sequence
from os.path import expanduser
from pathlib import Path
from typing import assert_never

from knobeln_cli.language import _, say
from knobeln_cli.players.bot import LEVELS, Bot, bot_move
from knobeln_cli.solver.waiting import start_solving, wait_for_solver
from knobeln_cli.wording.card import card
from knobeln_cli.wording.rules import rules_text
from knobeln_cli.wording.story import fingerprints, happened
from knobeln_events import Game, KnobelnError, Log, Rolled, TakenBack
from knobeln_events.game.decide import allowed, attempt
from knobeln_events.game.moves import Choice, End, EnterDice, Move, Resign, Undo
from knobeln_events.game.refusals import SharesNeeded, ThrowFirst
from knobeln_events.log import Recorder, save_copy

from .console import Console, EndOfInput, Leave
from .pad_parser import Column, column_owner
from .parser import Request, parse
from .tips import prompt_help, refusal_text, tips
from .words import NotUnderstood, Word


class Person:
    """Whoever is at the keyboard. In a live game, `send` hands their moves to the network."""

    def __init__(
        self,
        recorder: Recorder,
        console: Console,
        send: Callable[[Move], object] | None = None,
        *,
        coached: bool = False,
    ) -> None:
        self._recorder, self._console, self._coached = recorder, console, coached
        self._send = send or recorder.play
        self._box_by_box: list[Game] = []  # these look as if a column had been typed

    def act(self) -> None:
        """Read one line, and do what it says."""
        game, console = self._recorder.game, self._console
        console.show(
            self._recorder.history, *((tips(game), self._offers(game)) if console.interactive else ())
        )
        try:
            line = console.read(_("Close the pad?") + " " if game.over else f"{game.player}> ")
        except EndOfInput:
            if not game.over:
                raise
            line = str(End())
        if moves := parse_or_answer(line, self._recorder, console):
            self._move(game, moves)

    def wants_to_resign(self, player: str) -> bool:
        question = _("{player} would take no more turns, and rank below all who stay. Resign?", player=player)
        return self._console.confirm(question)

    def _offers(self, game: Game) -> list[str]:
        """The words that would help now."""
        hint = ["hint"] if game.choosing and not game.source.live else []
        return [*hint, *(["undo"] if allowed(game, Undo()) else []), "help", "quit"]

    def _move(self, game: Game, moves: list[Move]) -> None:
        if moves != [Undo()]:
            if self._play(game, moves) and isinstance(moves, Column):
                self._console.tell(*moves.answer)
            elif self._recorder.game is not game and column_owner(self._recorder.game):
                self._box_by_box.append(self._recorder.game)
        elif (owner := column_owner(game)) and not any(game is each for each in self._box_by_box):
            self._take_back(game, game.rules.rounds, _("Taken back: {player}'s column.", player=owner))
        else:
            self._take_back(game, 1)

    def _take_back(self, game: Game, events: int, told: str = "") -> None:
        if self._play(game, [Undo()] * events) and self._console.interactive:
            first = game.steps()[-events][1]
            self._console.tell(told or happened(TakenBack(game.player), first, self._recorder.game))

    def _play(self, game: Game, moves: Sequence[Move]) -> bool:
        """False if the moves are refused, or the person thinks better of them."""
        tried, move, questions = attempt(game, *moves), moves[-1], []
        if tried.refusal and not isinstance(tried.refusal, SharesNeeded):  # the network collects those
            self._console.refuse(refusal_text(tried.refusal, tried.game, tried.refused))
            return False
        if self._coached and game.choosing and isinstance(move, Choice):
            from knobeln_cli.coach.advice import coaching

            questions += coaching(game, move)
        if _too_late_for_typos(tried.game):
            questions.append(_("This is the very last box, so it cannot be taken back. Fill it?"))
        sure = (
            self.wants_to_resign(game.player)
            if move == Resign()
            else all(map(self._console.confirm, questions))
        )
        if sure:
            self._send(*moves)
        return sure


class LocalSeats(Person):
    """All the seats of a game at one terminal. Each has its bot, or None if a person plays it."""

    def __init__(
        self,
        recorder: Recorder,
        console: Console,
        bots: Sequence[Bot | None],
        levels: Sequence[str | None],
        *,
        coached: bool = False,
    ) -> None:
        super().__init__(recorder, console, coached=coached)
        self._bots, self._levels, game = bots, levels, recorder.game
        if console.interactive and (game.throw_due or game.thrown):
            start_solving(game.rules, game.start.jokers)  # anyone may ask for a hint

    def act(self) -> None:
        game, console = self._recorder.game, self._console
        if not (bot := self._bots[game.seat]) or (game.throw_due and game.source.typed):
            super().act()  # a person types a computer's real dice too
            return
        offers = [word for word in self._offers(game) if word != "hint"]
        console.show(self._recorder.history, [_("{player} is playing.", player=game.player)], offers)
        # With real dice, an undo can wait until the next throw is typed.
        if (line := console.pause(undo="undo" in offers and not game.source.typed)) is not None:
            if moves := parse_or_answer(line, self._recorder, console):
                self._move(game, moves)
            return
        if game.choosing and (level := LEVELS.get(self._levels[game.seat] or "")):
            wait_for_solver(game.rules, game.start.jokers, chances=level.plays_to_win)
        move = bot_move(bot, game)
        question = _("{player} now fills the very last box. Are the dice typed right?", player=game.player)
        if _too_late_for_typos(attempt(game, move).game) and not console.confirm(question):
            self._take_back(game, 1)
        else:
            self._recorder.play(move)

    def _offers(self, game: Game) -> list[str]:
        return [word for word in super()._offers(game) if word != "undo" or not self._move_stands(game)]

    def _move(self, game: Game, moves: list[Move]) -> None:
        if moves == [Undo()] and self._console.interactive and self._move_stands(game):
            self._console.refuse(_("The computer's moves stand. Yours can be undone until it throws."))
        elif not self._bots[game.seat] or isinstance(moves[0], EnterDice | Undo):
            super()._move(game, moves)
        else:
            self._console.refuse(
                _("{player} chooses its own moves. Type only what its dice show.", player=game.player)
                if game.source.typed
                else _("It is not your turn.")
            )

    def _take_back(self, game: Game, events: int, told: str = "") -> None:
        """With real dice, the computer's choices go with the throw before them, or it would repeat them."""
        earlier = game
        while game.source.typed and earlier.before and self._computer_chose(earlier):
            earlier, events = earlier.before, events + 1
        super()._take_back(game, events, told)

    def _computer_chose(self, game: Game) -> bool:
        """True if the latest event was a computer player's choice."""
        return bool(game.before and self._bots[game.before.seat]) and not isinstance(game.last, Rolled)

    def _move_stands(self, game: Game) -> bool:
        return not game.source.typed and self._computer_chose(game)


def _too_late_for_typos(game: Game) -> bool:
    return game.source.typed and game.over


def parse_or_answer(line: str, recorder: Recorder, console: Console) -> list[Move]:
    """The moves that a line asks for. Anything else is answered or refused here."""
    game = recorder.game
    try:
        if not isinstance(request := parse(line, game), Request):
            return request
        match request.word:
            case Word.QUIT:
                raise Leave
            case Word.CARD:
                console.page(lambda width: card(game, width, playing=True, ranks=True))
            case Word.RULES:
                console.page(lambda width: rules_text(game.rules, game.start.jokers, width))
            case Word.HELP:
                console.page(lambda width: prompt_help(game, width, saved=isinstance(recorder, Log)))
            case Word.WHO:
                console.tell(fingerprints(game.start.players) if game.source.live else ", ".join(game.names))
            case Word.HINT:
                _hint(request.rest, game, console)
            case Word.SAVE:
                _save(request.rest, recorder, console)
            case _:
                assert_never(request.word)
    except NotUnderstood as error:
        console.refuse(say(error.sentence))
    return []


def _hint(idea: str, game: Game, console: Console) -> None:
    if game.source.live:
        console.refuse(_("There are no hints in a live game. Review it afterwards."))
    elif game.throw_due:
        console.refuse(refusal_text(ThrowFirst(), game))
    elif not game.choosing:
        console.refuse(_("A pad does not know the throws. For a hint, run: knobeln advise 13356"))
    elif (move := _idea(idea, game) if idea else None) and (refusal := attempt(game, move).refusal):
        console.refuse(refusal_text(refusal, game))
    else:
        from knobeln_cli.coach.advice import hint_view

        console.tell(hint_view(game, move))


def _idea(text: str, game: Game) -> Move:
    moves = parse(text, game)
    if isinstance(moves, Request) or not isinstance(moves[0], Choice):
        raise NotUnderstood("A hint judges a hold, a joker or a box, as in: hint 66, or hint fh.")
    return moves[0]


def _save(file: str, recorder: Recorder, console: Console) -> None:
    if not isinstance(recorder, Log):
        console.refuse(_("A retry is never saved, so that it cannot pass for the game."))
    elif not file:
        console.tell(_("Every move is saved already, in {file}", file=recorder.path))
    else:
        try:
            save_copy(Path(expanduser(file)), recorder.history.lines)  # noqa: PTH111 (Path raises on ~nobody)
        except KnobelnError as error:
            if not console.interactive:
                raise
            console.refuse(say(error.sentence))
        else:
            console.tell(_("A copy is now in {file}", file=file))
