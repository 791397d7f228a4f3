"""People at a real pseudo-terminal."""

import re
from pathlib import Path

import pytest

from knobeln_events import audit
from tests.helpers import FORGED, FOUR, REAL, SETTINGS, TWO, lines_of, moves_of, written
from tests.terminal import Terminal

LOG = Path("game.jsonl")


def test_a_whole_game_from_the_names_to_the_result(snapshot):
    with Terminal("home", "play", "--seed", "jul") as terminal:
        terminal.wait_for_prompt()
        for line in "Anna", "anna", "Bo", "":
            terminal.enter(line)
        *moves, last = moves_of(TWO).splitlines()
        screens = []
        for move in moves:
            first_throw = "Enter throws" in terminal.text
            terminal.enter(
                "" if first_throw and move == "roll" else move.replace("hold ", "").replace("score ", "")
            )
            screens.append(terminal.text)
        terminal.enter(last)
        screens.append(terminal.text)
        terminal.press("\r")
        assert terminal.exit_code() == 0
        assert all(re.match(r"\w+ to play", screen) for screen in screens[:-1])
        assert "\n".join([*screens[:8], screens[22], screens[23], *screens[-2:]]) == snapshot
    assert Path("home/games/anna-bo.jsonl").read_bytes() == TWO.read_bytes()


@pytest.mark.parametrize(
    "setting",
    [
        {},
        {"columns": 40},
        {"PYTHONIOENCODING": "latin-1"},
        {"PYTHONIOENCODING": "ascii", "LANGUAGE": "de"},
        {"LANGUAGE": "da"},
        {"LANGUAGE": "de", "columns": 40},
    ],
    ids=["wide", "narrow", "latin-1", "ascii", "danish", "german"],
)
def test_four_players_fit_the_screen(snapshot, setting):
    with Terminal("home", "resume", written(LOG, lines_of(FOUR)[:134]), **setting) as terminal:
        terminal.wait_for_prompt()
        assert terminal.text == snapshot


def test_a_long_notice_pushes_nothing_off_a_narrow_screen(solution):
    with Terminal("home", "play", *SETTINGS[TWO], columns=40) as terminal:
        terminal.wait_for_prompt()
        for line in "", "roll", "roll":
            terminal.enter(line)
        for line, answer in ("roll", "had all its throws"), ("hint", "is an estimate"):
            terminal.enter(line)
            assert answer in terminal.text
            assert terminal.text.split()[:2] == ["Anna", "Bo"]


def test_no_color_means_no_colour():
    for setting, coloured in ({}, True), ({"NO_COLOR": "1"}, False):
        with Terminal("home", "play", "A", "B", **setting) as terminal:
            terminal.wait_for_prompt()
            assert bool(re.search(rb"\x1b\[[0-9;]*[1-9][0-9;]*m", terminal.raw)) == coloured


def test_a_refusal_asks_again_and_enter_keeps_the_dice():
    with Terminal("home", "play", *SETTINGS[TWO], "--log", LOG) as terminal:
        terminal.wait_for_prompt()
        for line, answer in (
            ("", "throw 1 of 3"),
            ("", "never costs"),
            ("66", "only one 6"),
            ("help", "Enter goes on"),
            ("", "Anna>"),
        ):
            terminal.enter(line)
            assert answer in terminal.text
        assert lines_of(LOG) == lines_of(TWO)[:2]
        terminal.enter("score cha\t")
        assert audit(LOG).history.game.totals == (17, 0)


def test_a_move_typed_under_the_help_waits_at_the_prompt():
    with Terminal("home", "play", "Anna", "Bo", "--pad", "--log", LOG) as terminal:
        terminal.wait_for_prompt()
        terminal.enter("help")
        terminal.press("ch 22\r")
        terminal.wait_for("Anna> ch 22")
        assert audit(LOG).history.game.totals == (0, 0)
        terminal.press("\r")
        terminal.wait_for("Bo>")
        assert audit(LOG).history.game.totals == (22, 0)


