from pathlib import Path

import click

from knobeln_cli.analysis.stats import stats
from knobeln_cli.userdata.saved_games import saved_games
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.logs.stats import stats_csv, stats_json, stats_lines
from knobeln_events import KnobelnError

from ._one_log import read
from ._options import GAME, files_of, json_option, language_option


@click.command("stats")
@click.argument("games", nargs=-1, type=GAME, metavar="[GAME]...")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print a table for a spreadsheet.")
@language_option
def command(games: tuple[Path, ...], as_json: bool, as_csv: bool) -> None:
    """Show each player's records, and test the dice.

    By default it covers all saved games. Only sound, finished games count, each once.

    \b
    Examples:
      knobeln stats
      knobeln stats christmas/ --csv > records.csv
    """
    if as_json and as_csv:
        raise KnobelnError("Choose one of --json and --csv.")
    for game in games:
        if not game.exists():
            read(game)  # raises, and names the cure
    with terminal.progress(_("Reading games")) as report:
        found = stats(files_of(games) if games else sorted(saved_games()), report)
    if as_json:
        terminal.show_json(stats_json(found))
        return
    if as_csv:
        terminal.show_bytes(stats_csv(found))
    else:
        terminal.show(stats_lines(found))
    terminal.complain(
        *(_("Not counted: {file}. {reason}", file=file, reason=reason) for file, reason in found.left_out)
    )
