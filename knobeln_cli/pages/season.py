"""The season page: the table, ratings over time, records, head to head, and every game."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from math import ceil, floor
from pathlib import Path

from msgspec import Struct

from knobeln_cli.language import _, say
from knobeln_cli.league import text
from knobeln_cli.league.records import FEWEST_GAMES, FIRST_RATING, KindOfGame, Stats
from knobeln_cli.league.season import Result, Seat
from knobeln_cli.text import short_names
from knobeln_cli.wording.story import lead
from knobeln_events.errors import Sentence
from knobeln_events.game.new_game import day_of
from knobeln_events.game.rules import UPPER_BOXES, Box

from .render import polyline, render, spread

_COLOURS = 8  # for those at the top of the table; more could not be told apart
_MOST_NAME_BYTES = 150_000  # in the list of games, which shortens names rather than outgrow a phone
_SHORT_NAME = 7
_MOST_POINTS = 100  # on a line of ratings
_MOST_GAPS = 6  # between the levels of ratings
_NAME_ROOM, _MONTH_ROOM = 7, 15  # per cent of the chart's height and width, on a phone

Holder = tuple[str, int, Path | None]  # a name, a figure, and the log of the game that set it


class RatingChart(Struct, frozen=True):
    """All places are in per cent of its width and height."""

    levels: list[tuple[int, float]]  # round ratings, each with its height
    lines: dict[str, str]  # for each name, the points of its line
    ends: dict[str, tuple[float, float]]  # for each line that is named, the heights of its end and its name
    months: list[tuple[float, str, int]]  # where one begins, its name and its year


def season_page(stats: Stats) -> str:
    games = stats.season.games
    # Provisional players have ranks only while all are. Ratings that read the same share one.
    ranked = [player for player in stats.league if not player.provisional] or stats.league
    rated = {player.name: round(player.rating or 0) for player in ranked}
    seated = [seat.name for result in games for seat in result.seats]
    names = short = list(dict.fromkeys(seated))
    if len("".join(seated).encode()) > _MOST_NAME_BYTES:
        short = short_names(names, _SHORT_NAME)
    return render(
        "season.html",
        stats=stats,
        ranks={name: list(rated.values()).index(rating) + 1 for name, rating in rated.items()},
        colours={player.name: f"colour-{at}" for at, player in enumerate(stats.league[:_COLOURS], 1)},
        chart=rating_chart([player.name for player in stats.league], stats.games),
        records=_season_records(stats),
        kinds=[(kind, _points_records(kind)) for kind in stats.kinds],
        rarer={result.verdict.file: kind.title for kind in stats.kinds[1:] for result in kind.games},
        months=[(month, list(some)) for month, some in groupby(games[::-1], lambda each: str(each.day)[:7])],
        numbers={result.verdict.file: number for number, result in enumerate(games, 1)},
        listed=dict(zip(names, short, strict=True)),
        text=text,
        say=say,
        day_of=day_of,
        without_folders=_without_folders,
        short_names=short_names,
        UPPER_BOXES=UPPER_BOXES,
    )


def _without_folders(reason: Sentence) -> str:
    """A page is passed on, and a path may be private."""
    values = {key: each.name if isinstance(each, Path) else each for key, each in reason.values.items()}
    return say(Sentence(reason.template, **values))


def _season_records(stats: Stats) -> dict[str, list[Holder]]:
    runs = ((run[0].name, len(run), run[-1].file) for p in stats.players for run in _winning_runs(p.seats))
    seats = (seat for player in stats.players for seat in player.seats[FEWEST_GAMES - 1 :])
    return {
        _("Most wins in a row"): _holders(runs),
        _("Highest rating"): _holders((seat.name, round(seat.rating), seat.file) for seat in seats),
    }


def _points_records(kind: KindOfGame) -> dict[str, list[Holder]]:
    leads = ((s.name, lead(s.game)[0], s.file) for s in kind.seats if s.won and s.game.over)
    cards = kind.cards.items()
    yatzys = ((name, sum(bool(card[Box.YATZY]) for card in some), None) for name, some in cards)
    return {
        _("Best game"): _holders((seat.name, seat.card.total, seat.file) for seat in kind.best_games),
        _("Biggest lead at the end"): _holders(leads),
        _("Most games with a Yatzy"): _holders(yatzys),
        _("Most bonuses"): _holders((name, sum(c.bonus > 0 for c in some), None) for name, some in cards),
    }


def _holders(figures: Iterable[Holder]) -> list[Holder]:
    """Those with the highest figure, each where they first reached it. One of anything is no record."""
    ordered = sorted(figures, key=lambda each: -each[1])
    return sorted({each[0]: each for each in ordered[::-1] if each[1] == ordered[0][1] > 1}.values())


def _winning_runs(seats: Sequence[Seat]) -> list[list[Seat]]:
    return [list(run) for won, run in groupby(seats, lambda seat: seat.won) if won]


def rating_chart(names: Sequence[str], results: Sequence[Result]) -> RatingChart:
    """Each game is one step wide. A line begins with its player's first game."""
    games = [{seat.name: seat.rating for seat in result.seats} for result in results]
    every = [FIRST_RATING, *(rating for game in games for rating in game.values())]
    gap = 10
    while (high := ceil(max(every) / gap + 0.01)) - (low := floor(min(every) / gap - 0.01)) > _MOST_GAPS:
        gap = gap * 5 // 2 if str(gap).startswith("2") else gap * 2

    def height(rating: float) -> float:
        return round(100 * (high - rating / gap) / (high - low), 1)

    def place(played: int) -> float:
        return round(100 * played / len(games), 1)

    lines, ends = {}, {}
    for name in names:
        start, rating = next(at for at, game in enumerate(games) if name in game), float(FIRST_RATING)
        points = {place(start): height(rating)}
        for at, game in enumerate(games[start:], start + 1):
            rating = game.get(name, rating)
            if at % ceil(len(games) / _MOST_POINTS) == 0 or at == len(games):
                points[place(at)] = height(rating)
        lines[name], ends[name] = polyline(list(points), list(points.values())), height(rating)
    named = sorted(names[:_COLOURS], key=ends.__getitem__)
    labels = zip(named, spread([ends[name] for name in named], _NAME_ROOM), strict=True)
    months: list[tuple[float, str, int]] = []
    titles = _("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec").split()
    for (year, month), run in groupby(enumerate(results), lambda each: (each[1].day.year, each[1].day.month)):
        if (begins := place(next(run)[0])) >= (months[-1][0] + _MONTH_ROOM if months else 0):
            months.append((begins, titles[month - 1], year))
    levels = [(level * gap, height(level * gap)) for level in range(low, high + 1)]
    return RatingChart(levels, lines, {name: (ends[name], label) for name, label in labels}, months)
