"""At a terminal in a live game, while someone else moves."""

import os
import subprocess
import time
from contextlib import ExitStack

import pytest

from knobeln_events import audit
from tests.helpers import COMMAND, process
from tests.terminal import RIGHT, Terminal


@pytest.fixture
def seated():
    """Seats the host Anna and any further guests as scripts, and Bo at a terminal."""
    with ExitStack() as stack:

        def script(name, *arguments):
            environment = os.environ | {"KNOBELN_HOME": name}
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            player = subprocess.Popen([*COMMAND, *arguments], env=environment, text=True, **pipes)
            stack.enter_context(player)
            stack.callback(player.kill)
            return player

        def seat(*guests):
            anna = script("Anna", "host", "Anna", "--port", "0", "--seats", str(2 + len(guests)))
            invite = anna.stdout.readline().split()[-1]
            bo = stack.enter_context(Terminal("Bo", "join", invite, "Bo", "--log", "Bo.jsonl"))
            others = []
            for seated, name in enumerate(guests, 2):
                bo.wait_for(f"Seated, {seated} of")  # so that they sit in this order
                others.append(script(name, "join", invite, name))
            bo.wait_for("Waiting for Anna.")
            return anna, bo, *others

        yield seat


def move(player, *moves):
    print(*moves, sep="\n", file=player.stdin, flush=True)


def say(terminal, line, answer):
    """The others can redraw the screen at any time, so a new prompt does not show that a line was heard."""
    terminal.press(line + "\r")
    terminal.wait_for(answer)


def test_help_rules_card_and_fingerprints_are_at_hand(seated):
    _anna, bo = seated()
    fingerprint = process("id", env=os.environ | {"KNOBELN_HOME": "Anna"}).stdout.split()[0]
    for word, shown in ("help", "fingerprints"), ("rules", "take turns"), ("card", "Chance"):
        say(bo, word, "Enter goes on")
        assert shown in bo.text
        say(bo, "", "Waiting for Anna.")
    assert fingerprint not in bo.text
    for word, shown in ("who", fingerprint), ("fh", "not your turn"):
        say(bo, word, shown)


def test_the_bell_rings_once_when_the_turn_comes_round(seated):
    anna, bo = seated()
    time.sleep(2.1)  # a wait that is long enough
    assert b"\a" not in bo.raw
    move(anna, "roll", "ch")
    bo.wait_for("Bo>")
    bo.press("\r" + RIGHT + " ")  # the throw needs Anna's share, and these keys must wait for it
    bo.wait_for("Enter keeps")
    assert bo.raw.count(b"\a") == 1


def test_a_move_from_afar_keeps_what_is_half_typed(seated):
    anna, bo = seated()
    bo.press("wh")
    bo.wait_for("> wh")
    move(anna, "roll", "roll")
    bo.wait_until(lambda: "throw 2 of 3" in bo.text and bo.text.endswith("> wh\n"))


@pytest.mark.parametrize(
    ("leave", "shown"),
    [(lambda anna: move(anna, "quit"), "Anna has quit"), (lambda anna: anna.kill(), "No connection")],
    ids=["quit", "cut off"],
)
def test_quitting_reads_differently_from_being_cut_off(seated, leave, shown):
    anna, bo = seated()
    leave(anna)
    bo.wait_for(shown)


def test_resigning_while_waiting_takes_effect_at_the_next_turn(seated):
    anna, bo, cleo = seated("Cleo")
    say(bo, "resign", "[y/N]")
    say(bo, "y", "You resign at your next")
    assert audit("Bo.jsonl").history.game.resigned == ()
    move(anna, "roll", "ch")
    bo.wait_for("Cleo to play")
    bo.press("quit\r")
    assert (bo.exit_code(), "The others play on without you" in bo.text) == (0, True)
    move(cleo, "roll", "resign")
    assert "Anna wins, because the others resigned." in anna.communicate(timeout=60)[0]


def test_a_host_who_resigns_goes_on_relaying_and_a_guests_script_leaves(seated):
    anna, bo, cleo, dan = seated("Cleo", "Dan")
    move(anna, "resign")
    move(cleo, "resign")
    anna.stdin.close()
    bo.wait_for("Bo>")
    bo.press("\r")
    bo.wait_for("hold dice")
    bo.press("ch\r")
    assert (cleo.wait(60), "play on without you" in cleo.stdout.read()) == (0, True)
    move(dan, "resign")
    bo.wait_for("Another game")
    bo.press("\r")
    assert (anna.wait(60), "Bo wins" in anna.stdout.read(), bo.exit_code()) == (0, True, 0)
