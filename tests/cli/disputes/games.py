"""Logs made straight from moves, for the tests of verdicts and stats."""

from pathlib import Path

from knobeln_events import Box, End, EnterPoints, new_game
from knobeln_events.game.rules import KNOBELN
from tests.helpers import played, saved


def logged(file, names, moves, **settings):
    history = played(new_game(names, **settings), moves)
    saved(Path(file), history)
    return history


def pad_moves(*chances):
    """A full pad on which each seat scores the least that it can, and these points in Chance."""
    return [
        EnterPoints(box, chance if box is Box.CHANCE else KNOBELN.possible_points(box)[0])
        for box in KNOBELN.boxes
        for chance in chances
    ]


def whole_pad(file, jokers=3, **chances):
    return logged(file, chances, [*pad_moves(*chances.values()), End()], pad=True, jokers=jokers)
