"""Each player's expected final total through the game, in per cent of the chart's width and height."""

import math
from collections.abc import Sequence

from msgspec import Struct

from knobeln_cli.strategy.review import BIG_LOSS, Moment, Review
from knobeln_cli.views.strategy.review import moment_text
from knobeln_events import Game

_BIG_LUCK = 10
_MOST_MARKS = 4  # of each kind for each player; more would hide the lines


class Mark(Struct):
    x: float
    y: float
    step: int
    mistake: bool
    text: str


class Curve(Struct):
    name: str
    points: str
    marks: list[Mark]


class Chart(Struct):
    curves: list[Curve]
    levels: list[tuple[float, int]]
    rounds: list[tuple[float, int]]


def chart(game: Game, reviews: Sequence[Review]) -> Chart:
    values = [reviews[0].par, *(moment.expected for review in reviews for moment in review.moments)]
    grain = 50 if max(values) - min(values) > 120 else 20
    low, high = math.floor(min(values) / grain) * grain, (math.floor(max(values) / grain) + 1) * grain
    steps = game.steps()

    def x(step: int) -> float:
        return round(100 * step / max(len(steps), 1), 2)

    def y(value: float) -> float:
        return round(100 * (high - value) / (high - low), 2)

    curves = []
    for review in reviews:
        corners, value = [(0, review.par)], review.par
        for moment in review.moments:
            corners += [(moment.step - 1, value), (moment.step, value := moment.expected)]
        points = " ".join(
            f"{x(step):g},{y(at):g}" for step, at in dict.fromkeys([*corners, (len(steps), value)])
        )
        marks = [
            Mark(
                x(m.step),
                y(m.expected),
                m.step,
                m.move is not None,
                f"{review.name}: {moment_text(m).strip()}",
            )
            for m in _notable(review)
        ]
        curves.append(Curve(review.name, points, marks))
    starts = [
        (at, before)
        for at, (before, after) in enumerate(steps)
        if not (before.throws or before.seat or after.finished)
    ]
    return Chart(
        curves,
        [(y(level), level) for level in range(low, high + 1, grain)],
        [(x(at), g.round) for at, g in starts],
    )


def _notable(review: Review) -> list[Moment]:
    slips = [slip for slip in review.slips[:_MOST_MARKS] if slip.change <= -BIG_LOSS]
    lucky = [throw for throw in review.throws[:_MOST_MARKS] if throw.change >= _BIG_LUCK]
    return sorted(slips + lucky, key=lambda moment: moment.step)
