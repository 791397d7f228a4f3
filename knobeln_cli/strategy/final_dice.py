"""Notice a card of which only each turn's final dice were typed. This file needs no numpy."""

from math import comb

from knobeln_events import Game, Rolled, Scored
from knobeln_events.game.rules import Dice

# Best play keeps about one first throw in twenty. This allows for a far hastier player.
_KEEPS_FIRST_THROW = 0.25
_FALSE_ALARM = 0.001


def only_final_dice(game: Game, seat: int) -> bool:
    """True if too many of a person's turns with real dice show one set of faces to be a full record.

    Turns with a joker are left out, since such a typist has to invent two throws to reach one.
    It takes five other turns to tell.
    """
    if not game.source.typed or game.start.players[seat].bot:
        return False
    turns = single = 0
    seen: set[Dice] = set()
    for before, after in game.steps():
        if isinstance(after.last, Rolled):
            seen = {after.dice} | (seen if before.throws else set())
        elif isinstance(after.last, Scored) and before.seat == seat and not before.joker_used:
            turns += 1
            single += len(seen) == 1
    return _chance_of_at_least(single, turns) < _FALSE_ALARM


def _chance_of_at_least(single: int, turns: int) -> float:
    keeps = _KEEPS_FIRST_THROW
    return sum(comb(turns, n) * keeps**n * (1 - keeps) ** (turns - n) for n in range(single, turns + 1))
