"""The page of a dispute: several copies, changes, faults and damage."""

import json
import re
import shutil
from pathlib import Path

import pytest

from knobeln_events import Box, Correct, CorrectExtra, End, Rename, Reopen, Swap, Write, new_game
from tests.helpers import (
    DATA,
    FOUR,
    PAD,
    TWO,
    fields_of,
    lines_of,
    played,
    receipt_at,
    rechained,
    saved,
    written,
)

from .pages import (
    AS_PLAYED,
    CORRECTED_LATE,
    LIVE_AS_PLAYED,
    LIVE_FORK,
    NAMES_SWAPPED,
    RECEIPT_AS_PLAYED,
    frames,
    links,
    pad,
    section,
    words,
)

DISPUTES = {
    "undecided": ([CORRECTED_LATE, AS_PLAYED], ["--claim", "Anna:rank=1", "--claim", "Anna=67"]),
    "receipt": ([CORRECTED_LATE, AS_PLAYED], ["--claim", "Anna:rank=1", "--receipt", RECEIPT_AS_PLAYED]),
    "live": ([LIVE_FORK, LIVE_AS_PLAYED], []),
    "agreed": ([AS_PLAYED, AS_PLAYED.with_name("..") / "disputes" / AS_PLAYED.name], ["--claim", "Bo=1"]),
}


def faulty_turns(page):
    return re.findall(r'<li id="([^"]*)" data-step="\d+" class="faulty"', page)


@pytest.mark.parametrize("dispute", DISPUTES)
def test_the_page_leads_with_the_ruling_that_verify_gives_on_it(report, knobeln, dispute):
    copies, options = DISPUTES[dispute]
    page = report(*copies, *options)
    assert page.index('<section id="ruling"') == page.index("<section")
    said = knobeln("verify", "page.html", *options).out.replace("page.html#", "")
    ruling = [" ".join(line.split()) for line in said.partition("copies of one game\n")[2].splitlines()]
    assert len(ruling) > 1
    assert words(page, "ruling").startswith(ruling[0])
    assert re.search(".*".join(map(re.escape, ruling)), words(page, "ruling"))


@pytest.mark.parametrize("dispute", DISPUTES)
def test_verify_finds_in_the_page_what_it_finds_in_the_copies(knobeln, solution, dispute):
    def without_names(verdicts):
        text = json.dumps([verdict | {"warning": None} for verdict in verdicts], sort_keys=True)
        return re.sub('"file": "[^"]*"', "", text)

    copies, options = DISPUTES[dispute]
    made = knobeln("report", *copies, *options, "--out", "page.html")
    of_page, of_copies = (knobeln("verify", *files, *options, "--json") for files in (["page.html"], copies))
    assert without_names(of_page.json) == without_names(of_copies.json)
    assert made.code == of_page.code == of_copies.code == 1


def test_the_page_tells_the_version_that_was_played(report):
    page = report(CORRECTED_LATE, AS_PLAYED, "--receipt", RECEIPT_AS_PLAYED)
    assert words(page, "result").startswith("Anna wins with 67.")
    assert "the page shows pad-as-played.jsonl" in words(page, "result")
    assert re.search("Won by Bo.*RULES OUT this copy.*pad-as-played.jsonl", words(page, "verdict"))
    assert "Add --receipt" in words(page, "verdict")


def test_an_undecided_page_stops_where_the_copies_part_and_names_no_winner(report):
    page = report(CORRECTED_LATE, AS_PLAYED, "--claim", "Bo=102")
    assert words(page, "result").startswith("The totals up to line 27")
    assert words(page, "result").endswith("Anna not final 67 Bo not final 62")
    assert "rests on" not in page
    assert not re.search('wins with|class="rank"|deciding moment<', page.partition('id="result"')[2])


def test_copies_keep_their_names_apart_and_their_folders_private(report, knobeln):
    for folder, log in ("private/anna", AS_PLAYED), ("private/bo", CORRECTED_LATE), ("bo", NAMES_SWAPPED):
        Path(folder).mkdir(parents=True)
        shutil.copy(log, f"{folder}/game.jsonl")
    names = ["anna-game.jsonl", "bo-game.jsonl", "bo-game-2.jsonl"]
    page = report("private/anna", "private/bo/game.jsonl", "bo")
    assert (re.findall('download="(.*?)"', page), "private" in page) == (names, False)
    assert report("page.html").count("download=") == 3
    assert [each["file"] for each in knobeln("verify", "page.html", "--json").json] == [
        f"page.html#{name}" for name in names
    ]


