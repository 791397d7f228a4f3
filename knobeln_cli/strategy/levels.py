"""The computer players. This file needs no numpy, so that any command can name them."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from knobeln_events import Player
from knobeln_events.game.names import same_name


class Level(NamedTuple):
    """A weaker level has a person's habits, where random moves would be absurd ones."""

    foresight: float  # how much later turns count; with less, jokers and Chance go early and the bonus slips
    haste: float = 0  # how much more the points at hand count from the second throw on
    plans_joker: bool = True  # whether holds count on a joker, or it comes to mind only after the third throw


EXPERT = Level(foresight=1)
LEVELS = {
    "beginner": Level(foresight=0.05, haste=1.6, plans_joker=False),
    "club": Level(foresight=0.34),
    "expert": EXPERT,
}


def computer_players(levels: Sequence[str], taken: Sequence[str] = ()) -> list[Player]:
    """A player for each level, named after it: Expert, Expert 2."""
    players: list[Player] = []
    for level in levels:
        names = (level.title() + (f" {number}" if number > 1 else "") for number in count(1))
        seated = [*taken, *(player.name for player in players)]
        players.append(Player(next(name for name in names if not same_name(name, seated)), bot=level))
    return players
