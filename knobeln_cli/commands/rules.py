import click

from knobeln_cli.views.base import terminal
from knobeln_cli.views.game.rules import rules

from ._options import language_option


@click.command("rules")
@language_option
def command() -> None:
    """Show the rules.

    \b
    Example:
      knobeln rules --lang da
    """
    terminal.show(rules(terminal.width()))
