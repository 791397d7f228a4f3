"""Old names, until their users have moved to move_values."""

from collections.abc import Sequence

from knobeln_cli.strategy.view import card_at_start
from knobeln_events import Card
from knobeln_events.game.turn import TurnState

from .move_values import MoveValues, move_values

Outlook = MoveValues


def outlooks(solution: object, cards: Sequence[Card]) -> list[MoveValues]:
    return move_values(cards)


def outlook_at(solution: object, turn: TurnState) -> MoveValues:
    return move_values([card_at_start(turn)])[0]
