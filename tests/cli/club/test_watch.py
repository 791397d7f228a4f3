"""`watch` with a club's card."""

from knobeln_cli.club.archive import game_id
from knobeln_events import audit
from tests.helpers import LIVE, TWO
from tests.terminal import Terminal

from .club import store

LINES = audit(LIVE).history.lines
ID = game_id(LINES[0])


def test_a_spectator_sees_the_game_as_it_is_played(club, solution):
    store(club, LINES[:2])
    with Terminal("home", "watch", ID[:8], "--club", club.card("Cleo")) as terminal:
        terminal.wait_for("Estimated chances to win")
        store(club, LINES)
        assert (terminal.exit_code(), " wins with " in terminal.text) == (0, True)


def test_a_pipe_gets_the_same_events_as_from_the_file_and_a_file_comes_first(club, knobeln, monkeypatch):
    store(club, LINES)
    monkeypatch.setenv("KNOBELN_CLUB", str(club.card("Cleo")))
    assert knobeln("watch", ID).out.endswith(knobeln("watch", LIVE).out.partition("\n")[2])
    assert (knobeln("watch", TWO).code, knobeln("watch", "nonsense").code) == (0, 2)
