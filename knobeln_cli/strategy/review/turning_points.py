"""The lines at which a game turned."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from knobeln_cli.strategy.chances.forecast import DIGITS
from knobeln_cli.strategy.chances.win import Chances
from knobeln_events import Corrected, Game, Resigned, Rolled, Scored

# "turn" is for a card whose throws are not known, so that nobody can tell luck from choice.
Cause = Literal["throw", "choice", "turn", "correction", "resignation"]

_SMALLEST = 0.05
_MOST = 4


class Step(Struct, frozen=True):
    """A line that stands, with the game and everyone's chances after it."""

    line: int
    game: Game
    chances: Chances


class TurningPoint(Struct, frozen=True):
    """A line that changed one seat's chance to win by much."""

    step: int  # its place among the steps
    line: int
    round: int
    seat: int
    by: Cause
    before: float
    after: float
    exact: bool


def turning_points(steps: Sequence[Step], win_losses: Mapping[int, float]) -> list[TurningPoint]:
    """The largest swings and the costliest choice, in the order of play. `win_losses` is by step."""
    swings = [swing for at in range(1, len(steps)) if (swing := _swing(steps, at, win_losses.get(at)))]
    swings.sort(key=lambda swing: -abs(swing.after - swing.before))
    choice = [swing for swing in swings if swing.by == "choice"][:1]
    return sorted({*swings[:_MOST], *choice}, key=lambda swing: swing.step)


def _swing(steps: Sequence[Step], at: int, win_loss: float | None) -> TurningPoint | None:
    earlier, later = steps[at - 1], steps[at]
    event = later.game.last
    seat = later.game.names.index(event.player) if isinstance(event, Corrected) else earlier.game.seat
    before = earlier.chances.win[seat]
    after = later.chances.win[seat] if win_loss is None else max(round(before - win_loss, DIGITS), 0)
    causes: dict[type, Cause] = {
        Rolled: "throw",
        Scored: "turn",
        Corrected: "correction",
        Resigned: "resignation",
    }
    by = causes.get(type(event)) if win_loss is None else "choice"
    if by is None or abs(after - before) < _SMALLEST:
        return None
    return TurningPoint(at, later.line, earlier.game.round, seat, by, before, after, earlier.chances.exact)
