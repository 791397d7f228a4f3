"""advise and review."""

from pathlib import Path

import pytest

from knobeln_cli.strategy.review import review_game
from tests.helpers import EXPECTED, TWO, lines_of, random_game, sample, written


@pytest.mark.parametrize(
    "expected", [each for each in EXPECTED if "review" in each], ids=lambda each: each["file"]
)
def test_reviews_match_a_second_implementation(knobeln, solution, expected):
    players = knobeln("review", sample(expected["file"]), "--json").json["players"]
    for ours, theirs in zip(players, expected["review"], strict=True):
        assert {key: ours[key] for key in theirs} == pytest.approx(theirs, abs=0.01)


def test_par_luck_and_mistakes_add_up_to_the_total(solution):
    for number in range(10):
        for each in review_game(random_game(number)[0].game).players:
            par, luck, mistakes = each.figures(3)
            assert par + luck - mistakes == pytest.approx(each.total, abs=1e-9)
            assert luck == pytest.approx(sum(throw.change for throw in each.throws), abs=0.002)


def test_an_expert_makes_no_mistake(knobeln, solution):
    knobeln("play", "--bot", "expert", "--bot", "beginner", "--jokers", "1", "--seed", "x", "--log", "log")
    expert, beginner = knobeln("review", "log", "--json").json["players"]
    assert (expert["par"], expert["mistakes"], beginner["mistakes"] > 10) == (274.927, 0, True)


def test_advice_and_reviews_in_words(knobeln, solution, snapshot):
    unfinished = written(Path("log"), lines_of(TWO)[:3])
    runs = [
        ("advise", "2", "2", "2", "5", "6", "--throw", "3", "--filled", "6s,Chance", "--upper", "18"),
        ("review", TWO),
        ("review", unfinished),
    ]
    assert "\n".join(knobeln(*run).out for run in runs) == snapshot


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("1335", "five faces"),
        ("13357", "five faces"),
        ("13356 --throw 4", "range"),
        ("13356 --filled pair", "No box"),
        ("13356 --filled 6s,sixes", "twice"),
        ("13356 --upper 5", "needs filled upper"),
        ("13356 --filled sixes --upper 19", "is 18"),
        ("13356 --filled sixes --upper -6", "is 0"),
        ("13356 --filled 1s,2s,3s,4s,5s,6s --upper 106", "is 105"),
        ("13356 --filled 1s,2s,3s,4s,5s,6s,3k,4k,fh,ss,ls,ya,ch", "no move is left"),
    ],
)
def test_impossible_positions_are_refused_with_the_reason(knobeln, arguments, reason):
    ran = knobeln("advise", *arguments.split())
    assert (ran.code, ran.out, reason in ran.err) == (2, "", True)
