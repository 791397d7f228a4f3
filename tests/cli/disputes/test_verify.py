import gzip
import shutil
from dataclasses import astuple
from pathlib import Path

import pytest

from knobeln_cli import terminal, workers
from knobeln_cli.disputes import copies
from knobeln_events import Box, Resign, Roll, Score, new_game
from tests.helpers import (
    DATA,
    EXPECTED,
    FORGED,
    FOUR,
    PAD,
    REAL,
    TWO,
    lines_of,
    live_players,
    played,
    process,
    receipt_at,
    sample,
    saved,
    written,
)


def test_verdicts_in_words(knobeln, snapshot):
    files = [Path(shutil.copy(sample(expected["file"]), ".")).name for expected in EXPECTED]
    files.append(written(Path("torn.jsonl"), [TWO.read_bytes()[:5000]]))
    files.append(written(Path("no-end.jsonl"), lines_of(TWO)[:-1]))
    assert "".join(knobeln("verify", file).out for file in files) == snapshot


def test_a_verdict_as_json(knobeln):
    ran = knobeln(
        "verify", shutil.copy(FORGED / "forged-points.jsonl", "g.jsonl"), "--claim", "Anna=231", "--json"
    )
    message = "line 13, round 1: Bo's Three of a kind is recorded as 29, but 2 4 6 6 6 scores 24."
    assert ran.code == 1
    assert ran.json == [
        {
            "file": "g.jsonl",
            "sound": False,
            "finished": False,
            "events": 12,
            "totals": {"Anna": 3, "Bo": 0},
            "winners": [],
            "receipt": receipt_at(TWO, 12),
            "resigned": [],
            "rules": "knobeln",
            "extra": {"Anna": 0, "Bo": 0},
            "fault": {"line": 13, "kind": "points", "message": message},
            "claims": [
                {
                    "claim": "Anna=231",
                    "holds": False,
                    "actual": 3,
                    "outcome": "undecided",
                    "reason": "the card is not full, and shows 3 so far",
                    "lines": [7],
                    "ruling": "undecided",
                }
            ],
            "changes": [],
            "earlier_winners": None,
            "keeper": None,
            "house": None,
            "sealed": False,
            "damaged": False,
        }
    ]


def test_winners_are_known_before_the_closing_line(knobeln):
    (verdict,) = knobeln("verify", written(Path("log"), lines_of(TWO)[:-1]), "--json").json
    assert (verdict["finished"], verdict["winners"]) == (False, ["Bo"])


def test_a_folder_gives_its_logs_in_order_and_the_highest_code(knobeln):
    Path("games/d.jsonl").mkdir(parents=True)
    for name, log in {
        "b.jsonl": FOUR,
        "a.jsonl": FORGED / "forged-dice.jsonl",
        ".hidden.jsonl": TWO,
        "notes.txt": TWO,
    }.items():
        shutil.copy(log, f"games/{name}")
    assert knobeln("verify", "games").code == 1
    Path("games/c.jsonl").write_text("junk")
    ran = knobeln("verify", "games", "--json")
    assert ran.code == 2
    assert [(Path(v["file"]).stem, v["sound"], "error" in v) for v in ran.json] == [
        ("a", False, False),
        ("b", True, False),
        ("c", False, True),
    ]


def test_a_live_verdict_has_fingerprints_and_last_signed_lines(knobeln):
    (verdict,) = knobeln("verify", FORGED / "live-rewritten-hold.jsonl", "--json").json
    assert verdict["players"][1] == {
        "name": "Bo",
        "fingerprint": "2ba5-d242-a24e-c8be",
        "last_signed": 11,
        "extra": 0,
    }


def test_a_copy_may_come_through_a_pipe(knobeln):
    knobeln("play", "Anna", "Bo", "--seed", "jul", "--log", "other", moves="roll\nch")
    ran = process("verify", "-", "other", moves=TWO.read_text("utf-8"))
    assert (ran.returncode, ran.stdout.count("At line 3 this copy DIVERGES")) == (1, 2)


def test_an_empty_folder_verifies_nothing(knobeln):
    ran = knobeln("verify", ".", "--json")
    assert (ran.code, ran.json) == (2, [])


def test_copies_that_part_are_named_and_shorter_ones_are_not(knobeln):
    scripts = {"a": "roll", "b": "roll\n6", "c": "roll\n6\n11\n1s", "d": "roll\n6\nch", "e": "roll\n5"}
    for name, script in scripts.items():
        knobeln("play", "Anna", "Bo", "--seed", "jul", "--log", name, moves=script)
    assert knobeln("verify", "a", "b", "c", FOUR).code == 0
    ran = knobeln("verify", *scripts, "--json")
    parted = {v["file"]: (v["diverges"]["line"], v["diverges"]["file"]) for v in ran.json if "diverges" in v}
    assert (ran.code, parted) == (1, {"b": (3, "e"), "c": (3, "e"), "d": (5, "c"), "e": (3, "c")})
    assert all(v["sound"] and not v.get("diverges", {}).get("blamed") for v in ran.json)


def test_real_dice_logs_that_part_in_the_first_round_are_different_games(knobeln):
    first_turn = "12345\nchance\n66666\n"
    scripts = {"a": "yatzy\n11111", "other game": "sixes\n11111", "copy": "yatzy\n22222", "short": ""}
    for name, script in scripts.items():
        knobeln("resume", written(Path(name), lines_of(REAL)[:1]), moves=first_turn + script)
    assert knobeln("verify", "a", "other game", "short").code == 0
    ran = knobeln("verify", *scripts, "--json")
    assert (ran.code, [v["file"] for v in ran.json if "diverges" in v]) == (1, ["a", "copy"])


