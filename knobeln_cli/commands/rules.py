import click

from knobeln_cli.views.base import terminal
from knobeln_cli.views.game.rules import rules_text
from knobeln_events.game.rules import Rules

from ._options import language_option, rules_option


@click.command("rules")
@rules_option
@language_option
def command(rules: Rules) -> None:
    """Show the rules.

    \b
    Examples:
      knobeln rules --rules kniffel
      knobeln rules --lang da
    """
    terminal.page(rules_text(rules, rules.jokers, terminal.width()))
