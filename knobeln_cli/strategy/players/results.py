"""What many games say about each player. Values are counted, so nothing here grows with the games."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from knobeln_events.sentence import Sentence


class Finish(NamedTuple):
    """How one game ended for one player."""

    player: int  # in the order of --bot
    rival: int  # in the next seat
    share: float  # of first place: 1/k for each of k winners
    total: int | None  # a forfeited card counts as it stands; None if the rival's forfeit cut it short
    forfeit: Sentence | None = None  # why this player did


class Sample(Counter[float]):
    @property
    def mean(self) -> float:
        return fmean(self, self.values())

    @property
    def stdev(self) -> float:
        return float((self._squares(self.mean) / max(self.total() - 1, 1)) ** 0.5)

    @property
    def error(self) -> float:
        """The mean's standard error."""
        return float(self.stdev / self.total() ** 0.5)

    def differs_from(self, value: float) -> bool:
        """At the 5% level. The spread is taken around `value`, so a few equal results prove nothing."""
        gap = abs(self.mean - value)
        return bool(gap > 1e-9 and gap * self.total() > 1.96 * self._squares(value) ** 0.5)

    def _squares(self, centre: float) -> float:
        return sum((value - centre) ** 2 * count for value, count in sorted(self.items()))


class Tally:
    """Shares are taken a seed at a time, since the games of one seed have the same dice."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.totals, self.shares = Sample(), Sample()
        self.against: defaultdict[int, Sample] = defaultdict(Sample)  # the shares, by rival
        self.leads: defaultdict[int, Sample] = defaultdict(Sample)  # its share less another player's
        self.wins = 0  # a shared win counts for each winner
        self.forfeits = 0
        self.first_forfeit: Sentence | None = None

    @property
    def filled_a_card(self) -> bool:
        return self.totals.total() > self.forfeits


def count_seed(tallies: Sequence[Tally], finishes: Sequence[Finish]) -> None:
    """Add all the games of one seed."""
    shares: list[list[float]] = [[] for _tally in tallies]
    against: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
    for finish in finishes:
        tally = tallies[finish.player]
        if finish.total is not None:
            tally.totals[finish.total] += 1
        tally.wins += finish.share > 0
        tally.forfeits += finish.forfeit is not None
        tally.first_forfeit = tally.first_forfeit or finish.forfeit
        shares[finish.player].append(finish.share)
        against[finish.player, finish.rival].append(finish.share)
    for (player, rival), pair in against.items():
        tallies[player].against[rival][fmean(pair)] += 1
    means = list(map(fmean, shares))
    for tally, mean in zip(tallies, means, strict=True):
        tally.shares[mean] += 1
        for other, theirs in enumerate(means):
            tally.leads[other][mean - theirs] += 1
