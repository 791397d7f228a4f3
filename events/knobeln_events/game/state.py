"""The game as the fold of its events. Nothing here checks a rule: an event has already happened."""

from collections.abc import Iterable
from functools import reduce
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from .card import Card
from .dice import turned
from .events import (
    Corrected,
    DiceNoted,
    Event,
    GameEnded,
    GameStarted,
    Held,
    JokerNoted,
    JokerUsed,
    Renamed,
    Resigned,
    Rolled,
    Scored,
    TakenBack,
)
from .refusals import Refusal
from .rules import FEWEST_PLAYERS, KNOBELN, Dice, Rules, ranks
from .sources import SOURCES, Source


# Not gc=False, as the other structs are: freeing a long chain of `before` would then overflow the C stack.
class Game(Struct, frozen=True):
    """A game at one moment. `evolve` gives the next."""

    start: GameStarted
    source: Source
    rules: Rules
    names: tuple[str, ...]  # as they are now: a pad's can be corrected
    cards: tuple[Card, ...]
    last: Event  # the latest event that still stands
    before: "Game | None" = None  # the game before `last`, to which a take-back returns
    over: bool = False  # no turn is left; the game is `finished` once its log says so too
    round: int = 1
    seat: int = 0  # whose turn it is, from 0
    throws: int = 0  # made in this turn
    dice: Dice = ()
    held: Dice = ()
    joker_used: bool = False  # in this turn
    resigned: tuple[int, ...] = ()  # seats, in the order that they left
    shares: tuple[str, ...] = ()  # in a live game, the latest link of each seat that has not resigned
    skipped_links: int = 0  # in a live game, how many links of each chain the next throw skips
    order_known: bool = True  # the events stand in the order in which they were played

    @property
    def player(self) -> str:
        """The name of the player whose turn it is."""
        return self.names[self.seat]

    @property
    def card(self) -> Card:
        """The card of the player whose turn it is."""
        return self.cards[self.seat]

    @property
    def playing(self) -> tuple[str, ...]:
        """The names of those who have not resigned, in seat order."""
        return tuple(name for seat, name in enumerate(self.names) if seat not in self.resigned)

    @property
    def throw_due(self) -> bool:
        return isinstance(self.last, Held) if self.throws else self.source.has_throws and not self.over

    @property
    def finished(self) -> bool:
        return isinstance(self.last, GameEnded)

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(card.total for card in self.cards)

    @property
    def ranks(self) -> list[int]:
        return ranks(self.totals, self.resigned)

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
    cards = (Card.blank(KNOBELN, start.jokers),) * len(start.players)
    return Game(start, SOURCES[start.dice_source], KNOBELN, start.names, cards, start, shares=anchors)


def evolve(game: Game, event: Event) -> Game:
    """The game after an event. It trusts the event: `decide` is what checks a move."""
    match event:
        case Rolled():
            throws, shares = game.throws + 1, event.shares or ()
            return replace(
                game, before=game, last=event, throws=throws, dice=event.dice, shares=shares, skipped_links=0
            )
        case Held():
            return replace(game, before=game, last=event, held=event.dice)
        case Scored():
            card = game.card.filled(event.box, event.points)
            return _next_turn(game, event, _with_card(game, game.seat, card))
        case JokerUsed():
            return replace(_spend_joker(game, event), dice=turned(game.dice, event.face, event.to))
        case JokerNoted():
            return _spend_joker(game, event)
        case DiceNoted():
            return replace(game, before=game, last=event, dice=event.dice)
        case Corrected():
            seat = game.names.index(event.player)
            card = game.cards[seat].filled(event.box, None).filled(event.to or event.box, event.points)
            return replace(game, before=game, last=event, cards=_with_card(game, seat, card))
        case Renamed():
            names = tuple(event.to if name == event.player else name for name in game.names)
            return replace(game, before=game, last=event, names=names)
        case Resigned():
            return _resign(game, event)
        case TakenBack():
            return game.before or game
        case GameEnded():
            return replace(game, before=game, last=event)
        case GameStarted():
            return begin(event)
        case Refusal():
            raise TypeError(f"evolve takes an event, and decide refused this move: {event}")
        case _:
            assert_never(event)


def fold(events: Iterable[Event]) -> Game:
    """The game that a log's events add up to. It trusts them: `audit` is what checks a log."""
    rest = iter(events)
    start = next(rest, None)
    if not isinstance(start, GameStarted):
        raise ValueError("a game's first event is GameStarted")
    return reduce(evolve, rest, begin(start))


def _next_turn(game: Game, event: Event, cards: tuple[Card, ...]) -> Game:
    seat = (game.seat + 1) % len(cards)
    while seat in game.resigned:
        seat = (seat + 1) % len(cards)
    round = game.round + (seat < game.seat)
    return replace(
        game, before=game, last=event, cards=cards, seat=seat, round=round, over=round > game.rules.rounds,
        throws=0, dice=(), held=(), joker_used=False,
    )  # fmt: skip


def _resign(game: Game, event: Resigned) -> Game:
    after, at = _next_turn(game, event, game.cards), game.playing.index(game.player)
    return replace(
        after,
        over=after.over or len(game.playing) == FEWEST_PLAYERS,
        resigned=(*game.resigned, game.seat),
        shares=game.shares[:at] + game.shares[at + 1 :],
        # Shares for this turn's first throw may be out already. Reusing them would make the next foreseeable.
        skipped_links=game.skipped_links + game.throw_due,
    )


def _spend_joker(game: Game, event: Event) -> Game:
    cards = _with_card(game, game.seat, replace(game.card, jokers=game.card.jokers - 1))
    return replace(game, before=game, last=event, cards=cards, held=(), joker_used=True)


def _with_card(game: Game, seat: int, card: Card) -> tuple[Card, ...]:
    cards = list(game.cards)
    cards[seat] = card
    return tuple(cards)
