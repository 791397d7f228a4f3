"""Forged lines, each with the fault that it earns and what the fault says."""

import json

import pytest

from knobeln_events import Box, EnterDice, EnterPoints, Resign, Roll, Score, new_game
from knobeln_events.line import link
from knobeln_events.verify.history import History, examine
from knobeln_events.verify.referee import Fault
from tests.helpers import chain_of, key_of, live_players, played

from .forger import resealed

NAMES = ["Anna", "Bo", "Cleo"]
SEEDED = {"players": NAMES, "seed": "jul"}
REAL = {"players": NAMES, "real_dice": True}
PAD = {"players": NAMES, "pad": True}
LIVE = {"players": live_players(NAMES)}
AMERICAN, NORDIC = REAL | {"rules": "american"}, PAD | {"rules": "scandinavian"}
SIXES = EnterDice((6,) * 5)
SECOND_YATZY = [*[SIXES, Score(Box.YATZY)] * 3, SIXES]
CHANCE, FIVE = EnterPoints(Box.CHANCE, 22), [1, 2, 3, 4, 6]


def fields(settings, moves=()):
    return [json.loads(line.encode()) for line in played(new_game(**settings), moves).lines]


def last_fault(lines):
    """All lines but the last must be sound."""
    history = None
    for number, text in enumerate(lines[:-1], 1):
        sound = examine(history, number, text.strip())
        assert not isinstance(sound, Fault), str(sound)
        if history:
            history.add(sound)
        else:
            history = History(sound)
    return examine(history, len(lines), lines[-1].strip())


def line(type, player="Anna", *, signed=None, **rest):
    event = {"type": type, "player": player, **rest} if player else {"type": type, **rest}
    return event | ({"signatures": dict.fromkeys(signed)} if signed else {})


def resigned(player="Anna", **rest):
    return line("resigned", player, **{"format": 2} | rest)


def new(type, player="Anna", **rest):
    return line(type, player, format=3, **rest)


def ended(totals, winners, **rest):
    return line("game_ended", None, totals=totals, winners=winners, **rest)


def thrown(player, names, link):
    return line("rolled", player, dice=FIVE, shares=[chain_of(name)[link] for name in names])


