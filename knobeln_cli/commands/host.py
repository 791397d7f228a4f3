from pathlib import Path

import click

from knobeln_cli.play.console import open_console
from knobeln_events.game.rules import FEWEST_PLAYERS, MOST_PLAYERS

from ._options import jokers_option, language_option, log_option


@click.command("host", context_settings={"show_default": True})
@click.argument("name")
@click.option(
    "--seats",
    type=click.IntRange(FEWEST_PLAYERS, MOST_PLAYERS),
    default=2,
    metavar="N",
    help="Players, with you.",
)
@click.option(
    "--listen", default="127.0.0.1", metavar="ADDRESS", help="0.0.0.0 opens it to your local network."
)
@click.option("--port", type=click.IntRange(0, 65535), default=7776, metavar="N", help="0 picks a free one.")
@jokers_option
@log_option
@language_option
def command(name: str, seats: int, listen: str, port: int, jokers: int, log_file: Path | None) -> int:
    """Host a live game for players at other machines.

    It prints an invite to pass on, and starts when every seat is taken.

    \b
    Example:
      knobeln host Anna --seats 3 --listen 0.0.0.0
    """
    from knobeln_cli.live.live_game import host_game

    return host_game(open_console(), name, seats, jokers, (listen, port), log_file)
