"""Play on from a line of a log, against computer players."""

from knobeln_cli.strategy.players.bot import load_bot
from knobeln_cli.strategy.players.levels import LEVELS
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.play.retry import comparison, dice_note
from knobeln_events.verify.history import History

from .consoles.console import Console
from .exits import Leave
from .practice import Practice
from .seats.local import local_seats


def retry(real: History, earlier: History, seat: int, console: Console) -> None:
    """A computer player keeps its level, and the champion stands in for everyone else."""
    practice, since = Practice(earlier), earlier.game
    levels = [player.bot if player.bot in LEVELS else "champion" for player in since.start.players]
    bots = [None if each == seat else load_bot(str(level)) for each, level in enumerate(levels)]
    act = local_seats(practice, console, bots, levels)
    where = _("You are {player}, after line {line}.", player=since.names[seat], line=earlier.lines[-1].number)
    console.tell(f"{where} {dice_note(practice.fresh_dice)}")

    def compared(width: int) -> list[Text]:
        return [
            *comparison(practice.game, real.game, since, seat),
            Text(dice_note(practice.fresh_dice), "dim"),
        ]

    try:
        while not practice.game.finished:
            act()
    except Leave:
        terminal.show(compared(terminal.width()))
    else:
        console.finish(practice.history, compared)