def test_a_faulty_copy_is_named_and_the_sound_one_is_told(report):
    fields = fields_of(TWO)
    fields[6]["points"] = 4
    forged = written(Path("forged.jsonl"), rechained(fields))
    broken = written(Path("broken.jsonl"), [TWO.read_bytes().replace(b"jul", b"jol")])
    page = report(broken, forged, TWO)
    assert "forged.jsonl : FAULTY line 7" in words(page, "ruling")
    assert "broken.jsonl : FAULTY line 1" in words(page, "ruling")
    assert (words(page, "result").startswith("Bo wins with 201."), faulty_turns(page)) == (True, [])


@pytest.mark.parametrize("games", [[TWO, FOUR], [AS_PLAYED, CORRECTED_LATE, LIVE_FORK, LIVE_AS_PLAYED]])
def test_different_games_get_no_report(knobeln, games):
    ran = knobeln("report", *games, "--out", "page.html")
    assert (ran.code, "are different games" in ran.err, Path("page.html").exists()) == (2, True, False)


@pytest.mark.parametrize(("log", "change"), [(CORRECTED_LATE, "line 28"), (NAMES_SWAPPED, "line 30")])
def test_a_change_of_the_winner_comes_before_the_result(report, log, change):
    page = report(log)
    assert "A change affects who wins" in words(page, "header")
    assert "wins with" not in words(page, "header")
    assert page.index('<section id="ruling"') == page.index("<section")
    assert re.match(f"The result was CHANGED.*Won by Anna.*{change}", words(page, "ruling"))


def test_other_changes_are_told_below_the_result(report):
    page = report(pad({"Ana": 20, "Bo": 9}, [Correct("Bo", Box.CHANCE, 10), Rename("Ana", "Anna"), End()]))
    assert words(page, "header").endswith("Anna wins with 20. 10 points ahead of Bo.")
    assert "Bo's Chance is corrected from 9 to 10." in words(page, "changes")
    assert "Ana's name is corrected to Anna." in words(page, "changes")
    assert section(report(TWO), "changes") == ""


def test_a_box_that_was_taken_back_is_told(report):
    page = report(DATA / "receipt-taken-back.jsonl")
    assert "Taken back: Bo scores 26 in Chance." in words(page, "ruling") + words(page, "changes")


def test_a_correction_after_the_last_box_belongs_to_no_round(report):
    page = report(CORRECTED_LATE)
    assert "The deciding moment After the last turn Bo's Large straight is corrected" in words(page, "result")
    assert frames(page)[-2]["title"] == "After the last turn"
    assert "Round 14" not in page


def test_a_receipt_from_mid_game_says_which_line_the_answer_is_about(report):
    page = report(TWO, "--receipt", receipt_at(TWO, 20), "--claim", "Bo:rank=1")
    assert re.search("UNDECIDED: [^.]*line 20", words(page, "ruling"))


def test_a_corrected_claim_links_to_the_correction(report):
    page = report(PAD, "--claim", "Anna:chance=19")
    (step,) = re.findall(r'data-step="(\d+)"', section(page, "ruling").partition('class="grounds"')[2])
    assert frames(page)[int(step)]["text"] == "Anna's Chance is corrected from 22 to 19."


def test_a_bonus_rests_on_the_upper_boxes_alone(report):
    page = report(TWO, "--claim", "Anna:bonus=0")
    boxes = re.findall(r"</small> (\w+)", section(page, "ruling"))
    assert sorted(boxes) == sorted(["Ones", "Twos", "Threes", "Fours", "Fives", "Sixes"])


@pytest.mark.parametrize(
    ("line", "change", "turn", "boxes", "caveat"),
    [
        (1, {"dice": [6, 6, 6, 6, 6]}, ["round-1-seat-1"], 0, "partial"),
        (6, {"points": 4}, ["round-1-seat-1"], 1, "partial"),
        (6, {"player": "Nobody"}, [], 0, "partial"),
        (6, {"player": "Bo"}, [], 1, "partial"),
        (7, {"type": "juggled"}, [], 0, "partial"),
        (-1, {"winners": ["Anna"]}, [], 0, "not final"),
    ],
)
def test_a_fault_is_marked_as_far_as_its_line_tells(report, line, change, turn, boxes, caveat):
    fields = fields_of(TWO)
    fields[line] |= change
    page = report(written(Path("log"), rechained(fields)))
    assert faulty_turns(page) == turn
    assert section(page, "card").count('class="faulty"') == boxes
    assert f'<a href="#{(turn or ["fault"])[0]}">' in section(page, "ruling")
    assert f"Total {caveat}" in words(page, "card")
    assert not re.search('wins with|class="rank"|deciding moment<', page)


