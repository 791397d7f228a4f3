"""All that matters for winning at the start of a turn: the cards of those who still play."""

from msgspec import Struct

from knobeln_cli.strategy.view import View, card_at_start
from knobeln_events import Card, Game

# With two players the last two rounds are solved exactly. With more, only the last turn is.
_EXACT_TURNS_OF_TWO = 4


class Race(Struct, frozen=True):
    """The mover comes first, and the others follow in the order of their turns."""

    cards: tuple[Card, ...]
    seats: tuple[int, ...]

    @property
    def exact(self) -> bool:
        turns = sum(card.boxes.count(None) for card in self.cards)
        return turns <= (_EXACT_TURNS_OF_TWO if len(self.cards) == 2 else 1)


def race_in(table: Game | View) -> Race:
    """The race as it stood when the present turn began."""
    order = [*range(table.seat, len(table.cards)), *range(table.seat)]
    seats = tuple(seat for seat in order if seat not in table.resigned)
    return Race((card_at_start(table), *(table.cards[seat] for seat in seats[1:])), seats)
