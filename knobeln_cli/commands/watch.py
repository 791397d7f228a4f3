import os
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import click

from knobeln_cli.analysis.reading import STDIN, can_read_again
from knobeln_cli.play.consoles.spectator import watch
from knobeln_cli.play.exits import Stopped
from knobeln_events import Audit
from knobeln_events.verify.history import History

from ._club_card import club_option
from ._one_log import print_fault, read
from ._options import GAME, language_option

_LOOK_EVERY = 0.1  # seconds


@click.command("watch")
@click.argument("game", type=GAME)
@club_option
@language_option
def command(game: Path, card: Path | None) -> int:
    """Follow a game as it is played.

    GAME is a log on this machine, or the id of a club's game. A terminal shows the usual screen, with
    everyone's chance to win. A pipe gets each event as it comes.

    \b
    Examples:
      knobeln watch anna-bo
      knobeln watch 3f9a1c --club Anna.card
    """
    is_local = game == STDIN or os.path.lexists(game)
    return print_fault(watch(_from_club(card, str(game)) if card and not is_local else _from_file(game)))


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
    from knobeln_cli.live.club.archive.follow import follow

    history = None
    with closing(follow(card, id)) as batches:
        for lines in filter(None, batches):
            history = history or History(lines.pop(0))
            for line in lines:
                history.add(line)
            yield Audit(history.copy(), fault=None, torn=False)
