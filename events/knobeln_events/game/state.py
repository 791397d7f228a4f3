"""The game as the fold of its events. Nothing here judges: an event has already happened."""

from collections.abc import Iterable
from functools import reduce
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from .card import Card
from .dice import turned
from .events import Event, GameEnded, GameStarted, Held, JokerUsed, Rolled, Scored, TakenBack
from .rules import ROUNDS, Dice, ranks
from .sources import SOURCES, Source


class Game(Struct, frozen=True, gc=False):
    start: GameStarted
    source: Source
    cards: tuple[Card, ...]
    last: Event  # the latest event that still stands
    before: "Game | None" = None  # the game that `last` happened to, and that a take-back returns to
    round: int = 1
    seat: int = 0  # whose turn it is, from 0
    throws: int = 0  # made in this turn
    dice: Dice = ()
    held: Dice = ()
    joker_used: bool = False  # in this turn
    shares: tuple[str, ...] = ()  # in a live game, each seat's latest link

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
    def throw_due(self) -> bool:
        return (self.throws == 0 and not self.over) or isinstance(self.last, Held)

    @property
    def over(self) -> bool:
        """True when no turn is left. The game is `finished` once its log says so too."""
        return self.round > ROUNDS

    @property
    def finished(self) -> bool:
        return isinstance(self.last, GameEnded)

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(card.total for card in self.cards)

    @property
    def ranks(self) -> list[int]:
        return ranks(self.totals)

    @property
    def winners(self) -> tuple[str, ...]:
        """Empty until the game is over."""
        ranked = zip(self.names, self.ranks, strict=True)
        return tuple(name for name, rank in ranked if rank == 1) if self.over else ()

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
    cards = (Card(start.jokers),) * len(start.players)
    return Game(start, SOURCES[start.dice_source], cards, start, shares=anchors)


def evolve(game: Game, event: Event) -> Game:
    """The game after an event."""
    match event:
        case Rolled():
            throws, shares = game.throws + 1, event.shares or ()
            return replace(game, before=game, last=event, throws=throws, dice=event.dice, shares=shares)
        case Held():
            return replace(game, before=game, last=event, held=event.dice)
        case Scored():
            cards = _with_card(game, game.card.filled(event.box, event.points))
            seat = (game.seat + 1) % len(cards)
            round = game.round + (seat == 0)
            return replace(
                game,
                before=game,
                last=event,
                cards=cards,
                seat=seat,
                round=round,
                throws=0,
                dice=(),
                held=(),
                joker_used=False,
            )
        case JokerUsed():
            cards = _with_card(game, replace(game.card, jokers=game.card.jokers - 1))
            dice = turned(game.dice, event.face, event.to)
            return replace(game, before=game, last=event, cards=cards, dice=dice, held=(), joker_used=True)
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
