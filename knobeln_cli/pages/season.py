"""The season page: the table, ratings over time, records, head to head, and every game."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from knobeln_cli.language import _, say
from knobeln_cli.league import text
from knobeln_cli.league.records import FIRST_RATING, Stats
from knobeln_cli.league.season import Seat
from knobeln_cli.text import short_names
from knobeln_events import Box
from knobeln_events.game.new_game import day_of

from .render import rating_chart, render

_COLOURS = 6  # for those at the top of the table; more could not be told apart
_LARGE_PAGE = 500_000  # bytes
_SHORT_NAME = 8


def season_page(stats: Stats) -> str:
    table = [*stats.league, *stats.unfinished_only]
    names, rated = [player.name for player in table], [round(player.rating or 0) for player in stats.league]
    # Players whose ratings read the same share a rank.
    ranks = {name: rated.index(rating) + 1 for name, rating in zip(names, rated, strict=False)}
    ratings = [{seat.name: seat.rating for seat in result.seats} for result in stats.games]
    filled = partial(
        render,
        "season.html",
        stats=stats,
        text=text,
        say=say,
        day_of=day_of,
        table=table,
        ranks=ranks,
        colours={name: f"seat-{at + 1}" if at < _COLOURS else "" for at, name in enumerate(names)},
        chart=rating_chart(list(ranks), ratings, FIRST_RATING),
        records=_records(stats),
        months=[(m, list(g)) for m, g in groupby(stats.games[::-1], lambda r: str(day_of(r.game.start))[:7])],
    )
    # Names are most of a long season's page, so its lists shorten them if it would be too large.
    whole = filled(listed=dict(zip(names, names, strict=True)))
    if len(whole.encode()) < _LARGE_PAGE:
        return whole
    return filled(listed=dict(zip(names, short_names(names, _SHORT_NAME), strict=True)))


def _records(stats: Stats) -> list[tuple[str, int, list[str]]]:
    """Each title with its figure and holders. One of anything is no record."""
    seats = [seat for player in stats.players for seat in player.seats]
    figures = {
        _("Best game"): [(seat.name, seat.card.total) for seat in stats.best_games],
        _("Biggest lead at the end"): [(seat.name, _lead(seat)) for seat in seats if seat.rank == 1],
        _("Most wins in a row"): [(p.name, _wins_in_a_row(p.seats)) for p in stats.players],
        _("Highest rating"): [(seat.name, round(seat.rating)) for seat in seats],
        _("Most games with a Yatzy"): [
            (p.name, sum(bool(seat.card[Box.YATZY]) for seat in p.seats)) for p in stats.players
        ],
        _("Most bonuses"): [(p.name, sum(seat.card.bonus > 0 for seat in p.seats)) for p in stats.players],
    }
    return [
        (title, most, sorted({name for name, value in values if value == most}))
        for title, values in figures.items()
        if (most := max((value for _name, value in values), default=0)) > 1
    ]


def _lead(seat: Seat) -> int:
    totals = sorted(seat.game.card_of(name).total for name in seat.game.playing)[-2:]
    return totals[-1] - totals[0]


def _wins_in_a_row(seats: Sequence[Seat]) -> int:
    return max((len(list(run)) for won, run in groupby(seats, lambda seat: seat.rank == 1) if won), default=0)
