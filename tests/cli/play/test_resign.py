"""Resigning at one terminal."""

from pathlib import Path

import pytest

from knobeln_events import audit
from tests.helpers import REAL, TWO, fields_of, lines_of, written
from tests.terminal import Terminal

LOG = Path("game.jsonl")


@pytest.mark.parametrize("saved", [TWO, REAL], ids=lambda log: log.stem)
def test_a_saved_format_1_game_can_be_resigned(knobeln, saved):
    ran = knobeln("resume", written(LOG, lines_of(saved)[:2]), moves="resign")
    assert (ran.code, "Bo wins, because Anna resigned.\n1. Bo 0   2. Anna 0 (resigned)" in ran.out) == (
        0,
        True,
    )
    assert [line.get("format") for line in fields_of(LOG)] == [1, None, 2, None]


def test_the_others_play_on_and_the_leaver_ranks_last_whatever_the_total(knobeln, snapshot):
    turns = "66666\nya\n12346\n1s\n12346\n2s\n12346\nresign\n12346\n2s\nresign"
    ran = knobeln("play", "Anna", "Bo", "Cleo", "--real-dice", "--log", LOG, moves=turns)
    assert "1. Bo 3   2. Cleo 2 (resigned)   3. Anna 50 (resigned)" in ran.out
    assert knobeln("replay", LOG, "--json").json["resigned"] == ["Anna", "Cleo"]
    assert knobeln("replay", LOG).out == snapshot


def test_computer_players_finish_the_game_without_the_leaver(knobeln, solution):
    knobeln("play", "Anna", "--bot", "club", "--bot", "expert", "--coach", "--log", LOG, moves="roll\nresign")
    game = audit(LOG).history.game
    assert (game.finished, [card.full for card in game.cards]) == (True, [False, True, True])


def test_a_terminal_asks_first():
    with Terminal("home", "play", "Anna", "Bo", "Cleo", "--log", LOG) as terminal:
        terminal.wait_for_prompt()
        for answer, resigned in ("", ()), ("y", (0,)):
            terminal.enter("resign")
            terminal.enter(answer)
            assert audit(LOG).history.game.resigned == resigned
        assert "Anna: resigns" in terminal.text
