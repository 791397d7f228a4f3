"""Everyone's chance to win, at any point of a game.

The last turns are solved exactly, for every lead. Before them, each card's points are taken to come
regardless of the others'. Late on a card a few lumps decide, such as a Yatzy or the bonus, so its
distribution is worked out in full. Earlier, a bell curve with the right mean, spread and skew will do.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.lib.stride_tricks import sliding_window_view

from knobeln_events import Card, Game, Held, Hold, KnobelnError, Move, Roll
from knobeln_events.game.decide import View, card_at_start
from knobeln_events.game.rules import ranks

from .solve import risk, solution, spread_and_skew
from .states import Doubles, Indices, State, Values, space_of, successors, turn_start, unzip
from .turn import MoveValues, Option, cards_after, end_odds, move_values, turn_values

DIGITS = 5  # of a chance; moves that then tie are ranked by their points
_EXACT_TURNS_OF_TWO = 4  # with more players, only the last turn is solved exactly
_LATE = 3  # turns left on a card
_BATCH = 64

# The late states' distributions: some 20,000 for one game's rules.
_MOST_LATE = 50_000
_late: dict[State, Values] = {}

# A tie of k is worth 1/k, which is the mean of t**(k-1) over t from 0 to 1. Gauss's three points give
# that mean exactly for up to six players.
_T = 0.5 + np.array([[-1], [0], [1]]) * 0.15**0.5
_WEIGHTS = np.array([5, 8, 5]) / 18

# With three or more players, favourites win a little more often than the distributions say. So every
# chance is raised to this power, and all are scaled to add up to 1 again. It was fitted to 5,000 games
# of four, with other seeds than those that the benchmark checks it on.
_SHARPNESS = 1.1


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


class RankedMove(Option, frozen=True):
    """A legal move. `expected` is the points still to come, and `loss` is against the most of any move."""

    win: float
    win_loss: float  # against the best move for winning
    exact: bool  # otherwise the chance is an estimate


class Forecast:
    def __init__(self, race: Race, points: MoveValues, chances: MoveValues) -> None:
        self.race = race
        self.points = points
        self._chances = chances

    @property
    def start(self) -> float:
        """The mover's chance before the first throw."""
        return round(self._chances.start(), DIGITS)

    def win(self, turn: Game | View, move: Move) -> float:
        return round(self._chances.worth(turn, move), DIGITS)

    def best(self, turn: Game | View) -> Move:
        """The move with the best chance, and of several such the one with the most points."""
        moves, win = self._chances.each(turn)
        return moves[np.where(win == win.max(), self.points.each(turn)[1], -np.inf).argmax()]

    def ends(self, turn: Game | View, hold: Hold | Roll) -> dict[Card, float]:
        """The chance of each card that the mover can end the turn with, if `best` makes the later moves."""
        # The smallest step in a chance outweighs all the points.
        values = self._chances.values.astype(np.float64) * 10**DIGITS * 2 * self.points.space.highest_total
        held = tuple(sorted(hold.dice)) if isinstance(hold, Hold) else ()
        return cards_after(turn, held, values + self.points.values)

    def ranked(self, turn: Game | View) -> list[RankedMove]:
        most, ranked = self.win(turn, self.best(turn)), []
        for option in self.points.options(turn):
            win = self.win(turn, option.move)
            loss = round(most - win, DIGITS)
            ranked.append(RankedMove(option.move, option.expected, option.loss, win, loss, self.race.exact))
        return sorted(ranked, key=lambda each: -each.win)


def ranked_moves(table: Game | View) -> list[RankedMove]:
    """Every legal move after a throw or a joker, by chance to win and then by expected points.

    Raises `KnobelnError` where there is no such move to choose.
    """
    if not table.throws or table.throw_due:
        raise KnobelnError(
            "There is no move to rank. A throw is due, the game is over, or it is a score pad."
        )
    return forecast(table).ranked(table)


def forecast(table: Game | View) -> Forecast:
    return _forecast(race_in(table))


@lru_cache(1)  # a player asks again after each throw
def _forecast(race: Race) -> Forecast:
    return forecasts([race])[race]


def forecasts(wanted: Iterable[Race]) -> dict[Race, Forecast]:
    """The forecast for the mover's turn in each race. Many at once are faster."""
    if not (races := list(dict.fromkeys(wanted))):
        return {}
    cards = [card for race in races for card in race.cards]
    solution(cards[0].rules, max(card.jokers for card in cards))  # at once, and not layer by layer
    points, space = move_values([race.cards[0] for race in races]), space_of(cards[0].rules)
    _precompute_late(
        later for race in races if not race.exact for later in successors(State.of(race.cards[0])).states
    )
    boxes, after_joker = np.stack(list(map(_ends, races)), axis=-1)
    chances = turn_values(space, boxes, after_joker).T
    for row, race in zip(chances, races, strict=True):
        row[:] = _sharpened(row, race)
    chances = chances.round(DIGITS)
    return {race: Forecast(race, points[at], MoveValues(space, chances[at])) for at, race in enumerate(races)}


