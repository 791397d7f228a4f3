"""Computer players, and simulate."""

import os
import random
import signal
import statistics
import subprocess
import time
from pathlib import Path

import pytest

from knobeln_cli.strategy.handfuls import ROLLS
from knobeln_cli.strategy.levels import LEVELS, computer_players
from knobeln_cli.strategy.outlook import outlook_at
from knobeln_cli.strategy.position import Position, described_card
from knobeln_cli.strategy.simulation import Simulation, play_games, simulate
from knobeln_events import Box, JokerUsed, Scored, audit, new_game
from tests.helpers import COMMAND, dice


@pytest.mark.parametrize(("level", "mean"), [("beginner", 220), ("club", 270), ("expert", 307.4)])
def test_each_level_has_its_strength_uses_jokers_and_never_gives_up_early(solution, level, mean):
    games = play_games(solution, [new_game(computer_players([level] * 2), seed=str(n)) for n in range(200)])
    assert all(game.finished for game in games)
    assert statistics.mean(total for game in games for total in game.totals) == pytest.approx(mean, abs=6)
    steps = [(before.throws, after.last) for game in games for before, after in game.steps()]
    assert sum(isinstance(event, JokerUsed) for _, event in steps) > 400
    assert not [
        event for throws, event in steps if isinstance(event, Scored) and throws < 3 and not event.points
    ]


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_has_a_legal_move_with_one_box_left(solution, level):
    for box in Box:
        for jokers, throws in (0, 1), (1, 2), (0, 3), (1, 3):
            for roll in dice("11346"), *random.Random(box).sample(ROLLS, 3):
                position = Position(described_card(set(Box) - {box}, 0, jokers), roll, throws)
                assert outlook_at(solution, position, LEVELS[level]).best(position) in position.moves()


def test_a_joker_that_gains_nothing_is_not_used(solution):
    position = Position(described_card(set(Box) - {Box.YATZY}, 0, 3), dice("11346"), 3)
    assert str(outlook_at(solution, position).best(position)) == "score yatzy"


def test_the_result_does_not_depend_on_the_number_of_cores(solution):
    simulation = Simulation(new_game(computer_players(["club", "expert"]), seed="x"), 120)
    one, three = (simulate(solution, simulation, lambda done, total: None, workers) for workers in (1, 3))
    assert one == three
    assert one[0].totals.total() == 120


def test_kept_games_are_ordinary_logs_and_bear_out_the_figures(knobeln, solution):
    bots = ["--bot", "club", "--bot", "beginner", "--jokers", "2"]
    command = ["simulate", "--games", "12", "--seed", "x", *bots, "--out", "games", "--json"]
    club = knobeln(*command).json["players"][0]
    logs = sorted(Path("games").iterdir())
    games = [audit(log).history.game for log in logs]
    totals = [game.totals[0] for game in games]
    wins = sum("Club" in game.winners for game in games)
    assert club == pytest.approx(
        {"name": "Club", "mean": statistics.mean(totals), "stdev": statistics.stdev(totals), "wins": wins},
        abs=0.001,
    )
    knobeln("play", *bots, "--seed", games[0].start.seed, "--log", "again")
    assert Path("again").read_bytes() == logs[0].read_bytes()
    assert (knobeln("verify", "games").code, knobeln(*command).code) == (0, 2)


def test_results_in_words(knobeln, solution, snapshot):
    assert (
        knobeln("simulate", "--games", "100", "--seed", "x", "--bot", "beginner", "--bot", "club").out
        == snapshot
    )


def test_ctrl_c_stops_every_worker(solution):
    arguments = ["simulate", "--games", "100000", "--seed", "x", "--out", "games"]
    with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, start_new_session=True) as run:
        while not list(Path().glob("games/*")):
            assert run.poll() is None
            time.sleep(0.05)
        os.killpg(run.pid, signal.SIGINT)
        # Workers share this pipe, so it ends only when the last of them has.
        assert (run.communicate(timeout=30)[1].strip(), run.returncode) == (b"", 130)
