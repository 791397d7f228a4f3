"""Computer players, and simulate."""

import statistics
from hashlib import sha256
from pathlib import Path

import pytest

from knobeln_cli.strategy.players.contests import Simulation, simulate
from knobeln_cli.strategy.players.levels import computer_players
from knobeln_events import audit, new_game

DIGESTS = {"beginner": "660e8ed13f57a5d7", "club": "7b44f7311167c8aa", "expert": "4fd1eef964fc16d0"}


def test_the_result_does_not_depend_on_the_number_of_cores(solution):
    simulation = Simulation(new_game(computer_players(["club", "expert"]), seed="x"), ("club", "expert"), 120)
    one, three = (simulate(simulation, lambda done, total: None, workers) for workers in (1, 3))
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


@pytest.mark.parametrize("level", ["beginner", "club", "expert"])
def test_a_released_level_keeps_its_moves(knobeln, solution, level):
    """The digests are of the logs that version 1.0.0 writes."""
    knobeln("simulate", "--games", "20", "--seed", "same", "--bot", level, "--out", "games")
    digest = sha256(b"".join(log.read_bytes() for log in sorted(Path("games").iterdir()))).hexdigest()
    assert digest[:16] == DIGESTS[level]


def test_duplicate_games_give_each_player_every_seat(knobeln, solution):
    bots = ["--bot", "beginner", "--bot", "expert", "--bot", "expert"]
    result = knobeln(
        "simulate", "--games", "9", "--seed", "x", *bots, "--duplicate", "--out", "g", "--json"
    ).json
    games = [audit(log).history.game for log in sorted(Path("g").iterdir())]
    seeds = [games[at : at + 3] for at in range(0, 27, 3)]
    assert (result["games"], len(games)) == (27, 27)
    assert [player["name"] for player in result["players"]] == ["Beginner", "Expert", "Expert 2"]
    for player in result["players"]:
        name = player["name"]
        assert all(len({g.start.seed for g in seed}) == 1 for seed in seeds)
        assert all({g.names.index(name) for g in seed} == {0, 1, 2} for seed in seeds)
        shares = [statistics.mean((name in g.winners) / len(g.winners) for g in seed) for seed in seeds]
        assert (player["share"], player["share_error"], player["mean"]) == pytest.approx(
            (
                statistics.mean(shares),
                statistics.stdev(shares) / 3,
                statistics.mean(g.totals[g.names.index(name)] for g in games),
            ),
            abs=0.001,
        )


def test_equal_players_share_duplicate_games_exactly(knobeln, solution):
    players = knobeln("simulate", "--games", "50", "--seed", "x", "--duplicate", "--json").json["players"]
    assert [(player["share"], player["share_error"]) for player in players] == [(0.5, 0)] * 2
