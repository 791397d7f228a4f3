"""The season page: the table, ratings over time, records, head to head, and every game."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from msgspec import Struct

from knobeln_cli.language import _
from knobeln_cli.league.records import FIRST_RATING, PlayerStats, Stats
from knobeln_cli.league.season import GameResult, SeatResult
from knobeln_cli.league.text import dice_finding, points_rows, table_notes
from knobeln_cli.text import short_names
from knobeln_events import Box
from knobeln_events.game.new_game import day_of

from .render import rating_chart, render

_COLOURS = 6  # for those at the top of the table; more could not be told apart
_LATEST = 5  # games shown beside each name
_LARGE_PAGE = 500_000  # bytes
_SHORT_NAME = 8


class Row(Struct, frozen=True):
    stats: PlayerStats
    rank: int | None  # None without a finished game
    rating: int | None
    latest: list[bool]  # whether each of the latest games was won


class Record(Struct, frozen=True):
    title: str
    value: int
    holders: list[str]


class ListedGame(Struct, frozen=True):
    day: str
    rules: str  # empty for Knobeln's own
    seats: list[SeatResult]  # the winner first
    receipt: str
    reopened: bool

    @property
    def month(self) -> str:
        return self.day.rpartition("-")[0]


def season_page(stats: Stats, *, skill: bool = False) -> str:
    played = defaultdict[str, list[SeatResult]](list)
    for game in stats.finished:
        for seat in game.seats:
            played[seat.name].append(seat)
    table, games = _table(stats, played), list(map(_listed, stats.finished))
    names = [row.stats.name for row in table]
    rated = [row.stats.name for row in table if row.rank]
    ratings = [{seat.name: seat.rating or 0 for seat in game.seats} for game in stats.finished]
    filled = partial(
        render,
        "season.html",
        headline=_headline([row.stats.name for row in table if row.rank == 1]),
        table=table,
        colours={name: f"seat-{at + 1}" if at < _COLOURS else "" for at, name in enumerate(names)},
        notes=table_notes(stats, skill) if games else [],
        chart=rating_chart(rated, ratings, FIRST_RATING),
        records=_records(stats.finished, played),
        best=[(each.name, each.total, _listed(each.game)) for each in stats.best_games],
        points=points_rows(stats, skill),
        games=games,
        dice=dice_finding(stats) if any(player.p_value is not None for player in stats.players) else "",
    )
    # Names are most of a long season's page, so its lists shorten them if it would be too large.
    whole = filled(listed=dict(zip(names, names, strict=True)))
    if len(whole.encode()) < _LARGE_PAGE:
        return whole
    return filled(listed=dict(zip(names, short_names(names, _SHORT_NAME), strict=True)))


def _headline(leaders: Sequence[str]) -> str:
    if not leaders:
        return _("There is no sound, finished game to count yet.")
    if len(leaders) > 1:
        return _("{players} share the lead.", players=", ".join(leaders))
    return _("{player} leads the table.", player=leaders[0])


def _table(stats: Stats, played: dict[str, list[SeatResult]]) -> list[Row]:
    """Players whose ratings read the same share a rank."""
    ratings = [round(player.rating or 0) for player in stats.league]
    rows = [
        Row(
            player,
            ratings.index(rating) + 1,
            rating,
            [seat.rank == 1 for seat in played[player.name][-_LATEST:]],
        )
        for player, rating in zip(stats.league, ratings, strict=True)
    ]
    return rows + [Row(player, None, None, []) for player in stats.unfinished_only]


def _records(games: Sequence[GameResult], played: dict[str, list[SeatResult]]) -> list[Record]:
    """One of anything is no record."""

    def each_player(figure: Callable[[list[SeatResult]], int]) -> list[tuple[str, int]]:
        return [(name, figure(seats)) for name, seats in played.items()]

    figures = {
        _("Best game"): [
            (seat.name, seat.card.total) for game in games for seat in game.seats if seat.card.full
        ],
        _("Biggest lead at the end"): [lead for game in games if (lead := _lead(game))],
        _("Most wins in a row"): each_player(_wins_in_a_row),
        _("Highest rating"): each_player(lambda seats: round(max(seat.rating or 0 for seat in seats))),
        _("Most games with a Yatzy"): each_player(
            lambda seats: sum(bool(seat.card[Box.YATZY]) for seat in seats)
        ),
        _("Most bonuses"): each_player(lambda seats: sum(seat.card.bonus > 0 for seat in seats)),
    }
    return [
        Record(title, most, sorted({name for name, value in values if value == most}))
        for title, values in figures.items()
        if (most := max((value for _name, value in values), default=0)) > 1
    ]


def _lead(game: GameResult) -> tuple[str, int] | None:
    """The winner, and the points to the next who played to the end."""
    winner, *others = (seat for seat in _by_rank(game) if not seat.resigned)
    return (winner.name, winner.card.total - others[0].card.total) if others else None


def _wins_in_a_row(seats: Sequence[SeatResult]) -> int:
    return max((len(list(run)) for won, run in groupby(seats, lambda seat: seat.rank == 1) if won), default=0)


def _by_rank(game: GameResult) -> list[SeatResult]:
    return sorted(game.seats, key=lambda seat: seat.rank)


def _listed(game: GameResult) -> ListedGame:
    day, rules = (
        str(day_of(game.start)),
        _(game.start.rule_set.title) if game.start.rules else "",
    )
    return ListedGame(day, rules, _by_rank(game), game.receipt, game.reopened)
