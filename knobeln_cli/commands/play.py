from pathlib import Path

import click

from knobeln_cli.play.consoles import open_console
from knobeln_cli.play.evening import play_evening
from knobeln_cli.play.exits import Leave
from knobeln_cli.play.setup import ask_names, ask_source
from knobeln_cli.strategy.players.bot import seated_bots
from knobeln_cli.strategy.players.levels import computer_players
from knobeln_cli.userdata.saved_games import new_log
from knobeln_cli.views.base import terminal
from knobeln_cli.views.play.lobby import how_to_host
from knobeln_events import KnobelnError, Player, new_game
from knobeln_events.game.rules import FEWEST_PLAYERS
from knobeln_events.game.sources import SOURCES
from knobeln_events.verify.history import first_line

from ._options import bot_option, coach_option, jokers_option, language_option, log_option


@click.command("play")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@bot_option
@click.option("--seed", metavar="TEXT", help="Fix the dice: the same seed gives the same throws.")
@jokers_option
@click.option(
    "--pad", is_flag=True, help="Keep score for real dice, one short line a turn. Takes more players."
)
@click.option("--real-dice", is_flag=True, help="Record every throw of real dice.")
@coach_option
@log_option
@language_option
def command(
    names: tuple[str, ...],
    bots: tuple[str, ...],
    seed: str | None,
    jokers: int,
    pad: bool,
    real_dice: bool,
    coach: bool,
    log_file: Path | None,
) -> int:
    """Start a game, or a score pad for real dice.

    With no names it asks how to play, and who. One name alone gets a computer opponent. Every move is saved
    at once.

    \b
    Examples:
      knobeln play Anna Bo
      knobeln play Anna --bot expert --coach
      knobeln play Anna Bo Cleo --pad
    """
    console = open_console()
    if pad and coach:
        raise KnobelnError("A pad records no throws, so there is nothing to coach. Leave out --coach.")
    if not names and len(bots) < FEWEST_PLAYERS:
        if not console.interactive:
            raise KnobelnError("Name the players, as in: knobeln play Anna Bo")
        try:
            source = SOURCES["pad" if pad else "table" if real_dice else "seed"]
            if not (pad or real_dice or bots or coach or seed is not None):
                source = SOURCES[ask_source(console)]
            if source.live:
                terminal.show(how_to_host())
                return 0
            names = ask_names(console, source.most_players - len(bots), pad=source.pad)
        except Leave:
            return 0
        pad, real_dice = source.pad, real_dice or source.typed
    if len(names) == 1 and not bots and not pad:
        bots = ("club",)
    players: list[str | Player] = [*names, *computer_players(bots, names)]
    start = new_game(players, seed=seed, jokers=jokers, real_dice=real_dice, pad=pad)
    seated = seated_bots(start.players, bots)  # first, so that a broken bot file leaves no log
    return play_evening(new_log([first_line(start)], log_file), console, seated, bots, coached=coach)
