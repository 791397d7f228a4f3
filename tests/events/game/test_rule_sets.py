import pickle

import pytest

from knobeln_events import Box, Card, EnterDice, KnobelnError, Score, Scored, decide, legal_moves, new_game
from knobeln_events.game import refusals as no
from knobeln_events.game.dice import chain_from
from knobeln_events.game.rules import AMERICAN, GERMAN, KNOBELN, RULES, SCANDINAVIAN
from tests.helpers import dice, played


def card(rules, **boxes):
    card = Card.blank(rules, 0)
    for box, points in boxes.items():
        card = card.filled(Box(box), points)
    return card


@pytest.mark.parametrize(
    ("box", "roll", "expected"),
    [
        ("one_pair", "33355", 10),
        ("two_pairs", "33355", 16),
        ("two_pairs", "44441", 0),
        ("three_of_a_kind", "66666", 18),
        ("four_of_a_kind", "22226", 8),
        ("small_straight", "12346", 0),
        ("small_straight", "23456", 0),
        ("full_house", "33355", 19),
        ("full_house", "55555", 0),
    ],
)
def test_scandinavian_rolls_that_people_argue_about(box, roll, expected):
    assert SCANDINAVIAN.points(Box(box), dice(roll)) == expected


@pytest.mark.parametrize(
    ("filled", "box", "roll", "american", "german"),
    [
        ({}, "yatzy", "44444", (50, 0), (50, 0)),
        ({"fours": 12}, "full_house", "44444", (0, 0), (0, 0)),
        ({"yatzy": 50}, "fours", "44444", (20, 100), (20, 50)),
        ({"yatzy": 50}, "fours", "44445", (16, 0), (16, 0)),
        ({"yatzy": 50}, "threes", "44444", (0, 100), (0, 0)),
        ({"yatzy": 50}, "large_straight", "44444", (0, 100), (0, 0)),
        ({"yatzy": 50, "threes": 9}, "large_straight", "44444", (0, 100), (0, 0)),
        ({"yatzy": 50, "fours": 0}, "large_straight", "44444", (40, 100), (40, 0)),
        ({"yatzy": 50, "fours": 0}, "large_straight", "44445", (0, 0), (0, 0)),
        ({"yatzy": 50, "fours": 12}, "ones", "44444", (0, 100), (0, 0)),
        ({"yatzy": 0, "fours": 12}, "small_straight", "44444", (30, 0), (30, 0)),
        ({"yatzy": 0, "ones": 3}, "full_house", "11111", (25, 0), (25, 0)),
        ({"yatzy": 0}, "fours", "44444", (20, 0), (20, 0)),
    ],
)
def test_a_further_five_alike(filled, box, roll, american, german):
    plain = KNOBELN.points(Box(box), dice(roll)), 0
    for rules, expected in (AMERICAN, american), (GERMAN, german), (KNOBELN, plain):
        own, entry = card(rules, **filled), (Box(box), dice(roll))
        assert (own.points_for(*entry), own.extra_for(*entry)) == expected


@pytest.mark.parametrize(("rules", "extra"), [("american", 100), ("german", 50)])
def test_extra_points_count_in_the_total_and_not_towards_the_bonus(rules, extra):
    sixes = EnterDice(dice("66666"))
    moves = [move for box in (Box.YATZY, Box.YATZY, Box.SIXES) for move in (sixes, Score(box))]
    game = played(new_game(["Anna", "Bo"], real_dice=True, rules=rules), moves).game
    assert game.last == Scored("Anna", Box.SIXES, 30, extra)
    assert (game.cards[0].extra, game.cards[0].upper, game.totals) == (extra, 30, (80 + extra, 50))


def test_the_scandinavian_bonus_is_50():
    assert [card(SCANDINAVIAN, sixes=30, fives=25, fours=4, ones=n).total for n in (3, 4)] == [62, 113]


def test_a_loop_over_box_gives_all_15():
    assert set(Box) == set(SCANDINAVIAN.boxes) > set(KNOBELN.boxes)


def test_a_card_is_equal_after_a_trip_to_another_process():
    assert pickle.loads(pickle.dumps(card(GERMAN, ones=3))) == card(GERMAN, ones=3) != card(AMERICAN, ones=3)


def test_a_game_offers_its_own_boxes_and_refuses_others():
    games = {
        rules: played(new_game(["Anna", "Bo"], real_dice=True, rules=rules), [EnterDice(dice("12366"))]).game
        for rules in ("german", "scandinavian")
    }
    assert [sum(isinstance(move, Score) for move in legal_moves(game)) for game in games.values()] == [13, 15]
    assert decide(games["german"], Score(Box.ONE_PAIR)) == no.NoSuchBox(Box.ONE_PAIR, GERMAN)


def test_other_rules_have_format_3_and_no_jokers_unless_asked_for():
    starts = [new_game(["Anna", "Bo"], rules=rules) for rules in RULES]
    assert [(start.format, start.rules, start.jokers) for start in starts] == [
        (1, None, 3),
        (3, "american", 0),
        (3, "german", 0),
        (3, "scandinavian", 0),
    ]
    assert new_game(["Anna", "Bo"], rules="german", jokers=2).jokers == 2
    with pytest.raises(KnobelnError, match=r"No rules are called poker\. Choose from: knobeln, american"):
        new_game(["Anna", "Bo"], rules="poker")


def test_a_chain_has_a_link_for_each_throw_of_four_players():
    assert [len(chain_from("00", rules)) - 1 for rules in (KNOBELN, SCANDINAVIAN)] == [156, 180]


def test_a_box_is_described_with_its_face_or_its_points():
    told = [str(SCANDINAVIAN.describe(box)) for box in (Box.THREES, Box.LARGE_STRAIGHT)]
    assert told == ["the sum of the 3s", "2 3 4 5 6: 20"]
    assert str(no.NoSuchBox(Box.ONE_PAIR, GERMAN)) == "This game has no box One pair (German rules)."
