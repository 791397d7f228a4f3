"""How often the coach claims a habit or a trend that is not there, and how often it finds one that is.

Run it with: python -m tests.benchmarks.coach [CARDS]
"""

import random
import sys
from statistics import fmean

from knobeln_cli.coach.habits import recurring, trend
from tests.cli.coach.pupils import PLANTED, WITHOUT_HABITS, cards_of, misjudges

SEASONS = 200
SIZES = 5, 20, 100


def main(cards):
    chance, pools = random.Random(0), {}

    def seasons(pool, games):
        return [chance.sample(pool, games) for _ in range(SEASONS)]

    def row(name, pool, shares):
        lost = fmean(card.total for card in pool)
        print(f"| {name} | {lost:.0f} | {' | '.join(f'{fmean(each):.1%}' for each in shares)} |", flush=True)

    print(f"Without habits: any habit claimed in {SIZES} games, and any trend in 20")
    for name, choose in WITHOUT_HABITS.items():
        pool = pools[name] = cards_of(cards, choose)
        habits = [[bool(recurring(season)) for season in seasons(pool, games)] for games in SIZES]
        row(
            name,
            pool,
            [*habits, [abs(trend([card.total for card in each])) for each in seasons(pool, 20)]],
        )
    print(f"Planted in the first of those: found in {SIZES[:2]} games, and another habit claimed in 20")
    for habit, likes in PLANTED.items():
        pool = cards_of(cards // 5, misjudges(1), likes)
        found = [[set(recurring(one)) for one in seasons(pool, games)] for games in SIZES[:2]]
        row(
            habit,
            pool,
            [
                *([habit in each for each in size] for size in found),
                [bool(each - {habit}) for each in found[1]],
            ],
        )
    good, poor, *_ = pools.values()
    halves = zip(seasons(poor, 10), seasons(good, 10), strict=True)
    better = [trend([card.total for card in early + late]) == -1 for early, late in halves]
    print(f"From the second player to the first, after 10 games of 20: found {fmean(better):.1%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)
