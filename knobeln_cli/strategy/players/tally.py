"""One player's results over many games."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

from msgspec import Struct

from knobeln_events import Game


class Finish(NamedTuple):
    total: int
    share: float  # of first place: 1/k for each of k winners

    @classmethod
    def of(cls, game: Game, seat: int) -> Self:
        ranks = game.ranks
        return cls(game.cards[seat].total, (ranks[seat] == 1) / ranks.count(1))


class Tally(Struct):
    """It counts each value, so its size does not grow with the games."""

    name: str
    totals: Counter[int]
    shares: Counter[float]  # the mean share in each seed's games
    wins: int = 0  # a shared win counts for each winner

    def add(self, results: Sequence[Finish]) -> None:
        """Count the games of one seed."""
        self.totals.update(result.total for result in results)
        self.shares[sum(result.share for result in results) / len(results)] += 1
        self.wins += sum(result.share > 0 for result in results)

    @property
    def mean(self) -> float:
        return _mean(self.totals)

    @property
    def stdev(self) -> float:
        return _stdev(self.totals)

    @property
    def share(self) -> float:
        return _mean(self.shares)

    @property
    def share_error(self) -> float:
        """The standard error. It is taken over seeds, since the games of one seed have the same dice."""
        return float(_stdev(self.shares) / self.shares.total() ** 0.5)


def _mean(counts: Counter[int] | Counter[float]) -> float:
    return sum(value * count for value, count in counts.items()) / counts.total()


def _stdev(counts: Counter[int] | Counter[float]) -> float:
    mean = _mean(counts)
    squares = sum((value - mean) ** 2 * count for value, count in sorted(counts.items()))
    return float((squares / max(counts.total() - 1, 1)) ** 0.5)