def _ends(race: Race) -> Values:
    # In a game's last turn the other cards are full, so the estimate is exact for any number of players.
    if not race.exact or len(race.cards) > 2:
        return _estimated_ends(race)
    mover, other = race.cards
    return _exact_ends(State.of(mover), State.of(other), np.array([mover.total - other.total]))[..., 0]


class Chances(Struct, frozen=True):
    """Each seat's chance to finish first if everyone plays to win. A place shared by k counts 1/k."""

    win: tuple[float, ...]
    exact: bool  # otherwise they are estimates


def win_chances(table: Game | View) -> Chances:
    """Raises `KnobelnError` for an unfinished pad whose order of play is not known."""
    if isinstance(table, Game) and not (table.order_known or table.over):
        raise KnobelnError("This pad was not filled in turn by turn, so it has no win chances.")
    return chances_in([table])[0]


def chances_in(tables: Sequence[Game | View], known: Mapping[Race, Forecast] | None = None) -> list[Chances]:
    """The chances in many games at once, such as one game after each of its lines.

    `known` may hold the forecast for each of their turns, which saves making them again.
    """
    races = [None if isinstance(table, Game) and table.over else race_in(table) for table in tables]
    if known is None:
        needed = zip(races, tables, strict=True)
        known = forecasts(race for race, table in needed if race and (table.throws or race.exact))
    starts = {race: estimate(race) for race in set(races) if race}
    both = zip(tables, races, strict=True)
    return [_in_race(each, race, starts[race], known) if race else _result(each) for each, race in both]


def _result(table: Game | View) -> Chances:
    first = [rank == 1 for rank in ranks([card.total for card in table.cards], table.resigned)]
    return Chances(tuple(round(each / sum(first), DIGITS) for each in first), exact=True)


def _in_race(table: Game | View, race: Race, start: list[float], known: Mapping[Race, Forecast]) -> Chances:
    if table.throws:
        last = table.last if isinstance(table, Game) else None
        mover = known[race].win(table, Hold(last.dice) if isinstance(last, Held) else known[race].best(table))
    else:
        mover = known[race].start if race.exact else start[0]
    # The others share what is left in the proportions that they had when the turn began.
    others = start[1:] if sum(start[1:]) > 1e-9 else estimate(Race(race.cards[1:], race.seats[1:]))
    win = dict(zip(race.seats, [mover, *((1 - mover) * each / sum(others) for each in others)], strict=True))
    # A pad's noted dice or joker say something about the turn, and these chances leave that out.
    exact = race.exact and bool(table.throws or not (table.dice or table.joker_used))
    return Chances(tuple(round(win.get(seat, 0.0), DIGITS) for seat in range(len(table.cards))), exact)


def estimate(race: Race) -> list[float]:
    """Each player's chance at the start of the turn, in the race's order."""
    win = _unsharpened(race) ** (_SHARPNESS if _needs_sharpening(race) else 1)
    return list(map(float, win / win.sum()))


def _sharpened(win: Values, race: Race) -> Doubles | Values:
    """The mover's chances within a turn, sharpened as `estimate` does. Minus infinity stays."""
    if not _needs_sharpening(race):
        return win
    others, chance = _unsharpened(race)[1:] + 1e-30, win.astype(np.float64).clip(0, 1)
    own, rest = chance**_SHARPNESS, (1 - chance) ** _SHARPNESS * ((others / others.sum()) ** _SHARPNESS).sum()
    return np.where(np.isfinite(win), own / (own + rest), win)


def _needs_sharpening(race: Race) -> bool:
    return len(race.cards) > 2 and not race.exact


@lru_cache(2048)
def _unsharpened(race: Race) -> Doubles:
    totals = _final_totals(race, 0)
    return np.array([own @ _share(np.delete(totals, at, axis=0)) for at, own in enumerate(totals)]).clip(0)


def _estimated_ends(race: Race) -> Values:
    """The mover's chance after each entry, without and with a joker."""
    state = State.of(race.cards[0])
    ends, share = successors(state), _share(_final_totals(race, 1))
    by_total = sliding_window_view(np.concatenate([share, np.ones(len(share))]), len(share))
    values = np.full((2, len(state.space.entries)), -np.inf, np.float32)
    to_come = points_to_come(ends.states)
    for joker, row in enumerate(values):  # in two halves, since arrays of twice the size are slow to allocate
        these = ends.jokers == joker
        totals = by_total[race.cards[0].total + ends.gains[these]]
        row[ends.entries[these]] = np.vecdot(totals, to_come[ends.leads_to[these]])
    return values


