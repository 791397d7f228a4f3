from pathlib import Path

import click
from click.core import ParameterSource

from knobeln_cli.live.addresses import DIRECT_PORT
from knobeln_cli.play.consoles import open_console
from knobeln_events import KnobelnError
from knobeln_events.game.rules import FEWEST_PLAYERS, MOST_PLAYERS, Rules

from ._club_card import club_option, own_name
from ._options import jokers_option, language_option, log_option, plain_option, rules_option


@click.command("host", context_settings={"show_default": True})
@click.argument("name", required=False)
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
@click.option(
    "--port", type=click.IntRange(0, 65535), default=DIRECT_PORT, metavar="N", help="0 picks a free one."
)
@club_option
@click.option("--open", "open_to_all", is_flag=True, help="Offer the table to all of the club's members.")
@rules_option
@jokers_option
@log_option
@plain_option
@language_option
def command(
    name: str | None,
    seats: int,
    listen: str,
    port: int,
    card: Path | None,
    open_to_all: bool,
    rules: Rules,
    jokers: int,
    log_file: Path | None,
    plain: bool,
) -> int:
    """Host a live game for players at other machines.

    It prints an invite to pass on, and starts when every seat is taken. With a club card, NAME is by
    default the member's.

    \b
    Examples:
      knobeln host Anna --seats 3 --listen 0.0.0.0
      knobeln host --open --club Anna.card
    """
    from knobeln_cli.live import transports
    from knobeln_cli.live.live_game import host_game
    from knobeln_cli.live.protocol.messages import Offer

    direct = _typed("listen") or _typed("port")
    if direct and _typed("card"):
        raise KnobelnError("At a club the host listens on no port. Leave out --listen and --port, or --club.")
    if open_to_all and (direct or card is None):
        raise KnobelnError(
            "Only a club has open tables. Use --open with --club CARD, and without --listen or --port."
        )
    name, offer = own_name(name, card), Offer(seats, rules.name, jokers)
    if card and not direct:
        transport = transports.for_club_host(card, offer if open_to_all else None)
    else:
        transport = transports.for_direct_host(listen, port)
    return host_game(open_console(plain), transport, name, offer, log_file)


def _typed(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) is ParameterSource.COMMANDLINE
