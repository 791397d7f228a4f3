"""What happens without a key: the tumble, the computer's turn, and nothing at all while idle."""

import re
import sys
import time
from pathlib import Path

import pytest

from knobeln_cli.play.lines import Plain
from knobeln_cli.screen.draw import Animation
from knobeln_events import audit
from tests.helpers import SETTINGS, TWO, given, lines_of, moves_of, rolled
from tests.terminal import Terminal

LOG = Path("game.jsonl")
ALONE = "play", "Anna", "--seed", "jul", "--log", LOG


def paced(seconds):
    """The command, with this much time for each of the computer's pauses."""
    patch = f"import knobeln_cli.screen.console as c; c._DOUBLED = c._TIME_TO_UNDO = c._PAUSE = {seconds}"
    return [sys.executable, "-c", f"{patch}; import knobeln_cli.__main__ as m; m.main()"]


@pytest.fixture
def clock(monkeypatch):
    now = [100.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    return now


def test_a_throw_tumbles_and_a_yatzy_then_sparkles(clock):
    motion, frames = Animation(), []
    motion.follow(given())
    motion.follow(given(rolled("66666")))
    for seconds in 0.1, 0.5, 2:
        clock[0] += seconds
        frames.append(motion.frames())
    assert (frames, motion.running) == ([(1, None), (None, 3), (None, None)], False)


def test_going_back_and_resuming_are_still(clock):
    motion = Animation()
    for game in given(rolled("66666"), rolled("66666")), given(rolled("66666")):
        motion.follow(game)
        assert not motion.running


def test_the_bell_is_only_for_a_long_wait(clock, capsys, monkeypatch):
    monkeypatch.setattr(Plain, "_line", lambda console, until: None)
    console, heard = Plain(), []
    for seconds in 0.5, 5:
        console.wait(bool, None)
        clock[0] += seconds
        console.wait(bool, None)
        heard += [console.read("") + capsys.readouterr().out for _twice in range(2)]
    assert heard == ["", "", "\a", ""]


def test_keys_during_the_tumble_are_not_lost():
    with Terminal("home", "play", *SETTINGS[TWO], "--log", LOG, KNOBELN_NO_MOTION="") as terminal:
        terminal.wait_for_prompt()
        terminal.enter("")
        assert terminal.raw.count(b"\x1b[?25l") > 3 and "(17)" in terminal.text
        terminal.child.send("\r".join(moves_of(TWO).splitlines()[1:]) + "\r\r")
        assert terminal.exit_code() == 0
    assert lines_of(LOG) == lines_of(TWO)


def test_the_computer_plays_without_enter(solution):
    with Terminal("home", *ALONE, command=paced(0.05)) as terminal:
        terminal.wait_for_prompt()
        terminal.enter("")
        terminal.press("ch\r")
        terminal.wait_for("Anna to play · round 2")
        assert "Club: " in terminal.text


def test_the_computer_waits_for_a_half_typed_undo(solution):
    with Terminal("home", *ALONE, command=paced(0.2)) as terminal:
        terminal.wait_for_prompt()
        terminal.child.send("\rch\run")
        terminal.wait_for("> un")
        time.sleep(0.5)  # longer than the time to undo
        terminal.enter("do")
        assert (audit(LOG).history.game.totals, terminal.line) == ((0, 0), "Anna>")


def test_a_doubled_enter_does_not_end_the_time_to_undo(solution):
    with Terminal("home", *ALONE, command=paced(60)) as terminal:
        terminal.wait_for_prompt()
        for line in "", "ch", "", "undo":
            terminal.enter(line)
        assert audit(LOG).history.game.totals == (0, 0)


def test_a_move_typed_in_the_computers_turn_is_kept_for_ones_own(solution):
    with Terminal("home", *ALONE) as terminal:
        terminal.wait_for_prompt()
        terminal.child.send("\rch\rroll\r1s\r")
        terminal.wait_until(lambda: audit(LOG).history.game.cards[0]["ones"] is not None)


@pytest.mark.skipif(sys.platform != "linux", reason="it asks /proc")
def test_an_idle_game_does_no_work():
    with Terminal("home", "play", "Anna", "Bo", KNOBELN_NO_MOTION="") as terminal:
        terminal.wait_for_prompt()
        terminal.enter("")

        def wakings():
            tasks = Path(f"/proc/{terminal.child.pid}/task").glob("*/status")
            return [
                re.findall(r"ctxt_switches:\s+(\d+)|State:\s+([^S\s])", task.read_text()) for task in tasks
            ]

        def sleeps_through_a_second():
            before = wakings()
            time.sleep(1)
            return wakings() == before

        assert any(sleeps_through_a_second() for _attempt in range(5))
