"""A score pad, piped and at a terminal."""

from pathlib import Path

import pytest

from knobeln_events import audit
from knobeln_events.game.rules import KNOBELN
from tests.helpers import TWO, fields_of, lines_of, random_pad, saved, written
from tests.terminal import Terminal

LOG = Path("pad.jsonl")
PAD = ("play", "Anna", "Bo", "--pad", "--log", LOG)
SIX = ["Grandmother", "Christopher", "Christina", "Maximilian", "Jo Ann", "李明"]
FULL = "".join(f"22256 {box}\n66666 {box}\n" for box in KNOBELN.boxes)
EVENING = """ch 22
22256 3k
fh j
x ya
6s 18
correct Anna:chance=19
move Bo 3k ch
rename Bo=Bob
correct Anna 6s 24
undo
ls
"""


@pytest.mark.parametrize("number", range(4))
def test_any_pad_can_be_piped(knobeln, number):
    history, moves = random_pad(number, resign=number % 2)
    start = history.game.start
    ran = knobeln(
        "play",
        *start.names,
        "--pad",
        "--jokers",
        start.jokers,
        "--log",
        LOG,
        moves="\n".join(map(str, moves)),
    )
    assert ran.code == 0, ran.err
    piped = audit(LOG).history
    assert (piped.game.cards, piped.game.ranks, len(piped.lines)) == (
        history.game.cards,
        history.game.ranks,
        len(history.lines),
    )


def test_corrections_show_in_play_replay_and_audit(knobeln, snapshot):
    played = knobeln(*PAD, moves=EVENING).out.partition("The game is saved")[0]
    assert played + knobeln("replay", LOG).out + knobeln("audit", LOG).out == snapshot


def test_json_gives_each_turn_its_corrected_box(knobeln):
    knobeln(*PAD, moves=EVENING)
    turns = knobeln("replay", LOG, "--json").json["turns"]
    assert [(turn["player"], turn["box"], turn["points"], turn["total"], turn["dice"]) for turn in turns] == [
        ("Anna", "chance", 19, 19, None),
        ("Bob", "chance", 17, 17, [2, 2, 2, 5, 6]),
        ("Anna", "full_house", 25, 44, None),
        ("Bob", "yatzy", 0, 17, None),
        ("Anna", "sixes", 18, 62, None),
        ("Bob", "large_straight", 40, 57, None),
    ]
    assert sorted(event["line"] for turn in turns for event in turn["events"]) == list(
        range(2, len(lines_of(LOG)) + 1)
    )


@pytest.mark.parametrize("number", range(6))
def test_the_turns_of_any_pad_add_up_to_its_cards(knobeln, number):
    history, _moves = random_pad(number, resign=number % 2)
    saved(LOG, history)
    told = knobeln("audit", LOG, "--json").json
    for player in told["players"]:
        turns = [turn for turn in told["turns"] if turn["player"] == player["name"] and turn["box"]]
        assert (
            dict.fromkeys(KNOBELN.boxes) | {turn["box"]: turn["points"] for turn in turns} == player["boxes"]
        )
        assert [0, *(turn["total"] for turn in turns)][-1] == player["total"]


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("6s 20", "No dice score 20 in Sixes. The nearest possible scores are 18 and 24."),
        ("ch", "Chance needs its points, or the five dice. Add them, as in: ch 18."),
        ("22256 3k 20", "2 2 2 5 6 scores 17 in Three of a kind, not 20."),
        ("fh 20 j", "Full house cannot be 20."),
        ("roll", "A score pad records no throws. Write the box"),
        ("hint", "knobeln advise"),
        ("close", "cannot end while a box is open"),
        ("correct Bo ch 9", "Bo's Chance is still open"),
    ],
)
def test_a_refused_line_writes_none_of_its_parts(knobeln, moves, reason):
    ran = knobeln(*PAD, moves=moves)
    assert (ran.code, reason in ran.err, len(lines_of(LOG))) == (1, True, 1), ran.err


def test_a_full_pad_is_closed_at_the_end_of_input_but_not_by_quit(knobeln):
    assert knobeln(*PAD, moves=FULL + "quit").code == 0
    assert fields_of(LOG)[-1]["type"] == "scored"
    assert "Bo wins" in knobeln("resume", LOG, moves="correct Bo:chance=29").out
    assert [line["type"] for line in fields_of(LOG)[-2:]] == ["corrected", "game_ended"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["A"],
        list("ABCDEFG"),
        ["A", "B", "--seed", "x"],
        ["A", "--bot", "club"],
        ["A", "B", "--real-dice"],
        ["A", "B", "--coach"],
    ],
)
def test_what_a_pad_cannot_be_combined_with(knobeln, arguments):
    assert (knobeln("play", "--pad", *arguments, "--log", LOG).code, LOG.exists()) == (2, False)


