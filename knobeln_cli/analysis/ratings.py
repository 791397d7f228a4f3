"""Rate players by whom they finished ahead of, in games of any size."""

from collections import defaultdict
from collections.abc import Sequence

from openskill.models import BradleyTerryFull, BradleyTerryFullRating

FIRST_RATING = 1000
# Beta is the spread of one game's luck. In a dice game it is large beside the spread of skill, sigma,
# so one game moves a rating little: by 16 between two newcomers.
_MODEL = BradleyTerryFull(mu=FIRST_RATING, sigma=100, beta=200)


class Ratings:
    def __init__(self) -> None:
        self._rated: defaultdict[str, BradleyTerryFullRating] = defaultdict(_MODEL.rating)

    def rate(self, names: Sequence[str], ranks: Sequence[int]) -> list[float]:
        """Take in the next game, and give its players' new ratings."""
        teams = _MODEL.rate([[self._rated[name]] for name in names], ranks=list(ranks))
        # The model takes a player's results against each other one as independent, but all hang on one
        # total. Among n equals, that makes their sum vary (n + 1) / 3 times as much.
        weight = 3 / (len(names) + 1)
        for name, (new,) in zip(names, teams, strict=True):
            rating = self._rated[name]
            rating.mu += weight * (new.mu - rating.mu)
            rating.sigma += weight * (new.sigma - rating.sigma)
        return [self._rated[name].mu for name in names]
