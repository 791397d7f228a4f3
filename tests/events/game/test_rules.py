import re
from itertools import product

import numpy
import pytest

from knobeln_events import Box, Card, points
from knobeln_events.game.rules import KNOBELN, _points, ranks
from tests.helpers import dice


def scored_by_pattern(roll):
    """The rules once more, as patterns in the sorted digits."""
    text = "".join(sorted(map(str, roll)))
    patterns = [
        (r"(.)\1\1", sum(roll)),
        (r"(.)\1\1\1", sum(roll)),
        (r"^(.)\1\1?(?!\1)(.)\2\2?$", 25),
        ("1+2+3+4|2+3+4+5|3+4+5+6", 30),
        ("12345|23456", 40),
        (r"(.)\1{4}", 50),
        ("", sum(roll)),
    ]
    upper = [sum(map(int, re.findall(face, text))) for face in "123456"]
    return upper + [value if re.search(pattern, text) else 0 for pattern, value in patterns]


def test_all_7776_rolls_score_as_a_second_scorer_says():
    for roll in product(range(1, 7), repeat=5):
        assert [points(box, roll) for box in KNOBELN.boxes] == scored_by_pattern(roll), roll


@pytest.mark.parametrize(
    ("box", "roll", "expected"),
    [
        (Box.SMALL_STRAIGHT, "12334", 30),
        (Box.SMALL_STRAIGHT, "13456", 30),
        (Box.SMALL_STRAIGHT, "23456", 30),
        (Box.SMALL_STRAIGHT, "12356", 0),
        (Box.THREE_OF_A_KIND, "33345", 18),
        (Box.FOUR_OF_A_KIND, "33333", 15),
        (Box.FULL_HOUSE, "22225", 0),
        (Box.FULL_HOUSE, "55555", 0),
    ],
)
def test_rolls_that_people_argue_about(box, roll, expected):
    assert points(box, dice(roll)) == expected


@pytest.mark.parametrize(("ones", "bonus"), [(2, 0), (3, 35)])
def test_the_bonus_comes_as_soon_as_the_upper_boxes_have_63(ones, bonus):
    card = Card(3).filled(Box.SIXES, 30).filled(Box.FIVES, 10).filled(Box.FOURS, 20).filled(Box.ONES, ones)
    assert (card.bonus, card.total) == (bonus, 60 + ones + bonus)


def test_a_card_shows_its_open_boxes_until_it_is_full():
    card = Card(3)
    for at, box in enumerate(KNOBELN.boxes):
        assert (card.open_boxes, card.full) == (tuple(KNOBELN.boxes)[at:], False)
        card = card.filled(box, 0)
    assert (card.open_boxes, card.full, card.jokers) == ((), True, 3)


@pytest.mark.parametrize("sequence", [list, iter, bytes, numpy.array, lambda roll: tuple(numpy.int8(roll))])
def test_points_takes_any_sequence_and_gives_plain_integers_to_all_later_callers(sequence):
    _points.cache_clear()
    for roll in sequence(dice("66566")), dice("66566"):
        found = points(Box.CHANCE, roll)
        assert (found, type(found)) == (29, int)


@pytest.mark.parametrize(
    ("box", "possible"),
    [
        (Box.FOURS, (0, 4, 8, 12, 16, 20)),
        (Box.THREE_OF_A_KIND, (0, *range(5, 31))),
        (Box.FULL_HOUSE, (0, 25)),
        (Box.CHANCE, tuple(range(5, 31))),
    ],
)
def test_possible_points(box, possible):
    assert KNOBELN.possible_points(box) == possible


@pytest.mark.parametrize(
    ("totals", "resigned", "expected"),
    [
        ([200, 200, 180], [], [1, 1, 3]),
        ([300, 10, 20], [0], [3, 2, 1]),
        ([5, 300, 5, 100], [3, 1], [1, 3, 1, 4]),
    ],
)
def test_equal_totals_share_a_rank_and_who_resigned_first_ranks_last(totals, resigned, expected):
    assert ranks(totals, resigned) == expected
