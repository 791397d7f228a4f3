"""Whole sentences, for screen readers and dumb terminals."""

from pathlib import Path

import pytest

from knobeln_events import audit
from tests.cli.live.players import invite_of
from tests.helpers import SETTINGS, TWO, lines_of, moves_of, written
from tests.terminal import Terminal

LOG = Path("game.jsonl")


@pytest.mark.parametrize(("option", "term"), [(["--plain"], "xterm"), ([], "dumb")], ids=["--plain", "dumb"])
def test_nothing_is_drawn_from_the_last_turn_to_the_result(option, term):
    with Terminal("home", "resume", written(LOG, lines_of(TWO)[:-3]), *option, TERM=term) as terminal:
        terminal.wait_for_prompt()
        for line in "card", "help", moves_of(TWO).splitlines()[-1]:
            terminal.enter(line)
        terminal.child.send("\r")
        assert terminal.exit_code() == 0
    assert b"The dice show" in terminal.raw and b"wins with" in terminal.raw
    assert not set(terminal.raw.decode()) & set("\x1b●│─·")


def test_a_live_game_and_its_spectator_draw_nothing_either():
    with Terminal("Anna", "host", "Anna", "--port", 0, "--log", LOG, "--plain") as anna:
        anna.wait_for("Seated")
        with Terminal("Bo", "join", invite_of(anna), "Bo", "--plain") as bo:
            bo.wait_for("Waiting for Anna")
            anna.wait_for_prompt()
            with Terminal("Cleo", "watch", LOG, "--plain") as cleo:
                anna.enter("")
                cleo.wait_for("Anna throws")
    assert b"\x1b" not in anna.raw + bo.raw + cleo.raw


def test_the_sentences(knobeln, snapshot):
    moves = "".join(moves_of(TWO).splitlines(keepends=True)[:5])
    assert knobeln("play", *SETTINGS[TWO], "--plain", "--log", LOG, moves=moves + "card\n").out == snapshot


def test_a_box_can_be_undone_before_the_computer_throws(solution):
    with Terminal("home", "play", "Anna", "--seed", "jul", "--plain", "--log", LOG) as terminal:
        terminal.wait_for_prompt()
        terminal.child.send("\rch\rundo\r")
        terminal.wait_for("Taken back")
        terminal.child.send("1s\rroll\r")
        terminal.wait_until(lambda: (game := audit(LOG).history.game).round == 2 and game.throws == 1)
    assert audit(LOG).history.game.totals[0] == 1


def test_a_long_sentence_stays_on_one_line(knobeln, solution):
    lines = knobeln(
        "play", "Anna", "Bo", "--seed", "jul", "--plain", moves="roll\nhint 1235"
    ).out.splitlines()
    reasons = [line for line in lines if "plays for" in line]
    assert max(map(len, reasons)) > 80 and all(line.endswith(").") for line in reasons)
