"""`simulate` with bot files."""

from .measure import Row, knobeln, medians, ratio

GAMES = 1000
SEEDS = 4


def rows(folder):
    files = [folder / f"bot{number}.py" for number in range(14)]
    for file in files:
        file.write_text("def choose(view):\n    return view.moves[0]\n")
    simulate("--bot", "expert", games=1)()  # solves the game
    trivial, expert = medians(3, *(simulate("--bot", bot, games=GAMES) for bot in (files[0], "expert")))
    yield ratio("`simulate` with a trivial bot file, to the expert", trivial, expert, 6)
    many, few = medians(3, round_robin(files), round_robin(files[:8]))
    per_game = (many / (14 * 13)) / (few / (8 * 7))
    measured = f"{many:.1f} s against {few:.1f} s"
    yield Row("`--round-robin` with 14 bot files, to 8, for each game", measured, per_game, 1.1)


def round_robin(files):
    return simulate("--round-robin", *(f"--bot={file}" for file in files), games=SEEDS)


def simulate(*options, games):
    return knobeln("simulate", "--seed", "benchmark", "--games", str(games), *options)
