"""How well the win chances come true: python -m tests.benchmarks.chances [GAMES [PLAYERS]...]

Champions play games of two and of four. Every seat's chance after every line,
up to the last box, is a forecast. It exits 1 if a tenth of them is more than 3 points off.
"""

import os
import sys
from functools import partial

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from knobeln_cli.strategy.chances.win import chances_in
from knobeln_cli.strategy.players.contests import play_games
from knobeln_cli.strategy.players.level_bots import Champion
from knobeln_cli.strategy.players.levels import computer_players
from knobeln_cli.strategy.solver import cache
from knobeln_cli.workers import in_workers
from knobeln_events import new_game
from knobeln_events.game.rules import KNOBELN

BATCH = 25
TARGET = 3


class Forecasting(Champion):
    """Keeps the forecasts that it plays by, since making them again would double the time."""

    def __init__(self):
        super().__init__()
        self.known = {}

    def prepare(self, views):
        super().prepare(views)
        self.known |= self._turns


def sums(seats, numbers):
    """For each tenth: the number of forecasts, their sum, the wins, and the squared errors."""
    name = "calibration" if seats == 2 else "check"  # the estimates for more were fitted on the first name
    starts = [new_game(computer_players(["champion"] * seats), seed=f"{name} {n}") for n in numbers]
    found, bot = np.zeros((4, 10)), Forecasting()
    for game in play_games([bot] * seats, starts):
        *forecasts, result = chances_in(
            [*(before for before, _ in game.steps() if not before.over), game], bot.known
        )
        win = np.array([forecast.win for forecast in forecasts]).ravel()
        won, tenth = np.tile(result.win, len(forecasts)), np.minimum((win * 10).astype(int), 9)
        found += [np.bincount(tenth, weights, 10) for weights in (None, win, won, (win - won) ** 2)]
    return found


def main(games="5000", *players):
    cache.risk(KNOBELN, 3)
    worst, batches = 0, [range(int(games))[at : at + BATCH] for at in range(0, int(games), BATCH)]
    for seats in map(int, players or (2, 4)):
        count, forecast, won, squares = sum(in_workers(partial(sums, seats), batches))
        print(f"\n{games} games of {seats}, Brier score {squares.sum() / count.sum():.4f}\n")
        print("| tenth | forecasts | mean forecast | won |\n|---|---|---|---|")
        for at in np.flatnonzero(count):
            mean, share = forecast[at] / count[at], won[at] / count[at]
            print(
                f"| {10 * at} to {10 * at + 10}% | {count[at]:,.0f} | {mean:.1%} | {share:.1%} |", flush=True
            )
            worst = max(worst, 100 * abs(mean - share))
    print(f"\nThe largest gap is {worst:.1f} points, and the target is at most {TARGET}.")
    return int(worst > TARGET)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
