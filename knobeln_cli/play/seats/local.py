"""The seats of a game at one terminal: one person, and any computer players."""

from collections.abc import Callable, Sequence
from functools import partial

from knobeln_cli.play.consoles.console import Console
from knobeln_cli.play.exits import NoBotMove
from knobeln_cli.strategy.players.bot import Bot, bot_move
from knobeln_cli.strategy.players.levels import LEVELS, Level
from knobeln_cli.strategy.solver.background import start_solving
from knobeln_cli.views.base.language import _
from knobeln_events import Game, KnobelnError, Move
from knobeln_events.game.decide import attempt
from knobeln_events.storage.recorder import Recorder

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
        tried = attempt(game, _choose(bot, level, game))
        question = _("{player} now fills the very last box. Are the dice typed right?", player=game.player)
        if ends_real_game(tried) and not console.confirm(question):
            person.take_back()
        else:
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
        raise NoBotMove.saying(error.sentence) from None
