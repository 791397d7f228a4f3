from pathlib import Path

import click

from knobeln_cli.views.base import terminal
from knobeln_cli.views.logs.evidence import conclusion, evidence, game_json
from knobeln_events.verify.changes import changes
from knobeln_events.verify.timeline import Timeline

from ._one_log import named_player, print_fault, read, show_game, sound_part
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
    changed = changes(history)
    if as_json:
        terminal.show_json(game_json(game, history.game, names, told, found.fault, changed))
        return print_fault(found)
    lines = [
        line for name in names for line in evidence(history.game, name, [t for t in told if t.player == name])
    ]
    return show_game(found, history.game, [lines, conclusion(history.game, changed)])
