"""The results of a contest between computer players."""

from collections import Counter
from collections.abc import Iterator, Sequence

from knobeln_cli.strategy.players.contests import Contest
from knobeln_cli.strategy.players.own_bots import is_bot_file
from knobeln_cli.strategy.players.results import Sample, Tally
from knobeln_cli.views.base.language import _, decimal, percent, say
from knobeln_cli.views.base.text import Text, grid
from knobeln_events.game.rules import KNOBELN

_BIN = 20


def contest_lines(contest: Contest, tallies: Sequence[Tally], width: int) -> list[Text]:
    rules = contest.rules
    title = [] if rules is KNOBELN else [Text(say(rules.sentence))]
    if contest.round_robin:
        return [*title, *_round_robin(contest, tallies, width)]
    head = ["", _("mean"), _("spread"), _("worst"), _("best"), _("wins")]
    rows = [
        [
            tally.name,
            decimal(tally.totals.mean),
            decimal(tally.totals.stdev),
            str(min(tally.totals)),
            str(max(tally.totals)),
            percent(tally.wins / contest.games),
        ]
        for tally in tallies
    ]
    notes = [
        _(
            "Games: {games}. Spread is the standard deviation. A shared win counts for each winner.",
            games=contest.games,
        )
    ]
    if contest.duplicate:
        head.append(_("share"))
        for row, tally in zip(rows, tallies, strict=True):
            row.append(_share(tally.shares, digits=2))
        notes.append(
            _("Each seed was played from every seat. Share splits ties, and ± is its standard error.")
        )
    lines = grid([[Text(word, "dim") for word in head], *rows], "<" + ">" * (len(head) - 1))
    return [*title, *lines, *(Text(note, "dim") for note in notes), Text(), *_histogram(tallies, width)]


def contest_json(contest: Contest, tallies: Sequence[Tally]) -> dict[str, object]:
    players = []
    for player, tally in enumerate(tallies):
        totals = tally.totals
        found: dict[str, object] = {
            "name": tally.name,
            "mean": round(totals.mean, 3) if tally.filled_a_card else None,
            "stdev": round(totals.stdev, 3) if tally.filled_a_card else None,
            "wins": tally.wins,
        }
        if is_bot_file(contest.bots[player]):
            found["file"] = contest.bots[player]
        if contest.duplicate or contest.round_robin:
            found |= {"share": round(tally.shares.mean, 6), "share_error": round(tally.shares.error, 6)}
        if contest.round_robin:
            found |= {
                "forfeits": tally.forfeits,
                "first_forfeit": tally.first_forfeit and str(tally.first_forfeit),
                "against": {tallies[at].name: round(each.mean, 6) for at, each in tally.against.items()},
                "too_close": _too_close(tallies, player, range(len(tallies))),
            }
        players.append(found)
    return {"games": contest.games, "rules": contest.rules.name, "players": players}


def _round_robin(contest: Contest, tallies: Sequence[Tally], width: int) -> Iterator[Text]:
    ranked = sorted(range(len(tallies)), key=lambda player: -tallies[player].shares.mean)
    rows: list[list[Text | str]] = [
        [Text(word, "dim") for word in ("", "", _("share"), _("mean"), _("forfeits"))]
    ]
    for place, tally in enumerate((tallies[player] for player in ranked), 1):
        mean = decimal(tally.totals.mean) if tally.filled_a_card else "-"
        rows.append([str(place), tally.name, _share(tally.shares), mean, str(tally.forfeits)])
    yield from grid(rows, "><>>>")
    yield Text()
    close = [
        Text(
            _(
                "Too close to call: {player} against {others}.",
                player=tallies[player].name,
                others=", ".join(others),
            )
        )
        for place, player in enumerate(ranked, 1)
        if (others := _too_close(tallies, player, ranked[place:]))
    ]
    yield from close or [Text(_("Every gap in the ranking is larger than luck would explain."))]
    for tally in tallies:
        if tally.first_forfeit:
            told = _("{player}'s first forfeit: {reason}", player=tally.name, reason=say(tally.first_forfeit))
            yield Text(told, "bad")
    yield from _cross_table(tallies, ranked, width)
    yield Text()
    note = _(
        "Games: {games}. Each pair played each seed from both seats. Share splits ties, and ± is its "
        "standard error. A row's shares are against the bots with those numbers; ? is too close to call. "
        "A forfeit is a loss, and that card counts as it stood.",
        games=contest.games,
    )
    yield from Text(note, "dim").wrap(width)


def _cross_table(tallies: Sequence[Tally], ranked: Sequence[int], width: int) -> Iterator[Text]:
    """In several blocks, if one would be too wide."""
    columns = max((width - max(Text(tally.name).width for tally in tallies) - 4) // 7, 1)
    for first in range(0, len(ranked), columns):
        rivals = ranked[first : first + columns]
        rows: list[list[Text | str]] = [["", "", *(Text(f"{ranked.index(at) + 1} ", "dim") for at in rivals)]]
        for place, player in enumerate(ranked, 1):
            shares = map(tallies[player].against.get, rivals)
            cells = [percent(each.mean) + "? "[each.differs_from(0.5)] if each else "- " for each in shares]
            rows.append([str(place), tallies[player].name, *cells])
        yield from (Text(), *grid(rows, "><" + ">" * len(rivals)))


def _too_close(tallies: Sequence[Tally], player: int, others: Sequence[int]) -> list[str]:
    leads = tallies[player].leads
    return [tallies[other].name for other in others if other != player and not leads[other].differs_from(0)]


def _share(shares: Sample, digits: int = 1) -> str:
    error = f" ± {decimal(100 * shares.error, digits=digits)}" if shares.total() > 1 else ""
    return f"{decimal(100 * shares.mean, digits=digits)}%{error}"


def _histogram(tallies: Sequence[Tally], width: int) -> list[Text]:
    bins: list[Counter[int]] = [Counter() for _tally in tallies]
    for counts, tally in zip(bins, tallies, strict=True):
        for total, count in tally.totals.items():
            counts[int(total) // _BIN] += count
    longest = max((width - 7) // len(tallies) - 2, 1)
    scale = longest / max(max(counts.values()) for counts in bins)
    rows = [[Text(), *(Text(tally.name, "bold").cut(longest) for tally in tallies)]]
    for at in range(min(map(min, bins)), max(map(max, bins)) + 1):
        bars = ("█" * round(counts[at] * scale) or "·" * bool(counts[at]) for counts in bins)
        rows.append([Text(f"{at * _BIN}-{at * _BIN + _BIN - 1}", "dim"), *map(Text, bars)])
    return grid(rows, ">" + "<" * len(tallies))
