"""The league table and the records, for people."""

from collections.abc import Callable, Sequence

from knobeln_cli.analysis.fairness import ODD_BELOW
from knobeln_cli.analysis.ratings import FIRST_RATING
from knobeln_cli.analysis.stats import PlayerStats, Stats
from knobeln_cli.views.base.language import _, decimal, percent
from knobeln_cli.views.base.text import Text, grid
from knobeln_events.game.rules import FACES
from knobeln_events.game.sources import SOURCES


def stats_lines(stats: Stats, skill: bool) -> list[Text]:
    if not stats.finished:
        unfinished = _league(stats) if stats.unfinished_only else []
        return [Text(_("There is no sound, finished game to count yet.")), *unfinished]
    rating = _(
        "The rating is an estimate, from each game's ranks. Everyone starts at {first}.",
        first=FIRST_RATING,
    )
    return [
        Text(_("Games counted: {games}", games=len(stats.finished)), "bold"),
        *_league(stats),
        Text(rating, "dim"),
        *_section(_("Points"), _points(stats, skill)),
        *_section(_("Head to head"), _meetings(stats.league)),
        *_section(_("Are the dice rigged?"), _dice(stats)),
    ]


def mixed_jokers(stats: Stats) -> list[str]:
    if len(stats.jokers) < 2:
        return []
    return [
        _(
            "The means mix games with different numbers of jokers: {numbers}. Choose one with --jokers.",
            numbers=", ".join(map(str, stats.jokers)),
        )
    ]


def _league(stats: Stats) -> list[Text]:
    rows = [
        (p.name, _shown(p.rating, round), p.games, p.wins, _shown(p.win_rate, percent), p.unfinished)
        for p in [*stats.league, *stats.unfinished_only]
    ]
    return _grid(("", _("rating"), _("games"), _("wins"), _("win rate"), _("unfinished")), rows)


def _points(stats: Stats, skill: bool) -> list[Text]:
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
    notes = mixed_jokers(stats)
    if any(len(player.cards) < player.games for player in stats.players):
        notes.append(_("Cards that a resignation left part-filled are not in these figures."))
    if skill:
        notes.append(_("Mistakes are the mean points lost in a game, where all throws are recorded."))
    return [*_grid(head, rows), *map(Text, notes)]


def _meetings(players: Sequence[PlayerStats]) -> list[Text]:
    rows = [
        (player.name, other.name, counts[1], counts[0], counts[-1])
        for at, player in enumerate(players)
        for other in players[at + 1 :]
        if (counts := player.meetings.get(other.name))
    ]
    return _grid(("", _("against"), _("ahead"), _("level"), _("behind")), rows, names=2)


def _dice(stats: Stats) -> list[Text]:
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
    tested = {player.name: player.p_value for player in players if player.p_value is not None}
    if not tested:
        return [*map(Text, notes), Text(_("Too few throws are recorded to test the dice."))]
    odd = ", ".join(name for name, p_value in tested.items() if p_value < ODD_BELOW)
    rows = [(p.name, *p.faces, _shown(p.p_value, percent)) for p in players if any(p.faces)]
    meaning = _(
        "p is how often fair dice fall at least this unevenly (a chi-square test), "
        "so only a p under {limit} is odd.",
        limit=percent(ODD_BELOW),
    )
    finding = (
        _("The dice of {players} fell unusually unevenly.", players=odd)
        if odd
        else _("Nothing here speaks against fair dice.")
    )
    return [*_grid(("", *map(str, FACES), "p"), rows), *map(Text, [meaning, *notes, finding])]


def _section(title: str, lines: list[Text]) -> list[Text]:
    return [Text(), Text(title, "bold"), *lines]


def _shown(value: float | None, form: Callable[[float], object]) -> object:
    return "-" if value is None else form(value)


def _grid(head: Sequence[str], rows: Sequence[Sequence[object]], names: int = 1) -> list[Text]:
    cells = [[Text(word, "dim") for word in head], *([Text(cell) for cell in row] for row in rows)]
    return grid(cells, ("<" * names).ljust(len(head), ">"))
