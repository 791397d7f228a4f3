from datetime import UTC, datetime
from pathlib import Path

import click

from knobeln_cli.analysis.reading import STDIN
from knobeln_cli.userdata.saved_games import saved_games
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_events import KnobelnError
from knobeln_events.game.rules import JOKERS

from ._one_log import read
from ._options import GAME, files_of, json_option, language_option


@click.command("stats")
@click.argument("games", nargs=-1, type=GAME, metavar="[GAME]...")
@click.option("--since", metavar="DATE", help="Only games started on or after this day, such as 2026-12-24.")
@click.option(
    "--jokers", type=click.IntRange(0, JOKERS), metavar="N", help="Only games with this many jokers."
)
@click.option("--skill", is_flag=True, help="Add the mean points that mistakes cost in a game.")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print a table for a spreadsheet.")
@click.option("--semicolons", is_flag=True, help="Print it as a Danish or German spreadsheet expects.")
@language_option
def command(
    games: tuple[Path, ...],
    since: str | None,
    jokers: int | None,
    skill: bool,
    as_json: bool,
    as_csv: bool,
    semicolons: bool,
) -> None:
    """Show the league table, and test the dice.

    By default it covers all saved games. Only sound, finished games count, each once.

    \b
    Examples:
      knobeln stats --since 2026-12-01
      knobeln stats christmas/ --csv > records.csv
    """
    from knobeln_cli.analysis.season import Selection, season
    from knobeln_cli.analysis.stats import stats
    from knobeln_cli.views.logs.stats import mixed_jokers, stats_lines
    from knobeln_cli.views.logs.stats_export import stats_csv, stats_json

    as_csv = as_csv or semicolons
    if as_json and as_csv:
        raise KnobelnError("Choose one of --json and --csv.")
    selection = Selection("" if since is None else _local_midnight(since), jokers)
    for game in games:
        if game != STDIN and not game.exists():
            read(game)  # raises, and names the cure
    if skill:
        from knobeln_cli.strategy.review.decisions import mistakes
        from knobeln_cli.views.strategy.waiting import wait_for_solver

        wait_for_solver(chances=False)
    files = files_of(games) if games else sorted(saved_games())
    with terminal.progress(_("Reading games")) as report:
        read_games = season(files, selection, mistakes if skill else None, report)
    found = stats(read_games)
    if as_json:
        terminal.show_json(stats_json(found, skill))
        return
    if as_csv:
        terminal.show_bytes(stats_csv(found, skill, semicolons))
        terminal.complain(*mixed_jokers(found))
    else:
        terminal.show(stats_lines(found, skill))
    terminal.complain(
        *(_("{file}: {reason}", file=file, reason=warning) for file, warning in read_games.warnings),
        *(_("Not counted: {file}. {reason}", file=file, reason=why) for file, why in read_games.left_out),
    )


def _local_midnight(day: str) -> str:
    """When that day began on this machine's clock, written as a log writes its starting time."""
    try:
        midnight = datetime.strptime(day.strip(), "%Y-%m-%d").astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise KnobelnError(
            'Cannot read the date "{text}". Write year, month and day, as in 2026-12-24.', text=day[:40]
        ) from None
    return midnight.replace(tzinfo=None).isoformat() + "Z"
