"""The lines that a ruling rests on, and the reason that it gives."""

import pytest

from knobeln_events import Box, EnterDice, EnterPoints, Hold, Resign, Roll, Score, new_game
from knobeln_events.game.rules import KNOBELN, RULES
from knobeln_events.verify.claims import Claim, judge, settled_ranks
from tests.helpers import live_players, played, random_game, random_pad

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


def last_turn(anna, *throws, jokers=0):
    """Anna leads by her dice in Chance, and Bo has only Chance left."""
    moves = [m for box in KNOBELN.boxes[:-1] for m in [EnterDice((1, 2, 2, 4, 6)), Score(box)] * 2]
    moves += [EnterDice(anna), Score(Box.CHANCE)]
    moves += [m for dice in throws for m in (Hold(()), EnterDice(dice))][1:]
    return played(new_game("AB", real_dice=True, jokers=jokers), moves).game


@pytest.mark.parametrize(
    ("throws", "jokers", "ranks"),
    [
        ([], 0, None),
        ([(1, 1, 1, 1, 1)] * 2, 0, None),
        ([(3, 3, 3, 3, 2)] * 3, 0, [1, 2]),
        ([(3, 3, 3, 3, 2)] * 3, 1, None),
        ([(3, 3, 3, 3, 3)] * 3, 0, [1, 1]),
        ([(3, 3, 3, 3, 4)] * 3, 0, [2, 1]),
        ([(1, 1, 1, 1, 5)] * 3, 1, [1, 2]),
        ([(1, 1, 1, 1, 6)] * 3, 1, None),
    ],
)
def test_the_last_turn_settles_the_ranks_once_its_dice_are_final(throws, jokers, ranks):
    assert settled_ranks(last_turn((3, 3, 3, 3, 3), *throws, jokers=jokers)) == ranks


def test_settled_ranks_are_those_that_the_game_ends_with():
    early = 0
    for number in range(24):
        game = random_game(number, rules=[*RULES][number % 4])[0].game
        found = [settled_ranks(after) for _before, after in game.steps()[-60:]]
        assert all(ranks in (None, game.ranks) for ranks in found)
        early += bool(found[-6])
    assert early > 5


def test_extra_points_keep_a_game_open():
    def before_the_last_turn(rules):
        yatzys = [m for box in (Box.YATZY, Box.LARGE_STRAIGHT) for m in [EnterDice((1,) * 5), Score(box)] * 2]
        yatzys[4] = EnterDice((1, 2, 3, 4, 5))
        yatzys[6] = EnterDice((1, 2, 2, 4, 6))
        rest = [box for box in KNOBELN.boxes if box not in (Box.YATZY, Box.LARGE_STRAIGHT)]
        moves = yatzys + [m for box in rest for m in [EnterDice((1, 2, 2, 4, 6)), Score(box)] * 2]
        return played(new_game("AB", real_dice=True, rules=rules), moves[:-2]).game

    assert [settled_ranks(before_the_last_turn(rules)) for rules in ("knobeln", "american")] == [[1, 2], None]


def test_a_pad_is_open_until_it_is_closed():
    game = random_pad(1)[0].game
    assert (settled_ranks(game), settled_ranks(game.before)) == (game.ranks, None)
