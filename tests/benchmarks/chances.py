"""How well the win chances come true, and what the champion gains by them.

Every seat's chance after every line, up to the last box, is a forecast. Among champions, this exits 1
if a tenth of them is more than 3 points off. With --expert, it gives the champion's share of the wins.

With two players, each throw's luck is taken off the result: the chance after it, less the mean over all
that could have come. That has a mean of 0 however wrong the chances are, so it only removes noise.
"""

import os
import sys
from functools import partial

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import click
import numpy as np

from knobeln_cli.commands.options import RULE_SET
from knobeln_cli.players.bot import computer_players, load_bot
from knobeln_cli.players.contests import play_games
from knobeln_cli.solver import solve as cache
from knobeln_cli.solver.chances import chances_in, forecasts, race_in
from knobeln_cli.workers import in_workers
from knobeln_events import Held, Rolled, new_game

BATCH = 20
TARGET = 3


class Forecasting:
    """The champion, keeping the forecasts that it plays by, since making them again would double the time."""

    def __init__(self):
        self.known = {}

    def for_turns(self, views):
        self.known |= forecasts(map(race_in, views))
        return [self.known[race_in(view)].best for view in views]


def judged(game, known):
    """By line and seat: the forecast, and the result without the luck that came after that line."""
    games = [*(before for before, _ in game.steps() if not before.over), game]
    known = known | forecasts(race for each in games[:-1] if (race := race_in(each)) not in known)
    win = np.array([chances.win for chances in chances_in(games, known)])
    luck = np.zeros_like(win)
    for at, before in enumerate(games[:-1]):
        if len(game.names) == 2 and isinstance(games[at + 1].last, Rolled):
            seat = before.seat
            mean = win[at, seat] if isinstance(before.last, Held) else known[race_in(before)].start
            luck[at] = (win[at + 1, seat] - mean) * np.where(np.arange(2) == seat, 1, -1)
    return win[:-1], (win[-1] - luck[::-1].cumsum(axis=0)[::-1])[:-1]


def calibration(seats, settings, numbers):
    """For each game and tenth: the number of forecasts, their sum, and the wins."""
    name = "calibration" if seats == 2 else "check"  # the estimates for more were fitted on the first name
    starts = [
        new_game(computer_players(["champion"] * seats), seed=f"{name} {n}", **settings) for n in numbers
    ]
    found, bot = [], Forecasting()
    for game, _ in play_games([bot] * seats, starts):
        win, won = map(np.ravel, judged(game, bot.known))
        found.append(
            [np.bincount(np.minimum(win * 10, 9).astype(int), each, 10) for each in (None, win, won)]
        )
    return found


def shares(settings, numbers):
    """For each seed, the champion's mean result from both seats."""
    found = np.zeros(len(numbers))
    for seat, step in enumerate((1, -1)):
        players, champion = computer_players(["champion", "expert"][::step]), Forecasting()
        starts = [new_game(players, seed=f"champion {n}", **settings) for n in numbers]
        games = play_games([champion, load_bot("expert")][::step], starts)
        found += [judged(game, champion.known)[1][0, seat] / 2 for game, _ in games]
    return found


@click.command(help=__doc__)
@click.option("--games", default=500)
@click.option("--players", default=2)
@click.option("--rules", default="knobeln", type=RULE_SET)
@click.option("--jokers", type=int)
@click.option("--expert", is_flag=True)
def main(games, players, rules, jokers, expert):
    settings = {"rules": rules, "jokers": rules.jokers if jokers is None else jokers}
    cache.risk(rules, settings["jokers"])
    work = partial(shares, settings) if expert else partial(calibration, players, settings)
    found = np.concatenate(
        list(in_workers(work, [range(games)[at : at + BATCH] for at in range(0, games, BATCH)]))
    )
    if expert:
        error = found.std(ddof=1) / games**0.5
        print(f"The champion's share is {found.mean():.2%}, with a standard error of {error:.2%}.")
        return
    count, forecast, won = found.sum(axis=0)
    gaps = (won - forecast) / count
    # The forecasts of one game rise and fall together, so the error is taken over the games.
    errors = np.linalg.norm(found[:, 2] - found[:, 1] - gaps * found[:, 0], axis=0) / count
    print("| tenth | forecasts | mean forecast | won | standard error |\n|---|---|---|---|---|")
    for at, row in enumerate(zip(count, forecast / count, won / count, errors, strict=True)):
        print("| {} to {}% | {:,.0f} | {:.1%} | {:.1%} | {:.2%} |".format(10 * at, 10 * at + 10, *row))
    worst = 100 * abs(gaps).max()
    print(f"\nThe largest gap is {worst:.1f} points, and the target is at most {TARGET}.")
    sys.exit(int(worst > TARGET))


if __name__ == "__main__":
    main()
