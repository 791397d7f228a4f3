from pathlib import Path

import click

from knobeln_cli.views.base import terminal
from knobeln_cli.views.game.story import heading
from knobeln_cli.views.logs.verdict import fault_json

from ._one_log import print_fault, read, sound_part
from ._options import GAME, json_option, language_option


@click.command("review")
@click.argument("game", type=GAME)
@json_option
@language_option
def command(game: Path, as_json: bool) -> int:
    """Split each player's total into luck and skill.

    \b
    Example:
      knobeln review anna-bo
    """
    from knobeln_cli.strategy.review import review
    from knobeln_cli.views.strategy.advice import solved
    from knobeln_cli.views.strategy.review import review_json, review_lines

    found = read(game)
    played = sound_part(found, as_json).game
    reviews = review(solved(), played)
    if as_json:
        players = list(map(review_json, reviews))
        terminal.show_json(
            {"finished": played.finished, "players": players, "fault": fault_json(found.fault)}
        )
    else:
        terminal.show([heading(played.start), "", *review_lines(played, reviews)])
    return print_fault(found)
