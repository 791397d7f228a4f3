"""The league table and the records, for people, programs and spreadsheets."""

import csv
import io
from collections.abc import Callable, Sequence

from knobeln_cli.coach.words import Kind
from knobeln_cli.language import _, decimal, percent
from knobeln_cli.text import Text, grid
from knobeln_events.game.new_game import day_of
from knobeln_events.game.rules import FACES, RULES
from knobeln_events.game.state import SOURCES

from .records import FIRST_RATING, PlayerStats, Stats
from .season import ODD_BELOW, chi_square

_MOST_PAIRS = 6  # those of four players


def stats_lines(stats: Stats, skill: bool, *, everything: bool) -> list[Text]:
    """Unless `everything` is asked for, the tables that few people read are left out."""
    if not stats.finished:
        unfinished = _league(stats) if stats.unfinished_only else []
        return [Text(_("There is no sound, finished game to count yet.")), *unfinished]
    count = _("Games counted: {games}", games=len(stats.finished))
    if len(stats.rules) == 1 and stats.finished[0].start.rules:
        count += f" · {_(RULES[stats.rules[0]].title)}"
    meetings = _meetings(stats.league)
    if len(meetings) - 1 > _MOST_PAIRS and not everything:
        meetings = [Text(_("To see every pair: --all"), "dim")]
    return [
        Text(count, "bold"),
        *_league(stats),
        *(Text(note, "dim") for note in _league_notes(stats)),
        *_section(_("Points"), [*_points(stats, skill), *map(Text, _points_notes(stats, skill))]),
        *_section(_("Best games"), _best_games(stats)),
        *_section(_("Head to head"), meetings),
        *_section(_("Are the dice rigged?"), _dice(stats, everything)),
    ]


def table_notes(stats: Stats, skill: bool) -> list[str]:
    """All that a reader must know about the league table and the points."""
    return [*_league_notes(stats), *_points_notes(stats, skill)]


def points_rows(stats: Stats, skill: bool) -> list[list[str]]:
    """The headings, and then a row for each player."""
    head = ["", _("mean"), _("best"), _("Bonus"), _("Yatzy"), *([_("mistakes")] if skill else [])]
    rows = [
        [
            p.name,
            _shown(p.mean, decimal),
            _shown(p.best, str),
            _shown(p.bonus_rate, percent),
            _shown(p.yatzy_rate, percent),
            *([_shown(p.mean_mistakes, decimal)] if skill else []),
        ]
        for p in stats.league
    ]
    return [head, *rows]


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
    return _grid(list(columns), list(zip(*columns.values(), strict=True)))


def _league_notes(stats: Stats) -> list[str]:
    notes = [
        _(
            "The rating is an estimate, from each game's ranks. Everyone starts at {first}.",
            first=FIRST_RATING,
        )
    ]
    if stats.season.disputed:
        notes.append(_("A disputed game has copies that diverge, and counts for nothing else."))
    if reopened := [result.file.stem for result in stats.finished if result.reopened]:
        notes.append(_("Reopened after the pad was closed: {games}.", games=", ".join(reopened)))
    return notes


def _points(stats: Stats, skill: bool) -> list[Text]:
    head, *rows = points_rows(stats, skill)
    lines = _grid(head, rows)
    if judged := {p.name: by_kind for p in stats.league if (by_kind := p.mistakes_by)}:
        kinds: dict[Kind, str] = {
            "joker": _("jokers"),
            "hold": _("holds"),
            "box": _("boxes"),
            "stop": _("stopping"),
        }
        rows = [[name, *(decimal(lost[kind]) for kind in kinds)] for name, lost in judged.items()]
        lines += [Text(), *_grid([_("mistakes"), *kinds.values()], rows)]
    return lines


def _points_notes(stats: Stats, skill: bool) -> list[str]:
    notes = mixed_means(stats)
    if any(len(player.cards) < player.games for player in stats.players):
        notes.append(_("Cards that a resignation left part-filled are not in these figures."))
    if skill:
        notes.append(_("Mistakes are the mean points lost in a game, where all throws are recorded."))
    return notes


def _best_games(stats: Stats) -> list[Text]:
    rows = [(str(b.total), b.name, str(day_of(b.game.start))) for b in stats.best_games]
    return grid(rows, "><<")


def _meetings(players: Sequence[PlayerStats]) -> list[Text]:
    rows = [
        (player.name, other.name, counts[1], counts[0], counts[-1])
        for at, player in enumerate(players)
        for other in players[at + 1 :]
        if (counts := player.meetings.get(other.name))
    ]
    return _grid(("", _("against"), _("ahead"), _("level"), _("behind")), rows, names=2)


