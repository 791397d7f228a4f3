"""Play on from a line of a log, against computer players."""

import os

from msgspec.structs import replace

from knobeln_cli.strategy.players.bot import load_bot
from knobeln_cli.strategy.players.levels import LEVELS
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.story import shown_seed
from knobeln_cli.views.play.retry import comparison, dice_note
from knobeln_events import Game
from knobeln_events.game.sources import SOURCES
from knobeln_events.storage.recorder import Recorder
from knobeln_events.verify.history import History

from .consoles.console import Console
from .exits import Leave
from .seats.local import local_seats


def retry(real: History, earlier: History, seat: int, console: Console) -> None:
    """A computer player keeps its level, and the champion stands in for everyone else."""
    practice, since = Recorder(earlier.copy()), earlier.game
    if not shown_seed(real.game):
        practice.history.game = _with_new_seed(since)
    practice.play()  # a hold may be waiting for its throw
    levels = [player.bot if player.bot in LEVELS else "champion" for player in since.start.players]
    bots = [None if each == seat else load_bot(str(level)) for each, level in enumerate(levels)]
    act = local_seats(practice, console, bots, levels)
    where = _("You are {player}, after line {line}.", player=since.names[seat], line=earlier.lines[-1].number)
    console.tell(f"{where} {dice_note(real.game)}")

    def compared(width: int) -> list[Text]:
        return [
            *comparison(practice.history, real, since, seat),
            Text(dice_note(real.game), "dim"),
        ]

    try:
        while not practice.game.finished:
            act()
    except Leave:
        terminal.show(compared(terminal.width()))
    else:
        console.finish(practice.history, compared)


def _with_new_seed(game: Game) -> Game:
    """The same game with a random seed. Its earlier steps change too, as an undo returns to them."""
    start = replace(game.start, dice_source="seed", seed=os.urandom(16).hex())
    steps, earlier = [*(before for before, _after in game.steps()), game], None
    for step in steps:
        earlier = replace(step, start=start, source=SOURCES["seed"], before=earlier)
    assert earlier
    return earlier
