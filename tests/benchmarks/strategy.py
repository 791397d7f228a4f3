"""The solver and what is built on it, beside yatzy-solver."""

from yatzy_solver import Solver, Variant

from knobeln_cli.userdata.folders import cache_folder

from .measure import REPLAYS, Row, importing, knobeln, medians, megabytes, ratio

GAMES = 5000


def rows(folder):
    def forget():
        (cache_folder() / "strategy.bin").unlink(missing_ok=True)

    def build_peer():
        return Solver.build(Variant("american+no-bonus"))

    _, first, peer = medians(5, forget, knobeln("advise", "13356"), build_peer)
    yield ratio("first `advise`, four layers, to yatzy-solver's one", first, peer, 1)
    forget()
    yield Row("its memory", "peak", megabytes("advise", "13356"), 400, unit=" MB")

    bare, advise, review = medians(
        31,
        importing("click, msgspec, numpy"),
        knobeln("advise", "13356"),
        knobeln("review", REPLAYS / "four-players.jsonl"),
    )
    yield ratio("`advise`, to importing click, msgspec and numpy", advise, bare, 1.5)
    yield ratio("`review` of four players, to the same", review, bare, 2.5)

    solver, simulate = build_peer(), ("simulate", "--seed", "benchmark", "--games")
    ours, theirs = medians(3, knobeln(*simulate, str(GAMES)), lambda: solver.simulate(2 * GAMES, 1))
    measured = f"{2 * GAMES / ours:.0f} cards a second against {2 * GAMES / theirs:.0f}"
    yield Row("`simulate`: its speed, to yatzy-solver's", measured, theirs / ours, 0.2, at_least=True)
    large, small = megabytes(*simulate, "20000"), megabytes(*simulate, "2000")
    yield Row(
        "its memory for 20,000 games, to 2,000", f"{large:.0f} MB against {small:.0f} MB", large / small, 1.1
    )
