import os
from pathlib import Path

import click

from knobeln_cli.strategy.levels import computer_players
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_events import KnobelnError, new_game
from knobeln_events.storage.journal import make_folder

from ._options import bot_option, jokers_option, json_option, language_option


@click.command("simulate")
@click.option(
    "--games", type=click.IntRange(1, 10**9), required=True, metavar="N", help="How many games to play."
)
@click.option("--seed", required=True, metavar="TEXT", help="The same seed gives the same games.")
@bot_option
@jokers_option
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Keep each game as a log in this folder.",
)
@json_option
@language_option
def command(
    games: int, seed: str, bots: tuple[str, ...], jokers: int, out: Path | None, as_json: bool
) -> None:
    """Let computer players play many games.

    By default two experts play. One --bot alone plays against its own level.

    \b
    Example:
      knobeln simulate --games 1000 --seed test --bot club --bot expert
    """
    from knobeln_cli.strategy.simulation import Simulation, simulate
    from knobeln_cli.views.strategy.advice import solved
    from knobeln_cli.views.strategy.simulation import simulation_lines

    levels = bots if len(bots) > 1 else (bots or ("expert",)) * 2
    simulation = Simulation(new_game(computer_players(levels), seed=seed, jokers=jokers), games, out)
    if out:
        make_folder(out)
        for path in map(simulation.log_path, range(1, games + 1)):
            if path and os.path.lexists(path):
                raise KnobelnError("{file} exists already. Choose another folder.", file=path)
    solution = solved()
    with terminal.progress(_("Playing")) as report:
        tallies = simulate(solution, simulation, report)
    if as_json:
        players = [
            {"name": t.name, "mean": round(t.mean, 3), "stdev": round(t.stdev, 3), "wins": t.wins}
            for t in tallies
        ]
        terminal.show_json({"games": games, "players": players})
    else:
        terminal.show(simulation_lines(tallies, games, terminal.width()))
