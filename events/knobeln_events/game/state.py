"""The game as the fold of its events. Nothing here checks a rule: an event has already happened."""

from collections.abc import Iterable
from functools import reduce
from typing import assert_never, get_args

from msgspec import Struct
from msgspec.structs import replace

from knobeln_events.errors import N_

from . import events
from .dice import turned
from .events import DiceSource, Event, GameStarted, Held, JokerUsed, Resigned, Rolled, Scored
from .moves import CardMove, Correct, End, Move, Reopen, Undo
from .refusals import Refusal
from .rules import FEWEST_PLAYERS, MOST_ON_A_PAD, MOST_PLAYERS, Box, Card, Dice, Rules, ranks


class Source(Struct, frozen=True, kw_only=True):
    title: str
    proves: str  # what a sound log shows, and what it does not
    can_take_back: tuple[type[Event], ...]
    fresh: bool = False  # each throw follows from random digits that are drawn for it
    seeded: bool = False  # throws follow from the seed
    typed: bool = False  # throws are typed in
    live: bool = False  # throws follow from everyone's shares, and lines are signed
    pad: bool = False  # there are no throws: points are written down, and can be corrected
    most_players: int = MOST_PLAYERS
    late_moves: tuple[type[Move], ...] = (End,)  # allowed after the last turn

    @property
    def has_throws(self) -> bool:
        return not self.pad

    @property
    def throws_itself(self) -> bool:
        """A throw waits for nobody's faces or shares."""
        return self.fresh or self.seeded

    @property
    def correctable(self) -> bool:
        return Correct in self.late_moves


SOURCES: dict[DiceSource, Source] = {
    "fresh": Source(
        title=N_("fresh dice"),
        proves=N_(
            "This proves that moves and sums follow the rules, and each throw its recorded draw. Without a "
            "seal or a receipt, it does not prove that nobody rewrote the log or picked the draws."
        ),
        # Undoing a throw or a hold would let a player choose with the dice already known.
        can_take_back=(JokerUsed, Scored, Resigned),
        fresh=True,
    ),
    "seed": Source(
        title=N_("seed {seed}"),
        proves=N_(
            "This proves that moves, sums and dice follow the rules and the seed. It does not prove that "
            "nobody foresaw the dice, or, without a receipt, that nobody rewrote the log."
        ),
        can_take_back=(JokerUsed, Scored, Resigned),
        seeded=True,
    ),
    "table": Source(
        title=N_("real dice"),
        proves=N_(
            "This proves that moves and sums follow the rules. It does not prove that the real dice fell "
            "as typed, or, without a receipt, that nobody rewrote the log."
        ),
        can_take_back=(Rolled, Held, JokerUsed, Scored, Resigned),
        typed=True,
    ),
    "shared": Source(
        title=N_("live game"),
        proves=N_(
            "This proves that moves, sums and dice follow the rules. Up to a key's last signature, nobody "
            "rewrote the log or foresaw the dice without its owner's help. Names prove nothing: compare "
            "the fingerprints with those seen at the start."
        ),
        can_take_back=(),
        live=True,
    ),
    "pad": Source(
        title=N_("score pad"),
        proves=N_(
            "This proves that each box holds points that five dice can score there, and that the sums are "
            "right. It proves nothing about the dice, or, without a receipt, that nobody rewrote the log."
        ),
        can_take_back=(Scored, Resigned, *get_args(events.PadEvent)),
        pad=True,
        most_players=MOST_ON_A_PAD,
        late_moves=(End, Undo, Reopen, *get_args(CardMove)),
    ),
}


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
    thrown: bool = False  # some throw stands, so there is luck to tell of and a choice to judge

    @property
    def player(self) -> str:
        """The name of the player whose turn it is."""
        return self.names[self.seat]

    @property
    def card(self) -> Card:
        """The card of the player whose turn it is."""
        return self.cards[self.seat]

    def card_of(self, player: str) -> Card:
        return self.cards[self.names.index(player)]

    @property
    def playing(self) -> tuple[str, ...]:
        """The names of those who have not resigned, in seat order."""
        return tuple(name for seat, name in enumerate(self.names) if seat not in self.resigned)

    @property
    def throw_due(self) -> bool:
        return type(self.last) is Held if self.throws else not (self.over or self.source.pad)

    @property
    def choosing(self) -> bool:
        """The dice have been thrown, and the mover may hold some, use a joker or fill a box."""
        return bool(self.throws) and not self.throw_due

    @property
    def finished(self) -> bool:
        return type(self.last) is events.GameEnded

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(card.total for card in self.cards)

    @property
    def ranks(self) -> list[int]:
        return ranks(self.totals, self.resigned)

    @property
    def winners(self) -> tuple[str, ...]:
        """Empty until the game is over."""
        ranked = zip(self.names, self.ranks, strict=True) if self.over else ()
        return tuple(name for name, rank in ranked if rank == 1)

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
    source, rules = SOURCES[start.dice_source], start.rule_set
    cards = (Card.blank(rules, start.jokers),) * len(start.players)
    return Game(start, source, rules, start.names, cards, start, shares=anchors, order_known=not start.copied)


