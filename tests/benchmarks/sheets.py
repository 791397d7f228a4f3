"""`import` of many games, against few."""

import csv
import random
from itertools import count

from knobeln_events.game.rules import KNOBELN

from .measure import Row, knobeln, medians, megabytes, ratio


def sheet(file, games):
    """The worst case for names and for finding a game again: the same four players, all on one day."""
    chance = random.Random(games)
    with file.open("w", newline="") as opened:
        writer = csv.writer(opened)
        writer.writerow(["Game", "Player", *KNOBELN.boxes])
        for game in range(games):
            for name in "Anna", "Bo", "Cleo", "Dan":
                writer.writerow(
                    [game, name, *(chance.choice(KNOBELN.possible_points(b)) for b in KNOBELN.boxes)]
                )
    return file


def rows(folder, games=200):
    outs = (folder / f"imported-{number}" for number in count())
    many, few = sheet(folder / "many.csv", 10 * games), sheet(folder / "few.csv", games)

    def importing(file):
        return lambda: knobeln("import", file, "--out", next(outs))()

    yield ratio(
        f"`import` of {10 * games:,} games, to {games}", *medians(1, importing(many), importing(few)), 11
    )
    peak = megabytes("import", many, "--out", next(outs))
    yield Row("its memory", f"{peak:.0f} MB", peak, 200, unit=" MB")
