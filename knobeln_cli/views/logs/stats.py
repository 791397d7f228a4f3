"""The league table and the records, for people."""

from collections.abc import Callable, Sequence

from knobeln_cli.analysis.fairness import ODD_BELOW
from knobeln_cli.analysis.ratings import FIRST_RATING
from knobeln_cli.analysis.stats import PlayerStats, Stats
from knobeln_cli.strategy.review.kinds import Kind
from knobeln_cli.views.base.language import _, decimal, percent
from knobeln_cli.views.base.text import Text, grid
from knobeln_events.game.new_game import day_of
from knobeln_events.game.rules import FACES, RULES
from knobeln_events.game.sources import SOURCES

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