def evolve(game: Game, event: Event) -> Game:
    """The game after an event. It trusts the event: `decide` is what checks a move."""
    if type(event) is Rolled:  # most lines are one of these three, and `match` is slow on a Struct
        return replace(
            game, before=game, last=event, thrown=True, throws=game.throws + 1, dice=event.dice,
            shares=event.shares or (), skipped_links=0,
        )  # fmt: skip
    if type(event) is Held:
        return replace(game, before=game, last=event, held=event.dice)
    if type(event) is Scored:
        card = game.card.filled(event.box, event.points, event.extra or 0)
        return _next_turn(game, event, _with_card(game.cards, game.seat, card), game.resigned)
    match event:
        case JokerUsed():
            return replace(_spend_joker(game, event), dice=turned(game.dice, event.face, event.to))
        case events.JokerNoted():
            return _spend_joker(game, event)
        case events.DiceNoted():
            return replace(game, before=game, last=event, dice=event.dice)
        case events.Corrected():
            emptied = event.player, event.box, None
            filled = event.player, event.to or event.box, event.points
            return replace(game, before=game, last=event, cards=_rewritten(game, emptied, filled))
        case events.Written():
            return _out_of_turn(game, event, _rewritten(game, (event.player, event.box, event.points)))
        case events.Cleared():
            return _out_of_turn(game, event, _rewritten(game, (event.player, event.box, None)))
        case events.Moved():
            emptied, filled = (event.player, event.box, None), (event.to_player, event.to, event.points)
            return _out_of_turn(game, event, _rewritten(game, emptied, filled))
        case events.ExtraCorrected():
            seat = game.names.index(event.player)
            cards = _with_card(game.cards, seat, replace(game.cards[seat], extra=event.extra))
            return replace(game, before=game, last=event, cards=cards)
        case events.Renamed():
            return _renamed(game, event, {event.player: event.to})
        case events.Swapped():
            return _renamed(game, event, {event.player: event.other, event.other: event.player})
        case Resigned():
            return _resign(game, event)
        case events.TakenBack():
            return game.before or game
        case events.GameEnded() | events.Reopened():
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


def _next_turn(game: Game, event: Event, cards: tuple[Card, ...], resigned: tuple[int, ...]) -> Game:
    """Next is the first seat among those with the most open boxes."""
    left = [card.boxes.count(None) for card in cards]
    for seat in resigned:
        left[seat] = -1
    most = max(left)
    return replace(
        game, before=game, last=event, cards=cards, resigned=resigned,
        seat=left.index(most), round=len(cards[0].boxes) - most + 1,
        over=not most or len(cards) - len(resigned) < FEWEST_PLAYERS,
        throws=0, dice=(), held=(), joker_used=False,
    )  # fmt: skip


def _out_of_turn(game: Game, event: Event, cards: tuple[Card, ...]) -> Game:
    after = replace(_next_turn(game, event, cards, game.resigned), order_known=False)
    same_turn = after.seat == game.seat and not after.over
    return replace(after, dice=game.dice, joker_used=game.joker_used) if same_turn else after


def _resign(game: Game, event: Resigned) -> Game:
    at = game.playing.index(game.player)
    return replace(
        _next_turn(game, event, game.cards, (*game.resigned, game.seat)),
        shares=game.shares[:at] + game.shares[at + 1 :],
        # Shares for this turn's first throw may be out already. Reusing them would make the next foreseeable.
        skipped_links=game.skipped_links + game.throw_due,
    )


def _spend_joker(game: Game, event: JokerUsed | events.JokerNoted) -> Game:
    seat = game.names.index(event.player)
    cards = _with_card(game.cards, seat, replace(game.cards[seat], jokers=game.cards[seat].jokers - 1))
    if seat != game.seat:
        return replace(game, before=game, last=event, cards=cards, order_known=False)
    return replace(game, before=game, last=event, cards=cards, held=(), joker_used=True)


def _renamed(game: Game, event: Event, new: dict[str, str]) -> Game:
    return replace(game, before=game, last=event, names=tuple(new.get(name, name) for name in game.names))


def _rewritten(game: Game, *entries: tuple[str, Box, int | None]) -> tuple[Card, ...]:
    cards = game.cards
    for player, box, points in entries:
        seat = game.names.index(player)
        cards = _with_card(cards, seat, cards[seat].filled(box, points))
    return cards


def _with_card(cards: tuple[Card, ...], seat: int, card: Card) -> tuple[Card, ...]:
    changed = list(cards)
    changed[seat] = card
    return tuple(changed)
