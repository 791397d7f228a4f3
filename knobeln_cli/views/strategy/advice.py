"""The best moves, and the wait for the solution that they come from."""

from collections.abc import Sequence
from functools import cache

from knobeln_cli.strategy.cache import load_solution
from knobeln_cli.strategy.handfuls import Values
from knobeln_cli.strategy.outlook import Option, advice
from knobeln_cli.strategy.position import Position
from knobeln_cli.strategy.review import BIG_LOSS
from knobeln_cli.views.base.language import _, decimal, title
from knobeln_cli.views.base.terminal import progress
from knobeln_cli.views.base.text import Text, grid
from knobeln_events import Game, Hold, Move, Score


@cache
def solved() -> Values:
    with progress(_("Solving the game, just this once")) as report:
        return load_solution(report)


def hint(game: Game) -> list[Text]:
    return options_grid(advice(solved(), Position.of(game))[:3], _("expected total"), game.card.total)


def coaching(game: Game, move: Move) -> list[str]:
    """The coach's question about a legal move, if it has one."""
    options = advice(solved(), Position.of(game))
    move = Hold(tuple(sorted(move.dice))) if isinstance(move, Hold) else move
    loss = next(option.loss for option in options if option.move == move)
    if loss < BIG_LOSS:
        return []
    best = move_text(options[0].move)
    return [_("That costs {loss} points against {best}. Play it anyway?", loss=decimal(loss), best=best)]


def move_text(move: Move) -> str:
    """As it can be typed at the prompt."""
    return title(move.box) if isinstance(move, Score) else str(move)


def options_grid(options: Sequence[Option], heading: str, banked: int = 0) -> list[Text]:
    rows = [[Text(word, "dim") for word in (_("move"), heading, _("loss"))]]
    for option in options:
        cells = move_text(option.move), decimal(banked + option.expected), decimal(option.loss)
        rows.append([Text(cell, "" if option.loss else "good") for cell in cells])
    return grid(rows, "<>>")
