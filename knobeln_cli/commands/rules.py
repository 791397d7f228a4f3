import click

from knobeln_cli.views.base import terminal
from knobeln_cli.views.game.rules import rules_text
from knobeln_events.game.rules import KNOBELN

from ._options import language_option


@click.command("rules")
@language_option
def command() -> None:
    """Show the rules.

    \b
    Example:
      knobeln rules --lang da
    """
    terminal.show(rules_text(KNOBELN, KNOBELN.jokers, terminal.width()))
