from pathlib import Path

import click
from click.core import ParameterSource

from knobeln_cli.play.consoles import open_console
from knobeln_events import KnobelnError
from knobeln_events.game.rules import FEWEST_PLAYERS, MOST_PLAYERS

from ._club_card import club_option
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
@club_option
@jokers_option
@log_option
@language_option
def command(
    name: str, seats: int, listen: str, port: int, card: Path | None, jokers: int, log_file: Path | None
) -> int:
    """Host a live game for players at other machines.

    It prints an invite to pass on, and starts when every seat is taken.

    \b
    Examples:
      knobeln host Anna --seats 3 --listen 0.0.0.0
      knobeln host Anna --club Anna.card
    """
    from knobeln_cli.live.live_game import host_game

    direct = _typed("listen") or _typed("port")
    if direct and _typed("card"):
        raise KnobelnError("At a club the host listens on no port. Leave out --listen and --port, or --club.")
    return host_game(open_console(), name, seats, jokers, None if direct else card, (listen, port), log_file)


def _typed(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) is ParameterSource.COMMANDLINE