@pytest.mark.parametrize(
    ("settings", "moves", "forgery", "kind", "words"),
    [
        (SEEDED, [], line("resigned"), "unreadable", "missing required field `format`"),
        (SEEDED, [], resigned(format=1), "unreadable", "does not fit the log format"),
        (SEEDED, [], line("joker_noted"), "unreadable", "belongs on a score pad"),
        (SEEDED, [], line("renamed", to="Ann"), "unreadable", "belongs on a score pad"),
        (REAL, [], line("dice_noted", dice=FIVE), "unreadable", "belongs on a score pad"),
        (LIVE, [], line("corrected", box="ones", points=1), "unreadable", "belongs on a score pad"),
        (LIVE, [], line("rolled", dice=FIVE), "unreadable", "has shares in a live game"),
        (SEEDED, [], ended([0] * 5, []), "unreadable", "more than 4 players"),
        (PAD, [], ended([0] * 7, []), "unreadable", "`$.totals`"),
        (PAD, [], line("dice_noted", dice=FIVE[::-1]), "unreadable", "not in ascending order"),
        (PAD, [], line("renamed", to="a=b"), "unreadable", "Invalid text - at `$.to`."),
        (PAD, [], line("paused"), "unreadable", "no known event type"),
        (PAD, [CHANCE], line("corrected", box="chance", points=9, to=None), "unreadable", "has a null"),
        (PAD, [], resigned(signed=["Anna"]), "signature", "where none belong"),
        (LIVE, [], resigned(), "signature", "lacks the signature of Anna"),
        (LIVE, [], resigned(signed=["Bo"]), "signature", "lacks the signature of Anna"),
        (LIVE, [], resigned("Eve", signed=["Eve"]), "signature", "signature of Eve does not fit"),
        (LIVE, [], resigned(signed=["Anna", "Bo"]), "signature", "signature of Bo that does not belong"),
        (LIVE, [Roll()], line("held", dice=[], signed=NAMES), "signature", "of Bo that does not belong"),
        (LIVE, [Resign()], ended([0] * 3, [], signed=NAMES), "signature", "of Anna that does not belong"),
        (LIVE, [Resign()], ended([0] * 3, [], signed=["Bo"]), "signature", "lacks the signature of Cleo"),
        (LIVE, [Resign()], ended([0] * 3, [], signed=NAMES[1:]), "rule", "while a box is open"),
        (LIVE, [], resigned("Bo", signed=["Bo"]), "rule", "belongs to Anna, but the line names Bo"),
        (LIVE, [Resign()], resigned(signed=["Anna"]), "rule", "belongs to Bo, but the line names Anna"),
        (LIVE, [Resign()], line("taken_back"), "rule", "Nothing can be taken back"),
        (REAL, [EnterDice(FIVE), Roll()], resigned(), "rule", "must be thrown first"),
        (SEEDED, [Resign()], line("taken_back", "Bo"), "rule", "belongs to Anna, but the line names Bo"),
        (SEEDED, [Resign(), Resign()], line("rolled", dice=FIVE), "rule", "The game is over."),
        (PAD, [], line("rolled", dice=FIVE), "rule", "records no throws"),
        (PAD, [], line("held", dice=[]), "rule", "records no throws"),
        (PAD, [], line("joker_used", face=1, to=2), "rule", "records no throws"),
        (PAD, [], line("dice_noted", "Bo", dice=FIVE), "rule", "belongs to Anna"),
        (PAD, [], line("joker_noted", "Bo"), "rule", "belongs to Anna"),
        (PAD, [], line("scored", "Bo", box="ones", points=99), "rule", "belongs to Anna"),
        (PAD, [CHANCE] * 3, line("scored", box="chance", points=99), "rule", "filled already"),
        (PAD, [CHANCE], line("corrected", box="ones", points=99), "rule", "Anna's Ones is still open"),
        (PAD, [CHANCE], line("corrected", box="chance", points=22), "rule", "says that already"),
        (PAD, [], line("renamed", "Bo", to="Anna"), "rule", "belongs to another seat"),
        (PAD, [], ended([0] * 6, []), "rule", "while a box is open"),
        (LIVE, [Resign()], thrown("Bo", NAMES[1:], 1), "dice", "share of Bo is not the next link"),
        (LIVE, [Resign()], thrown("Bo", NAMES, 2), "dice", "one share from each player"),
        (LIVE, [Resign()], thrown("Bo", NAMES[1:], 2), "dice", "Bo's throw is recorded as 1 2 3 4 6, but"),
        (PAD, [], line("scored", box="sixes", points=20), "points", "No dice score 20 in Sixes"),
        (PAD, [EnterDice(FIVE)], line("scored", box="chance", points=22), "points", "scores 16 in Chance"),
        (PAD, [CHANCE], line("corrected", box="chance", points=31), "points", "No dice score 31"),
        (PAD, [CHANCE], line("corrected", box="chance", points=22, to="ones"), "points", "22 in Ones"),
        (REAL, [SIXES], line("scored", box="one_pair", points=12), "unreadable", "no box One pair"),
        (PAD, [CHANCE], line("corrected", box="chance", points=8, to="one_pair"), "unreadable", "no box"),
        (REAL, SECOND_YATZY, line("scored", box="chance", points=30, extra=100), "unreadable", "no extra"),
        (SEEDED, [], new("reopened", None), "unreadable", "belongs on a score pad"),
        (PAD, [], line("swapped", other="Bo"), "unreadable", "missing required field `format`"),
        (PAD, [], new("written", box="chance", points=99), "rule", "an older kind of line"),
        (PAD, [], new("joker_noted"), "rule", "an older kind of line"),
        (PAD, [CHANCE], new("moved", box="chance", points=5, to_player="Anna", to="ones"), "rule", "older"),
        (PAD, [], new("written", "Eve", box="chance", points=9), "rule", "Nobody in this game is called Eve"),
        (PAD, [], new("joker_noted", "Eve"), "rule", "Nobody in this game is called Eve"),
        (PAD, [], new("reopened", None), "rule", "open already"),
        (PAD, [], new("written", "Bo", box="chance", points=99), "points", "No dice score 99"),
        (PAD, [], new("extra_corrected", extra=100), "points", "no extra points"),
        (
            NORDIC,
            [],
            line("scored", box="full_house", points=24, extra=0),
            "points",
            "as 0, but the turn earns -",
        ),
        (
            AMERICAN,
            SECOND_YATZY,
            line("scored", box="sixes", points=30),
            "points",
            "as -, but the turn earns 100",
        ),
        (AMERICAN, SECOND_YATZY, line("scored", box="sixes", points=30, extra=50), "points", "as 50, but"),
        (
            AMERICAN,
            SECOND_YATZY,
            line("scored", box="full_house", points=25, extra=100),
            "points",
            "scores 0",
        ),
    ],
)
def test_a_forged_line(settings, moves, forgery, kind, words):
    fault = last_fault(resealed([*fields(settings, moves), forgery]))
    assert (fault.kind, words in str(fault)) == (kind, True), str(fault)


