"""A card from the few facts that `advise` is told about it."""

from knobeln_events import Box, Card, KnobelnError
from knobeln_events.game.rules import KNOBELN, RULES, UPPER_BOXES, Rules

from .states import upper_totals


def described_card(filled: set[Box], upper: int, jokers: int, rules: Rules = KNOBELN, yatzy: int = 0) -> Card:
    """A card that plays on like the one described. Raises if no card fits the description."""
    if box := min(filled - set(rules.boxes), default=None):
        raise KnobelnError(
            "{box} is a box of another game. Add: --rules {rules}",
            box=box,
            rules=next(name for name, other in RULES.items() if box in other.boxes),
        )
    if yatzy not in rules.possible_points(Box.YATZY):
        raise KnobelnError("The Yatzy box holds 0 or 50, not {points}.", points=yatzy)
    if yatzy and Box.YATZY not in filled:
        raise KnobelnError("--yatzy says what the filled Yatzy box holds. Name that box in --filled too.")
    if len(filled) == rules.rounds:
        raise KnobelnError("Every box is filled, so no move is left. Leave one out of --filled.")
    totals = upper_totals(sum(1 << place for place, box in enumerate(UPPER_BOXES) if box in filled))
    if totals == {0} and upper:
        raise KnobelnError(
            "An upper total of {upper} needs filled upper boxes. Name them in --filled.", upper=upper
        )
    if upper not in totals:
        nearest = min(sorted(totals), key=lambda total: abs(total - upper))
        raise KnobelnError(
            "The filled upper boxes cannot add up to {upper}. Their nearest possible total is {nearest}.",
            upper=upper,
            nearest=nearest,
        )
    card = Card.blank(rules, jokers)
    for box in sorted(filled, key=rules.boxes.index):
        card = card.filled(box, upper - card.upper)  # only the sum matters, so the first box gets it
    return card.filled(Box.YATZY, yatzy) if yatzy else card
