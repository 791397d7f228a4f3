"""Sample games, and ways to make more."""

import json
import random
import subprocess
import sys
from pathlib import Path

from knobeln_events import EnterDice, Held, Refusal, Rolled, Undo, decide, due, fold, legal_moves, new_game
from knobeln_events.format.hashes import link
from knobeln_events.verify.history import History, first_line

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
RELEASED = ROOT / "replays" / "format-1"
TWO, FOUR, REAL, LIVE = (
    RELEASED / f"{name}.jsonl" for name in ("two-players", "four-players", "real-dice", "live")
)
FORGED = DATA / "forged"
EXPECTED = json.loads((DATA / "expected.json").read_text(encoding="utf-8"))
COMMAND = [sys.executable, "-m", "knobeln_cli"]

SETTINGS = {
    TWO: ["Anna", "Bo", "--seed", "jul"],
    FOUR: ["Søren", "Jürgen", "李明", "Anne Marie", "--seed", "æøå 42"],
    REAL: ["Anna", "Bo", "--real-dice"],
}


def sources():
    return [path for package in ("knobeln_cli", "events") for path in sorted((ROOT / package).rglob("*.py"))]


def sample(name):
    return RELEASED / name if (RELEASED / name).exists() else FORGED / name


def moves_of(log):
    return (DATA / f"{log.stem}.moves").read_text(encoding="utf-8")


def lines_of(log):
    return log.read_bytes().splitlines(keepends=True)


def fields_of(log):
    return [json.loads(line) for line in lines_of(log)]


def written(path, lines):
    path.write_bytes(b"".join(lines))
    return path


def rechained(lines):
    """What a careful forger makes: every hash fits."""
    previous, sealed = "", []
    for fields in lines:
        previous = link(
            previous, {name: value for name, value in fields.items() if name not in ("hash", "signatures")}
        )
        sealed.append(json.dumps(fields | {"hash": previous}, separators=(",", ":")).encode() + b"\n")
    return sealed


def process(*arguments, moves="", **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], input=moves, capture_output=True, encoding="utf-8", **options
    )


def dice(digits):
    return tuple(map(int, digits))


def rolled(digits, player="Anna"):
    return Rolled(player, dice(digits))


def held(digits, player="Anna"):
    return Held(player, dice(digits))


def given(*events, **settings):
    return fold([new_game(["Anna", "Bo"], **settings), *events])


def random_game(number):
    """A whole legal game with take-backs, and the moves that made it."""
    chance = random.Random(number)
    real = chance.random() < 0.4
    names = chance.sample(["Anna", "Søren", "李明", '"\\/', "🎲 x"], chance.randint(2, 4))
    start = new_game(names, seed=None if real else str(number), jokers=chance.randint(0, 3), real_dice=real)
    history, moves = History(first_line(start)), []
    while not (game := history.game).finished:
        if real and game.throw_due:
            move = EnterDice((*game.held, *chance.choices(range(1, 7), k=5 - len(game.held))))
        else:
            move = due(game) or chance.choice(legal_moves(game))
        if not due(game) and chance.random() < 0.1:
            move = Undo()
        if not isinstance(event := decide(game, move), Refusal):
            moves += [] if due(game) else [move]
            history.add(history.next_line(event))
    return history, moves
