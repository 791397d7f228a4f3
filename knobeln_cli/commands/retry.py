from pathlib import Path

import click

from knobeln_cli.analysis.reading import STDIN
from knobeln_cli.play.consoles import open_console
from knobeln_events import KnobelnError
from knobeln_events.verify.history import History

from ._one_log import named_player, print_fault, read, sound_part
from ._options import GAME, language_option


@click.command("retry")
@click.argument("game", type=GAME)
@click.option(
    "--line", type=click.IntRange(1), metavar="N", help="Play on from the position after this line."
)
@click.option("--player", metavar="NAME", help="Whose seat you take.")
@language_option
def command(game: Path, line: int | None, player: str | None) -> int:
    """Try a game's decisions again, and see what if.

    With --line you play on from there, against computer players. Without it, you are asked the costliest
    decisions one by one. The log is never changed.

    \b
    Examples:
      knobeln retry anna-bo --player Anna
      knobeln retry anna-bo --line 42
    """
    from knobeln_cli.play.quiz import quiz
    from knobeln_cli.play.retry import retry

    if game == STDIN:
        raise KnobelnError("Your moves come from standard input, so give the game as a file.")
    found = read(game)
    history = sound_part(found)
    played = history.game
    if not played.source.has_throws:
        raise KnobelnError("A pad records no throws, so there is no decision to retry. Try: knobeln review")
    seat = played.names.index(name) if (name := named_player(player, played)) else None
    if line is None:
        people = [each for each, entry in enumerate(played.start.players) if not entry.bot]
        quiz(history, [seat] if seat is not None else people or range(len(played.names)), open_console())
    else:
        earlier = _position(history, line, seat)
        retry(history, earlier, earlier.game.seat if seat is None else seat, open_console())
    return print_fault(found)


def _position(history: History, line: int, seat: int | None) -> History:
    if line > (last := history.lines[-1].number):
        raise KnobelnError("The log's last sound line is {last}. Choose an earlier one.", last=last)
    earlier = history.until(line)
    game = earlier.game
    if game.over or (seat is not None and (seat in game.resigned or game.cards[seat].full)):
        raise KnobelnError("No turn is left to play after line {line}. Choose an earlier one.", line=line)
    return earlier
