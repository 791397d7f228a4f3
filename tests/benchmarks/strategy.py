"""The solver and what is built on it, beside yatzy-solver."""

import os
import shutil
from functools import partial

from yatzy_solver import Solver, Variant

from knobeln_cli.userdata import cache_folder
from knobeln_events import audit

from .measure import REPLAYS, ROOT, Row, Weighed, importing, knobeln, medians, megabytes, ratio

GAMES = 5000
REVIEWED = 1000
SAMPLE = 25  # separate reviews that are timed, to stand for them all


def forget():
    shutil.rmtree(cache_folder(), ignore_errors=True)


def build_peer(variant="american+no-bonus"):
    return Solver.build(Variant(variant))


def rows(folder):
    os.environ.pop("KNOBELN_CACHE", None)
    yield from first_runs()
    yield from other_rules(folder, "american", "american")
    yield from other_rules(folder, "scandinavian", "yatzy-scandinavian")
    yield from house_rules()
    yield from later_runs()
    yield from many_reviews(folder / "reviewed")
    yield from simulations()


def first_runs():
    for_points = "advise", "13356"
    to_win = "advise", "--game", REPLAYS / "four-players.jsonl", "--line", "2"
    _, points, _, win, peer = medians(5, forget, knobeln(*for_points), forget, knobeln(*to_win), build_peer)
    yield ratio("first `advise`, four layers, to yatzy-solver's one", points, peer, 0.7)
    yield ratio("first `advise --game`, with win chances, to the same", win, peer, 1.5)
    forget()
    yield Row("its memory", "peak", megabytes(*to_win), 400, unit=" MB")


def other_rules(folder, rules, variant):
    def first_throw(jokers):
        log = folder / f"{rules}-{jokers}.jsonl"
        knobeln("play", *"ABCD", "--rules", rules, "--jokers", jokers, "--log", log, moves="roll")()
        return "advise", "--game", log

    for_points, to_win = knobeln("advise", "13356", "--rules", rules), knobeln(*first_throw("0"))
    _, points, _, win, peer = medians(3, forget, for_points, forget, to_win, partial(build_peer, variant))
    yield ratio(f"first `advise --rules {rules}`, to yatzy-solver's time for that game", points, peer, 0.35)
    yield ratio("first `advise --game`, with win chances, to the same", win, peer, 1)
    forget()
    yield Row("its memory with three jokers", "peak", megabytes(*first_throw("3")), 400, unit=" MB")


def house_rules():
    """No built-in game has 15 boxes and extra points, as Oma's has. Those make 1.5 times as many states."""
    files = (ROOT / "tests" / "data" / "house" / f"{name}.toml" for name in ("sommerhus", "oma"))
    first = [knobeln("advise", "13356", "--jokers", "0", "--rules", rules) for rules in ("yatzy", *files)]
    built_in, sommerhus, oma = medians(3, *(side for each in first for side in (forget, each)))[1::2]
    yield ratio("first `advise` under `sommerhus.toml`, to `scandinavian`", sommerhus, built_in, 1.3)
    yield ratio("under `oma.toml`, to the same for as many states", oma, 1.5 * built_in, 1.3)


def later_runs():
    two, four = REPLAYS / "two-players.jsonl", REPLAYS / "four-players.jsonl"
    # The first throw of round 12 is where the most is left to solve exactly.
    ending = next(line for line, _, game in audit(two).history.walk() if game.round == 12 and game.throws)
    bare, advise, in_game, review_two, review_four = medians(
        15,
        importing("click, msgspec, numpy"),
        knobeln("advise", "13356"),
        knobeln("advise", "--game", two, "--line", str(ending.number)),
        knobeln("review", two),
        knobeln("review", four),
    )
    yield ratio("`advise`, to importing click, msgspec and numpy", advise, bare, 1.5)
    yield ratio("`advise --game` in round 12, to the same", in_game, bare, 4)
    yield ratio("`review` of two players, to the same", review_two, bare, 4)
    yield ratio("`review` of four players, to the same", review_four, bare, 4)


def many_reviews(folder):
    bots = "--bot", "club", "--bot", "expert"
    knobeln("simulate", "--seed", "review", "--games", str(REVIEWED), *bots, "--out", folder)()
    sample = [knobeln("review", log, "--json") for log in sorted(folder.iterdir())[:SAMPLE]]
    together, *separate = medians(1, all_at_once := Weighed("review", folder, "--json"), *sample)
    yield ratio(
        "`review` of 1,000 games, to 1,000 separate runs", together, sum(separate) * REVIEWED / SAMPLE, 0.2
    )
    yield Row("its memory", "peak", all_at_once.peak, 400, unit=" MB")


def simulations():
    solver, simulate = build_peer(), ("simulate", "--seed", "benchmark", "--games")
    ours, theirs = medians(3, knobeln(*simulate, str(GAMES)), lambda: solver.simulate(2 * GAMES, 1))
    measured = f"{2 * GAMES / ours:.0f} cards a second against {2 * GAMES / theirs:.0f}"
    yield Row("`simulate`: its speed, to yatzy-solver's", measured, theirs / ours, 0.35, at_least=True)
    large, small = megabytes(*simulate, "20000"), megabytes(*simulate, "2000")
    yield Row(
        "its memory for 20,000 games, to 2,000", f"{large:.0f} MB against {small:.0f} MB", large / small, 1.1
    )