def test_taking_everything_back_does_not_make_a_copy_another_game(knobeln):
    undone = "12345\nchance\n" * 2 + "undo\n" * 4
    for name in "11111", "22222":
        knobeln("resume", written(Path(name), lines_of(REAL)[:1]), moves=undone + name)
    assert knobeln("verify", "11111", "22222").code == 1


@pytest.mark.parametrize("command", ["verify", "replay", "audit", "stats"])
def test_a_packaged_log_on_standard_input_gives_the_clean_result_and_a_warning(knobeln, command):
    clean, quoted = knobeln(command, TWO), knobeln(command, "-", moves=b"> " + b"> ".join(lines_of(TWO)))
    warning = "The quote marks of a mail (>) were removed."
    assert (quoted.code, warning in quoted.out + quoted.err) == (0, True)
    lines = quoted.out.replace(f"  {warning}\n", "").replace("  -\n", f"  {TWO.name}\n").splitlines()
    assert lines[1:] == clean.out.splitlines()[1:]


def test_the_json_warning_names_all_that_was_undone(knobeln):
    (verdict,) = knobeln("verify", "-", "--json", moves=gzip.compress(TWO.read_bytes()[:5000])).json
    assert (verdict["file"], "gzip" in verdict["warning"], "half a line" in verdict["warning"]) == (
        "-",
        True,
        True,
    )


def test_diverging_live_copies_say_who_signed_each_version(knobeln):
    start = new_game(live_players(["Anna", "Bo", "Cleo"]))
    saved(Path("played"), played(start, [Roll(), Score(Box.CHANCE)] * 2))
    saved(Path("rewritten"), played(start, [Resign()]))
    parted = [verdict["diverges"] for verdict in knobeln("verify", "played", "rewritten", "--json").json]
    assert [(each["blamed"], each["signed_by"]) for each in parted] == [
        (["Anna"], ["Anna", "Bo"]),
        (["Anna"], ["Anna"]),
    ]


@pytest.mark.parametrize("command", ["verify", "stats"])
def test_many_files_give_the_same_output_on_one_core_and_on_two(knobeln, monkeypatch, command):
    files = [sample(expected["file"]) for expected in EXPECTED]
    files += [written(Path("junk"), [b"junk"]), PAD, DATA / "receipt-taken-back.jsonl"]
    monkeypatch.setattr(copies, "_BATCH", 2)
    outputs = []
    for count in 1, 2:
        monkeypatch.setattr(workers, "cores", lambda count=count: count)
        outputs.append([knobeln(command, *files), knobeln(command, *files, "--json")])
    assert outputs[0] == outputs[1]
    assert knobeln("verify", *files, "-", "--json", moves=TWO.read_bytes()).json[-1]["finished"]


@pytest.mark.parametrize("command", ["verify", "replay", "audit", "stats"])
def test_damage_is_headed_as_such_and_accuses_nobody(knobeln, command):
    lines = lines_of(TWO)
    for file, heading in {
        written(Path("cut"), [*lines[:9], lines[9][:30] + b"\n", *lines[10:]]): "DAMAGED",
        written(Path("junk"), [b"junk"]): "UNREADABLE",
    }.items():
        said = "".join(astuple(knobeln(command, file))[1:])
        assert (heading in said, "nothing against anyone" in said, "FAULTY" in said) == (True, True, False)
    assert "against anyone" not in str(knobeln(command, FORGED / "forged-dice.jsonl"))
    assert "against anyone" not in str(knobeln(command, "missing"))


def test_only_text_that_is_no_event_is_damage(knobeln):
    cut = written(Path("cut"), [*lines_of(TWO)[:9], b'{"type":"rol\n', *lines_of(TWO)[10:]])
    ran = knobeln("verify", cut, FORGED / "forged-dice.jsonl", "--json")
    assert (ran.code, [verdict["damaged"] for verdict in ran.json]) == (1, [True, False])


def test_a_newer_format_hides_no_fault_before_it(knobeln):
    log = written(Path("log"), [*lines_of(FORGED / "forged-points.jsonl"), b'{"format":99}\n'])
    ran = knobeln("verify", log, "--json")
    assert (ran.code, ran.json[0]["fault"]["line"], "newer" in ran.json[0]["error"]) == (2, 13, True)
    assert "FAULTY" in knobeln("verify", log).out
    assert "recorded as 29" in knobeln("replay", log).err


@pytest.mark.parametrize(
    ("arguments", "conclusion"),
    [
        (["verify", TWO, TWO], "The copies agree."),
        (["replay", TWO], "Bo wins with 201."),
        (["audit", TWO], "Bo wins with 201."),
    ],
)
def test_the_conclusion_is_last_in_a_pipe_and_first_in_a_pager(knobeln, monkeypatch, arguments, conclusion):
    assert conclusion in knobeln(*arguments).out.splitlines()[-1]
    monkeypatch.setattr(terminal, "needs_pager", lambda lines: True)
    monkeypatch.setattr(terminal, "page", terminal.show)
    assert conclusion in "".join(knobeln(*arguments).out.splitlines()[:5])
