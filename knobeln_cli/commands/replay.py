import sys
from pathlib import Path

import click

from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.card import card
from knobeln_cli.views.game.story import shown_seed, story
from knobeln_cli.views.logs.evidence import conclusion, game_json
from knobeln_events.game.rules import RULES
from knobeln_events.verify.changes import changes
from knobeln_events.verify.timeline import Timeline

from ._one_log import named_player, print_fault, read, show_game, sound_part
from ._options import game_argument, json_option, language_option, player_option

_MOST_ROUNDS = max(rules.rounds for rules in RULES.values())


@click.command("replay")
@game_argument
@click.option("--round", type=click.IntRange(1, _MOST_ROUNDS), metavar="N", help="Only this round.")
@player_option
@click.option("--step", is_flag=True, help="Move forward and back by key.")
@click.option("--until", type=click.IntRange(1), metavar="LINE", help="Stop at this line of the log.")
@json_option
@language_option
def command(
    game: Path, round: int | None, player: str | None, step: bool, until: int | None, as_json: bool
) -> int:
    """Tell a game turn by turn, and show its card.

    Without GAME, it is the one played last.

    \b
    Examples:
      knobeln replay anna-bo --step
      knobeln replay anna-bo --player Anna --until 42
    """
    found = read(game)
    history = sound_part(found, as_json)
    seed = shown_seed(history.game)
    if until:
        history = history.until(until)
    player = named_player(player, history.game)
    told = [t for t in Timeline(history).turns if round in (None, t.round) and player in (None, t.player)]
    if as_json:
        terminal.show_json(
            game_json(game, history.game, history.game.names, told, found.fault, changes(history))
            | {"seed": seed}
        )
    elif step and told and terminal.is_screen(sys.stdin) and terminal.is_screen(sys.stdout):
        from knobeln_cli.play.consoles.stepper import step_through

        step_through(told)
    else:
        width = terminal.width()
        moment = [_("The card at line {line}:", line=history.lines[-1].number)] if until else []
        final: list[Text | str] = ["", *moment, *card(history.game, width)]
        return show_game(
            found,
            history.game,
            [story(told, history.game.names, width), final, conclusion(history.game, changes(history))],
        )
    return print_fault(found)
