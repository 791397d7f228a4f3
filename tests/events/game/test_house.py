import pickle
from itertools import combinations_with_replacement

import pytest

from knobeln_events import Box, Card, EnterPoints, KnobelnError, Scored, decide, fold, new_game
from knobeln_events.game.rules import AMERICAN, GERMAN, KNOBELN, RULES, SCANDINAVIAN
from tests.events.verify.second_verifier import plain_score, rules_of
from tests.helpers import dice

SWITCHED = {"five_alike_is_full_house": True, "four_alike_is_two_pairs": True}
ODD_RULES = [
    AMERICAN.changed(
        {"extra": 7, "boxes": {"yatzy": "50+all", "full_house": "all", "small_straight": False}}
    ),
    GERMAN.changed({"extra": 0, "bonus": 0, "boxes": {"two_pairs": "10+all", "four_of_a_kind": "matching"}}),
    KNOBELN.changed(
        {"bonus": 200, "bonus_at": 20, "boxes": {"yatzy": False, "chance": 1, "one_pair": "all"}}
    ),
    SCANDINAVIAN.changed({"bonus_at": 105, **SWITCHED, "boxes": {"chance": False, "large_straight": 200}}),
]


@pytest.mark.parametrize("rules", [*RULES.values(), *ODD_RULES], ids=repr)
def test_every_roll_scores_as_the_second_verifier_says(rules):
    theirs = rules_of({key: value for key, value in rules.as_json.items() if value})
    for roll in combinations_with_replacement(range(1, 7), 5):
        for box in rules.boxes:
            assert rules.points(box, roll) == plain_score(theirs, box, roll), (box, roll)


@pytest.mark.parametrize(
    ("box", "roll", "points"),
    [
        ("full_house", "55555", 25),
        ("full_house", "55556", 0),
        ("two_pairs", "44446", 16),
        ("two_pairs", "33333", 12),
    ],
)
def test_one_face_may_make_both_groups(box, roll, points):
    assert SCANDINAVIAN.changed(SWITCHED).points(Box(box), dice(roll)) == points


def test_wild_dice_score_what_the_box_gives_and_a_pad_takes_that():
    rules = ODD_RULES[0]
    card = Card.blank(rules, 0).filled(Box.YATZY, 55).filled(Box.SIXES, 0)
    assert (card.points_for(Box.FULL_HOUSE, dice("66666")), card.extra_for(Box.ONES, dice("66666"))) == (
        30,
        7,
    )
    pad = fold([new_game("AB", pad=True, rules=rules)])
    assert decide(pad, EnterPoints(Box.FULL_HOUSE, 30)) == Scored("A", Box.FULL_HOUSE, 30)


def test_added_pairs_stand_before_three_of_a_kind_and_a_missing_box_costs_a_round():
    rules = ODD_RULES[2]
    assert (rules.boxes[6:8], rules.rounds) == ((Box.ONE_PAIR, Box.THREE_OF_A_KIND), 13)
    assert Card.blank(rules, 0)[Box.YATZY] is None


def test_rules_are_the_same_whatever_they_are_called():
    ours, theirs = (GERMAN.changed({"name": name, "bonus": 37}, len(name)) for name in ("A", "Bo"))
    assert len({ours, theirs, GERMAN.changed({"bonus": 37, "extra": 50})}) == 1
    assert ours not in (GERMAN, GERMAN.changed({"name": "A", "bonus": 38}), AMERICAN.changed(ours.house))
    copy = pickle.loads(pickle.dumps(theirs))
    assert (copy, copy.house, copy.jokers) == (theirs, {"name": "Bo", "bonus": 37}, 2)


def test_a_first_line_has_only_what_differs_from_the_base():
    same = {
        "name": "Ours",
        "bonus": 35,
        "five_alike_is_full_house": False,
        "boxes": {"one_pair": False, "yatzy": 50},
    }
    assert new_game("AB", seed="x", rules=GERMAN.changed(same)) == new_game("AB", seed="x", rules="german")
    start = new_game("AB", seed="x", rules=KNOBELN.changed(same | {"bonus_at": 60}))
    assert (start.format, start.rules, start.rule_set.house) == (4, None, {"name": "Ours", "bonus_at": 60})


@pytest.mark.parametrize(("base", "house"), [(KNOBELN, {"extra": 50}), (GERMAN, {"boxes": {"yatzy": False}})])
def test_extra_points_need_their_conditions(base, house):
    with pytest.raises(KnobelnError, match="needs"):
        base.changed(house)
