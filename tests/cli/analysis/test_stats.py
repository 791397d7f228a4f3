import csv
import shutil
from pathlib import Path

import pytest

from knobeln_cli.analysis.stats import chi_square_tail
from knobeln_events import Box
from tests.helpers import FORGED, LIVE, REAL, TWO, lines_of, written


@pytest.fixture
def games(home):
    folder = home / "games"
    folder.mkdir(parents=True)
    for log in TWO, REAL, LIVE, FORGED / "forged-dice.jsonl":
        shutil.copy(log, folder)
    shutil.copy(TWO, folder / "x-copy.jsonl")
    written(folder / "unfinished.jsonl", lines_of(TWO)[:40])
    written(folder / "junk.jsonl", [b"junk"])


def test_records_count_each_sound_finished_game_once_and_name_the_rest(knobeln, games, snapshot):
    ran = knobeln("stats")
    assert (ran.code, ran.out + ran.err) == (0, snapshot)


def test_records_as_json(knobeln, games):
    found = knobeln("stats", "--json").json
    bo = found["players"][0]
    assert (found["games"], len(found["left_out"])) == (3, 4)
    assert [bo[key] for key in ("name", "games", "wins", "mean", "best")] == [
        "Bo",
        3,
        2,
        (201 + 215 + 124) / 3,
        215,
    ]
    assert bo["head_to_head"][0] == {"opponent": "Anna", "ahead": 2, "level": 0, "behind": 1}


def test_only_thrown_dice_that_stand_are_counted(knobeln):
    first = "55555\nundo\n66661\n6666\n2\n6666\n3\njoker 3 6\nyatzy\n12345\nyatzy\n"
    rest = "".join(f"44444\n{box}\n12345\n{box}\n" for box in Box if box != "yatzy")
    knobeln("play", "A", "B", "--real-dice", moves=first + rest)
    (a,) = (player for player in knobeln("stats", "--json").json["players"] if player["name"] == "A")
    assert (a["faces"], a["yatzy_rate"], a["bonus_rate"]) == ([1, 1, 1, 60, 0, 4], 1, 0)
    assert "The dice of A fell unusually unevenly." in knobeln("stats").out


@pytest.mark.parametrize(("statistic", "p"), [(0, 1), (4.351, 0.5), (11.070, 0.05), (15.086, 0.01)])
def test_p_values_match_the_printed_tables(statistic, p):
    assert chi_square_tail(statistic) == pytest.approx(p, abs=1e-4)


def test_names_stay_text_in_a_spreadsheet(knobeln):
    script = "".join(f"12345\n{box}\n" * 4 for box in Box)
    knobeln("play", "+1", "@x", 'Søren, "S"', "a;-2", "--real-dice", "--log", "log", moves=script)
    out = knobeln("stats", Path("log"), "--csv").out
    assert out.startswith("\ufeffname,games,")
    assert [row[0] for row in csv.reader(out.splitlines()[1:])] == ["'+1", "'@x", 'Søren, "S"', "a;'-2"]


def test_a_rewritten_copy_is_not_counted_as_a_second_game(knobeln):
    knobeln(
        "play",
        "Anna",
        "Bo",
        "--seed",
        "jul",
        "--log",
        "other",
        moves="".join(f"roll\n{box}\n" * 2 for box in Box),
    )
    found = knobeln("stats", TWO, "other", "--json").json
    assert (found["games"], "diverges" in found["left_out"][0]["reason"]) == (1, True)


def test_a_missing_file_is_no_empty_record(knobeln):
    assert (knobeln("stats", "missing").code, knobeln("stats", "--json").json["games"]) == (2, 0)
