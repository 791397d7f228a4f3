"""Everyone's chance to win, at any point of a game."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from knobeln_cli.strategy.view import View
from knobeln_events import Game, Held, Hold, KnobelnError

from .estimates import estimate
from .forecast import DIGITS, Forecast, forecasts
from .race import Race, race_in

_NEGLIGIBLE = 1e-9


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
    found = []
    for table, race in zip(tables, races, strict=True):
        if race:
            found.append(_in_race(table, race, starts[race], known))
        else:
            assert isinstance(table, Game)
            first = [rank == 1 for rank in table.ranks]
            found.append(Chances(tuple(round(each / sum(first), DIGITS) for each in first), exact=True))
    return found


def _in_race(table: Game | View, race: Race, start: list[float], known: Mapping[Race, Forecast]) -> Chances:
    if table.throws:
        mover = _after_dice(table, known[race])
    elif race.exact:
        mover = known[race].start
    else:
        mover = start[0]
    # The others share what is left in the proportions that they had when the turn began.
    others = start[1:] if sum(start[1:]) > _NEGLIGIBLE else estimate(Race(race.cards[1:], race.seats[1:]))
    win = dict(zip(race.seats, [mover, *((1 - mover) * each / sum(others) for each in others)], strict=True))
    # A pad's noted dice or joker say something about the turn, and these chances leave that out.
    exact = race.exact and bool(table.throws or not (table.dice or table.joker_used))
    return Chances(tuple(round(win.get(seat, 0.0), DIGITS) for seat in range(len(table.cards))), exact)


def _after_dice(table: Game | View, turn: Forecast) -> float:
    if isinstance(table, Game) and isinstance(table.last, Held):
        return turn.win(table, Hold(table.last.dice))
    return turn.win(table, turn.best(table))