@pytest.mark.parametrize(("key", "code"), [("\x03", 130), ("\x04", 0)], ids=["Ctrl-C", "Ctrl-D"])
def test_leaving_gives_the_resume_command_and_a_receipt(key, code):
    with Terminal("home", "play", "Anna", "Bo") as terminal:
        terminal.wait_for_prompt()
        terminal.enter("")
        terminal.press(key)
        assert terminal.exit_code() == code
        assert "knobeln resume anna-bo" in terminal.text
        assert audit("home/games/anna-bo.jsonl").history.receipt in terminal.text


def test_real_dice_ask_before_the_very_last_box():
    last = moves_of(REAL).splitlines()[-1]
    with Terminal("home", "resume", written(LOG, lines_of(REAL)[:-2])) as terminal:
        terminal.wait_for_prompt()
        for line in last, "n", last:
            terminal.enter(line)
        assert "very last box" in terminal.text
        assert lines_of(LOG) == lines_of(REAL)[:-2]
        terminal.enter("y")
        assert LOG.read_bytes() == REAL.read_bytes()


def test_the_coach_asks_and_a_box_can_be_undone_before_the_computer_throws(solution):
    with Terminal("home", "play", "Anna", "--seed", "jul", "--coach", "--log", LOG) as terminal:
        terminal.wait_for_prompt()
        for line, answer in (
            ("", "Anna>"),
            ("ya", "Play it anyway?"),
            ("y", "Enter lets Club play"),
            ("undo", "Taken back"),
        ):
            terminal.enter(line)
            assert answer in terminal.text
        assert audit(LOG).history.game.card.open_boxes[-2] == "yatzy"
        for line in "ch", "y", "":
            terminal.enter(line)
        assert ("round 2 of 13" in terminal.text, "Club: " in terminal.text) == (True, True)


def test_resume_offers_a_new_file_for_a_faulty_log():
    with Terminal("home", "resume", FORGED / "forged-points.jsonl") as terminal:
        terminal.wait_for_prompt()
        assert "in a new file?" in terminal.text
        terminal.enter("y")
        assert lines_of(Path("home/games/anna-bo.jsonl")) == lines_of(TWO)[:12]


def test_a_replay_steps_forward_and_back():
    with Terminal("home", "replay", TWO, "--step") as terminal:
        terminal.wait_for("line 2: Anna throws 1 2 3 5 6.")
        for key, line in ("\x1b[C", 3), ("\x1b[B", 8), ("\x1b[D", 7), ("\x1b[A", 2):
            terminal.press(key)
            terminal.wait_for(f"line {line}:")
        terminal.press("q")
        assert terminal.exit_code() == 0


def test_long_work_shows_a_progress_bar():
    with Terminal("home", "advise", "13356") as terminal:
        assert terminal.exit_code() == 0
        assert b"Solving the game" in terminal.raw
        assert b"\x1b[?25l" not in terminal.raw  # Ctrl-Z or a kill would leave the cursor hidden
        assert "hold 3 3" in terminal.text


def test_pasted_lines_are_one_move_each():
    with Terminal("home", "play", *SETTINGS[TWO], "--log", LOG) as terminal:
        terminal.wait_for_prompt()
        terminal.press("\x1b[200~roll\nhold 6\r\nhold 1 1\n\x1b[201~")
        terminal.wait_for("throw 3 of 3")
        assert lines_of(LOG) == lines_of(TWO)[:6]


def test_a_terminal_that_cannot_be_drawn_on_still_plays():
    with Terminal("home", "play", *SETTINGS[TWO], TERM="dumb") as terminal:
        terminal.wait_for_prompt()
        terminal.enter("")
        assert ("(17)" in terminal.text, b"\x1b" in terminal.raw) == (True, False)


def test_names_of_any_script_keep_the_columns_straight():
    with Terminal("home", "play", "अनुराधा", "Christian", "Christina", "Christopher") as terminal:
        terminal.wait_for("to the bonus")
        assert terminal.text.splitlines()[1].split()[1:4] == ["C…ian", "C…ina", "C…her"]
