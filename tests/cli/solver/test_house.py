"""Best play under a family's own rules."""

import json
import os

import numpy as np
import pytest

from knobeln_cli.players.bot import load_bot
from knobeln_cli.players.contests import play_games
from knobeln_cli.solver import chances, solve
from knobeln_cli.userdata import table_files
from knobeln_cli.wording.house import read_rules
from knobeln_events import Card, new_game
from knobeln_events.game.rules import AMERICAN, KNOBELN
from tests.helpers import DATA

HOUSE = DATA / "house"
NO_LOWER = dict.fromkeys(KNOBELN.lower_boxes, False)


def small(**house):
    """Rules that are solved in a moment."""
    return KNOBELN.changed(house | {"boxes": NO_LOWER | house.get("boxes", {})})


@pytest.mark.parametrize(
    ("name", "totals"), [("oma", [294.9495, 351.1633]), ("sommerhus", [256.7051, 295.4181])]
)
def test_the_values_are_those_of_another_implementation(knobeln, name, totals):
    file = HOUSE / f"{name}.toml"
    assert solve.solution(read_rules(file), 1)[:2, 0] == pytest.approx(totals, abs=2e-4)
    for position in json.loads((HOUSE / "advice.json").read_bytes())[file.name]:
        given = [f"--{key}={position[key]}" for key in ("throw", "jokers", "upper", "yatzy")]
        given += ["--filled", ",".join(position["filled"]), "--rules", file, "--json"]
        advice = knobeln("advise", *position["dice"], *given).json
        assert {each["move"]: each["expected"] for each in advice} == pytest.approx(
            position["expected"], abs=1e-3
        )


def test_advise_takes_the_points_that_the_yatzy_box_can_hold(knobeln):
    position = "advise", "12345", "--rules", HOUSE / "sommerhus.toml", "--filled", "yatzy", "--yatzy"
    assert knobeln(*position, 80).code == 0
    assert "holds 0, 55, 60, 65, 70, 75 or 80, not 50" in knobeln(*position, 50).err


@pytest.mark.parametrize(
    "rules",
    [
        small(bonus=0),
        small(bonus=200, bonus_at=105, boxes={"yatzy": "200+all"}),
        small(bonus_at=1, boxes={"chance": 1, "one_pair": 1, "three_of_a_kind": 1}),
        AMERICAN.changed({"extra": 0, "boxes": NO_LOWER | {"yatzy": 1, "full_house": "all"}}),
        AMERICAN.changed({"extra": 200, "boxes": NO_LOWER | {"yatzy": "all"}}),
    ],
    ids=range(5),
)
def test_odd_rules_have_chances_and_the_expert_scores_what_is_expected(rules):
    starts = [new_game("AB", seed=str(number), jokers=1, rules=rules) for number in range(150)]
    totals = [total for game, _ in play_games([load_bot("expert")] * 2, starts) for total in game.totals]
    error = np.std(totals) / len(totals) ** 0.5
    assert np.mean(totals) == pytest.approx(solve.expected_points(Card.blank(rules, 1)), abs=3 * error)
    ((game, _),) = play_games([load_bot("champion")] * 2, starts[:1])
    found = chances.chances_in([after for _, after in game.steps()])
    assert all(sum(each.win) == pytest.approx(1, abs=1e-4) and min(each.win) >= 0 for each in found)


def test_points_that_are_all_but_sure_still_have_a_spread():
    """With four boxes of 1 point left, the premiums are no larger than their rounding errors."""
    spread, skew = solve.spread_and_skew(KNOBELN, np.float32([[0, -1e-5], [0, 1e-5]]))
    assert min(spread) > 0 and np.isfinite(skew).all()


def test_many_rules_take_bounded_memory_and_disk(monkeypatch):
    monkeypatch.delenv("KNOBELN_CACHE")
    one = 4 * 64 * 64  # bytes in a table
    monkeypatch.setattr(solve, "_in_memory", {})
    monkeypatch.setattr(solve, "_MOST_IDLE", 2 * one)
    monkeypatch.setattr(solve, "_MOST_FOR_HOUSES", 2.5 * one)
    (built_in := table_files("points", KNOBELN, 0)[0]).parent.mkdir(parents=True)
    built_in.write_bytes(bytes(3 * one))
    tables = []
    for bonus in range(1, 6):
        solve.solution(small(bonus=bonus), 0)
        tables.append(table_files("points", small(bonus=bonus), 0)[0])
        os.utime(tables[-1], (bonus, bonus))
    assert [rules.bonus for _, rules in solve._in_memory] == [3, 4, 5]
    assert set(built_in.parent.glob("*.bin")) == {built_in, *tables[-2:]}


def test_late_distributions_do_not_pile_up(monkeypatch):
    monkeypatch.setattr(chances, "_late", dict.fromkeys(range(chances._MOST_LATE + 1)))
    chances.points_to_come([chances.State.of(Card.blank(small(), 0))])
    assert not chances._late
