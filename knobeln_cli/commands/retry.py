from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from knobeln_cli.analysis.reading import STDIN
from knobeln_cli.play.consoles import open_console
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _, say
from knobeln_events import Game, KnobelnError
from knobeln_events.game.names import seats_called
from knobeln_events.verify.history import History

from ._one_log import named_player, print_fault, read, sound_part
from ._options import games_argument, language_option, plain_option, required_files


@click.command("retry")
@games_argument
@click.option(
    "--line", type=click.IntRange(1), metavar="N", help="Play on from the position after this line."
)
@click.option("--player", metavar="NAME", help="Whose seat you take.")
@plain_option
@language_option
def command(games: tuple[Path, ...], line: int | None, player: str | None, plain: bool) -> int:
    """Try a game's decisions again, and see what if.

    You are asked the costliest decisions one by one, and get a score. They come from a folder, several
    games, or else the game played last. With --line you play on from there, against computer players.
    No log is changed.

    \b
    Examples:
      knobeln retry games/ --player Anna
      knobeln retry anna-bo --line 42
    """
    from knobeln_cli.play.quiz import drill, quiz
    from knobeln_cli.play.retry import retry

    if STDIN in games:
        raise KnobelnError("Your moves come from standard input, so give the game as a file.")
    files = required_files(games)
    if len(games) > 1 or files != list(games):
        if line is not None:
            raise KnobelnError("--line is a line of one game. Name that game alone.")
        codes = [0]
        drill(_seats_in(files, player, codes), open_console(plain))
        return max(codes)
    found = read(files[0])
    history = sound_part(found)
    played = history.game
    if not played.source.has_throws:
        raise KnobelnError("A pad records no throws, so there is no decision to retry. Try: knobeln review")
    seat = played.names.index(name) if (name := named_player(player, played)) else None
    if line is None:
        quiz(files[0], history, _people(played) if seat is None else [seat], open_console(plain))
    else:
        earlier = _position(history, line, seat)
        retry(history, earlier, earlier.game.seat if seat is None else seat, open_console(plain))
    return print_fault(found)


def _seats_in(
    files: Sequence[Path], player: str | None, codes: list[int]
) -> Iterator[tuple[Path, History, Sequence[int]]]:
    """Each game with the seats to ask about. A file with a fault or an error adds its exit code."""
    complaints, has_player = [], player is None
    with terminal.progress(_("Reading games")) as report:
        for at, file in enumerate(files):
            report(at, len(files))
            try:
                found = read(file)
            except KnobelnError as error:
                codes.append(2)
                complaints.append(say(error.sentence))
                continue
            if found.fault:
                codes.append(1)
                complaints.append(_("{file}: {reason}", file=file, reason=found.fault.complaint))
            if history := found.history:
                seats = _people(history.game) if player is None else seats_called(player, history.game.names)
                has_player = has_player or bool(seats)
                if seats and history.game.source.has_throws:
                    yield file, history, seats
    terminal.complain(*complaints)
    if not has_player:
        raise KnobelnError("Nobody in these games is called {name}.", name=player)


def _people(game: Game) -> Sequence[int]:
    """The seats of the people, or all of them where only computers played."""
    return [seat for seat, player in enumerate(game.start.players) if not player.bot] or range(
        len(game.names)
    )


def _position(history: History, line: int, seat: int | None) -> History:
    if line > (last := history.lines[-1].number):
        raise KnobelnError("The log's last sound line is {last}. Choose an earlier one.", last=last)
    earlier = history.until(line)
    game = earlier.game
    if game.over or (seat is not None and (seat in game.resigned or game.cards[seat].full)):
        raise KnobelnError("No turn is left to play after line {line}. Choose an earlier one.", line=line)
    return earlier
