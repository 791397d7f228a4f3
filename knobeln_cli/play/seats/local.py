"""The seats of a game at one terminal: one person, and any computer players."""

from collections.abc import Callable, Sequence
from functools import partial

from knobeln_cli.play.consoles.console import Console
from knobeln_cli.play.exits import NoBotMove
from knobeln_cli.strategy.players.bot import Bot, bot_move
from knobeln_cli.strategy.players.levels import LEVELS, Level
from knobeln_cli.strategy.solver.background import start_solving
from knobeln_cli.views.base.language import _
from knobeln_events import Game, KnobelnError, Move, TakenBack, Undo
from knobeln_events.game.decide import allowed, attempt
from knobeln_events.storage.recorder import Recorder
from knobeln_events.verify.history import History

from .person import Person, ends_real_game


def local_seats(
    recorder: Recorder,
    console: Console,
    bots: Sequence[Bot | None],
    levels: Sequence[str | None],
    *,
    coached: bool = False,
) -> Callable[[], None]:
    """Seat everyone at this terminal. The function that it returns lets the mover act."""
    person = Person(recorder, console, coached=coached)

    def computer(bot: Bot, level: Level | None) -> None:
        game = recorder.game
        if game.throw_due and game.source.typed:
            person.act()  # to type the faces
            return
        tried = attempt(game, _choose(bot, level, game))
        if console.interactive and (_may_undo(recorder.history) or ends_real_game(tried)):
            if not person.lets_computer_go_on():
                return
        else:
            console.show(recorder.history, [_("{player} is playing.", player=game.player)])
            console.pause()
        recorder.record(tried)

    seats = [
        partial(computer, bot, LEVELS.get(level or "")) if bot else person.act
        for bot, level in zip(bots, levels, strict=True)
    ]
    if console.interactive and recorder.game.source.has_throws:
        start_solving(recorder.game.rules, recorder.game.start.jokers)  # anyone may ask for a hint
    return lambda: seats[recorder.game.seat]()


def _choose(bot: Bot, level: Level | None, game: Game) -> Move:
    if level and not game.throw_due:
        from knobeln_cli.views.strategy.waiting import wait_for_solver

        wait_for_solver(game.rules, game.start.jokers, chances=level.plays_to_win)
    try:
        return bot_move(bot, game)
    except KnobelnError as error:
        raise NoBotMove(error.sentence.template, **error.sentence.values) from None


def _may_undo(history: History) -> bool:
    """True right after a person's turn, and while they are taking moves back."""
    game = history.game
    after_a_person = not game.throws and game.before and not game.start.players[game.before.seat].bot
    return bool(after_a_person and allowed(game, Undo())) or isinstance(history.lines[-1].event, TakenBack)
