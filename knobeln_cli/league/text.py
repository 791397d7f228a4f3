"""The league table and the records, for people, programs and spreadsheets."""

import csv
import io
from collections.abc import Callable, Sequence

from msgspec.structs import astuple

from knobeln_cli.language import _, decimal, percent
from knobeln_cli.text import Text, grid
from knobeln_events.game.new_game import day_of
from knobeln_events.game.rules import FACES, RULES

from .records import FIRST_RATING, PlayerStats, Stats

_ODD_BELOW = 0.01
_MOST_PAIRS = 6  # those of four players


def stats_lines(stats: Stats, *, everything: bool) -> list[Text]:
    """Unless `everything` is asked for, the tables that few people read are left out."""
    if not stats.games:
        unfinished = _league(stats) if stats.unfinished_only else []
        return [Text(_("There is no sound, finished game to count yet.")), *unfinished]
    count = _("Games counted: {games}", games=len(stats.games))
    if len(stats.rules) == 1 and stats.games[0].game.start.rules:
        count += f" · {_(RULES[stats.rules[0]].title)}"
    meetings = _meetings(stats.league)
    if len(meetings) - 1 > _MOST_PAIRS and not everything:
        meetings = [Text(_("To see every pair: --all"), "dim")]
    best = [(str(seat.card.total), seat.name, str(day_of(seat.game.start))) for seat in stats.best_games]
    return [
        Text(count, "bold"),
        *_league(stats),
        *(Text(note, "dim") for note in league_notes(stats)),
        *_section(_("Points"), [*_grid(points_rows(stats)), *map(Text, points_notes(stats))]),
        *_section(
            _("Mean points lost to mistakes, where all throws are recorded"), _grid(mistakes_rows(stats))
        ),
        *_section(_("Best games"), grid(best, "><<")),
        *_section(_("Head to head"), meetings),
        *_section(_("Are the dice rigged?"), _dice(stats, everything)),
    ]


def points_rows(stats: Stats) -> list[list[str]]:
    """The headings, and then a row for each player."""
    forms = decimal, str, percent, percent
    rows = [[player.name, *map(_shown, astuple(player.points), forms)] for player in stats.league]
    return [["", _("mean"), _("best"), _("Bonus"), _("Yatzy")], *rows]


def mistakes_rows(stats: Stats) -> list[list[str]]:
    """As `points_rows`, or none at all if no card was reviewed."""
    judged = {player.name: lost.values() for player in stats.league if (lost := player.mistakes_by)}
    rows = [[name, *map(decimal, [sum(lost), *lost])] for name, lost in judged.items()]
    return rows and [["", _("in all"), _("jokers"), _("holds"), _("boxes"), _("stopping")], *rows]


def mixed_means(stats: Stats) -> list[str]:
    notes = []
    if len(stats.rules) > 1:
        titles = ", ".join(_(RULES[name].title) for name in stats.rules)
        notes.append(
            _("The means and best games mix different rules: {rules}. Choose one with --rules.", rules=titles)
        )
    if len(stats.jokers) > 1:
        notes.append(
            _(
                "The means mix games with different numbers of jokers: {numbers}. Choose one with --jokers.",
                numbers=", ".join(map(str, stats.jokers)),
            )
        )
    return notes


def dice_finding(stats: Stats) -> str:
    if odd := _odd_dice(stats):
        return _("The dice of {players} fell unusually unevenly.", players=", ".join(odd))
    if any(player.p_value is not None for player in stats.players):
        return _("Nothing here speaks against fair dice.")
    return _("Too few throws are recorded to test the dice.")


def _league(stats: Stats) -> list[Text]:
    players = [*stats.league, *stats.unfinished_only]
    columns: dict[str, Sequence[object]] = {
        "": [_("{player} (computer)", player=p.name) if p.computer else p.name for p in players],
        _("rating"): [_shown(p.rating, round) for p in players],
        _("games"): [p.games for p in players],
        _("wins"): [p.wins for p in players],
        _("win rate"): [_shown(p.win_rate, percent) for p in players],
    }
    rare = {_("unfinished"): [p.unfinished for p in players], _("disputed"): [p.disputed for p in players]}
    columns |= {title: counts for title, counts in rare.items() if any(counts)}
    return _grid([list(columns), *zip(*columns.values(), strict=True)])


def league_notes(stats: Stats) -> list[str]:
    notes = [
        _(
            "The rating is an estimate, from each game's ranks. Everyone starts at {first}.",
            first=FIRST_RATING,
        )
    ]
    if stats.season.games("disputed"):
        notes.append(_("A disputed game has copies that diverge, and counts for nothing else."))
    return notes


def points_notes(stats: Stats) -> list[str]:
    notes = mixed_means(stats)
    if not all(seat.card.full for result in stats.games for seat in result.seats):
        notes.append(_("Cards that a resignation left part-filled are not in these figures."))
    return notes


def _meetings(players: Sequence[PlayerStats]) -> list[Text]:
    rows = [
        (player.name, other.name, counts[1], counts[0], counts[-1])
        for at, player in enumerate(players)
        for other in players[at + 1 :]
        if (counts := player.meetings.get(other.name))
    ]
    return _grid([("", _("against"), _("ahead"), _("level"), _("behind")), *rows], names=2)


