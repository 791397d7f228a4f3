import os
from pathlib import Path

import click

from knobeln_cli.strategy.players.bot import load_bot
from knobeln_cli.strategy.players.levels import LEVELS, computer_players
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_events import KnobelnError, new_game
from knobeln_events.storage.journal import make_folder

from ._options import bot_option, jokers_option, json_option, language_option


@click.command("simulate")
@click.option(
    "--games", type=click.IntRange(1, 10**9), required=True, metavar="N", help="How many seeds to play."
)
@click.option("--seed", required=True, metavar="TEXT", help="The same seed gives the same games.")
@bot_option
@jokers_option
@click.option(
    "--duplicate", is_flag=True, help="Play each seed once for each rotation of the seats, to even out luck."
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Keep each game as a log in this folder.",
)
@json_option
@language_option
def command(
    games: int,
    seed: str,
    bots: tuple[str, ...],
    jokers: int,
    duplicate: bool,
    out: Path | None,
    as_json: bool,
) -> None:
    """Let computer players play many games.

    By default two experts play. One --bot alone plays against itself.

    \b
    Examples:
      knobeln simulate --games 1000 --seed test --bot club --bot expert
      knobeln simulate --games 1000 --seed test --bot mine.py --bot champion --duplicate
    """
    from knobeln_cli.strategy.players.contests import Simulation, simulate
    from knobeln_cli.views.strategy.simulation import simulation_json, simulation_lines
    from knobeln_cli.views.strategy.waiting import wait_for_solver

    bots = bots if len(bots) > 1 else (bots or ("expert",)) * 2
    start = new_game(computer_players(bots), seed=seed, jokers=jokers)
    simulation = Simulation(start, bots, games, duplicate, out)
    for bot in dict.fromkeys(bots):
        load_bot(bot)  # so that a broken file is named before any wait
    if out:
        make_folder(out)
        for number in range(1, games + 1):
            for rotation in range(simulation.rotations):
                if (path := simulation.log_path(number, rotation)) and os.path.lexists(path):
                    raise KnobelnError("{file} exists already. Choose another folder.", file=path)
    if levels := [LEVELS[bot] for bot in bots if bot in LEVELS]:
        wait_for_solver(chances=any(level.plays_to_win for level in levels))
    with terminal.progress(_("Playing")) as report:
        tallies = simulate(simulation, report)
    if as_json:
        terminal.show_json(simulation_json(simulation, tallies))
    else:
        terminal.show(simulation_lines(simulation, tallies, terminal.width()))
