"""The command that reads score sheets."""

import sys
from datetime import date
from pathlib import Path

import click

from knobeln_cli import terminal
from knobeln_cli.disputes.verdicts import STDIN, contents
from knobeln_cli.language import _
from knobeln_cli.sheets.games import SheetGame, read_games
from knobeln_cli.sheets.save import Shelf
from knobeln_cli.sheets.text import import_json, import_lines
from knobeln_cli.userdata import games_folder
from knobeln_events import KnobelnError
from knobeln_events.game.rules import Rules

from .options import DATE, RULE_SET, json_option


@click.command("import")
@click.argument(
    "sheets", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path), metavar="SHEET..."
)
@click.option("--rules", type=RULE_SET, metavar="RULES|FILE.toml", help="By default, the sheet's boxes tell.")
@click.option("--date", "day", type=DATE, help="The day of games that the sheet does not date.")
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", help="Save them there."
)
@json_option
def import_command(
    sheets: tuple[Path, ...], rules: Rules | None, day: date | None, out: Path | None, as_json: bool
) -> int:
    """Check the sums of score sheets, and save their games.

    A SHEET is a CSV, TSV, xlsx or ods file, or - for cells that you paste. It has the boxes down the side
    and the players across, or a card in each row.

    \b
    Examples:
      knobeln import christmas.xlsx
      knobeln import - --rules kniffel --date 2026-11-03
    """
    files = [_read(sheet, rules, day) for sheet in sheets]  # all of them, before anything is saved
    shelf = Shelf(out or games_folder())
    with terminal.progress(_("Saving games")) as report:
        for games in files:
            shelf.save(games, report)
    games = [game for games in files for game in games]
    if as_json:
        terminal.show_json(import_json(games))
    else:
        terminal.show(import_lines(games))
    return int(any(game.refused or card.wrong for game in games for card in game.cards))


def _read(sheet: Path, rules: Rules | None, day: date | None) -> list[SheetGame]:
    if sheet == STDIN and terminal.is_screen(sys.stdin):
        terminal.complain(_("Paste the cells, then press Enter and Ctrl-D (on Windows, Ctrl-Z and Enter)."))
    try:
        return read_games(str(sheet), contents(sheet), rules, day)
    except KnobelnError as error:
        raise KnobelnError("{file}: {reason}", file=sheet, reason=error) from None
