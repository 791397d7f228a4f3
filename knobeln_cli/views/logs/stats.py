"""Stats across games, for people, programs and spreadsheets."""

import csv
import io
from collections.abc import Sequence

from knobeln_cli.analysis.stats import PlayerStats, Stats
from knobeln_cli.views.base.language import _, decimal, percent
from knobeln_cli.views.base.text import Text, grid
from knobeln_events.game.rules import FACES

_SUSPICIOUS = 0.01


def stats_lines(records: Stats) -> list[Text]:
    if not records.games:
        return [Text(_("There is no sound, finished game to count yet."))]
    results = [
        (
            r.name,
            r.games,
            r.wins,
            decimal(r.points / r.games),
            r.best,
            percent(r.bonuses / r.games),
            percent(r.yatzys / r.games),
        )
        for r in records.players
    ]
    order = [record.name for record in records.players]
    meetings = [
        (record.name, other, counts[1], counts[0], counts[-1])
        for at, record in enumerate(records.players)
        for other, counts in record.meetings.items()
        if other not in order[:at]
    ]
    faces = [(r.name, *r.faces, "-" if r.p_value is None else percent(r.p_value)) for r in records.players]
    return [
        Text(_("Games counted: {games}", games=records.games), "bold"),
        *_grid(("", _("games"), _("wins"), _("mean"), _("best"), _("Bonus"), _("Yatzy")), results),
        Text(),
        Text(_("Head to head"), "bold"),
        *_grid(("", _("against"), _("ahead"), _("level"), _("behind")), meetings, names=2),
        Text(),
        Text(_("Are the dice rigged?"), "bold"),
        *_grid(("", *map(str, FACES), "p"), faces),
        Text(
            _(
                "p is how often fair dice fall at least this unevenly (a chi-square test), "
                "so only a p under 1% is odd."
            )
        ),
        Text(_fairness(records.players)),
    ]


def _fairness(players: Sequence[PlayerStats]) -> str:
    if odd := [
        record.name for record in players if record.p_value is not None and record.p_value < _SUSPICIOUS
    ]:
        return _("The dice of {players} fell unusually unevenly.", players=", ".join(odd))
    return _("Nothing here speaks against fair dice.")


def _grid(head: Sequence[str], rows: Sequence[Sequence[object]], names: int = 1) -> list[Text]:
    cells = [[Text(word, "dim") for word in head], *([Text(cell) for cell in row] for row in rows)]
    return grid(cells, ("<" * names).ljust(len(head), ">"))


def stats_json(records: Stats) -> dict[str, object]:
    players = [
        _figures(record)
        | {
            "faces": record.faces,
            "head_to_head": [
                {"opponent": other, "ahead": counts[1], "level": counts[0], "behind": counts[-1]}
                for other, counts in record.meetings.items()
            ],
        }
        for record in records.players
    ]
    left_out = [{"file": str(file), "reason": str(reason)} for file, reason in records.left_out]
    return {"games": records.games, "players": players, "left_out": left_out}


def stats_csv(records: Stats) -> bytes:
    """With a byte order mark, without which Excel misreads Søren."""
    text = io.StringIO()
    writer = csv.DictWriter(text, [*_figures(PlayerStats("", games=1)), *(f"face_{face}" for face in FACES)])
    writer.writeheader()
    for record in records.players:
        faces = {f"face_{face}": count for face, count in zip(FACES, record.faces, strict=True)}
        writer.writerow(_figures(record) | faces | {"name": _as_text(record.name)})
    return text.getvalue().encode("utf-8-sig")


def _as_text(name: str) -> str:
    """A spreadsheet takes +1 for a number, @x for a formula, unless an apostrophe leads."""
    # Where lists are split at semicolons, what follows one would begin a cell of its own.
    name = name.replace(";", ";'")
    return name if name[0].isalpha() and name.upper() not in ("TRUE", "FALSE") else f"'{name}"


def _figures(record: PlayerStats) -> dict[str, object]:
    return {
        "name": record.name,
        "games": record.games,
        "wins": record.wins,
        "mean": round(record.points / record.games, 2),
        "best": record.best,
        "bonus_rate": round(record.bonuses / record.games, 4),
        "yatzy_rate": round(record.yatzys / record.games, 4),
        "chi_square": record.chi_square and round(record.chi_square, 3),
        "p_value": record.p_value and round(record.p_value, 6),
    }
