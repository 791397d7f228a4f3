"""Sample games, and ways to make more."""

import json
import random
import subprocess
import sys
from functools import cache
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from knobeln_events import (
    Box,
    Clear,
    Correct,
    CorrectExtra,
    End,
    EnterDice,
    EnterPoints,
    Held,
    NoteJoker,
    Player,
    Refusal,
    Rename,
    Reopen,
    Resign,
    Roll,
    Rolled,
    Score,
    Swap,
    Undo,
    Write,
    decide,
    due,
    fold,
    legal_moves,
    new_game,
)
from knobeln_events.game.dice import chain_from
from knobeln_events.game.new_game import amended
from knobeln_events.game.rules import SCANDINAVIAN
from knobeln_events.game.state import begin
from knobeln_events.line import Key, line_text, link, receipt, signers
from knobeln_events.log import encode
from knobeln_events.verify.history import History, first_line

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
RELEASED = ROOT / "replays" / "format-1"
TWO, FOUR, REAL, LIVE = (
    RELEASED / f"{name}.jsonl" for name in ("two-players", "four-players", "real-dice", "live")
)
PAD, SEEDED_RESIGNED, REAL_RESIGNED, LIVE_RESIGNED = (
    ROOT / "replays" / "format-2" / f"{name}.jsonl"
    for name in ("pad", "seeded-resigned", "real-dice-resigned", "live-resigned")
)
AMERICAN_GAME, GERMAN_GAME, SCANDINAVIAN_GAME, FREE_PAD, COPIED_PAD = (
    ROOT / "replays" / "format-3" / f"{name}.jsonl"
    for name in ("american", "german", "scandinavian", "free-pad", "copied-pad")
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


def given(*events, names=("Anna", "Bo"), **settings):
    return fold([new_game(names, **settings), *events])


def saved(path, history):
    return written(path, [encode(history.lines)])


def receipt_at(log, line):
    return receipt(fields_of(Path(log))[line - 1]["hash"])


@cache
def key_of(name):
    return Key(sha256(f"key {name}".encode()).hexdigest())


@cache
def chain_of(name):
    """Long enough for any rules."""
    return chain_from(sha256(f"chain {name}".encode()).hexdigest(), SCANDINAVIAN)


def live_players(names):
    """Seats for `new_game`, whose keys and chains these helpers know."""
    return [Player(name, key=key_of(name).public, anchor=chain_of(name)[0]) for name in names]


def next_shares(game):
    chains = zip(map(chain_of, game.playing), game.shares, strict=True)
    return tuple(chain[chain.index(latest) + 1 + game.skipped_links] for chain, latest in chains)


def signed_by(names, line):
    return replace(line, signatures={name: key_of(name).sign(line_text(line.hash)) for name in names} or None)


def kept(start):
    """The same game as `play` starts it, with a keeper whose key these helpers know."""
    fresh = {"dice_source": "fresh", "seed": None} if start.seed else {}
    return amended(start, keeper=key_of("keeper").public, id=first_line(start).hash, **fresh)


def played(start, moves=()):
    """The history of these moves, with all that falls due. A live game gets its shares and signatures."""
    history = History(signed_by(signers(begin(start), start), first_line(start)))
    for move in moves:
        refusal = play(history, move)
        assert refusal is None, f"{move}: {refusal}"
    return history


def play(history, move):
    """Add a move and all that falls due after it, or return the refusal."""
    game = history.game
    if game.source.live and game.throw_due and move == Roll():
        move = Roll(next_shares(game))
    if game.source.fresh and game.throw_due and move == Roll():
        move = Roll(draw=history.lines[-1].hash[:32])
    if isinstance(event := decide(game, move), Refusal):
        return event
    sealed = game.start.keeper and move == End()
    history.add(signed_by(["keeper"] if sealed else signers(game, event), history.next_line(event)))
    following = Roll() if game.source.live and isinstance(event, Held) else due(history.game)
    return following and play(history, following)


NAMES = ["Anna", "Søren", "李明", '"\\/', "🎲 x"]


def random_game(number, *, resign=False, rules="knobeln", sealed=False):
    """A whole seeded or real-dice game with take-backs, and the moves that made it."""
    chance = random.Random(number)
    real = chance.random() < 0.4
    names = chance.sample(NAMES, chance.randint(2, 4))
    start = new_game(
        names, seed=None if real else str(number), jokers=chance.randint(0, 3), real_dice=real, rules=rules
    )
    return _random_play(kept(start) if sealed else start, chance, resign)


def random_pad(number, *, resign=False, rules="knobeln", free=False, sealed=False):
    """A closed pad with noted dice, jokers, corrections, renames and take-backs, and its moves.

    A `free` one has the lines of format 3 too.
    """
    chance = random.Random(number)
    names = chance.sample([*NAMES, "Bo"], chance.randint(2, 6))
    start = new_game(names, jokers=chance.randint(0, 3), pad=True, rules=rules)
    start = replace(start, id=f"{chance.getrandbits(256):064x}")
    return _random_play(kept(start) if sealed else start, chance, resign, free)


def random_live_game(number, *, resign=False, rules="knobeln"):
    """A whole live game, signed, and its moves."""
    chance = random.Random(number)
    return _random_play(
        new_game(live_players(chance.sample(NAMES, chance.randint(2, 4))), rules=rules), chance, resign
    )


def _random_play(start, chance, resign, free=False):
    """With `resign`, one resignation or more stands at the end."""
    history, moves = played(start), []
    resign_from = chance.randint(1, 13) if resign else 99
    while not (game := history.game).finished or (free and chance.random() < 0.5):
        move = _random_pad_move(game, chance) if game.source.pad else _random_move(game, chance)
        if free and (game.finished or chance.random() < 0.3):
            move = Reopen() if game.finished else _random_free_move(game, chance)
        if game.round >= resign_from and chance.random() < (0.02 if game.resigned else 0.3):
            move = Resign()
        if (
            resign
            and game.round == game.rules.rounds
            and not game.resigned
            and not isinstance(game.last, Held)
        ):
            move = Resign()
        if play(history, move) is None:
            moves.append(move)
    return history, moves


def _random_move(game, chance):
    if game.source.typed and game.throw_due:
        move = EnterDice((*game.held, *_random_dice(game, chance, 5 - len(game.held))))
    elif game.source.live and game.throw_due:
        move = Roll()
    else:
        move = chance.choice(legal_moves(game))
    return Undo() if chance.random() < 0.1 else move


def _random_dice(game, chance, count):
    """Where a further five alike earns something, it comes often."""
    if game.rules.extra and chance.random() < 0.6:
        return (chance.randint(1, 6),) * count
    return tuple(chance.choices(range(1, 7), k=count))


def _random_free_move(game, chance):
    """It may be refused."""
    (name, other), (box, to) = chance.sample(game.names, 2), chance.choices(game.rules.boxes, k=2)
    points = chance.choice(game.rules.possible_points(to))
    return chance.choice(
        [
            *[Write(name, to, points)] * 3,
            Write(name, Box.YATZY, 50),
            Clear(name, box),
            Correct(name, box, points, to, other),
            CorrectExtra(name, chance.choice([0, 50, 100, 200])),
            NoteJoker(name),
            Swap(name, other),
        ]
    )


def _random_pad_move(game, chance):
    """It may be refused."""
    boxes, possible_points = game.rules.boxes, game.rules.possible_points
    name, box, other = chance.choice(game.names), chance.choice(boxes), chance.choice(boxes)
    extras = [
        EnterDice(_random_dice(game, chance, 5)),
        NoteJoker(),
        Correct(name, box, chance.choice(possible_points(box))),
        Correct(name, box, chance.choice(possible_points(other)), to=other),
        Rename(name, f"{name[:2]} {chance.randint(1, 9)}"),
        Undo(),
    ]
    if chance.random() < 0.4:
        return chance.choice(extras)
    if game.over:
        return End()
    box = chance.choice(game.card.open_boxes)
    return Score(box) if game.dice else EnterPoints(box, chance.choice(possible_points(box)))
