"""The turn loop, one game after another, and what players read when a game ends or they leave it."""

import re
import shlex
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from knobeln_cli import terminal
from knobeln_cli.keeper import KeptLog, start_log
from knobeln_cli.language import _, say
from knobeln_cli.players.bot import Bot, is_bot_file
from knobeln_cli.text import Text
from knobeln_cli.userdata import games_folder, new_log, short_name
from knobeln_cli.wording.card import card
from knobeln_cli.wording.story import margin, outcome, ranking
from knobeln_events import Game, GameStarted, KnobelnError, Log, Reopen, Reopened, new_game
from knobeln_events.errors import BrokenOff, LogVanished, Stopped
from knobeln_events.game.decide import allowed
from knobeln_events.game.rules import FEWEST_PLAYERS
from knobeln_events.journal import free_name
from knobeln_events.verify.history import History

from .console import Console, Leave
from .seats import LocalSeats

_LAST_ROWS = 5  # under the result: the ranking, three notes, and the question about another game


def play_game(
    log: Log,
    console: Console,
    act: Callable[[], None],
    leave: Callable[[History, Path], list[Text]],
    earlier: Sequence[Game],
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
        terminal.complain(Text(say(error.sentence), "bad"), *_whereabouts(log.history, log.path))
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


def result(history: History, path: Path, width: int, earlier: Sequence[Game] = ()) -> list[Text]:
    """The result comes first. At a terminal the rest is kept so short that the card stays in view."""
    game, name = history.game, quoted_name(path)
    lines = [*card(game, width), Text(outcome(game), "good") + f" {margin(game)}"]
    room = len(lines) + _LAST_ROWS <= terminal.size().lines
    if not terminal.is_screen(sys.stdout) or (room and len(game.names) > FEWEST_PLAYERS):
        lines.append(ranking(game))
    if earlier:
        lines += tally([*earlier, game])
    elif game.thrown:
        lines.append(Text(_("Luck or skill? {command}", command=f"knobeln review {name}")))
    else:
        lines.append(Text(_("The league table: {command}", command="knobeln stats")))
    notes = []
    if history.sealed:
        notes.append(_("The result is sealed. To check it: {command}", command=f"knobeln verify {name}"))
    if not (history.sealed and terminal.is_screen(sys.stdout)):
        notes.append(_("Receipt, to prove this result later: {receipt}", receipt=history.receipt))
    if allowed(game, Reopen()) and not earlier:
        notes.append(_("To correct a slip: {command}", command=f"{resume_command(path)} --reopen"))
    if not terminal.is_screen(sys.stdout):
        notes.append(_("Saved in {file}", file=path))
    return [*lines, *(Text(note, "dim") for note in notes)]


def tally(games: Sequence[Game]) -> list[Text]:
    """The evening so far."""
    names = games[-1].names
    wins, points = [0] * len(names), [0] * len(names)
    for games_ago, game in enumerate(reversed(games)):
        for seat, name in enumerate(names):
            # A name that was corrected since is found by its seat: each rematch moves everyone one earlier.
            then = game.names.index(name) if name in game.names else (seat + games_ago) % len(names)
            wins[seat] += game.ranks[then] == 1
            points[seat] += game.totals[then]
    rows = sorted(zip(names, wins, points, strict=True), key=lambda row: row[1:], reverse=True)
    score = ", ".join(f"{name} {won} ({total})" for name, won, total in rows)
    return [Text(_("Wins (points) after {games} games: {score}", games=len(games), score=score), "bold")]


def _whereabouts(history: History, path: Path) -> list[Text]:
    return [_receipt(history), Text(_("Saved in {file}", file=path))]


def farewell(history: History, path: Path, bot_files: Sequence[str] = ()) -> list[Text]:
    command = resume_command(path) + "".join(f" --bot {_quoted(file)}" for file in bot_files)
    return [Text(_("The game is saved. Go on with: {command}", command=command)), _receipt(history)]


def after_resigning(history: History, path: Path, *, done: bool) -> list[Text]:
    if done:
        return [Text(_("You have resigned. The others play on without you.")), *_whereabouts(history, path)]
    needed = _(
        "You have resigned, but the others cannot go on until you are back: {command}",
        command=resume_command(path),
    )
    return [Text(needed), _receipt(history)]


def resume_command(path: Path) -> str:
    return f"knobeln resume {quoted_name(path)}"


def quoted_name(path: Path) -> str:
    return _quoted(short_name(path))


def _quoted(argument: str) -> str:
    """As the user's shell needs it. Windows knows no single quotes."""
    if re.fullmatch(r"[\w./-]+", argument):
        return argument
    return f'"{argument}"' if sys.platform == "win32" else shlex.quote(argument)


def _receipt(history: History) -> Text:
    return Text(_("Receipt, to prove the game so far: {receipt}", receipt=history.receipt))
