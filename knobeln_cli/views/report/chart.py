"""Everyone's win chances as stacked bands, in per cent of the chart's width and height."""

from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct

from knobeln_cli.strategy.review.turning_points import Step

from .moments import MOST_MARKS, Mark

_WIDE_ROOM = 7  # for a finger, in the narrowest chart that counts as wide


class Chart(Struct, frozen=True):
    rounds: int
    places: list[float]  # of each step
    edges: list[str]  # each seat's upper edge, as the points of a line
    pins: list[float]  # of each mark's button on a phone, where it may stand well to the side of its step
    wide_pins: list[float]


def chart(steps: Sequence[Step], marks: Sequence[Mark]) -> Chart:
    places, rounds = _places(steps)
    edges = [
        _edge(places, [round(100 * sum(step.chances.win[:seat]), 1) for step in steps])
        for seat in range(len(steps[0].chances.win))
    ]
    marked = [places[mark.step] for mark in marks]
    return Chart(rounds, places, edges, spread(marked, 100 / MOST_MARKS), spread(marked, _WIDE_ROOM))


def spread(places: Sequence[float], room: float) -> list[float]:
    """Move ascending places apart until each has `room` to itself between 0 and 100."""
    moved = list(places)
    for at, place in enumerate(moved):
        moved[at] = max(place, moved[at - 1] + room if at else room / 2)
    limit = 100 - room / 2
    for at in reversed(range(len(moved))):
        moved[at] = min(moved[at], limit)
        limit = moved[at] - room
    return [round(place, 2) for place in moved]


def _places(steps: Sequence[Step]) -> tuple[list[float], int]:
    """All rounds are equally wide, so that their labels are evenly spaced."""
    rounds = max(step.game.round for step in steps[:-1] if not step.game.over)
    places = [0.0]
    for current, group in groupby(min(step.game.round, rounds) for step in steps[:-1]):
        count = len(list(group))
        places += (round(100 * (current - 1 + at / count) / rounds, 1) for at in range(1, count + 1))
    return places, rounds


def _edge(places: Sequence[float], heights: Sequence[float]) -> str:
    return " ".join(
        f"{x:g},{y:g}"
        for at, (x, y) in enumerate(zip(places, heights, strict=True))
        if at in (0, len(places) - 1) or not heights[at - 1] == y == heights[at + 1]
    )
