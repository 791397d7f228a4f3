"""The league table and the records, for people, programs and spreadsheets."""

import csv
import io
import json
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import Any

from msgspec.structs import astuple

from knobeln_cli.language import _, decimal, percent, say
from knobeln_cli.text import Text, grid
from knobeln_cli.wording.rules import house_changes
from knobeln_cli.wording.story import score_line
from knobeln_events.errors import N_
from knobeln_events.game.new_game import day_of
from knobeln_events.game.rules import FACES, KNOBELN, RULES, Box

from .records import FEWEST_GAMES, FIRST_RATING, KindOfGame, PlayerStats, Stats, jokers_named
from .season import Result, Season, Selection

_ODD_BELOW = 0.01
_DIGITS = {"rating": 1, "mean": 2, "mistakes": 3, "chi_square": 3, "p_value": 6}  # other figures get 4
_MOST_PAIRS = 6  # those of four players


def stats_lines(stats: Stats, *, everything: bool) -> list[Text]:
    """Unless `everything` is asked for, the tables that few people read are left out."""
    filters = [Text(words, "mark")] if (words := selected(stats.season.selection)) else []
    games = _section(_("Every game"), _games(stats.season) if everything else [])
    if not stats.games:
        unfinished = _league(stats) if stats.unfinished_only else []
        return [Text(_("There is no sound, finished game to count yet.")), *filters, *unfinished, *games]
    count = Text(_("Games counted: {games}", games=len(stats.games)), "bold")
    lines = [count, *filters, *_league(stats), *_notes(league_notes(stats))]
    for kind in stats.kinds:
        points = [*_grid(points_rows(stats, kind)), *_notes(points_notes(kind))]
        lines += _section(f"{_('Points')} · {kind.title}", points)
        if everything or kind is stats.kinds[0]:
            best = [
                (str(s.card.total), s.name, str(day_of(s.game.start)), s.file.name) for s in kind.best_games
            ]
            lines += _section(f"{_('Best games')} · {kind.title}", grid(best, "><<<"))
    meetings = _meetings(stats.league)
    if len(meetings) - 1 > _MOST_PAIRS and not everything:
        meetings = _notes([_("To see every pair: --all")])
    mistakes = _grid(mistakes_rows(stats))
    lines += _section(_("Mean points lost to mistakes, where all throws are recorded"), mistakes)
    lines += _section(_("Head to head"), meetings)
    return [*lines, *_section(_("Are the dice rigged?"), _dice(stats, everything)), *games]


def remarks(season: Season) -> list[str]:
    """What there is to say about single files."""
    lines: list[str] = []
    for result in season.results:
        file = result.verdict.file
        lines += (_("{file}: {reason}", file=file, reason=warning) for warning in result.warnings)
        if result.reason:
            about = "" if result.state == "surplus" else f" ({result.day}, {_standing(result)})"
            lines.append(_("Not counted: {file}. {reason}", file=f"{file}{about}", reason=result.reason))
    return lines


def selected(selection: Selection) -> str:
    """Empty if all games are covered."""
    since, until, rules, jokers = astuple(selection)
    parts = [
        since and _("from {date}", date=since),
        until and _("until {date}", date=until),
        rules and say(rules.sentence),
        None if jokers is None else jokers_named(jokers),
    ]
    return _("Only these games: {which}.", which=", ".join(filter(None, parts))) if any(parts) else ""


def provisional() -> str:
    return _("Provisional, with fewer than {games} games", games=FEWEST_GAMES)


def league_notes(stats: Stats) -> list[str]:
    estimate = N_("The rating is an estimate, from each game's ranks. Everyone starts at {first}.")
    notes = [_(estimate, first=FIRST_RATING)]
    if len(stats.kinds) > 1:
        notes.append(_("Ratings and wins cover every kind of game."))
    if any(result.state == "disputed" for result in stats.season.games):
        notes.append(_("A disputed game has copies that diverge, and counts for nothing else."))
    return notes


def points_rows(stats: Stats, kind: KindOfGame) -> list[list[str]]:
    """The headings, and then a row for each player."""
    forms: list[Callable[[float], str]] = [decimal, str, percent, percent]
    names = [player.name for player in stats.league if player.name in kind.cards]
    rows = [[n, str(len(kind.cards[n])), *map(_shown, kind.points(n).values(), forms)] for n in names]
    return [["", _("cards"), _("mean"), _("best"), _("Bonus"), _("Yatzy")], *rows]


