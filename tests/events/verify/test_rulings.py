"""The lines that a ruling rests on, and the reason that it gives."""

import pytest

from knobeln_events import Box, EnterPoints, Resign, Roll, Score, new_game
from knobeln_events.verify.claims import Claim, judge
from tests.helpers import live_players, played

ROUND = [EnterPoints(Box.CHANCE, 22), EnterPoints(Box.CHANCE, 9), EnterPoints(Box.CHANCE, 5)]


@pytest.mark.parametrize(
    ("resignations", "player", "about", "lines", "reason"),
    [
        (0, "B", "total", (3,), "the card is not full, and shows 9 so far"),
        (0, "B", Box.ONES, (), "Ones is still open"),
        (0, "B", "rank", (), "the game is not over"),
        (2, "C", "total", (4, 6), "a resignation left the card part-filled, and it shows 5"),
        (2, "C", "rank", (5, 6), "None"),
    ],
)
def test_on_a_pad(resignations, player, about, lines, reason):
    history = played(new_game("ABC", pad=True), ROUND + [Resign()] * resignations)
    ruling = judge(Claim("", player, about, 1), history)
    assert (ruling.lines, str(ruling.reason)) == (lines, reason)


def test_a_live_ruling_names_the_missing_signatures():
    history = played(new_game(live_players("ABC")), [Roll(), Score(Box.CHANCE)])
    ruling = judge(Claim("", "A", Box.CHANCE, 1), history)
    assert str(ruling.reason) == "line 3 still needs a signature from B, C"
