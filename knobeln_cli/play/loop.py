"""The turn loop, and every way out of it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from knobeln_cli.userdata.saved_games import new_log
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import say
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.play.ending import farewell, result, resume_command, whereabouts
from knobeln_events import Game, KnobelnError, Log
from knobeln_events.errors import LogVanished
from knobeln_events.verify.history import History

from .consoles.console import Console
from .exits import BrokenOff, Leave, NoBotMove, Stopped


def play_game(
    log: Log,
    console: Console,
    act: Callable[[], None],
    leave: Callable[[History, Path], list[Text]] = farewell,
    earlier: Sequence[Game] = (),
) -> int:
    """Let the seats act until the game ends or the players leave. Returns the exit code.

    `earlier` are the evening's games so far, for the tally.
    """
    try:
        while not log.game.finished:
            act()
    except Leave:
        terminal.show(leave(log.history, log.path))
        return 0
    except KeyboardInterrupt:
        terminal.show(["", *leave(log.history, log.path)])
        return 130
    except BrokenOff as error:
        terminal.complain(Text(say(error.sentence), "bad"), *whereabouts(log.history, log.path))
        return 1
    except (Stopped, NoBotMove) as error:
        terminal.complain(say(error.sentence), *leave(log.history, log.path))
        return 1 if isinstance(error, Stopped) else 2
    except LogVanished as error:
        raise _rescued(log, error) from None
    console.finish(log.history, partial(result, log.history, log.path, earlier=earlier))
    return 0


def _rescued(log: Log, error: LogVanished) -> KnobelnError:
    """Save the game from memory, before it is lost."""
    try:
        with new_log(log.history.lines) as copy:
            command = resume_command(copy.path)
    except KnobelnError:
        return error
    return KnobelnError(
        "{cause} The game is saved anew. Go on with: {command}", cause=error.sentence, command=command
    )
