"""The score card, with what each box held at each step."""

from collections.abc import Sequence

from msgspec import Struct

from knobeln_cli.views.base.language import title
from knobeln_events import Box, Game
from knobeln_events.game.rules import BOXES

from .fault import FaultMark
from .turns import ListedTurn


class Cell(Struct, frozen=True):
    points: int | None
    changes: list[tuple[int, int | None]]  # each step at which the points changed, and to what
    turn: ListedTurn | None  # that filled it
    faulty: bool

    @property
    def corrected(self) -> bool:
        return self.turn is not None and (len(self.changes) > 1 or self.changes[0][0] > self.turn.step)


class Row(Struct, frozen=True):
    title: str
    cells: list[Cell]


def card_rows(game: Game, turns: Sequence[ListedTurn], fault: FaultMark | None) -> list[Row]:
    steps, filled_in = game.steps(), {(turn.seat, turn.box): turn for turn in turns}

    def cell(seat: int, box: Box) -> Cell:
        changes = [
            (step, after.cards[seat][box])
            for step, (before, after) in enumerate(steps, 1)
            if after.cards[seat][box] != before.cards[seat][box]
        ]
        faulty = fault is not None and fault.box == (seat, box)
        return Cell(game.cards[seat][box], changes, filled_in.get((seat, box)), faulty)

    return [Row(title(box), [cell(seat, box) for seat in range(len(game.cards))]) for box in BOXES]
