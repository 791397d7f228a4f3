import sys
from itertools import islice

import click

from knobeln_cli.analysis.copies import verify_files
from knobeln_cli.userdata.saved_games import saved_games
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.logs.listing import listing, listing_json

from ._options import json_option, language_option

_LATEST = 20


@click.command("list")
@click.option("--all", "everything", is_flag=True, help="At a terminal too, show every game.")
@json_option
@language_option
def command(everything: bool, as_json: bool) -> None:
    """List the saved games, the latest first.

    Their names work wherever a GAME is asked for. A terminal shows only the latest ones.

    \b
    Example:
      knobeln list
    """
    games = saved_games()
    if everything or as_json or not terminal.is_screen(sys.stdout):
        with terminal.progress(_("Reading games")) as report:
            found = verify_files(list(games), (), (), report)
    else:
        found = verify_files(list(islice(games, _LATEST)), (), (), lambda done, total: None)
    if as_json:
        terminal.show_json([listing_json(verdict) for verdict in found])
    else:
        terminal.show(listing(found) if found else [_("No game is saved yet. Start one with: knobeln play")])
    if older := sum(1 for _game in games):
        terminal.show([_("Older games: {count}. To see them: knobeln list --all", count=older)])
