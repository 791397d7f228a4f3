"""The lines at which a game turned."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from knobeln_cli.strategy.chances.forecast import DIGITS
from knobeln_cli.strategy.chances.win import Chances
from knobeln_events import Game, Resigned, Rolled, Scored

# "turn" is for a card whose throws are not known, so that nobody can tell luck from choice.
Cause = Literal["throw", "choice", "turn", "correction", "resignation"]

_CAUSES: dict[type, Cause] = {Rolled: "throw", Scored: "turn", Resigned: "resignation"}
_SMALLEST = 0.05
_MOST = 4


class Step(Struct, frozen=True):
    """A line that stands, with the game and everyone's chances after it."""

    line: int
    game: Game
    chances: Chances  # for no seat, where the order of play is not known

    def chance(self, seat: int) -> tuple[float, bool]:
        """A seat's chance to win, and whether it is exact, as it is for someone who has resigned."""
        return self.chances.win[seat], self.chances.exact or seat in self.game.resigned


class TurningPoint(Struct, frozen=True):
    """A line that changed one seat's chance to win by much."""

    step: int  # its place among the steps
    line: int
    round: int | None  # None after the last turn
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
    seats = [earlier.game.seat]
    by = _CAUSES.get(type(later.game.last)) if win_loss is None else "choice"
    if by is None:
        cards = zip(earlier.game.cards, later.game.cards, strict=True)
        seats, by = [seat for seat, (old, new) in enumerate(cards) if old.total != new.total], "correction"
    if not seats:
        return None
    seat = max(seats, key=lambda seat: abs(later.chances.win[seat] - earlier.chances.win[seat]))
    before, exact = earlier.chance(seat)
    after = later.chances.win[seat] if win_loss is None else max(round(before - win_loss, DIGITS), 0)
    if abs(after - before) < _SMALLEST:
        return None
    round_ = None if earlier.game.over else earlier.game.round
    return TurningPoint(at, later.line, round_, seat, by, before, after, exact)
