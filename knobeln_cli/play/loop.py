"""The turn loop, and one game after another."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from os.path import lexists
from pathlib import Path

from msgspec.structs import replace

from knobeln_cli import terminal
from knobeln_cli.language import _, say
from knobeln_cli.players.bot import Bot
from knobeln_cli.players.levels import is_bot_file
from knobeln_cli.text import Text
from knobeln_cli.userdata import games_folder, new_log
from knobeln_events import Game, GameStarted, KnobelnError, Log, Reopened, new_game
from knobeln_events.errors import LogVanished
from knobeln_events.verify.history import History, first_line

from .console import Console
from .ending import farewell, result, resume_command, whereabouts
from .exits import BrokenOff, Leave, NoBotMove, Stopped
from .seats import local_seats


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


def play_evening(
    log: Log, console: Console, bots: list[Bot | None], bot_options: Sequence[str], *, coached: bool
) -> int:
    """Play this game, and as many rematches as the players want. Returns the exit code."""
    first_file = log.path
    games: list[Game] = []
    leave = partial(farewell, bot_files=list(filter(is_bot_file, bot_options)))
    # Whoever copies a sheet or corrects a closed pad is not at the table.
    fresh = not log.game.start.copied and not isinstance(log.game.last, Reopened)
    while True:
        levels = [player.bot for player in log.game.start.players]
        with log:
            act = local_seats(log, console, bots, levels, coached=coached)
            code = play_game(log, console, act, leave, earlier=games)
        if not (log.game.finished and console.interactive and None in bots and fresh):
            return code
        games.append(log.game)
        try:
            if not console.confirm(_("Another game, with {player} starting?", player=log.game.names[1])):
                return code
        except Leave:
            return code
        log = new_log([first_line(_rematch(log.game))], next_file(first_file))
        bots = [*bots[1:], bots[0]]


def _rematch(game: Game) -> GameStarted:
    """The same kind of game with new dice, and everyone one seat earlier."""
    first, *others = (
        replace(player, name=name) for player, name in zip(game.start.players, game.names, strict=True)
    )
    return new_game(
        [*others, first],
        rules=game.rules.name,
        jokers=game.start.jokers,
        real_dice=game.source.typed,
        pad=game.source.pad,
    )


def next_file(first: Path) -> Path | None:
    """Beside a file that the players chose: game-2.jsonl after game.jsonl."""
    if first.parent == games_folder():
        return None
    return next(path for number in count(2) if not lexists(path := first.with_stem(f"{first.stem}-{number}")))