def _dice(stats: Stats, everything: bool) -> list[Text]:
    players, notes = stats.league, []
    if not all(result.game.source.has_throws for result in stats.games):
        notes.append(_("Score pads are left out, since they record no throws."))
    if partial := [f"{p.name} {p.final_dice_only}" for p in players if p.final_dice_only]:
        notes.append(
            _(
                "Some cards seem to hold only each turn's final dice, which are chosen and so not random. "
                "Cards left out for that reason: {counts}.",
                counts=", ".join(partial),
            )
        )
    lines = [*map(Text, notes), Text(dice_finding(stats))]
    rows = [(p.name, *p.faces, _shown(p.p_value, percent)) for p in players if any(p.faces)]
    if not (rows and (everything or _odd_dice(stats))):
        return lines
    meaning = _(
        "p is how often fair dice fall at least this unevenly (a chi-square test), "
        "so only a p under {limit} is odd.",
        limit=percent(_ODD_BELOW),
    )
    return [*_grid([("", *FACES, "p"), *rows]), Text(meaning), *lines]


def _odd_dice(stats: Stats) -> list[str]:
    return [p.name for p in stats.league if p.p_value is not None and p.p_value < _ODD_BELOW]


def _section(title: str, lines: list[Text]) -> list[Text]:
    return [Text(), Text(title, "bold"), *lines] if lines else []


def _shown(value: float | None, form: Callable[[float], object]) -> str:
    return "-" if value is None else str(form(value))


def _grid(rows: Sequence[Sequence[object]], names: int = 1) -> list[Text]:
    """The first row holds the headings, and the first columns the names."""
    cells = [[Text(cell, "" if at else "dim") for cell in row] for at, row in enumerate(rows)]
    return grid(cells, ("<" * names).ljust(len(rows[0]), ">")) if rows else []


def stats_json(stats: Stats, skill: bool) -> dict[str, object]:
    return {
        "games": len(stats.games),
        "rules": stats.rules,
        "jokers": stats.jokers,
        "players": [_figures(player, skill) | _details(player, skill) for player in stats.players],
        "unfinished_only": [
            {"name": p.name, "unfinished": p.unfinished, "disputed": p.disputed}
            for p in stats.unfinished_only
        ],
        "best_games": [
            {"name": s.name, "total": s.card.total, "file": str(s.file)} for s in stats.best_games
        ],
        "left_out": [{"file": str(file), "reason": str(reason)} for file, reason in stats.season.left_out],
        "warnings": [{"file": str(file), "warning": str(text)} for file, text in stats.season.warnings],
    }


def stats_csv(stats: Stats, skill: bool, semicolons: bool) -> bytes:
    """With a byte order mark, without which Excel misreads Søren."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if semicolons else ",")
    writer.writerow([*_figures(PlayerStats(""), skill), *(f"face_{face}" for face in FACES)])
    for player in stats.players:
        name, *cells = ("" if cell is None else str(cell) for cell in _figures(player, skill).values())
        cells = [cell.replace(".", ",") if semicolons else cell for cell in cells]
        writer.writerow([_as_text(name, "," if semicolons else ";"), *cells, *player.faces])
    return text.getvalue().encode("utf-8-sig")


def _figures(player: PlayerStats, skill: bool) -> dict[str, object]:
    """Those that fit in a spreadsheet's row."""
    points, lost = player.points, player.mistakes_by
    return {
        "name": player.name,
        "rating": _rounded(player.rating, 1),
        "games": player.games,
        "wins": player.wins,
        "win_rate": _rounded(player.win_rate, 4),
        "unfinished": player.unfinished,
        "disputed": player.disputed,
        "mean": _rounded(points.mean, 2),
        "best": points.best,
        "bonus_rate": _rounded(points.bonus_rate, 4),
        "yatzy_rate": _rounded(points.yatzy_rate, 4),
        **({"mistakes": lost and round(sum(lost.values()), 3)} if skill else {}),
        "chi_square": _rounded(player.chi_square, 3),
        "p_value": _rounded(player.p_value, 6),
    }


def _details(player: PlayerStats, skill: bool) -> dict[str, object]:
    lost = player.mistakes_by
    return {
        "faces": player.faces,
        "final_dice_only": player.final_dice_only,
        "computer": player.computer,
        "head_to_head": [
            {"opponent": other, "ahead": counts[1], "level": counts[0], "behind": counts[-1]}
            for other, counts in player.meetings.items()
        ],
        **({"mistakes_by": lost and {kind: round(lost[kind], 4) for kind in lost}} if skill else {}),
    }


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits)


def _as_text(name: str, other_separator: str) -> str:
    """A spreadsheet takes +1 for a number and @x for a formula, unless an apostrophe comes first."""
    # A spreadsheet that splits at the other separator would begin a new cell there.
    name = name.replace(other_separator, f"{other_separator}'")
    truths = "TRUE", "FALSE", "SAND", "FALSK", "WAHR", "FALSCH"
    return name if name[0].isalpha() and name.upper() not in truths else f"'{name}"