def points_notes(kind: KindOfGame) -> list[str]:
    notes = [" ".join(house_changes(kind.rules))] if kind.rules.house else []
    if not all(seat.has_points for seat in kind.seats):
        notes.append(_("Cards that were left part-filled are not in these points."))
    if any(seat.has_points and not seat.card.full for seat in kind.seats):
        notes.append(_("A card that a computer player forfeited counts as it stands."))
    return notes


def mistakes_rows(stats: Stats) -> list[list[str]]:
    """As `points_rows`, or none at all if no card was reviewed."""
    judged = {player.name: lost.values() for player in stats.league if (lost := player.mistakes_by)}
    rows = [[name, *map(decimal, [sum(lost), *lost])] for name, lost in judged.items()]
    return rows and [["", _("in all"), _("jokers"), _("holds"), _("boxes"), _("stopping")], *rows]


def dice_findings(stats: Stats) -> list[str]:
    """What the test leaves out, and last what it finds."""
    notes = []
    if not all(result.game.source.has_throws for result in stats.games):
        notes.append(_("Score pads are left out, since they record no throws."))
    if partial := [f"{p.name} {p.final_dice_only}" for p in stats.league if p.final_dice_only]:
        notes.append(
            _(
                "Some cards seem to hold only each turn's final dice, which are chosen and so not random. "
                "Cards left out for that reason: {counts}.",
                counts=", ".join(partial),
            )
        )
    if odd := _odd_dice(stats):
        return [*notes, _("The dice of {players} fell unusually unevenly.", players=", ".join(odd))]
    if any(player.p_value is not None for player in stats.players):
        return [*notes, _("Nothing here speaks against fair dice.")]
    return [*notes, _("Too few throws are recorded to test the dice.")]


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
    lines = _grid([list(columns), *zip(*columns.values(), strict=True)])
    if (ranked := sum(not player.provisional for player in players)) < len(players):
        lines.insert(1 + ranked, Text(f"{provisional()}:", "dim"))
    return lines


def _meetings(players: Sequence[PlayerStats]) -> list[Text]:
    rows = [
        (player.name, other.name, counts[1], counts[0], counts[-1])
        for player, other in combinations(players, 2)
        if (counts := player.meetings.get(other.name))
    ]
    return _grid([("", _("against"), _("ahead"), _("level"), _("behind")), *rows], names=2)


def _dice(stats: Stats, everything: bool) -> list[Text]:
    lines = list(map(Text, dice_findings(stats)))
    rows = [(p.name, *p.faces, _shown(p.p_value, percent)) for p in stats.league if any(p.faces)]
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


def _games(season: Season) -> list[Text]:
    lines = []
    for result in reversed(season.games):
        lines.append(Text(f"{result.day}  {_standing(result)}  ") + Text(result.verdict.file.name, "dim"))
        said = [_("Not counted. {reason}", reason=result.reason)] if result.reason else []
        said += [_("The win is shared.")] * result.shared + list(map(say, result.marks))
        lines += (Text(f"  {words}", "mark") for words in said)
    return lines


def _standing(result: Result) -> str:
    seats = sorted(result.seats, key=lambda seat: seat.rank)
    resigned = [seat.name for seat in seats if seat.resigned]
    return score_line([seat.name for seat in seats], [seat.card.total for seat in seats], resigned)


def _notes(notes: Sequence[str]) -> list[Text]:
    return [Text(note, "dim") for note in notes]


def _section(title: str, lines: list[Text]) -> list[Text]:
    return [Text(), Text(title, "bold"), *lines] if lines else []


def _shown(value: float | None, form: Callable[[float], object]) -> str:
    return "-" if value is None else str(form(value))


def _grid(rows: Sequence[Sequence[object]], names: int = 1) -> list[Text]:
    """The first row holds the headings, and the first columns the names."""
    cells = [[Text(cell, "" if at else "dim") for cell in row] for at, row in enumerate(rows)]
    return grid(cells, ("<" * names).ljust(len(rows[0]), ">")) if rows else []


