"""Knobeln's strategy for other programs: rank moves, get win chances, and review games.

The names in `__all__` are public and keep working. The rest of `knobeln_cli` is internal.
The first call on a machine solves the game, which takes a few seconds.
"""

from os import PathLike

from knobeln_events import Game, audit
from knobeln_events.errors import FaultyLog
from knobeln_events.game.decide import View

from .coach.review import GameReview, review_game, review_log
from .solver.chances import Chances, RankedMove, ranked_moves, win_chances

__all__ = ["Chances", "GameReview", "RankedMove", "View", "ranked_moves", "review", "win_chances"]


def review(game: Game | str | PathLike[str]) -> GameReview:
    """Judge a log's file, or a game in memory. The lines of a `Game` are its events that stand, from 1.

    Raises `KnobelnError` if the file cannot be read or has a fault.
    """
    if isinstance(game, Game):
        return review_game(game)
    found = audit(game)
    if found.fault:
        raise FaultyLog.saying(found.fault.complaint)
    assert found.history
    return review_log(found.history)
