"""Rate players by whom they finished ahead of, in games of any size."""

from collections import defaultdict
from collections.abc import Iterable

from openskill.models import PlackettLuce, PlackettLuceRating

from knobeln_events.game.names import folded

from .season import GameResult

FIRST_RATING = 1000
# Beta is the spread of one game's luck. In a dice game it is large beside the spread of skill, sigma,
# so one game moves a rating little: by 16 between two newcomers.
_MODEL = PlackettLuce(mu=FIRST_RATING, sigma=100, beta=200)


def ratings(finished: Iterable[GameResult]) -> dict[str, float]:
    """By folded name. Games are rated in the order that they started, whatever their files are called."""
    rated: defaultdict[str, PlackettLuceRating] = defaultdict(_MODEL.rating)
    for result in sorted(finished, key=lambda result: (result.start.started_at, result.opening)):
        names = [folded(seat.name) for seat in result.seats]
        teams = _MODEL.rate([[rated[name]] for name in names], ranks=[seat.rank for seat in result.seats])
        rated.update({name: team[0] for name, team in zip(names, teams, strict=True)})
    return {name: rating.mu for name, rating in rated.items()}
