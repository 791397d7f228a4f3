"""The two charts, in per cent of their width and height: win chances as bands, and ratings as lines."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from math import ceil, floor
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:  # the season page needs no solver
    from knobeln_cli.strategy.review.turning_points import Step

MOST_MARKS = 6  # as many as fit a phone's width with room for a finger on each
_WIDE_ROOM = 7  # for a finger, in the narrowest chart that counts as wide
_MOST_POINTS = 200  # on a line of ratings
_MOST_GAPS = 6  # between the levels of ratings


class Chart(Struct, frozen=True):
    rounds: int
    places: list[float]  # of each step
    edges: list[str]  # each seat's upper edge, as the points of a line
    pins: list[float]  # of each mark's button on a phone, where it may stand well to the side of its step
    wide_pins: list[float]


class RatingChart(Struct, frozen=True):
    levels: list[tuple[int, float]]  # round ratings, each with its height
    lines: dict[str, str]  # for each name, the points of its line


def chart(steps: Sequence["Step"], marked_steps: Sequence[int]) -> Chart:
    places, rounds = _places(steps)
    edges = [
        _line(places, [round(100 * sum(step.chances.win[:seat]), 1) for step in steps])
        for seat in range(len(steps[0].chances.win))
    ]
    marked = [places[step] for step in marked_steps]
    return Chart(rounds, places, edges, spread(marked, 100 / MOST_MARKS), spread(marked, _WIDE_ROOM))


def rating_chart(names: Sequence[str], games: Sequence[Mapping[str, float]], first: int) -> RatingChart:
    """`games` has the new ratings of each game's players. A line begins with its player's first game."""
    every = [first, *(rating for game in games for rating in game.values())]
    gap = 10
    while (high := ceil(max(every) / gap + 0.01)) - (low := floor(min(every) / gap - 0.01)) > _MOST_GAPS:
        gap = gap * 5 // 2 if str(gap).startswith("2") else gap * 2

    def height(rating: float) -> float:
        return round(100 * (high - rating / gap) / (high - low), 1)

    def line(name: str) -> str:
        start = next(at for at, game in enumerate(games) if name in game)
        points, rating = {start: float(first)}, float(first)
        for at, game in enumerate(games[start:], start + 1):
            rating = game.get(name, rating)
            if at % ceil(len(games) / _MOST_POINTS) == 0 or at == len(games):
                points[at] = rating
        return _line([round(100 * at / len(games), 1) for at in points], list(map(height, points.values())))

    levels = [(level * gap, height(level * gap)) for level in range(low, high + 1)]
    return RatingChart(levels, {name: line(name) for name in names})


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


def _places(steps: Sequence["Step"]) -> tuple[list[float], int]:
    """All rounds are equally wide, so that their labels are evenly spaced."""
    rounds = max(step.game.round for step in steps[:-1] if not step.game.over)
    places = [0.0]
    for current, group in groupby(min(step.game.round, rounds) for step in steps[:-1]):
        count = len(list(group))
        places += (round(100 * (current - 1 + at / count) / rounds, 1) for at in range(1, count + 1))
    return places, rounds


def _line(places: Sequence[float], heights: Sequence[float]) -> str:
    return " ".join(
        f"{x:g},{y:g}"
        for at, (x, y) in enumerate(zip(places, heights, strict=True))
        if at in (0, len(places) - 1) or not heights[at - 1] == y == heights[at + 1]
    )
