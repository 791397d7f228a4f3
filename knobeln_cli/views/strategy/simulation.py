"""The results of simulated games."""

from collections import Counter
from collections.abc import Sequence

from knobeln_cli.strategy.simulation import Tally
from knobeln_cli.views.base.language import _, decimal, percent
from knobeln_cli.views.base.text import Text, grid

_BIN = 20


def simulation_lines(tallies: Sequence[Tally], games: int, width: int) -> list[Text]:
    head = "", _("mean"), _("spread"), _("worst"), _("best"), _("wins")
    rows = [
        (
            t.name,
            decimal(t.mean),
            decimal(t.stdev),
            str(min(t.totals)),
            str(max(t.totals)),
            percent(t.wins / games),
        )
        for t in tallies
    ]
    table = grid([[Text(word, "dim") for word in head], *rows], "<>>>>>")
    note = _(
        "Games: {games}. Spread is the standard deviation. A shared win counts for each winner.", games=games
    )
    return [*table, Text(note, "dim"), Text(), *_histogram(tallies, width)]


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
