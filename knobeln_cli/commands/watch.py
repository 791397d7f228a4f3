from contextlib import suppress
from pathlib import Path

import click

from knobeln_cli.analysis.reading import can_read_again
from knobeln_cli.play.exits import Stopped
from knobeln_cli.play.spectator import watch
from knobeln_events import Audit

from ._one_log import print_fault, read
from ._options import GAME, language_option


@click.command("watch")
@click.argument("game", type=GAME)
@language_option
def command(game: Path) -> int:
    """Follow a game as it is played.

    A terminal shows the usual screen, with everyone's chance to win. A pipe gets each event as it comes.

    \b
    Example:
      knobeln watch anna-bo
    """
    if can_read_again(game):
        return print_fault(watch(_GrowingFile(game).latest))
    return print_fault(watch(lambda: read(game), follow=False))


class _GrowingFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._state = self._look()
        self._found = read(path)

    def latest(self) -> Audit:
        if (state := self._look()) != self._state:
            earlier, self._state, self._found = self._found, state, read(self._path)
            if not self._found.fault and _hashes(self._found)[: len(seen := _hashes(earlier))] != seen:
                raise Stopped(
                    "Lines that were shown have changed or gone, so {file} was rewritten.", file=self._path
                )
        return self._found

    def _look(self) -> tuple[int, int] | None:
        with suppress(OSError):  # reading it will name the cause
            stat = self._path.stat()
            return stat.st_size, stat.st_mtime_ns
        return None


def _hashes(found: Audit) -> list[str]:
    return [line.hash for line in found.history.lines] if found.history else []
