from pathlib import Path

import click

from knobeln_cli.views.base import terminal
from knobeln_cli.views.game.card import outcome
from knobeln_cli.views.game.story import heading
from knobeln_cli.views.logs.evidence import evidence, game_json
from knobeln_events.verify.timeline import Timeline

from ._one_log import named_player, print_fault, read, sound_part
from ._options import GAME, json_option, language_option, player_option


@click.command("audit")
@click.argument("game", type=GAME)
@player_option
@json_option
@language_option
def command(game: Path, player: str | None, as_json: bool) -> int:
    """Show the evidence for every box, line by line.

    \b
    Example:
      knobeln audit anna-bo --player Anna
    """
    found = read(game)
    history = sound_part(found, as_json)
    player = named_player(player, history.game)
    names = (player,) if player else history.game.names
    told = [turn for turn in Timeline(history).turns if turn.player in names]
    if as_json:
        terminal.show_json(game_json(game, history.game, names, told, found.fault))
    else:
        terminal.show([heading(history.game.start)])
        for name in names:
            terminal.show(evidence(history.game, name, [turn for turn in told if turn.player == name]))
        terminal.show(["", outcome(history.game)])
    return print_fault(found)
