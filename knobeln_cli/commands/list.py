import click

from knobeln_cli.analysis.verdicts import verdicts
from knobeln_cli.userdata.saved_games import saved_games
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.logs.listing import listing, listing_json

from ._options import json_option, language_option


@click.command("list")
@json_option
@language_option
def command(as_json: bool) -> None:
    """List the saved games, the latest first.

    Their names work wherever a GAME is asked for.

    \b
    Example:
      knobeln list
    """
    with terminal.progress(_("Reading games")) as report:
        found = verdicts(saved_games(), (), None, report)
    if as_json:
        terminal.show_json([listing_json(verdict) for verdict in found])
    else:
        terminal.show(listing(found) if found else [_("No game is saved yet. Start one with: knobeln play")])
