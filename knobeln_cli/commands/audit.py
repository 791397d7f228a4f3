from pathlib import Path

import click

from knobeln_cli.findings.turns import turns
from knobeln_cli.views import terminal
from knobeln_cli.views.card import outcome
from knobeln_cli.views.evidence import evidence, game_json
from knobeln_cli.views.story import heading

from .options import GAME, json_option, language_option, player_option
from .reading import conclude, named_player, read, sound_part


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
    told = turns(history, player=player)
    if as_json:
        terminal.show_json(game_json(game, history.game, names, told, found.fault))
    else:
        terminal.show([heading(history.game.start)])
        for name in names:
            terminal.show(evidence(history.game, name, [turn for turn in told if turn.player == name]))
        terminal.show(["", outcome(history.game)])
    return conclude(found)
