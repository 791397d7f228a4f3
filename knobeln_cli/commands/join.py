from pathlib import Path

import click

from knobeln_cli.play.consoles import open_console

from ._club_card import club_option
from ._options import language_option, log_option


@click.command("join")
@click.argument("invite")
@click.argument("name")
@club_option
@log_option
@language_option
def command(invite: str, name: str, card: Path | None, log_file: Path | None) -> int:
    """Join a live game.

    \b
    Example:
      knobeln join ws://192.168.1.20:7776/k5jq2mfx7hzr4bwt6ycd3nva Bo
    """
    from knobeln_cli.live.live_game import join_game

    return join_game(open_console(), invite, name, card, log_file)
