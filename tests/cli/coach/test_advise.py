"""advise, for a position that is described and under each rule set."""

import json
import shutil

import pytest

from knobeln_cli.solver import solve as cache
from knobeln_events.game.rules import RULES
from tests.helpers import AMERICAN_GAME, COPIED_PAD, DATA

POSITIONS = json.loads((DATA / "advice.json").read_text())


@pytest.mark.parametrize("rules", RULES)
def test_every_move_has_the_value_that_a_second_implementation_found(knobeln, rules):
    cache.solution(RULES[rules], 3)
    for position in POSITIONS[rules]:
        given = [f"--{name}={position.get(name, 0)}" for name in ("throw", "jokers", "upper", "yatzy")]
        filled = ",".join(position["filled"])
        options = knobeln(
            "advise", *position["dice"], *given, "--filled", filled, "--rules", rules, "--json"
        ).json
        assert {o["move"]: o["expected"] for o in options} == pytest.approx(position["expected"], abs=0.002)
        assert [o["loss"] for o in options] == sorted(o["loss"] for o in options)
        assert options[-1]["loss"] == pytest.approx(
            options[0]["expected"] - options[-1]["expected"], abs=0.002
        )


def test_other_rules_are_named_and_have_no_jokers_unless_given(knobeln):
    def moves(*more):
        return knobeln("advise", "44446", "--throw", "3", "--rules", "kniffel", *more).out

    assert moves().startswith("German rules\n") and "joker" not in moves()
    assert "joker 6" in moves("--jokers", "1")


def test_a_filled_yatzy_box_is_taken_to_be_struck_and_that_is_said(knobeln):
    position = "advise", "44444", "--throw", "3", "--filled", "yatzy", "--json"
    assumed, struck = (knobeln(*position, "--rules", "american", *more) for more in ([], ["--yatzy", "0"]))
    assert assumed.out == struck.out and "--yatzy 50" in assumed.err
    assert (struck.err, knobeln(*position).err) == ("", "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("13356 --filled 1p", "One pair is a box of another game. Add: --rules scandinavian"),
        ("13356 --filled yatzy --yatzy 100", "holds 0 or 50, not 100"),
        ("13356 --rules american --yatzy 50", "Name that box in --filled too"),
        (f"13356 --rules yatzy --filled {','.join(RULES['scandinavian'].boxes)}", "Every box is filled"),
        ("--game game --rules german", "takes the position from the log"),
        ("--game game --yatzy 50", "takes the position from the log"),
    ],
)
def test_a_position_that_cannot_be_is_refused(knobeln, arguments, message):
    shutil.copy(AMERICAN_GAME, "game")
    ran = knobeln("advise", *arguments.split())
    assert (ran.code, ran.out) == (2, "") and message in ran.err


def test_a_games_position_names_its_rules(knobeln):
    ran = knobeln("advise", "--game", AMERICAN_GAME, "--line", 2)
    assert ran.code == 0 and ran.out.startswith("American rules\nLine 2, round 1:")


def test_a_pad_out_of_order_gets_no_chances(knobeln):
    ran = knobeln("advise", "--game", COPIED_PAD, "--line", 9)
    assert (ran.code, ran.out) == (2, "") and "no throws" in ran.err
