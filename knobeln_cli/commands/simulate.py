import os
from contextlib import suppress
from pathlib import Path

import click
from msgspec.structs import replace

from knobeln_cli.strategy.players.levels import LEVELS, computer_players
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_events import KnobelnError, new_game
from knobeln_events.game.rules import MOST_PLAYERS, Rules
from knobeln_events.storage.journal import make_folder

from ._options import bot_option, jokers_option, json_option, language_option, rules_option


def _refuse_nan(ctx: click.Context, param: click.Parameter, seconds: float | None) -> float | None:
    if seconds != seconds:  # it passes every range
        raise click.BadParameter("")
    return seconds


@click.command("simulate")
@click.option(
    "--games", type=click.IntRange(1, 10**9), required=True, metavar="N", help="How many seeds to play."
)
@click.option("--seed", required=True, metavar="TEXT", help="The same seed gives the same games.")
@bot_option
@rules_option
@jokers_option
@click.option(
    "--duplicate", is_flag=True, help="Play each seed once for each rotation of the seats, to even out luck."
)
@click.option("--round-robin", is_flag=True, help="Rank any number of bots. Each pair plays each seed twice.")
@click.option(
    "--move-seconds",
    type=click.FloatRange(0.001, 86400),
    callback=_refuse_nan,
    metavar="N",
    help="The time that a bot file has for a move. By default there is no limit.",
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
    rules: Rules,
    jokers: int,
    duplicate: bool,
    round_robin: bool,
    move_seconds: float | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Let computer players play many games.

    By default two experts play. One --bot alone plays against itself.

    \b
    Examples:
      knobeln simulate --games 1000 --seed test --bot club --bot expert
      knobeln simulate --games 1000 --seed test --bot mine.py --bot champion --duplicate
      knobeln simulate --games 200 --seed test --round-robin --bot a.py --bot b.py --bot club
    """
    from knobeln_cli.strategy.players.contests import Contest, play_contest
    from knobeln_cli.views.strategy.contest import contest_json, contest_lines
    from knobeln_cli.views.strategy.waiting import wait_for_solver

    bots = bots if len(bots) > 1 else (bots or ("expert",)) * 2
    if len(bots) > MOST_PLAYERS and not round_robin:
        raise KnobelnError(
            "A game seats at most {most} players. To rank more, add --round-robin.", most=MOST_PLAYERS
        )
    players = tuple(computer_players(bots))
    start = replace(new_game(players[:2], seed=seed, jokers=jokers, rules=rules.name), players=players)
    contest = Contest(start, bots, games, duplicate, round_robin, move_seconds, out)
    analysing = [
        _try_file(bot, move_seconds, round_robin) for bot in dict.fromkeys(bots) if bot not in LEVELS
    ]
    if out:
        make_folder(out)
        for number in range(1, games + 1):
            for seating in contest.seatings:
                if (path := contest.log_path(number, seating)) and os.path.lexists(path):
                    raise KnobelnError("{file} exists already. Choose another folder.", file=path)
    # Here and once, or each bot would solve the game by itself, and on its own time.
    if needs := [LEVELS[bot].plays_to_win for bot in bots if bot in LEVELS] + [True] * any(analysing):
        wait_for_solver(rules, jokers, chances=any(needs))
    with terminal.progress(_("Playing")) as report:
        tallies = play_contest(contest, report)
    if as_json:
        terminal.show_json(contest_json(contest, tallies))
    else:
        terminal.page(contest_lines(contest, tallies, terminal.width()))


def _try_file(file: str, move_seconds: float | None, may_fail: bool) -> bool:
    """Names a broken file before any wait. True if the bot uses the solver."""
    from knobeln_cli.strategy.players.file_bot import FileBot

    bot = FileBot(file, move_seconds)
    with suppress(*[KnobelnError] * may_fail):
        bot.load()
        bot.close()
    return bot.uses_solver
