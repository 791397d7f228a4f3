from pathlib import Path

import click

from knobeln_cli.play.console import Console, open_console
from knobeln_cli.play.evening import play_evening
from knobeln_cli.play.exits import Leave
from knobeln_cli.userdata.saved_games import new_log
from knobeln_cli.userdata.unfinished import latest_unfinished
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.play.ending import result, resume_command
from knobeln_events import Audit, KnobelnError, Log
from knobeln_events.errors import FaultyLog
from knobeln_events.verify.history import History

from ._one_log import print_fault, read, sound_part
from ._options import GAME, NEW_FILE, coach_option, language_option


@click.command("resume")
@click.argument("game", type=GAME, required=False)
@click.option("--invite", metavar="INVITE", help="In a live game, dial this invite instead of the old one.")
@click.option("--log", "log_file", type=NEW_FILE, help="Go on from the log's sound part in this new file.")
@coach_option
@language_option
def command(game: Path | None, invite: str | None, log_file: Path | None, coach: bool) -> int:
    """Go on with a saved game.

    By default it is the unfinished one that was played last. A faulty log is never added to.

    \b
    Examples:
      knobeln resume
      knobeln resume anna-bo
    """
    game = game or latest_unfinished(_has_seat)
    found, console = read(game), open_console()
    history = sound_part(found)
    if invite and not history.game.source.live:
        raise KnobelnError("This is not a live game. Leave out --invite.")
    if found.fault:
        print_fault(found)
        if log_file is None:
            _offer_new_file(game, found, console)
    if found.fault or log_file:
        with new_log(history.lines, log_file) as copy:
            game = copy.path
    if history.game.finished:
        terminal.show(result(history, game, terminal.width()))
        if history.game.source.live:
            from knobeln_cli.live.live_game import send_last_line

            send_last_line(history)
        return 0
    with Log.open(game) as log:
        if log.set_aside:
            console.tell(_("A crash left half a line. It is kept in {file}", file=log.set_aside))
        if not log.game.source.live:
            return play_evening(log, console, coached=coach)
        from knobeln_cli.live.live_game import resume_live

        return resume_live(log, console, invite)


def _has_seat(history: History) -> bool:
    from knobeln_cli.live.seat_file import has_seat

    return has_seat(history.game.start)


def _offer_new_file(game: Path, found: Audit, console: Console) -> None:
    line = sound_part(found).lines[-1].number
    try:
        if console.interactive and console.confirm(_("Go on from line {line} in a new file?", line=line)):
            return
    except Leave:
        pass
    raise FaultyLog(
        "Nothing was changed. To go on from line {line} in a new file: {command}",
        line=line,
        command=f"{resume_command(game)} --log NEW.jsonl",
    )
