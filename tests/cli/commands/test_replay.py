"""replay, audit, list and rules."""

import os
import shutil
from pathlib import Path

import pytest

from knobeln_events.game.rules import KNOBELN
from tests.helpers import FORGED, FOUR, REAL, TWO, fields_of, lines_of, rechained, written


@pytest.mark.parametrize(
    "arguments",
    [
        ("replay", FOUR),
        ("replay", REAL, "--round", "5"),
        ("replay", TWO, "--player", "bo", "--until", "42"),
        ("audit", REAL, "--player", "Anna"),
        ("rules",),
    ],
    ids=["replay", "round", "until", "audit", "rules"],
)
def test_what_people_read(knobeln, snapshot, arguments):
    ran = knobeln(*arguments)
    assert (ran.code, ran.out) == (0, snapshot)


@pytest.mark.parametrize("command", ["replay", "audit"])
def test_json_has_every_line_once_and_adds_up(knobeln, command):
    told = knobeln(command, REAL, "--json").json
    assert sorted(event["line"] for turn in told["turns"] for event in turn["events"]) == list(
        range(2, len(lines_of(REAL)))
    )
    for player in told["players"]:
        turns = [turn for turn in told["turns"] if turn["player"] == player["name"]]
        assert {turn["box"]: turn["points"] for turn in turns} == player["boxes"]
        assert turns[-1]["total"] == player["total"] == told["totals"][player["name"]]


def test_audit_says_which_box_earned_the_bonus(knobeln):
    script = "".join(f"{str(face) * 5}\n{face}s\n" * 2 for face in (6, 5, 4))
    knobeln("play", "A", "B", "--real-dice", "--log", "log", moves=script)
    out = knobeln("audit", "log", "--player", "A").out
    assert "A scores 20 in Fours. That earns the bonus." in out
    assert "Running total: 110." in out


def test_a_tie_shares_the_rank(knobeln):
    script = "".join(f"66666\n{box}\n66666\n{box}\n12346\n{box}\n" for box in KNOBELN.boxes)
    out = knobeln("play", "A", "B", "C", "--real-dice", moves=script).out
    assert "A, B share the win with 170. 108 points ahead of C.\n1. A 170   1. B 170   3. C 62\n" in out


@pytest.mark.parametrize("command", ["replay", "audit", "review"])
def test_a_faulty_log_shows_its_sound_part_and_then_the_fault(knobeln, solution, command):
    ran = knobeln(command, FORGED / "forged-dice.jsonl")
    assert (ran.code, "Anna" in ran.out, "line 14, round 2" in ran.err) == (1, True, True)
    assert knobeln(command, FORGED / "forged-dice.jsonl", "--json").json["fault"]["kind"] == "dice"


@pytest.mark.parametrize("command", ["replay", "audit", "review", "resume", "verify"])
def test_logs_of_one_line_and_files_that_are_none(knobeln, solution, command):
    first = lines_of(TWO)[0]
    assert knobeln(command, written(Path("short"), [first])).code == 0
    assert knobeln(command, written(Path("edited"), [first.replace(b"Bo", b"Al")])).code == 1
    assert command == "resume" or "The hash does not match" in str(knobeln(command, "edited", "--json").json)
    for name in "missing", written(Path("junk"), [b"junk"]), "x" * 300:
        ran = knobeln(command, name)
        assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)


def test_an_unknown_player_is_told_the_names(knobeln):
    ran = knobeln("replay", TWO, "--player", "Cleo")
    assert (ran.code, "Anna, Bo" in ran.err) == (2, True)


def test_list_survives_damaged_files_and_its_names_work(knobeln, home, snapshot):
    games = home / "games"
    assert "No game is saved" in knobeln("list").out
    games.mkdir(parents=True)
    for log in FOUR, FORGED / "forged-dice.jsonl":
        shutil.copy(log, games)
    written(games / "half.jsonl", lines_of(TWO)[:50])
    written(games / "junk.jsonl", [b"\xff\0"])
    for age, path in enumerate(sorted(games.iterdir())):
        os.utime(path, (1000 - age, 1000 - age))
    assert knobeln("list").out == snapshot
    assert [knobeln("verify", game["name"]).code for game in knobeln("list", "--json").json] == [1, 0, 0, 2]


@pytest.mark.parametrize("command", ["replay", "audit", "verify", "resume", "stats", "nonsense"])
def test_no_escape_sequence_gets_through(knobeln, command):
    evil = "\x1b]0;x\x07\x9b2J\u202e"
    fields = fields_of(TWO)[:3]
    fields[2][evil] = 1
    path = written(Path(f"{evil}.jsonl"), rechained(fields))
    for arguments in [path], [evil], [path, evil, f"--{evil}"], [path, "--json"], [path, "--player", evil]:
        ran = knobeln(command, *arguments)
        assert (ran.out + ran.err).replace("\n", "").isprintable()


def test_replay_without_a_game_takes_the_one_played_last(knobeln):
    assert knobeln("replay").code == 2
    knobeln("play", "Anna", "Bo", "--seed", "jul", moves="roll\nchance\n")
    assert knobeln("replay", "--json").json["totals"] == {"Anna": 17, "Bo": 0}