def _final_totals(race: Race, first: int) -> Doubles:
    """One row for each card from `first` on: the chance of each final total."""
    cards = race.cards[first:]
    to_come = points_to_come(list(map(State.of, cards)))
    totals = np.zeros_like(to_come)
    for row, card, odds in zip(totals, cards, to_come, strict=True):
        room = len(row) - card.total
        row[card.total :] = odds[:room]
        row[-1] += odds[room:].sum()
    return totals


def _share(others: Doubles) -> Doubles:
    """The share of first place that each final total gets against these others."""
    below = others.cumsum(axis=1) - others
    return np.asarray(_WEIGHTS @ (below[:, None] + _T * others[:, None]).prod(axis=0))


def points_to_come(states: Sequence[State]) -> Doubles:
    """One row a state: the chance of each number of points, from 0 on."""
    odds = np.zeros((len(states), states[0].space.highest_total + 1))
    if len(_late) > _MOST_LATE:
        _late.clear()
    _precompute_late(states)
    early = []
    for row, state in enumerate(states):
        if (late := _late.get(state)) is None:
            early.append(row)
        else:
            odds[row, : len(late)] = late
    if early:
        odds[early] = _bell_curves([states[row] for row in early])
    return odds


def _precompute_late(states: Iterable[State]) -> None:
    """Work out the late ones among these states, and their successors, under play for points."""
    new = [state for state in dict.fromkeys(states) if state.turns <= _LATE and state not in _late]
    _late.update({state: np.ones(1, np.float32) for state in new if not state.turns})
    if new := [state for state in new if state.turns]:
        _precompute_late(later for state in new for later in successors(state).states)
    for at in range(0, len(new), _BATCH):
        batch = new[at : at + _BATCH]
        for state, odds in zip(batch, end_odds(batch), strict=True):
            _late[state] = _mixed(state, odds)


def _mixed(state: State, odds: Doubles) -> Values:
    ends, mixed = successors(state), np.zeros(state.space.highest_total + 1)
    chances = odds[ends.jokers, ends.entries].tolist()
    for chance, gain, place in zip(chances, ends.gains, ends.leads_to, strict=True):
        if chance:
            later = _late[ends.states[place]]
            mixed[gain : gain + len(later)] += later * chance
    return mixed[: np.flatnonzero(mixed)[-1] + 1].astype(np.float32)


def _bell_curves(states: Sequence[State]) -> Doubles:
    space, numbers, jokers = unzip(states)
    means, risks = solution(space.rules, jokers.max()), risk(space.rules, jokers.max())
    spread, skew = (each[:, None] for each in spread_and_skew(space.rules, risks[:, jokers, numbers]))
    z = (np.arange(space.highest_total) + 0.5 - means[jokers, numbers, None]) / spread
    # Wilson and Hilferty's cube root makes a gamma distribution normal. This form allows a skew of 0.
    root = np.cbrt(1 + skew / 2 * z)
    z = 3 * z / (root * root + root + 1) + skew / 6
    below = 0.5 + 0.5 * np.tanh(z * (0.7988 + 0.0353 * z * z))  # the normal curve, to 0.0002
    odds = np.ones((len(states), space.highest_total + 1))
    odds[:, :-1] = below
    odds[:, 1:] -= below
    return odds


class Curve(NamedTuple):
    """The mover's chance at each lead from `lowest` on. Beyond either end the chance stays the same."""

    lowest: int
    win: Values

    def at(self, leads: Indices) -> Values:
        return self.win.take(leads - self.lowest, mode="clip")


_GAME_OVER = Curve(-1, np.array([0, 0.5, 1], np.float32))


@lru_cache(20_000)
def curve(mover: State, other: State) -> Curve:
    """The mover's chance at the start of a turn, if both play to win."""
    if not mover.turns:
        return _GAME_OVER
    leads = np.arange(-_most(mover) - 1, _most(other) + 2)
    boxes, after_joker = _exact_ends(mover, other, leads)
    best = mover.space.best_entry
    return Curve(int(leads[0]), turn_start(best(boxes), best(after_joker) if mover.jokers else None))


def _exact_ends(mover: State, other: State, leads: Indices) -> Values:
    """The mover's chance after each entry, without and with a joker, with a column for each lead."""
    ends = successors(mover)
    values = np.full((2, len(mover.space.entries), len(leads)), -np.inf, np.float32)
    for place, later in enumerate(ends.states):
        these = ends.leads_to == place
        theirs = curve(other, later).at(-leads - ends.gains[these, None])
        values[ends.jokers[these], ends.entries[these]] = 1 - theirs
    return values


@lru_cache(4096)
def _most(state: State) -> int:
    """The most points that can still come."""
    if not state.turns:
        return 0
    ends = successors(state)
    return int((ends.gains + np.array(list(map(_most, ends.states)))[ends.leads_to]).max())
