import math
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from knobeln_cli.analysis.reading import STDIN, can_read_again
from knobeln_cli.play.consoles.spectator import watch
from knobeln_cli.play.exits import Stopped
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_events import Audit

from ._club_card import club_option
from ._one_log import print_fault, read
from ._options import GAME, language_option, plain_option

_LOOK_EVERY = 0.1  # seconds
_PATIENCE_OF_A_PIPE = 10  # seconds, for a club's game whose versions cannot be told apart


@click.command("watch")
@click.argument("game", type=GAME)
@club_option
@plain_option
@language_option
def command(game: Path, card: Path | None, plain: bool) -> int:
    """Follow a game as it is played.

    GAME is a log on this machine, or the id of a club's game. A terminal shows the usual screen, with
    everyone's chance to win. A pipe gets each event as it comes.

    \b
    Examples:
      knobeln watch anna-bo
      knobeln watch 3f9a1c --club Anna.card
    """
    is_local = game == STDIN or os.path.lexists(game)
    updates = _from_club(card, str(game)) if card and not is_local else _from_file(game)
    return print_fault(watch(updates, plain))


def _from_file(path: Path) -> Iterator[Audit]:
    state, seen = _state(path), list[str]()
    while True:
        found = read(path)
        hashes = [line.hash for line in found.history.lines] if found.history else []
        if not found.fault and hashes[: len(seen)] != seen:
            raise Stopped("Lines that were shown have changed or gone, so {file} was rewritten.", file=path)
        yield found
        if state is None:
            return  # a pipe, which has been read to its end
        while (new := _state(path)) == state:
            time.sleep(_LOOK_EVERY)
        state, seen = new, hashes


def _state(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):  # reading it will name the cause
        if can_read_again(path):
            stat = path.stat()
            return stat.st_size, stat.st_mtime_ns
    return None


def _from_club(card: Path, id: str) -> Iterator[Audit]:
    from knobeln_cli.live.club.archive.follow import find_game, follow
    from knobeln_cli.live.club.archive.games import list_games

    with terminal.progress(_("Reading games")) as report:
        games, owners = list_games(card, report)
    patience = math.inf if terminal.is_screen(sys.stdout) else _PATIENCE_OF_A_PIPE
    return follow(card, find_game(games, id), owners, patience)
