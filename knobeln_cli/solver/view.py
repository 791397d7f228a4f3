"""What a player can see when choosing a move. There is no seed in it. This file needs no numpy."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from knobeln_events import Card, Game, Hold, Move, Score, UseJoker
from knobeln_events.game.decide import TurnState, choices
from knobeln_events.game.rules import Dice, Rules


class View(Struct, frozen=True):
    """The table as a player sees it after a throw or a joker."""

    seat: int  # the mover's place in `cards`, from 0
    cards: tuple[Card, ...]
    dice: Dice
    throws: int  # made in this turn
    joker_used: bool = False  # in this turn
    resigned: tuple[int, ...] = ()  # seats

    @classmethod
    def of(cls, game: Game) -> Self:
        return cls(game.seat, game.cards, game.dice, game.throws, game.joker_used, game.resigned)

    @property
    def card(self) -> Card:
        """The mover's own card."""
        return self.cards[self.seat]

    @property
    def rules(self) -> Rules:
        return self.card.rules

    @property
    def throw_due(self) -> bool:
        return not self.throws

    @property
    def moves(self) -> list[Move]:
        """Every legal move: boxes, holds from the largest, then jokers."""
        return moves_in(self)


def card_at_start(turn: TurnState) -> Card:
    """The mover's card as it was when the present turn began."""
    return replace(turn.card, jokers=turn.card.jokers + 1) if turn.joker_used else turn.card


def moves_in(turn: TurnState) -> list[Move]:
    """The rulebook's legal moves, in the order that breaks ties between moves of equal worth."""
    return sorted(choices(turn), key=_order)


def _order(move: Move) -> tuple[int, int]:
    kind = 0 if isinstance(move, Score) else 2 if isinstance(move, UseJoker) else 1
    return kind, -len(move.dice) if isinstance(move, Hold) else 0
