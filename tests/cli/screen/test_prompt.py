"""People at a real pseudo-terminal."""

import re
import sys
from pathlib import Path

import pytest

from knobeln_events import audit
from tests.helpers import FORGED, FOUR, REAL, SETTINGS, TWO, lines_of, moves_of, written
from tests.terminal import ALTERNATE, MOUSE, UP, WRAP, Terminal

LOG = Path("game.jsonl")


def test_from_the_names_to_the_first_turns(snapshot):
    with Terminal("home", "play", "--seed", "jul", "--rules", "knobeln") as terminal:
        terminal.wait_for_prompt()
        for line in "Anna", "anna", "Bo":
            terminal.enter(line)
        screens = [terminal.text]
        assert not terminal.screen.mode & {ALTERNATE, MOUSE}
        for line in "", "", "6", "11", "1s":
            terminal.enter(line)
            screens.append(terminal.text)
        assert "\n".join(screens) == snapshot


MENU = """
from knobeln_cli.commands.options import open_console
from knobeln_cli import terminal
terminal.show([str(open_console().choose("Which?", ["Tea", "Coffee", "Milk"]))])
"""


@pytest.mark.parametrize(("keys", "chosen"), [("\r", 0), (UP + UP + "\r", 1), ("9\r3\r", 2), (None, 1)])
def test_a_menu_takes_arrows_numbers_and_clicks(keys, chosen):
    with Terminal("home", command=[sys.executable, "-c", MENU]) as terminal:
        terminal.wait_for_prompt()
        terminal.press(keys or terminal.mouse("Coffee"))
        assert (terminal.exit_code(), terminal.text) == (0, f"{chosen}\n")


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
        for line, answer in ("roll", "had all its throws"), ("hint", "joker"):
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
        assert (terminal.exit_code(), terminal.restored) == (code, True)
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
            ("y", "still undo"),
            ("undo", "Taken back"),
        ):
            terminal.enter(line)
            assert answer in terminal.text
        assert audit(LOG).history.game.card.open_boxes[-2] == "yatzy"
        terminal.press("ch\ry\r\r\r")
        terminal.wait_for("round 2 of 13")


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
        terminal.press(terminal.mouse("[Next]"))
        terminal.wait_for("line 3:")
        terminal.press("q")
        assert (terminal.exit_code(), terminal.restored) == (0, True)


def test_long_work_shows_its_progress_on_the_screen():
    with Terminal("home", "play", "Anna", "Bo", "--jokers", "0", KNOBELN_CACHE="cache") as terminal:
        terminal.press("\rhint\r")
        terminal.wait_for("is an estimate")
        assert (b"just this once" in terminal.raw, terminal.raw.count(b"?1049h")) == (True, 1)


@pytest.mark.parametrize("columns", [40, 80])
def test_a_hint_keeps_each_move_on_one_row(solution, columns):
    with Terminal("home", "play", "Anna", "Bo", "--seed", "jul", columns=columns) as terminal:
        terminal.press("\rhint 6\r")
        terminal.wait_for("is an estimate")
        assert len(re.findall(r"hold [56 ]+~47.\d% +304.\d( +your move)?$", terminal.text, re.M)) == 3


def test_pasted_lines_are_one_move_each():
    with Terminal("home", "play", *SETTINGS[TWO], "--log", LOG) as terminal:
        terminal.wait_for_prompt()
        terminal.press("\x1b[200~roll\nhold 6\r\nhold 1 1\n\x1b[201~")
        terminal.wait_for("throw 3 of 3")
        assert lines_of(LOG) == lines_of(TWO)[:6]


def test_the_mouse_is_free_while_there_is_something_to_copy():
    with Terminal("home", "play", *SETTINGS[TWO]) as terminal:
        terminal.wait_for_prompt()
        terminal.enter("save")
        assert ("anna-bo.jsonl" in terminal.text, MOUSE in terminal.screen.mode) == (True, False)
        terminal.enter("")
        assert MOUSE in terminal.screen.mode


def test_a_question_and_a_page_can_be_answered_by_mouse():
    with Terminal("home", "play", *SETTINGS[TWO], "Cleo", "--log", LOG, columns=40) as terminal:
        terminal.wait_for_prompt()
        terminal.click("[Help]")
        first = terminal.text
        terminal.point("\x1b[<65;5;5M")
        assert "shows more" in first and terminal.text != first
        terminal.click("Enter goes on")
        for button, resigned in ("[No]", ()), ("[Yes]", (0,)):
            terminal.enter("resign")
            terminal.click(button)
            assert audit(LOG).history.game.resigned == resigned


def test_names_of_any_script_keep_the_columns_straight():
    with Terminal("home", "play", "Christian", "Christina", "Christopher", "கார்த்திகா") as terminal:
        terminal.wait_for_prompt()
        head, ones = terminal.rows[1:3]
        assert head.split()[:3] == ["C…ian", "C…ina", "C…her"]
        assert (terminal.screen.buffer[1][ones.index("│")].data, WRAP in terminal.screen.mode) == ("╭", False)
