"""Who plays each seat of a game at one terminal."""

from collections.abc import Callable, Sequence

from knobeln_cli.play.consoles.console import Console
from knobeln_cli.play.practice import Practice
from knobeln_cli.strategy.players.bot import Bot
from knobeln_cli.strategy.players.levels import LEVELS
from knobeln_cli.strategy.solver.background import start_solving
from knobeln_events import Log

from .computer import Computer
from .person import Person


def local_seats(
    log: Log | Practice,
    console: Console,
    bots: Sequence[Bot | None],
    levels: Sequence[str | None],
    *,
    coached: bool = False,
) -> Callable[[], None]:
    """Seat everyone at this terminal. The function that it returns lets the mover act."""
    person = Person(log, console, log.play, coached=coached)
    seats = [
        Computer(log, console, bot, LEVELS.get(level or ""), person) if bot else person
        for bot, level in zip(bots, levels, strict=True)
    ]
    if console.interactive and not log.game.source.pad:
        start_solving()  # anyone may ask for a hint
    return lambda: seats[log.game.seat].act()
