from pathlib import Path

import click

from knobeln_cli.play.consoles import open_console
from knobeln_cli.play.exits import Leave
from knobeln_events import KnobelnError

from ._club_card import club_option, own_name
from ._options import language_option, log_option, plain_option


@click.command("join")
@click.argument("invite", required=False)
@click.argument("name", required=False)
@club_option
@log_option
@plain_option
@language_option
def command(
    invite: str | None, name: str | None, card: Path | None, log_file: Path | None, plain: bool
) -> int:
    """Join a live game.

    With a club card, NAME is by default the member's, and without INVITE you join an open table.

    \b
    Examples:
      knobeln join ws://192.168.1.20:7776/k5jq2mfx7hzr4bwt6ycd3nva Bo
      knobeln join --club Bo.card
    """
    from knobeln_cli.live import transports
    from knobeln_cli.live.live_game import join_game
    from knobeln_cli.live.menu import choose_table

    console = open_console(plain)
    if invite and name is None and ":" not in invite:  # every invite has a colon, and no name does
        invite, name = None, invite
    if invite is None:
        if card is None:
            raise KnobelnError("Give the host's invite and your name, or your club card with --club CARD.")
        try:
            invite = choose_table(console, card)
        except Leave:
            return 0
    return join_game(console, transports.for_guest(card, invite), own_name(name, card), log_file)
