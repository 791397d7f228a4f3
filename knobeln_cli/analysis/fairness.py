"""Count the faces that fell, and test whether fair dice would fall like that."""

import math
from collections.abc import Sequence

from knobeln_events import Game, Rolled
from knobeln_events.game.rules import FACES

# A chi-square test needs about five of each face to mean anything.
FEWEST_DICE = 5 * len(FACES)
ODD_BELOW = 0.01


def thrown_faces(game: Game) -> list[list[int]]:
    """For each seat, how often each face fell. A held die fell once, and a joker's did not fall at all."""
    shown: list[list[int]] = [[] for _card in game.cards]
    held: list[list[int]] = [[] for _card in game.cards]
    for _before, after in game.steps():
        if isinstance(after.last, Rolled):
            shown[after.seat] += after.dice
            held[after.seat] += after.held
    return [[dice.count(f) - kept.count(f) for f in FACES] for dice, kept in zip(shown, held, strict=True)]


def chi_square(faces: Sequence[int]) -> float | None:
    if sum(faces) < FEWEST_DICE:
        return None
    fair = sum(faces) / len(FACES)
    return sum((count - fair) ** 2 / fair for count in faces)


def chi_square_tail(x: float) -> float:
    """How often fair dice give at least `x`: the closed form for five degrees of freedom."""
    return math.erfc(math.sqrt(x / 2)) + math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * (1 + x / 3)
