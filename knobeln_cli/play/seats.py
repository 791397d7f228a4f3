"""Who moves in a game at one terminal: a person at the keyboard, or a computer player."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from os.path import expanduser
from pathlib import Path
from typing import assert_never

from knobeln_cli.language import _, say
from knobeln_cli.players.bot import Bot, bot_move
from knobeln_cli.players.levels import LEVELS, Level
from knobeln_cli.solver.waiting import start_solving
from knobeln_cli.wording.card import card
from knobeln_cli.wording.rules import rules_text
from knobeln_cli.wording.story import fingerprints, happened
from knobeln_events import (
    End,
    EnterDice,
    Game,
    KnobelnError,
    Log,
    Move,
    Refusal,
    Resign,
    Rolled,
    TakenBack,
    Undo,
    decide,
)
from knobeln_events.game.decide import Attempt, allowed, attempt
from knobeln_events.game.moves import Choice
from knobeln_events.game.refusals import SharesNeeded, ThrowFirst
from knobeln_events.log import Recorder, save_copy

from .console import Console, EndOfInput, Leave
from .pad_parser import Column, column_owner
from .parser import Request, parse
from .tips import prompt_help, refusal_text, tips
from .words import NotUnderstood, Word


def parse_or_answer(line: str, recorder: Recorder, console: Console) -> list[Move]:
    """The moves that a line asks for. Anything else is answered or refused here."""
    try:
        parsed = parse(line, recorder.game)
        if not isinstance(parsed, Request):
            return parsed
        _answer(parsed, recorder, console)
    except NotUnderstood as error:
        console.refuse(say(error.sentence))
    return []


def _answer(request: Request, recorder: Recorder, console: Console) -> None:
    game = recorder.game
    match request.word:
        case Word.QUIT:
            raise Leave
        case Word.CARD:
            console.page(lambda width: card(game, width, playing=True))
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


def _hint(idea: str, game: Game, console: Console) -> None:
    if game.source.live:
        console.refuse(_("There are no hints in a live game. Review it afterwards."))
    elif not game.source.has_throws:
        console.refuse(_("A pad does not know the throws. For a hint, run: knobeln advise 13356"))
    elif game.throw_due:
        console.refuse(refusal_text(ThrowFirst(), game))
    elif (move := _idea(idea, game) if idea else None) and isinstance(refusal := decide(game, move), Refusal):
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
        elif moves and self._play(moves):
            if isinstance(moves, Column):
                console.tell(*moves.answer)
            elif column_owner(self._recorder.game):
                self._box_by_box.append(self._recorder.game)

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
            self._recorder.play(*moves)
        return True

    def _confirmed(self, move: Move, tried: Attempt) -> bool:
        game, questions = self._recorder.game, []
        if isinstance(move, Resign):
            return self.wants_to_resign(game.player)
        if self._coached and game.throws and not game.throw_due and isinstance(move, Choice):
            from knobeln_cli.coach.advice import coaching

            questions += coaching(game, move)
        if ends_real_game(tried):
            questions.append(_("This is the very last box, so it cannot be taken back. Fill it?"))
        return all(map(self._console.confirm, questions))


def ends_real_game(tried: Attempt) -> bool:
    """After the end of a game with real dice, no typo can be fixed."""
    return tried.game.source.typed and tried.game.over


def local_seats(
    recorder: Recorder,
    console: Console,
    bots: Sequence[Bot | None],
    levels: Sequence[str | None],
    *,
    coached: bool = False,
) -> Callable[[], None]:
    """Seat everyone at this terminal. The function that it returns lets the mover act."""
    person = Person(
        recorder, console, computers=[seat for seat, bot in enumerate(bots) if bot], coached=coached
    )

    def computer(bot: Bot, level: Level | None) -> None:
        game = recorder.game
        if game.throw_due and game.source.typed:
            person.act()  # to type the faces
            return
        offers = person.offers()
        console.show(recorder.history, [_("{player} is playing.", player=game.player)], offers)
        # With real dice, an undo can wait until the next throw is typed.
        if (line := console.pause(undo="undo" in offers and not game.source.typed)) is not None:
            person.answer(line)
            return
        move = _choose(bot, level, game)
        question = _("{player} now fills the very last box. Are the dice typed right?", player=game.player)
        if ends_real_game(attempt(game, move)) and not console.confirm(question):
            person.take_back()
        else:
            recorder.play(move)

    seats = [
        partial(computer, bot, LEVELS.get(level or "")) if bot else person.act
        for bot, level in zip(bots, levels, strict=True)
    ]
    if console.interactive and recorder.game.source.has_throws:
        start_solving(recorder.game.rules, recorder.game.start.jokers)  # anyone may ask for a hint
    return lambda: seats[recorder.game.seat]()


def _choose(bot: Bot, level: Level | None, game: Game) -> Move:
    if level and not game.throw_due:
        from knobeln_cli.solver.waiting import wait_for_solver

        wait_for_solver(game.rules, game.start.jokers, chances=level.plays_to_win)
    return bot_move(bot, game)