def test_six_players_fit_the_screen(snapshot):
    screens = []
    with Terminal("home", "play", *SIX, "--pad") as terminal:
        terminal.wait_for_prompt()
        for line in "6s 24", "fh j", "22256 3k", "x ya", "resign", "y", "ls", "1s 3", "6s 20":
            terminal.enter(line)
            screens.append(terminal.text)
        terminal.resize(40)
        terminal.wait_for("C…er")
        terminal.wait_for_prompt()
        terminal.enter("undo")
        assert "\n".join([*screens[-2:], terminal.text]) == snapshot


def test_the_pad_asks_before_it_closes(knobeln):
    knobeln(*PAD, moves=FULL + "quit")
    with Terminal("home", "resume", LOG) as terminal:
        terminal.wait_for_prompt()
        for line in "", "n", "correct Anna ya 50":
            terminal.enter(line)
            assert "Close the pad?" in terminal.text
        terminal.press("\x04")
        assert (terminal.exit_code(), audit(LOG).history.game.finished) == (0, False)
    with Terminal("home", "resume", LOG) as terminal:
        terminal.wait_for_prompt()
        terminal.enter("y")
        assert audit(LOG).history.game.finished


def test_a_start_that_fits_two_names_is_refused_with_both(knobeln):
    ran = knobeln("play", *SIX, "--pad", moves="correct Chris ch 19")
    assert (ran.code, '"Chris" could be: Christopher, Christina.' in ran.err) == (1, True)


def test_j_on_a_full_pad_does_not_close_it(knobeln):
    assert (knobeln(*PAD, moves=FULL + "j").code, audit(LOG).history.game.finished) == (1, False)
    assert (knobeln("resume", LOG, moves="ja\nquit").code, audit(LOG).history.game.finished) == (0, True)


@pytest.mark.parametrize(
    ("moves", "code"),
    [
        ("rename Anna=X\nrename Bo=anna", 1),
        ("rename Anna=X\nrename X=Y\nrename Bo=x", 1),
        ("rename Anna=X\nrename X=anna", 0),
        ("rename Anna=X\nundo\nrename Bo=X", 0),
        ("swap Anna Bo\nrename Anna=ANNA", 0),
    ],
)
def test_a_name_that_another_seat_has_had_is_not_given_again(knobeln, moves, code):
    ran = knobeln(*PAD, moves=moves)
    assert (ran.code, "was called" in ran.err) == (code, bool(code))


def test_a_slip_in_any_column_can_be_put_right(knobeln):
    moves = "Bo ch 20\nBo 6s 18\nmove Bo ch Anna\nclear Bo 6s\nBo fh\nswap Anna Bo"
    assert knobeln(*PAD, moves=moves).err == ""
    game = audit(LOG).history.game
    assert (game.names, game.totals, game.player) == (("Bo", "Anna"), (20, 25), "Bo")


def test_a_paper_sheet_is_copied_column_by_column(knobeln):
    columns = "3 6 9 12 15 18 22 - 25 30 40 x 21\nBo: 1, 2, 3, 4, 5, 6, 0, 0, 0, 0, 0, 50, 5"
    ran = knobeln(*PAD, "--date", "3.11.2026", moves=columns)
    game = audit(LOG).history.game
    assert (ran.err, game.totals, game.finished, game.order_known) == ("", (236, 76), True, False)
    assert game.start.started_at.startswith("2026-11-03")


COLUMN = "3 6 9 12 15 18 22 - 25 30 40 x 21"
BOX_BY_BOX = "".join(
    f"Bo {box} {points}\n" for box, points in zip(KNOBELN.boxes, COLUMN.split(), strict=True)
)


@pytest.mark.parametrize(
    ("moves", "totals"),
    [
        (f"Bo {COLUMN}\nundo", (0, 0)),
        (f"Anna {COLUMN}\nBo {COLUMN}\nundo", (236, 0)),
        (f"Anna {COLUMN}\nBo {COLUMN}\nundo\nundo", (0, 0)),
        (f"Bo {COLUMN}\nch 9\nundo\nundo", (0, 0)),
        (f"{BOX_BY_BOX}undo", (0, 215)),
        (f"{BOX_BY_BOX}ch 9\nundo\nundo", (0, 215)),
    ],
)
def test_undo_takes_back_a_column_as_it_was_written(knobeln, moves, totals):
    assert (knobeln(*PAD, moves=moves).err, audit(LOG).history.game.totals) == ("", totals)


