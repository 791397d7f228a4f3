"""What a move plays for: where the turn then ends, and what becomes of the bonus."""

from collections import defaultdict

from msgspec import Struct

from knobeln_cli.strategy.chances.forecast import DIGITS, forecast
from knobeln_cli.strategy.solver.cache import bonus_chance
from knobeln_cli.strategy.view import View, card_at_start
from knobeln_events import Box, Card, Game, Hold, Roll, Score
from knobeln_events.game.rules import UPPER_BOXES


class Reason(Struct, frozen=True):
    ends: dict[tuple[Box, bool], float]  # the chance of each box, with points or struck; the likeliest first
    bonus_before: float  # the chance of the bonus when the turn began
    bonus: float
    bonus_settled: bool  # it is paid or out of reach, however the turn ends


def reason_for(table: Game | View, move: Hold | Roll | Score) -> Reason:
    """The rest of this turn is played to win, as a hint would advise. Later turns are played for points."""
    if isinstance(move, Score):
        cards = {table.card.filled(move.box, table.card.points_for(move.box, table.dice)): 1.0}
    else:
        cards = forecast(table).ends(table, move)
    ends: dict[tuple[Box, bool], float] = defaultdict(float)
    for card, chance in cards.items():
        (box,) = set(table.card.open_boxes) - set(card.open_boxes)
        ends[box, bool(card[box])] += chance
    return Reason(
        {end: round(ends[end], DIGITS) for end in sorted(ends, key=lambda end: -ends[end])},
        bonus_chance(card_at_start(table)),
        round(sum(chance * bonus_chance(card) for card, chance in cards.items()), DIGITS),
        not any(map(bonus_open, cards)),
    )


def bonus_open(card: Card) -> bool:
    """True until the bonus is paid or out of reach."""
    to_come = sum(card.rules.possible_points(box)[-1] for box in card.open_boxes if box in UPPER_BOXES)
    return card.upper < card.rules.bonus_at <= card.upper + to_come
