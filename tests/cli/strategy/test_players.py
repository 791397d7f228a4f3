"""Computer players, and simulate."""

import random
import statistics
from hashlib import sha256
from pathlib import Path

import pytest

from knobeln_cli.strategy.chances.forecast import ranked_moves
from knobeln_cli.strategy.players.bot import bot_move, load_bot
from knobeln_cli.strategy.players.contests import Simulation, play_games, simulate
from knobeln_cli.strategy.players.levels import LEVELS, computer_players
from knobeln_cli.strategy.solver.handfuls import ROLLS
from knobeln_cli.strategy.solver.outlook import outlook_at
from knobeln_cli.strategy.solver.position import Position, described_card
from knobeln_cli.strategy.view import View
from knobeln_events import Box, JokerUsed, Scored, audit, decide, new_game
from tests.helpers import DATA, dice

DIGESTS = {"beginner": "660e8ed13f57a5d7", "club": "7b44f7311167c8aa", "expert": "4fd1eef964fc16d0"}


@pytest.mark.parametrize(("level", "mean"), [("beginner", 220), ("club", 270), ("expert", 307.4)])
def test_each_level_has_its_strength_uses_jokers_and_never_gives_up_early(solution, level, mean):
    games = play_games(
        [load_bot(level)] * 2, [new_game(computer_players([level] * 2), seed=str(n)) for n in range(200)]
    )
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
                view = View(0, (described_card(set(Box) - {box}, 0, jokers),) * 2, roll, throws)
                assert load_bot(level).choose(view) in view.moves


def test_a_joker_that_gains_nothing_is_not_used(solution):
    position = Position(described_card(set(Box) - {Box.YATZY}, 0, 3), dice("11346"), 3)
    assert str(outlook_at(solution, position).best(position)) == "score yatzy"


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


def test_the_champion_takes_the_risk_that_the_expert_does_not(solution):
    game = audit(DATA / "endings" / "far-behind.jsonl").history.game
    assert [str(bot_move(load_bot(level), game)) for level in ("expert", "champion")] == [
        "score chance",
        "hold 6 6",
    ]


@pytest.mark.parametrize("seats", [2, 3])
def test_the_champion_makes_the_first_of_the_ranked_moves(solution, seats):
    starts = [new_game(computer_players(["champion"] * seats), seed=str(n)) for n in range(3)]
    for before, after in play_games([load_bot("champion")] * seats, starts)[-1].steps():
        if before.throws and not before.throw_due:
            assert decide(before, ranked_moves(before)[0].move) == after.last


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
