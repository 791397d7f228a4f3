"""Start-up, verification and statistics."""

import os
from hashlib import sha256

import msgspec
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from knobeln_events import (
    Box,
    Clear,
    EnterDice,
    EnterPoints,
    Held,
    Hold,
    JokerUsed,
    Resign,
    Roll,
    Rolled,
    Score,
    Scored,
    Undo,
    UseJoker,
    audit,
    new_game,
)
from knobeln_events.log import encode
from knobeln_events.unwrap import log_link
from tests.helpers import kept, played
from tests.helpers import play as add_move

from .measure import REPLAYS, Row, Weighed, importing, knobeln, medians, ratio


def rows(folder):
    bare, verify, sealed, play = medians(
        31,
        importing("click, msgspec"),
        knobeln("verify", REPLAYS / "four-players.jsonl"),
        knobeln("verify", REPLAYS.parent / "format-4" / "fresh-dice.jsonl"),
        knobeln("play", "Anna", "Bo", moves="roll\n"),
    )
    yield ratio("`verify` of one game, to importing click and msgspec", verify, bare, 1.25)
    yield ratio("`verify` of one sealed game, to the same", sealed, bare, 1.5)
    yield ratio("`play` to the first throw, to the same", play, bare, 2.5)

    few, many = folder / "1000", folder / "10000"
    for games in few, many:
        knobeln("simulate", "--games", games.name, "--seed", "benchmark", "--out", games)()
    events = sum(path.read_bytes().count(b"\n") for path in few.iterdir())
    folders = (on_cores(1, knobeln("verify", games)) for games in (few, with_seals(few, folder / "sealed")))
    ours, sealed, peer, floor = medians(5, *folders, peer_replay(folder, few), lambda: hash_only(few))
    ours_each, peer_each, floor_each = (f"{seconds / events * 1e6:.1f} µs" for seconds in (ours, peer, floor))
    work = "`verify` of 1,000 games: its speed, to eventsourcing's replay"
    yield Row(work, f"{ours_each} an event against {peer_each}", peer / ours, 3, at_least=True)
    yield Row("its time, to the floor", f"{ours_each} an event against {floor_each}", ours / floor, 4)
    yield ratio("`verify` of 1,000 sealed games, to seeded ones with the same moves", sealed, ours, 1.25)

    verifying, counting = Weighed("verify", many), Weighed("stats", many)
    sides = [on_cores(cores, side) for side in (verifying, counting) for cores in (1, 2)]
    small, large, large_on_two, stats, stats_on_two = medians(3, on_cores(1, knobeln("verify", few)), *sides)
    yield ratio("`verify` of 10,000 games, to 1,000", large, small, 11)
    yield ratio("`verify` of 10,000 games on two cores, to one", large_on_two, large, 0.6)
    yield Row("its memory", "peak", verifying.peak, 100, unit=" MB")
    yield ratio("`stats` of 10,000 games, to `verify`", stats, large, 1.5)
    yield ratio("`stats` of 10,000 games on two cores, to one", stats_on_two, stats, 0.6)
    yield Row("its memory", "peak", counting.peak, 100, unit=" MB")

    short, long = medians(5, *(knobeln("verify", taking_back(folder, count)) for count in (5_000, 50_000)))
    yield ratio("`verify` of 50,000 take-backs, to 5,000", long, short, 10)
    short, long = medians(5, *(knobeln("verify", carrying(folder, count), check=False) for count in (8, 80)))
    yield ratio("`verify` of a report with 80 differing copies, to 8", long, short, 10)
    reports = (knobeln("report", rewritten(folder, n), "--out", folder / f"{n}.html") for n in (600, 6_000))
    short, long = medians(3, *reports)
    yield ratio("`report` of a pad with one box rewritten 6,000 times, to 600", long, short, 10)


def on_cores(count, side):
    """The command inherits the cores that this process may use. That needs Linux."""

    def run():
        every = os.sched_getaffinity(0)
        os.sched_setaffinity(0, sorted(every)[:count])
        try:
            side()
        finally:
            os.sched_setaffinity(0, every)

    return run


def with_seals(games, folder):
    """Each game again with fresh dice and a seal: the same boxes, and as many dice held and jokers used."""
    folder.mkdir()
    for path in games.iterdir():
        first, *lines, _end = audit(path).history.lines
        history = played(kept(first.event))
        for step in (line.event for line in lines):
            dice = history.game.dice
            match step:
                case Held():
                    add_move(history, Hold(dice[: len(step.dice)]))
                case JokerUsed():
                    add_move(history, UseJoker(dice[0], dice[0] % 6 + 1))
                case Scored():
                    add_move(history, Score(step.box))
                case Rolled() if not dice:
                    add_move(history, Roll())
        assert history.sealed and len(history.lines) == len(lines) + 2
        (folder / path.name).write_bytes(encode(history.lines))
    return folder


def hash_only(games):
    """The floor: read, decode, encode canonically and hash, with no rules."""
    decode, canonical = msgspec.json.Decoder().decode, msgspec.json.Encoder(order="sorted").encode
    for path in games.iterdir():
        previous = ""
        for line in path.read_bytes().splitlines():
            fields = decode(line)
            recorded = fields.pop("hash")
            previous = sha256(previous.encode() + canonical(fields)).hexdigest()
            assert previous == recorded


class Table(Aggregate):
    @event("Happened")
    def happen(self, player, dice):
        self.dice = dice


def peer_replay(folder, games):
    """The same number of games and events in SQLite, and a function that loads them all."""
    application = Application(
        {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(folder / "peer.db")}
    )
    ids = []
    for path in games.iterdir():
        table = Table()
        for line in map(msgspec.json.decode, path.read_bytes().splitlines()[1:]):
            table.happen(line.get("player"), line.get("dice"))
        application.save(table)
        ids.append(table.id)
    return lambda: [application.repository.get(each) for each in ids]


def carrying(folder, count):
    """A report's links to copies of one game, which each go another way from some line on."""
    game, links = audit(REPLAYS / "four-players.jsonl").history, []
    turns = [line.number for line, _before, after in game.walk() if isinstance(after.last, Scored | Rolled)]
    for line in turns[-count - 1 : -1]:
        fork = game.until(line)
        add_move(fork, Resign())
        links.append(f'<a href="{log_link(encode(fork.lines))}" download="{line}.jsonl">')
    path = folder / f"copies-{count}.html"
    path.write_text("<!doctype html>" + "".join(links), encoding="utf-8")
    return path


def taking_back(folder, count):
    history = played(new_game(["Anna", "Bo"], real_dice=True), [EnterDice((1, 2, 3, 4, 6)), Undo()] * count)
    path = folder / f"take-backs-{count}.jsonl"
    path.write_bytes(encode(history.lines))
    return path


def rewritten(folder, count):
    moves = [EnterPoints(Box.CHANCE, 20), Clear("Anna", Box.CHANCE)] * count
    path = folder / f"rewritten-{count}.jsonl"
    path.write_bytes(encode(played(new_game(["Anna", "Bo"], pad=True), moves).lines))
    return path
