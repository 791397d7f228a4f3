"""The turn loop, and one game after another."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from knobeln_cli import terminal
from knobeln_cli.keeper import KeptLog, start_log
from knobeln_cli.language import _, say
from knobeln_cli.players.bot import Bot
from knobeln_cli.players.levels import is_bot_file
from knobeln_cli.text import Text
from knobeln_cli.userdata import games_folder, new_log
from knobeln_events import Game, GameStarted, KnobelnError, Log, Reopened, new_game
from knobeln_events.errors import BrokenOff, LogVanished, Stopped
from knobeln_events.journal import free_name
from knobeln_events.verify.history import History

from .console import Console, Leave
from .ending import farewell, result, resume_command, whereabouts
from .seats import LocalSeats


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
    except LogVanished as error:
        raise _rescued(log, error) from None
    except KnobelnError as error:
        blank_pad = log.game.source.pad and log.game.before is None
        sheet = [_("To bring in a whole score sheet, use: knobeln import SHEET")] if blank_pad else []
        terminal.complain(say(error.sentence), *sheet, *leave(log.history, log.path))
        return 1 if isinstance(error, Stopped) else 2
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


def evening(console: Console, play: Callable[[Sequence[Log]], tuple[int, Log | None]]) -> int:
    """Play a game, and as many rematches as the players want. Returns the last game's exit code.

    `play` is given the games so far. It returns its exit code, and its log if a rematch may follow.
    """
    finished: list[Log] = []
    while True:
        code, log = play(finished)
        if not (log and log.game.finished and console.interactive):
            return code
        finished.append(log)
        try:
            if not console.confirm(_("Another game, with {player} starting?", player=log.game.names[1])):
                return code
        except Leave:
            return code


def play_evening(
    first: KeptLog, console: Console, bots: list[Bot | None], bot_options: Sequence[str], *, coached: bool
) -> int:
    """An evening at this terminal."""
    leave = partial(farewell, bot_files=list(filter(is_bot_file, bot_options)))
    # Whoever copies a sheet or corrects a closed pad is not at the table.
    at_the_table = None in bots and not first.game.start.copied and not isinstance(first.game.last, Reopened)

    def play(earlier: Sequence[Log]) -> tuple[int, Log | None]:
        log = start_log(rematch(earlier[-1].game), next_file(first.path)) if earlier else first
        if log.no_seal:
            console.tell(Text(say(log.no_seal), "bad"))
        moved, levels = len(earlier) % len(bots), [player.bot for player in log.game.start.players]
        with log:
            seats = LocalSeats(log, console, [*bots[moved:], *bots[:moved]], levels, coached=coached)
            code = play_game(log, console, seats.act, leave, [each.game for each in earlier])
        return code, log if at_the_table else None

    return evening(console, play)


def rematch(game: Game, first: int = 1) -> GameStarted:
    """The same kind of game with new dice, in which the player in seat `first` starts."""
    players = [
        replace(player, name=name) for player, name in zip(game.start.players, game.names, strict=True)
    ]
    return new_game(
        [*players[first:], *players[:first]],
        rules=game.rules,
        jokers=game.start.jokers,
        real_dice=game.source.typed,
        pad=game.source.pad,
    )


def next_file(first: Path) -> Path | None:
    """Beside a file that the players chose: game-2.jsonl after game.jsonl."""
    return None if first.parent == games_folder() else free_name(first)
