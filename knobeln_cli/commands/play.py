from datetime import date
from pathlib import Path

import click
from click.core import ParameterSource

from knobeln_cli.play import menu
from knobeln_cli.play.consoles import open_console
from knobeln_cli.play.evening import play_evening
from knobeln_cli.play.exits import Leave
from knobeln_cli.strategy.players.bot import seated_bots
from knobeln_cli.strategy.players.levels import computer_players
from knobeln_cli.userdata.saved_games import new_log
from knobeln_events import KnobelnError, Player, new_game
from knobeln_events.game.events import DiceSource
from knobeln_events.game.rules import FEWEST_PLAYERS, Rules
from knobeln_events.game.sources import SOURCES
from knobeln_events.verify.history import first_line

from . import resume
from ._options import (
    DATE,
    bot_option,
    coach_option,
    jokers_option,
    language_option,
    log_option,
    plain_option,
    rules_option,
)


@click.command("play")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@bot_option
@click.option("--seed", metavar="TEXT", help="Fix the dice: the same seed gives the same throws.")
@rules_option
@jokers_option
@click.option(
    "--pad", is_flag=True, help="Keep score for real dice, one short line a turn. Takes more players."
)
@click.option("--date", "day", type=DATE, help="Copy a paper sheet of this day onto a pad.")
@click.option("--real-dice", is_flag=True, help="Record every throw of real dice.")
@coach_option
@log_option
@plain_option
@language_option
@click.pass_context
def command(
    ctx: click.Context,
    names: tuple[str, ...],
    bots: tuple[str, ...],
    seed: str | None,
    rules: Rules,
    jokers: int,
    pad: bool,
    day: date | None,
    real_dice: bool,
    coach: bool,
    log_file: Path | None,
    plain: bool,
) -> int:
    """Start a game, or a score pad for real dice.

    With no names it asks how to play, and who. One name alone gets a computer opponent. Every move is saved
    at once.

    \b
    Examples:
      knobeln play Anna Bo
      knobeln play Anna --bot expert --coach
      knobeln play Anna Bo Cleo --pad --rules yatzy
    """
    console = open_console(plain)
    if pad and coach:
        raise KnobelnError("A pad records no throws, so there is nothing to coach. Leave out --coach.")
    if not names and len(bots) < FEWEST_PLAYERS:
        if not console.interactive:
            raise KnobelnError("Name the players, as in: knobeln play Anna Bo")

        def choose_rules() -> tuple[Rules, int]:
            chosen = rules if _given(ctx, "rules") else menu.ask_rules(console)
            return chosen, jokers if _given(ctx, "jokers") else chosen.jokers

        try:
            kind: DiceSource | Path = "pad" if pad or day else "table" if real_dice else "seed"
            if kind == "seed" and not (bots or coach or seed is not None):
                kind = menu.ask_kind(console, None if log_file else resume.unfinished_game())
            if isinstance(kind, Path):
                return int(ctx.invoke(resume.command, game=kind, plain=plain))
            if (source := SOURCES[kind]).live:
                from knobeln_cli.live.menu import host_or_join

                return host_or_join(console, choose_rules, log_file)
            rules, jokers = choose_rules()
            names = menu.ask_names(console, source.most_players - len(bots), pad=source.pad)
            if len(names) == 1 and not bots:
                bots = (menu.ask_level(console),)
        except Leave:
            return 0
        pad, real_dice = source.pad, real_dice or source.typed
    if len(names) == 1 and not bots and not pad:
        bots = ("club",)
    players: list[str | Player] = [*names, *computer_players(bots, names)]
    start = new_game(
        players, seed=seed, jokers=jokers, real_dice=real_dice, pad=pad, rules=rules.name, date=day
    )
    seated = seated_bots(start.players, bots)  # first, so that a broken bot file leaves no log
    return play_evening(new_log([first_line(start)], log_file), console, seated, bots, coached=coach)


def _given(ctx: click.Context, option: str) -> bool:
    return ctx.get_parameter_source(option) is not ParameterSource.DEFAULT
