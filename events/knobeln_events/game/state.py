"""The game as the fold of its events. Nothing here judges: an event has already happened."""

from collections.abc import Iterable
from functools import reduce
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from .card import Card
from .dice import turned
from .events import Event, GameEnded, GameStarted, Held, JokerUsed, Rolled, Scored, TakenBack
from .rules import ROUNDS, Dice


class Game(Struct, frozen=True, gc=False):
    start: GameStarted
    cards: tuple[Card, ...]
    last: Event  # the latest event that still stands
    before: "Game | None" = None  # the game that `last` happened to, and that a take-back returns to
    round: int = 1
    seat: int = 0  # whose turn it is, from 0
    throws: int = 0  # made in this turn
    dice: Dice = ()
    held: Dice = ()
    shares: tuple[str, ...] | None = None  # in a live game, each seat's latest link

    @property
    def names(self) -> tuple[str, ...]:
        return self.start.names

    @property
    def player(self) -> str:
        """The name of the player whose turn it is."""
        return self.start.players[self.seat].name

    @property
    def card(self) -> Card:
        """The card of the player whose turn it is."""
        return self.cards[self.seat]

    @property
    def live(self) -> bool:
        return self.start.dice_source == "shared"

    @property
    def throw_due(self) -> bool:
        return self.round <= ROUNDS and (self.throws == 0 or isinstance(self.last, Held))

    @property
    def over(self) -> bool:
        return self.round > ROUNDS

    @property
    def finished(self) -> bool:
        return isinstance(self.last, GameEnded)

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(card.total for card in self.cards)

    @property
    def winners(self) -> tuple[str, ...]:
        """Empty until every card is full."""
        if not self.over:
            return ()
        totals = self.totals
        return tuple(name for name, total in zip(self.names, totals, strict=True) if total == max(totals))

    def steps(self) -> list[tuple["Game", "Game"]]:
        """The game before and after each event that still stands, oldest first."""
        steps, game = [], self
        while game.before is not None:
            steps.append((game.before, game))
            game = game.before
        return steps[::-1]

    def __repr__(self) -> str:
        return f"<Game round={self.round} player={self.player!r} dice={self.dice} totals={self.totals}>"


def begin(start: GameStarted) -> Game:
    anchors = tuple(player.anchor for player in start.players if player.anchor)
    return Game(start, (Card(start.jokers),) * len(start.players), start, shares=anchors or None)


def evolve(game: Game, event: Event) -> Game:
    """The game after an event."""
    match event:
        case Rolled():
            throws = game.throws + 1
            return replace(game, before=game, last=event, throws=throws, dice=event.dice, shares=event.shares)
        case Held():
            return replace(game, before=game, last=event, held=event.dice)
        case Scored():
            cards = _with_card(game, game.card.filled(event.box, event.points))
            seat = (game.seat + 1) % len(cards)
            round = game.round + (seat == 0)
            return replace(
                game, before=game, last=event, cards=cards, seat=seat, round=round, throws=0, dice=(), held=()
            )
        case JokerUsed():
            cards = _with_card(game, replace(game.card, jokers=game.card.jokers - 1))
            dice = turned(game.dice, event.face, event.to)
            return replace(game, before=game, last=event, cards=cards, dice=dice, held=())
        case TakenBack():
            return game.before or game
        case GameEnded():
            return replace(game, before=game, last=event)
        case GameStarted():
            return begin(event)
        case _:
            assert_never(event)


def fold(events: Iterable[Event]) -> Game:
    """The game that a log's events add up to. It trusts them: `audit` is what checks a log."""
    rest = iter(events)
    start = next(rest, None)
    if not isinstance(start, GameStarted):
        raise ValueError("a game's first event is GameStarted")
    return reduce(evolve, rest, begin(start))


def _with_card(game: Game, card: Card) -> tuple[Card, ...]:
    cards = list(game.cards)
    cards[game.seat] = card
    return tuple(cards)
