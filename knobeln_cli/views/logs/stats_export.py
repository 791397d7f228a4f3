"""The records, for programs and spreadsheets. Keys and columns are only ever added at the end."""

import csv
import io

from knobeln_cli.analysis.fairness import chi_square
from knobeln_cli.analysis.stats import PlayerStats, Stats
from knobeln_events.game.rules import FACES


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
    found = _records(player) | details | _league(player, skill)
    found |= {"disputed": player.disputed, "computer": player.computer}
    if skill:
        by_kind = player.mistakes_by
        found["mistakes_by"] = by_kind and {kind: round(lost, 4) for kind, lost in by_kind.items()}
    return found


def _row(player: PlayerStats, skill: bool) -> dict[str, object]:
    faces = {f"face_{face}": count for face, count in zip(FACES, player.faces, strict=True)}
    return _records(player) | faces | _league(player, skill)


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


def _league(player: PlayerStats, skill: bool) -> dict[str, object]:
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