def test_a_column_is_taken_back_whole_after_a_break(knobeln):
    knobeln(*PAD, moves=f"Bo {COLUMN}")
    assert (knobeln("resume", LOG, moves="undo").err, audit(LOG).history.game.totals) == ("", (0, 0))


@pytest.mark.parametrize(
    ("column", "answer"),
    [
        (COLUMN, "Bo's column adds up to 236."),
        ("3 6 9 12 15 18 63 35 22 - 25 30 40 x 21 236", "Bo's column adds up to 236."),
        ("3 6 9 12 15 18 63 35 98 22 - 25 30 40 x 21 138 98 236", "Bo's column adds up to 236."),
        (f"{COLUMN} 246", "Bo's total is written as 246, but the boxes add up to 236."),
        (
            "3 6 9 12 15 18 63 0 22 - 25 30 40 x 21",
            "Bo's bonus is written as 0, but the upper boxes earn 35.",
        ),
    ],
)
def test_a_column_is_answered_with_its_total_and_its_sums_are_checked(knobeln, column, answer):
    assert (answer in knobeln(*PAD, moves=f"Bo {column}").out, audit(LOG).history.game.totals) == (
        True,
        (0, 236),
    )


@pytest.mark.parametrize("column", [f"{COLUMN} 21", COLUMN.replace("18", "18 18"), COLUMN[2:]])
def test_a_box_that_is_typed_twice_is_no_sum(knobeln, column):
    assert ("fit no card" in knobeln(*PAD, moves=f"Bo {column}").err, len(lines_of(LOG))) == (True, 1)


def test_a_last_number_that_could_be_the_total_or_extra_points_is_not_guessed(knobeln):
    assert (
        "fit no card" in knobeln(*PAD, "--rules", "yahtzee", moves="Bo 5 0 0 0 0 0 20 0 0 0 0 50 25 100").err
    )


@pytest.mark.parametrize("chosen", ["en", "da", "de"])
@pytest.mark.parametrize(
    "slip",
    [
        "6s 20",
        "3k 31",
        "fh 20",
        "ls 30",
        "ss 25",
        "et par 12",
        "3k 20\n3k 20\n3k 20",
        "Bo 3k 9\nBo 3k 9",
        "3k",
        "22256 3k 20",
    ],
)
def test_a_slip_gets_one_line(knobeln, chosen, slip):
    reason = knobeln(*PAD, "--lang", chosen, moves=slip).err.splitlines()[0].partition("): ")[2]
    assert 20 < len(reason) < 80, reason


def test_a_column_with_one_impossible_number_is_not_written(knobeln):
    ran = knobeln(*PAD, moves="Bo 3 6 9 12 15 20 22 - 25 30 40 x 21")
    assert ("No dice score 20 in Sixes" in ran.err, len(lines_of(LOG))) == (True, 1)


@pytest.mark.parametrize("options", [["--pad", "--date", "11/03/2026"], ["--date", "2026-11-03"]])
def test_a_date_must_be_clear_and_on_a_pad(knobeln, options):
    assert (knobeln("play", "A", "B", *options, "--log", LOG).code, LOG.exists()) == (2, False)


def test_a_closed_pad_is_reopened_corrected_and_closed_again(knobeln):
    assert f"knobeln resume {LOG} --reopen" in knobeln(*PAD, moves=FULL).out
    closed = lines_of(LOG)
    knobeln("resume", LOG, moves="correct Bo ch 29")
    assert lines_of(LOG) == closed
    assert knobeln("resume", LOG, "--reopen", moves="correct Bo ch 29").code == 0
    added = [line["type"] for line in fields_of(LOG)[len(closed) :]]
    assert (lines_of(LOG)[: len(closed)], added) == (closed, ["reopened", "corrected", "game_ended"])


def test_only_a_pad_is_reopened(knobeln):
    ran = knobeln("resume", written(LOG, lines_of(TWO)), "--reopen")
    assert (ran.code, "Only a score pad" in ran.err, lines_of(LOG)) == (2, True, lines_of(TWO))
