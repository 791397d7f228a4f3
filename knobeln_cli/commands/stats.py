from collections.abc import Mapping, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from knobeln_cli.analysis.reading import STDIN
from knobeln_cli.strategy.review.kinds import Kind
from knobeln_cli.userdata.saved_games import saved_games
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_events import Game, KnobelnError
from knobeln_events.game.names import folded, validate_name
from knobeln_events.game.rules import JOKERS, Rules

from ._club_card import typed_club_option
from ._one_log import read
from ._options import GAME, NEW_FILE, RULE_SET, files_of, json_option, language_option

if TYPE_CHECKING:
    from knobeln_cli.analysis.stats import Stats


@click.command("stats")
@click.argument("games", nargs=-1, type=GAME, metavar="[GAME]...")
@click.option("--since", metavar="DATE", help="Only games started on or after this day, such as 2026-12-24.")
@click.option("--rules", type=RULE_SET, metavar="RULES", help="Only games under these rules.")
@click.option(
    "--jokers", type=click.IntRange(0, JOKERS), metavar="N", help="Only games with this many jokers."
)
@click.option("--same", multiple=True, metavar="NAME=NAME", help="Count the first name as the second.")
@click.option("--skill", is_flag=True, help="Add the mean points that mistakes cost in a game.")
@click.option("--all", "everything", is_flag=True, help="Show every head to head, and the dice test's table.")
@typed_club_option
@click.option("--out", type=NEW_FILE, help="Also write the season as one HTML page.")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print a table for a spreadsheet.")
@click.option("--semicolons", is_flag=True, help="Print it as a Danish or German spreadsheet expects.")
@language_option
def command(
    games: tuple[Path, ...],
    since: str | None,
    rules: Rules | None,
    jokers: int | None,
    same: tuple[str, ...],
    skill: bool,
    everything: bool,
    card: Path | None,
    out: Path | None,
    as_json: bool,
    as_csv: bool,
    semicolons: bool,
) -> None:
    """Show the league table, and test the dice.

    By default it covers all saved games, or with --club the club's. Only sound, finished games count,
    each once.

    \b
    Examples:
      knobeln stats --since 2026-12-01 --same Ana=Anna
      knobeln stats --club Anna.card --out season.html
      knobeln stats christmas/ --csv > records.csv
    """
    from knobeln_cli.analysis.season import Roster, Selection, season
    from knobeln_cli.analysis.stats import stats
    from knobeln_cli.views.logs.stats import mixed_means, stats_lines
    from knobeln_cli.views.logs.stats_export import stats_csv, stats_json

    as_csv = as_csv or semicolons
    if as_json and as_csv:
        raise KnobelnError("Choose one of --json and --csv.")
    selection = Selection(date.min if since is None else _day(since), jokers, rules)
    merged = _merged(same)
    files, members = _files(games, card)
    with terminal.progress(_("Reading games")) as report:
        found = stats(season(files, selection, Roster(merged, members), _mistakes if skill else None, report))
    if out:
        _write_page(out, found, skill)
    remarks = [
        *(_("{file}: {reason}", file=file, reason=warning) for file, warning in found.season.warnings),
        *(_("Not counted: {file}. {reason}", file=file, reason=why) for file, why in found.season.left_out),
    ]
    if as_json:
        terminal.show_json(stats_json(found, skill))
        remarks = []
    elif as_csv:
        terminal.show_bytes(stats_csv(found, skill, semicolons))
        remarks = mixed_means(found) + remarks
    else:
        terminal.page(stats_lines(found, skill, everything=everything))
    for name in (pair.partition("=")[0] for pair in same):
        if folded(name) not in found.season.names:
            remarks.append(
                _("Nobody in these games is called {name}. Check the spelling in --same.", name=name)
            )
    terminal.complain(*remarks, *([_("The season's page is in {file}", file=out)] if out else []))


def _write_page(out: Path, found: "Stats", skill: bool) -> None:
    from knobeln_cli.views.report.season import season_page

    from ._page_file import save_page

    save_page(out, season_page(found, skill=skill))


def _files(games: Sequence[Path], card: Path | None) -> tuple[list[Path], dict[str, str] | None]:
    """The logs to read and, in a club, each key's member."""
    for game in games:
        if game != STDIN and not game.exists():
            read(game)  # raises, and names the cure
    if card is None:
        return files_of(games) if games else sorted(saved_games()), None
    from knobeln_cli.live.club.archive.games import club_logs
    from knobeln_cli.live.club.members import club_members

    if games:
        return files_of(games), club_members(card)
    with terminal.progress(_("Reading games")) as report:
        return club_logs(card, report)


def _mistakes(game: Game) -> Sequence[Mapping[Kind, float] | None]:
    from knobeln_cli.strategy.review.decisions import mistakes_by
    from knobeln_cli.views.strategy.waiting import wait_for_solver

    wait_for_solver(game.rules, game.start.jokers, chances=False)
    return mistakes_by(game)


def _merged(pairs: Sequence[str]) -> dict[str, str]:
    """From each folded name to the one that it counts as, through any chain of pairs."""
    merged: dict[str, str] = {}
    for pair in pairs:
        if pair.count("=") != 1:
            raise KnobelnError('Cannot read "{text}". Write it like --same Ana=Anna.', text=pair[:60])
        old, new = (merged.get(folded(name), name) for name in map(validate_name, pair.split("=")))
        merged = {name: new if folded(to) == folded(old) else to for name, to in merged.items()}
        merged[folded(old)] = new
    return merged


def _day(day: str) -> date:
    try:
        return datetime.strptime(day.strip(), "%Y-%m-%d").date()
    except ValueError:
        raise KnobelnError(
            'Cannot read the date "{text}". Write year, month and day, as in 2026-12-24.', text=day[:40]
        ) from None
