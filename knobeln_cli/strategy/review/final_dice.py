"""Notice a card of which only each turn's final dice were typed. This file needs no numpy."""

from math import comb

from knobeln_events import Game, JokerUsed, Rolled
from knobeln_events.game.rules import Dice

# Good players seldom keep their first throw. This allows for one who does so in every fourth turn.
_KEEPS_FIRST_THROW = 0.25
_FALSE_ALARM = 0.001


def only_final_dice(game: Game, seat: int) -> bool:
    """True if too many of a person's turns with real dice show one set of faces to be a full record.

    Turns with a joker are left out, since such a typist has to invent two throws to reach one.
    It takes five other turns to tell.
    """
    if not game.source.typed or game.start.players[seat].bot:
        return False
    rethrown = _rethrown(game, seat)
    filled = game.rules.rounds - len(game.cards[seat].open_boxes)
    ended = [rethrown[round] for round in rethrown if round <= filled]
    turns, keeps = len(ended), _KEEPS_FIRST_THROW
    at_least = range(ended.count(False), turns + 1)
    return sum(comb(turns, n) * keeps**n * (1 - keeps) ** (turns - n) for n in at_least) < _FALSE_ALARM


def rounds_typed_in_full(game: Game, seat: int) -> set[int]:
    """The rounds of such a card that can be judged after all, since their throws differ."""
    return {round for round, rethrown in _rethrown(game, seat).items() if rethrown}


def _rethrown(game: Game, seat: int) -> dict[int, bool]:
    """For each round in which the seat used no joker, whether its throws show more than one set of faces."""
    seen: dict[int, set[Dice]] = {}
    for before, after in game.steps():
        if before.seat == seat and isinstance(after.last, Rolled):
            seen.setdefault(before.round, set()).add(after.dice)
        elif before.seat == seat and isinstance(after.last, JokerUsed):
            del seen[before.round]
    return {round: len(dice) > 1 for round, dice in seen.items()}
