from pathlib import Path

import click

from knobeln_cli.play.console import Console, open_console
from knobeln_cli.play.exits import Leave
from knobeln_cli.play.loop import play_local
from knobeln_cli.strategy.levels import computer_players
from knobeln_cli.userdata.saved_games import new_log
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _, say
from knobeln_events import KnobelnError, new_game
from knobeln_events.game.names import validate_name
from knobeln_events.game.rules import FEWEST_PLAYERS, MOST_PLAYERS
from knobeln_events.verify.history import first_line

from ._options import bot_option, coach_option, jokers_option, language_option, log_option


@click.command("play")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@bot_option
@click.option("--seed", metavar="TEXT", help="Fix the dice: the same seed gives the same throws.")
@jokers_option
@click.option("--real-dice", is_flag=True, help="Keep score for dice thrown at a real table.")
@coach_option
@log_option
@language_option
def command(
    names: tuple[str, ...],
    bots: tuple[str, ...],
    seed: str | None,
    jokers: int,
    real_dice: bool,
    coach: bool,
    log_file: Path | None,
) -> int:
    """Start a game for 2 to 4 players.

    With no names it asks for them. One name alone gets a computer opponent. Every move is saved at once.

    \b
    Examples:
      knobeln play Anna Bo
      knobeln play Anna --bot expert --coach
    """
    console = open_console()
    if not names and len(bots) < FEWEST_PLAYERS:
        if not console.interactive:
            raise KnobelnError("Name the players, as in: knobeln play Anna Bo")
        if not (names := _ask_names(console, MOST_PLAYERS - len(bots))):
            return 0
    if len(names) == 1 and not bots:
        bots = ("club",)
    start = new_game([*names, *computer_players(bots, names)], seed=seed, jokers=jokers, real_dice=real_dice)
    with new_log([first_line(start)], log_file) as log:
        return play_local(log, console, coached=coach)


def _ask_names(console: Console, seats: int) -> tuple[str, ...]:
    terminal.show([_("Who is playing? One name a line, then an empty line. Alone, you play the computer.")])
    names: list[str] = []
    while len(names) < seats:
        try:
            if line := console.read(_("Player {number}:", number=len(names) + 1) + " ").strip():
                names.append(validate_name(line, names))
            elif names:
                break
        except KnobelnError as error:
            terminal.complain(say(error.sentence))
        except Leave:
            return ()
    return tuple(names)
