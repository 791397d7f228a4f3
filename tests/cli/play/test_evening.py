"""From a bare `play` to the evening's last game."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from knobeln_cli.play.seats import local as seats
from knobeln_events import audit
from tests.helpers import given
from tests.terminal import Terminal


@pytest.mark.parametrize(("answer", "source"), [("", "seed"), ("2", "pad"), ("3", "table")])
def test_a_newcomer_is_led_to_their_kind_of_game(answer, source):
    with Terminal("home", "play") as terminal:
        terminal.wait_for_prompt()
        for line in "5", answer, "Anna", "Bo", "":
            terminal.enter(line)
        assert audit("home/games/anna-bo.jsonl").history.game.start.dice_source == source


def test_a_newcomer_may_type_several_names_on_a_line():
    with Terminal("home", "play") as terminal:
        terminal.wait_for_prompt()
        for line in "1", "Anna,", "Bo, anna", "Bo, Cleo, Dan, Eva":
            terminal.enter(line)
        assert "room for 4 players" in terminal.text
        terminal.enter("Bo, Cleo,Dan")
        assert audit("home/games/anna-bo-cleo-dan.jsonl").history.game.names == ("Anna", "Bo", "Cleo", "Dan")


def test_a_newcomer_with_distant_friends_is_told_how_to_host():
    with Terminal("home", "play") as terminal:
        terminal.press("4\r")
        assert (terminal.exit_code(), "knobeln host NAME" in terminal.text, Path("home").exists()) == (
            0,
            True,
            False,
        )


def test_a_rematch_keeps_the_settings_moves_the_seats_and_counts_the_evening():
    with Terminal(
        "home", "play", "Ana", "Bo", "Cleo", "--pad", "--jokers", "1", "--log", "eve.jsonl"
    ) as terminal:
        terminal.wait_for_prompt()
        two_resign = "resign", "y", "resign", "y", "y"
        for line in "rename Ana=Anna", "ya", *two_resign:
            terminal.enter(line)
        assert "Another game, with Bo starting?" in terminal.text
        for line in "y", "fh", "ch 9", "ls", *two_resign:
            terminal.enter(line)
        tally = terminal.text.partition("After 2 games")[2].split()[2:11]
        assert tally == ["Anna", "2", "90", "Bo", "0", "25", "Cleo", "0", "9"]
        terminal.press("\r")
        assert terminal.exit_code() == 0
    start = audit("eve-2.jsonl").history.game.start
    assert (start.names, start.jokers, start.dice_source) == (("Bo", "Cleo", "Anna"), 1, "pad")


def test_a_rematch_has_new_dice_and_a_free_file_and_the_computer_keeps_its_player(solution):
    Path("eve-2.jsonl").write_text("mine")
    with Terminal("home", "play", "Anna", "--seed", "jul", "--log", "eve.jsonl") as terminal:
        terminal.wait_for_prompt()
        for line in "resign", "y", "y":
            terminal.enter(line)
        game = audit("eve-3.jsonl").history.game
        assert (game.names, game.player, game.start.seed == "jul") == (("Club", "Anna"), "Anna", False)


def test_the_solver_starts_with_a_game_at_a_terminal(monkeypatch):
    started = []
    monkeypatch.setattr(seats, "start_solving", lambda rules, jokers: started.append(pad))
    for pad in False, True:
        log = SimpleNamespace(game=given(pad=pad))
        for interactive in False, True:
            seats.local_seats(log, SimpleNamespace(interactive=interactive), [None] * 2, [None] * 2)
    assert started == [False]
