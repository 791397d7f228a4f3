"""Lines that arrive all at once, and the numeric keypad."""

from pathlib import Path

import pytest

from knobeln_events import audit
from tests.terminal import Terminal

LOG = Path("game.jsonl")
PAD = ["play", "Anna", "Bo", "--pad", "--log", LOG]
MARKED, PLAIN = "\x1b[200~{}\x1b[201~", ["--plain"]


def totals():
    return audit(LOG).history.game.totals


@pytest.mark.parametrize(
    ("option", "paste"), [([], MARKED), ([], "{}"), (PLAIN, "{}")], ids=["marked", "unmarked", "plain"]
)
def test_a_paste_stops_at_a_line_that_is_not_played(option, paste):
    with Terminal("home", *PAD, *option) as terminal:
        terminal.wait_for_prompt()
        terminal.child.send(paste.format("ch 22\n6s 20\n5s 15\n4s 12\n3s"))
        terminal.wait_for('Stopped at "6s 20"')
        terminal.wait_for_prompt()
        assert ("No dice score 20 in Sixes" in terminal.text, totals()) == (True, (22, 0))

        terminal.child.send(paste.format("6s 18\nresign\n5s 15\n4s 12\n"))  # the question gets no yes
        terminal.wait_for('Stopped at "resign"')
        assert totals() == (22, 18)


def test_a_paste_stops_at_a_move_under_a_page():
    with Terminal("home", *PAD) as terminal:
        terminal.wait_for_prompt()
        terminal.press(MARKED.format("card\nch 2\n2\n"))
        terminal.wait_for('Stopped at "ch 2"')
        assert totals() == (0, 0)


@pytest.mark.parametrize(("option", "paste"), [([], MARKED), (PLAIN, "{}")], ids=["screen", "plain"])
def test_moves_that_wait_for_the_computer_keep_their_order_and_stop_too(solution, option, paste):
    with Terminal("home", "play", "Anna", "--seed", "jul", "--log", LOG, *option) as terminal:
        terminal.wait_for_prompt()
        terminal.child.send(paste.format("roll\nch\nroll\nxyzzy\n1s\n"))
        terminal.wait_for('Stopped at "xyzzy"')
        terminal.wait_for_prompt()
        game = audit(LOG).history.game
        assert (game.round, game.seat, game.throws) == (2, 0, 1)


def test_pasted_names_stop_at_a_refused_one():
    with Terminal("home", "play", "--pad", "--rules", "knobeln", "--log", LOG) as terminal:
        terminal.wait_for_prompt()
        terminal.press(MARKED.format("Anna\nanna\nBo\n\n"))
        terminal.wait_for('Stopped at "anna"')
        assert not LOG.exists()


@pytest.mark.parametrize(("option", "enter"), [([], "\x1bOM"), (PLAIN, "\r")], ids=["screen", "plain"])
def test_the_keypad_types_digits_in_application_mode(option, enter):
    with Terminal("home", *PAD, *option) as terminal:
        terminal.wait_for_prompt()
        terminal.enter("ch \x1bOr\x1bOy", end=enter)
        terminal.enter("ya \x1bOm", end=enter)
        assert (totals(), audit(LOG).history.game.round) == ((29, 0), 2)


def test_plain_sentences_end_application_mode_once_they_have_seen_it():
    with Terminal("home", *PAD, *PLAIN) as terminal:
        terminal.wait_for_prompt()
        assert b"\x1b>" not in terminal.raw
        terminal.enter("ch \x1bOy\x1bOMch 9")
        assert (totals(), b"\x1b>" in terminal.raw) == ((9, 0), True)