@pytest.mark.parametrize(
    ("settings", "moves", "forgery", "told"),
    [
        (
            REAL,
            [EnterDice(FIVE)],
            line("scored", box="chance", points=30),
            "line 3, round 1: Anna's Chance is recorded as 30, but 1 2 3 4 6 scores 16.",
        ),
        (
            SEEDED,
            [],
            line("rolled", dice=FIVE),
            "line 2, round 1: Anna's throw is recorded as 1 2 3 4 6, but the seed gives other dice.",
        ),
        (
            PAD,
            [CHANCE, Resign(), Resign()],
            ended([22, 0, 0], []),
            "line 5: The result is recorded as 22/0/0, won by -, but the cards give 22/0/0, won by Anna.",
        ),
        (
            PAD,
            [CHANCE, Score(Box.YATZY), Resign(), Resign()],
            ended([22, 50, 1], ["Anna", "Bo"]),
            "line 6: The result is recorded as 22/50/1, won by Anna, Bo, "
            "but the cards give 22/50/0, won by Bo.",
        ),
    ],
)
def test_a_fault_says_what_was_recorded_and_what_was_due(settings, moves, forgery, told):
    assert str(last_fault(resealed([*fields(settings, moves), forgery]))) == told


@pytest.mark.parametrize(
    ("settings", "change", "words"),
    [
        (SEEDED, {"format": 2}, "must have format 1"),
        (SEEDED, {"format": 3}, "must have format 1"),
        (SEEDED, {"rules": "german"}, "must have format 3"),
        (SEEDED, {"format": 3, "rules": "knobeln"}, "`$.rules`"),
        (SEEDED, {"format": 3, "copied": True}, "Only a pad that was copied"),
        (PAD, {"copied": False}, "Only a pad that was copied"),
        (PAD, {"copied": True}, "must have format 3"),
        (SEEDED, {"id": "0" * 64}, "an id exactly when"),
        (PAD, {"format": 1}, "must have format 2"),
        (REAL, {"format": 2, "dice_source": "pad"}, "an id exactly when"),
        (PAD, {"seed": "jul"}, "has a seed exactly when"),
        (PAD, {"players": [{"name": name} for name in "ABCDEFG"]}, "`$.players`"),
        (REAL, {"players": [{"name": name} for name in "ABCDE"]}, "more than 4 players"),
        (PAD, {"players": [{"name": "A"}, {"name": "B", "bot": "expert"}]}, "no computer players"),
        (SEEDED, {"started_at": "2026-12-24T24:00:00Z"}, "not a real date and time"),
        (SEEDED, {"started_at": "2026-12-24T18:60:00Z"}, "not a real date and time"),
        (SEEDED, {"players": [{"name": "A"}, {"name": "A"}]}, "the same name"),
        (SEEDED, {"players": [{"name": "A", "key": "0" * 64}, {"name": "B"}]}, "a key and an anchor"),
    ],
)
def test_a_first_line_that_is_unreadable(settings, change, words):
    fault = last_fault(resealed([fields(settings)[0] | change]))
    assert (fault.kind, words in str(fault)) == ("unreadable", True), str(fault)


def test_one_key_cannot_hold_two_seats_although_both_signatures_fit():
    (start,) = fields(LIVE)
    start["players"][1]["key"] = key_of("Anna").public
    (start,) = map(json.loads, resealed([start]))
    start["signatures"]["Bo"] = start["signatures"]["Anna"]
    assert str(last_fault([json.dumps(start).encode()])) == "line 1: Two players have the same key."


def test_a_signed_resignation_cannot_be_replayed_at_a_later_turn():
    early = fields(LIVE, [Resign()])[-1]
    lines = resealed([*fields(LIVE, [Roll(), Score(Box.CHANCE)] * 3), early])
    lines[-1] = json.dumps(json.loads(lines[-1]) | {"signatures": early["signatures"]}).encode()
    assert str(last_fault(lines)) == "line 8, round 2: The signature of Anna does not fit this line."


def test_a_game_starts_on_its_first_line_and_on_no_other():
    start, throw = fields(SEEDED, [Roll()])
    for lines, words in ([throw], "begins with game_started"), ([start, start], "has started already"):
        fault = last_fault(resealed(lines))
        assert (fault.kind, words in str(fault)) == ("rule", True)


def test_a_wrong_hash_comes_after_a_wrong_shape_and_before_the_rules():
    start = resealed(fields(SEEDED))
    for forgery, kind in (line("joker_noted"), "unreadable"), (resigned("Bo"), "hash"), (resigned(), "hash"):
        assert last_fault([*start, json.dumps(forgery | {"hash": link("", 0)}).encode()]).kind == kind