@pytest.mark.parametrize(("box", "turn"), [("full_house", ["round-1-seat-2"]), ("chance", [])])
def test_a_faulty_correction_marks_the_turn_that_it_corrects(report, box, turn):
    correction = {"type": "corrected", "player": "Bo", "box": box, "points": 1}
    assert faulty_turns(report(written(Path("log"), rechained([*fields_of(PAD)[:9], correction])))) == turn


def test_a_fault_in_the_first_line_still_gives_a_page(report):
    page = report(written(Path("log"), [TWO.read_bytes().replace(b"jul", b"jol")]), "--claim", "Bo=201")
    assert "line 1: The hash" in words(page, "ruling")
    assert "UNDECIDED" in words(page, "ruling")


def test_damage_accuses_nobody(report, knobeln):
    lines = lines_of(TWO)
    page = report(written(Path("log"), [*lines[:20], lines[20][:30] + b"\n", *lines[21:]]))
    assert "This file is damaged" in words(page, "header")
    assert "nothing against anyone" in words(page, "ruling")
    assert not re.search("fault", words(page, "body").partition('"use strict"')[0].lower())
    assert not re.search('class="(answer )?(faulty|refuted)"', page)
    assert knobeln("verify", "page.html", "--json").json[0]["damaged"]


def test_a_claim_links_to_the_turns_that_decide_it(report):
    assert links(report(TWO, "--claim", "Anna:full_house=25"), "ruling") == ["round-4-seat-1"]
    assert links(report(TWO, "--claim", "Bo=1"), "ruling") == [f"round-{n}-seat-2" for n in range(1, 14)]
    assert links(report(TWO, "--claim", "Bo:rank=1"), "ruling") == ["round-13-seat-1", "round-13-seat-2"]


def test_after_a_swap_the_sentences_use_the_names_on_the_board(report):
    page = report(pad({"Bo": 20, "Cleo": 9}, [Correct("Bo", Box.CHANCE, 21), Swap("Bo", "Cleo"), End()]))
    told = [step["text"] for step in frames(page) if step["totals"][0]]
    assert told[:3] == [
        "Cleo scores 20 in Chance.",
        "Bo scores 9 in Chance.",
        "Cleo's Chance is corrected from 20 to 21.",
    ]
    assert "Cleo Chance 21 line 28: Cleo's Chance is corrected" in words(page, "turns")
    assert not re.search("Bo scores 20|Bo's chance to win went from [^ ]* to 100%", words(page, "body"))


def test_a_closing_before_a_swap_does_not_name_the_wrong_card(report):
    page = report(pad({"Bo": 20, "Cleo": 9}, [End(), Reopen(), Swap("Bo", "Cleo"), End()]))
    assert [step["text"] for step in frames(page) if "wins" in step["text"]] == ["Cleo wins with 20."]


def test_the_replay_of_an_undecided_game_has_no_chances_and_no_winner(report):
    closed = pad({"Anna": 20, "Bo": 9}, [End()])
    start = fields_of(closed)
    reopened = [{"type": "reopened", "format": 3}, {"type": "corrected", "player": "Bo", "box": "chance"}]
    copies = [
        written(Path(f"{points}.jsonl"), rechained([*start, reopened[0], reopened[1] | {"points": points}]))
        for points in (10, 30)
    ]
    for page in report(*copies), report(CORRECTED_LATE, AS_PLAYED):
        assert words(page, "ruling").startswith("UNDECIDED")
        assert not re.search("%|wins", json.dumps(frames(page)))
        assert section(page, "chances") == ""


def test_extra_points_set_by_hand_stand_beside_no_box(report):
    moves = [Write("Anna", box, n) for box, n in [(Box.YATZY, 50), (Box.SIXES, 30), (Box.CHANCE, 22)]]
    moves.append(CorrectExtra("Anna", 100))
    page = report(saved(Path("log"), played(new_game(["Anna", "Bo"], pad=True, rules="american"), moves)))
    assert "Chance 22 line 5: Anna's extra points are corrected from 0 to 100." in words(page, "turns")
    assert "100 extra" not in words(page, "turns")
