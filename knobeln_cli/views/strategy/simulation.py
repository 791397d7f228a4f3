"""The results of simulated games."""

from collections import Counter
from collections.abc import Sequence

from knobeln_cli.strategy.players.contests import Simulation, Tally
from knobeln_cli.views.base.language import _, decimal, percent
from knobeln_cli.views.base.text import Text, grid

_BIN = 20


def simulation_lines(simulation: Simulation, tallies: Sequence[Tally], width: int) -> list[Text]:
    games = simulation.games
    head = ["", _("mean"), _("spread"), _("worst"), _("best"), _("wins")]
    rows = [
        [
            t.name,
            decimal(t.mean),
            decimal(t.stdev),
            str(min(t.totals)),
            str(max(t.totals)),
            percent(t.wins / games),
        ]
        for t in tallies
    ]
    notes = [
        _(
            "Games: {games}. Spread is the standard deviation. A shared win counts for each winner.",
            games=games,
        )
    ]
    if simulation.duplicate:
        head.append(_("share"))
        for row, tally in zip(rows, tallies, strict=True):
            error = f" ± {decimal(100 * tally.share_error, digits=2)}" if simulation.seeds > 1 else ""
            row.append(f"{decimal(100 * tally.share, digits=2)}%{error}")
        notes.append(
            _("Each seed was played from every seat. Share splits ties, and ± is its standard error.")
        )
    lines = grid([[Text(word, "dim") for word in head], *rows], "<" + ">" * (len(head) - 1))
    return [*lines, *(Text(note, "dim") for note in notes), Text(), *_histogram(tallies, width)]


def simulation_json(simulation: Simulation, tallies: Sequence[Tally]) -> dict[str, object]:
    players = [
        {"name": t.name, "mean": round(t.mean, 3), "stdev": round(t.stdev, 3), "wins": t.wins}
        | (
            {"share": round(t.share, 6), "share_error": round(t.share_error, 6)}
            if simulation.duplicate
            else {}
        )
        for t in tallies
    ]
    return {"games": simulation.games, "players": players}


def _histogram(tallies: Sequence[Tally], width: int) -> list[Text]:
    bins: list[Counter[int]] = [Counter() for _tally in tallies]
    for counts, tally in zip(bins, tallies, strict=True):
        for total, count in tally.totals.items():
            counts[total // _BIN] += count
    longest = max((width - 7) // len(tallies) - 2, 1)
    scale = longest / max(max(counts.values()) for counts in bins)
    rows = [[Text(), *(Text(tally.name, "bold").cut(longest) for tally in tallies)]]
    for at in range(min(map(min, bins)), max(map(max, bins)) + 1):
        bars = ("█" * round(counts[at] * scale) or "·" * bool(counts[at]) for counts in bins)
        rows.append([Text(f"{at * _BIN}-{at * _BIN + _BIN - 1}", "dim"), *map(Text, bars)])
    return grid(rows, ">" + "<" * len(tallies))
