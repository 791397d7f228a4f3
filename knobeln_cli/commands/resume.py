from contextlib import suppress
from pathlib import Path

import click

from knobeln_cli.analysis.reading import STDIN
from knobeln_cli.play.consoles import open_console
from knobeln_cli.play.consoles.console import Console
from knobeln_cli.play.evening import play_evening
from knobeln_cli.play.exits import Leave
from knobeln_cli.strategy.players.bot import seated_bots
from knobeln_cli.strategy.players.own_bots import is_bot_file
from knobeln_cli.userdata.saved_games import last_played, latest_unfinished, new_log
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.play.ending import result, resume_command
from knobeln_events import Audit, Game, KnobelnError, Log, Reopen
from knobeln_events.errors import FaultyLog
from knobeln_events.sentence import N_
from knobeln_events.verify.history import History

from ._one_log import print_fault, read, sound_part
from ._options import GAME, NEW_FILE, coach_option, language_option, plain_option


@click.command("resume")
@click.argument("game", type=GAME, required=False)
@click.option("--invite", metavar="INVITE", help="In a live game, dial this invite instead of the old one.")
@click.option("--log", "log_file", type=NEW_FILE, help="Go on from the log's sound part in this new file.")
@click.option(
    "--bot", "bots", multiple=True, metavar="FILE.py", help="The file of a bot that plays in this game."
)
@click.option("--reopen", is_flag=True, help="Let a closed pad take corrections, until it is closed again.")
@coach_option
@plain_option
@language_option
def command(
    game: Path | None,
    invite: str | None,
    log_file: Path | None,
    bots: tuple[str, ...],
    reopen: bool,
    coach: bool,
    plain: bool,
) -> int:
    """Go on with a saved game.

    By default it is the unfinished one that was played last. A log that is faulty, or wrapped in a mail
    or an archive, is never added to.

    \b
    Examples:
      knobeln resume
      knobeln resume anna-bo
      knobeln resume anna-bo --reopen
    """
    if game is None and reopen:
        game = last_played()
    elif game is None:
        if (unfinished := unfinished_game()) is None:
            raise KnobelnError("No saved game is unfinished. Start one with: knobeln play")
        game, _game = unfinished
    found, console = read(game), open_console(plain)
    history = sound_part(found)
    if reopen and not history.game.source.correctable:
        raise KnobelnError("Only a score pad can be reopened, and {file} is not one.", file=game)
    finished = history.game.finished and not reopen
    if invite and not history.game.source.live:
        raise KnobelnError("This is not a live game. Leave out --invite.")
    if stray := next((bot for bot in bots if not is_bot_file(bot)), None):
        raise KnobelnError("The log knows its levels. Leave out --bot {level}.", level=stray)
    seated = [] if finished else seated_bots(history.game.start.players, bots)
    if found.fault or found.undone:
        print_fault(found)
    needs_copy = found.fault or ((found.undone or game == STDIN) and not finished)
    if needs_copy and log_file is None:
        _offer_new_file(game, found, console)
    if needs_copy or log_file:
        with new_log(history.lines, log_file) as copy:
            game = copy.path
    if finished:
        terminal.show(result(history, game, terminal.width()))
        if history.game.source.live:
            from knobeln_cli.live.live_game import send_last_line

            send_last_line(history)
        return 0
    with Log.open(game) as log:
        if log.set_aside:
            console.tell(_("A crash left half a line. It is kept in {file}", file=log.set_aside))
        if reopen and log.game.finished:
            log.play(Reopen())
        if not log.game.source.live:
            for player, bot in zip(log.game.start.players, seated, strict=True):
                if player.bot and not bot:
                    note = N_("There is no level {level}, so you play for {player}.")
                    console.tell(_(note, level=player.bot, player=player.name))
            return play_evening(log, console, seated, bots, coached=coach)
        from knobeln_cli.live.live_game import resume_live

        return resume_live(log, console, invite)


def unfinished_game() -> tuple[Path, Game] | None:
    return latest_unfinished(_has_seat)


def _has_seat(history: History) -> bool:
    from knobeln_cli.live.seat_file import has_seat

    return has_seat(history.game.start)


def _offer_new_file(game: Path, found: Audit, console: Console) -> None:
    line = sound_part(found).lines[-1].number
    with suppress(Leave):
        if console.interactive and console.confirm(_("Go on from line {line} in a new file?", line=line)):
            return
    complaint = N_("Nothing was changed. To go on from line {line} in a new file: {command}")
    kind = FaultyLog if found.fault else KnobelnError
    raise kind(complaint, line=line, command=f"{resume_command(game)} --log NEW.jsonl")