def stats_json(stats: Stats, skill: bool) -> dict[str, object]:
    kinds, files = [], [(str(result.verdict.file), result) for result in stats.season.results]
    for kind in stats.kinds:
        best = [{"name": s.name, "total": s.card.total, "file": str(s.file)} for s in kind.best_games]
        points = [
            {"name": p.name} | _rounded(kind.points(p.name)) for p in stats.players if p.name in kind.cards
        ]
        counts = {"jokers": kind.jokers, "games": len(kind.games)}
        kinds.append(kind.rules.as_json | counts | {"best_games": best, "players": points})
    return {
        "games": len(stats.games),
        "rules": [name for name in RULES if any(kind.rules.name == name for kind in stats.kinds)],
        "jokers": sorted({kind.jokers for kind in stats.kinds}),
        "players": [_figures(stats, player, skill) | _details(player, skill) for player in stats.players],
        "unfinished_only": [_fields(player, "name unfinished disputed") for player in stats.unfinished_only],
        "best_games": kinds[0]["best_games"] if kinds else [],
        "kinds": kinds,
        "left_out": [{"file": file, "reason": str(each.reason)} for file, each in files if each.reason],
        "warnings": [{"file": file, "warning": str(text)} for file, each in files for text in each.warnings],
    }


def stats_csv(stats: Stats, skill: bool, semicolons: bool) -> bytes:
    rows: list[Sequence[object]] = [[*_figures(stats, PlayerStats(""), skill), *(f"face_{n}" for n in FACES)]]
    for player in stats.players:
        name, *cells = ("" if cell is None else str(cell) for cell in _figures(stats, player, skill).values())
        cells = [cell.replace(".", ",") if semicolons else cell for cell in cells]
        rows.append([_as_text(name, semicolons), *cells, *player.faces])
    return _csv(rows, semicolons)


def cards_csv(stats: Stats, semicolons: bool) -> bytes:
    """Every full card, as `import` reads it back."""
    boxes = [box for box in Box if any(box in kind.rules.boxes for kind in stats.kinds)] or KNOBELN.boxes
    sums, settings = ("bonus", "extra", "total"), ("rules", "jokers_each", "house_rules")
    rows: list[Sequence[object]] = [["game", "date", "player", *boxes, *sums, *settings]]
    for number, result in enumerate(stats.games, 1):
        start, house = result.game.start, dict(result.game.rules.house or {})
        house |= {"name": _as_text(house["name"], semicolons)} if "name" in house else {}
        rules = result.game.rules.name, start.jokers, json.dumps(house, ensure_ascii=False) if house else ""
        for name, card in ((seat.name, seat.card) for seat in result.seats if seat.card.full):
            points = *(card[box] for box in boxes), card.bonus, card.extra, card.total
            rows.append([number, day_of(start), _as_text(name, semicolons), *points, *rules])
    return _csv(rows, semicolons)


def _csv(rows: Sequence[Sequence[object]], semicolons: bool) -> bytes:
    """With a byte order mark, without which Excel misreads Søren."""
    csv.writer(text := io.StringIO(), delimiter=";" if semicolons else ",").writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def _figures(stats: Stats, player: PlayerStats, skill: bool) -> dict[str, object]:
    """Those that fit in a spreadsheet's row. The points are those of the kind of game played most."""
    lost, kind = player.mistakes_by, stats.kinds[0] if stats.kinds else KindOfGame(KNOBELN, 0, [])
    figures = _fields(player, "name rating games wins win_rate unfinished disputed")
    figures |= kind.points(player.name)
    figures |= {"mistakes": lost and sum(lost.values())} if skill else {}
    return _rounded(figures | _fields(player, "chi_square p_value"))


def _details(player: PlayerStats, skill: bool) -> dict[str, object]:
    meetings = [
        {"opponent": other, "ahead": counts[1], "level": counts[0], "behind": counts[-1]}
        for other, counts in player.meetings.items()
    ]
    details = _fields(player, "faces final_dice_only computer provisional") | {"head_to_head": meetings}
    return details | ({"mistakes_by": player.mistakes_by and _rounded(player.mistakes_by)} if skill else {})


def _fields(player: PlayerStats, names: str) -> dict[str, object]:
    return {name: getattr(player, name) for name in names.split()}


def _rounded(figures: Mapping[Any, object]) -> dict[str, object]:
    return {key: round(x, _DIGITS.get(key, 4)) if isinstance(x, float) else x for key, x in figures.items()}


def _as_text(name: str, semicolons: bool) -> str:
    """A spreadsheet takes +1 for a number and @x for a formula, unless an apostrophe comes first."""
    # A spreadsheet that splits at the other separator would begin a new cell there.
    name = name.replace(",", ",'") if semicolons else name.replace(";", ";'")
    truths = "TRUE", "FALSE", "SAND", "FALSK", "WAHR", "FALSCH"
    return name if name[0].isalpha() and name.upper() not in truths else f"'{name}"