def _dice(stats: Stats, everything: bool) -> list[Text]:
    players, notes = stats.league, []
    if not all(SOURCES[result.start.dice_source].has_throws for result in stats.finished):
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
        limit=percent(ODD_BELOW),
    )
    return [*_grid(("", *map(str, FACES), "p"), rows), Text(meaning), *lines]


def _odd_dice(stats: Stats) -> list[str]:
    return [p.name for p in stats.league if p.p_value is not None and p.p_value < ODD_BELOW]


def _section(title: str, lines: list[Text]) -> list[Text]:
    return [Text(), Text(title, "bold"), *lines] if lines else []


def _shown(value: float | None, form: Callable[[float], object]) -> str:
    return "-" if value is None else str(form(value))


def _grid(head: Sequence[str], rows: Sequence[Sequence[object]], names: int = 1) -> list[Text]:
    cells = [[Text(word, "dim") for word in head], *([Text(cell) for cell in row] for row in rows)]
    return grid(cells, ("<" * names).ljust(len(head), ">"))


def stats_json(stats: Stats, skill: bool) -> dict[str, object]:
    return {
        "games": len(stats.finished),
        "players": [_player_json(player, skill) for player in stats.players],
        "left_out": [{"file": str(file), "reason": str(reason)} for file, reason in stats.season.left_out],
        "unfinished_only": [
            {"name": p.name, "unfinished": p.unfinished, "disputed": p.disputed}
            for p in stats.unfinished_only
        ],
        "jokers": stats.jokers,
        "warnings": [{"file": str(file), "warning": str(text)} for file, text in stats.season.warnings],
        "rules": stats.rules,
        "best_games": [
            {"name": b.name, "total": b.total, "file": str(b.game.file)} for b in stats.best_games
        ],
    }


def stats_csv(stats: Stats, skill: bool, semicolons: bool) -> bytes:
    """With a byte order mark, without which Excel misreads Søren."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _row(PlayerStats(""), skill), delimiter=";" if semicolons else ",")
    writer.writeheader()
    for player in stats.players:
        row = _row(player, skill)
        if semicolons:
            row |= {key: str(cell).replace(".", ",") for key, cell in row.items() if isinstance(cell, float)}
        writer.writerow(row | {"name": _as_text(player.name, "," if semicolons else ";")})
    return text.getvalue().encode("utf-8-sig")


def _player_json(player: PlayerStats, skill: bool) -> dict[str, object]:
    meetings = [
        {"opponent": other, "ahead": counts[1], "level": counts[0], "behind": counts[-1]}
        for other, counts in player.meetings.items()
    ]
    details = {"faces": player.faces, "head_to_head": meetings, "final_dice_only": player.final_dice_only}
    found = _records(player) | details | _league_rows(player, skill)
    found |= {"disputed": player.disputed, "computer": player.computer}
    if skill:
        by_kind = player.mistakes_by
        found["mistakes_by"] = by_kind and {kind: round(lost, 4) for kind, lost in by_kind.items()}
    return found


def _row(player: PlayerStats, skill: bool) -> dict[str, object]:
    faces = {f"face_{face}": count for face, count in zip(FACES, player.faces, strict=True)}
    return _records(player) | faces | _league_rows(player, skill)


def _records(player: PlayerStats) -> dict[str, object]:
    return {
        "name": player.name,
        "games": player.games,
        "wins": player.wins,
        "mean": _rounded(player.mean, 2),
        "best": player.best,
        "bonus_rate": _rounded(player.bonus_rate, 4),
        "yatzy_rate": _rounded(player.yatzy_rate, 4),
        "chi_square": _rounded(chi_square(player.faces), 3),
        "p_value": _rounded(player.p_value, 6),
    }


def _league_rows(player: PlayerStats, skill: bool) -> dict[str, object]:
    figures: dict[str, object] = {
        "win_rate": _rounded(player.win_rate, 4),
        "rating": _rounded(player.rating, 1),
        "unfinished": player.unfinished,
    }
    return figures | ({"mistakes": _rounded(player.mean_mistakes, 3)} if skill else {})


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits)


def _as_text(name: str, other_separator: str) -> str:
    """A spreadsheet takes +1 for a number and @x for a formula, unless an apostrophe comes first."""
    # A spreadsheet that splits at the other separator would begin a new cell there.
    name = name.replace(other_separator, f"{other_separator}'")
    truths = "TRUE", "FALSE", "SAND", "FALSK", "WAHR", "FALSCH"
    return name if name[0].isalpha() and name.upper() not in truths else f"'{name}"
