"""Hints, reviews, retries and the page follow a family's own rules."""

import re
from pathlib import Path

import pytest

from knobeln_cli.coach.advice import reason_texts
from knobeln_events import Hold, Score
from knobeln_events.game.rules import KNOBELN, Box
from tests.cli.pages.pages import words
from tests.helpers import fields_of, given, rolled

# Few boxes, so that the solver is quick.
BOXES = dict.fromkeys(KNOBELN.lower_boxes, "false") | {"one_pair": '"matching"', "yatzy": '"50+all"'}


@pytest.fixture
def log(knobeln):
    boxes = "".join(f"{box} = {points}\n" for box, points in BOXES.items())
    Path("ours.toml").write_text(f'name = "Ours"\njokers = 1\nbonus = 37\n[boxes]\n{boxes}', encoding="utf-8")
    bots = "--bot", "expert", "--bot", "beginner"
    assert knobeln("play", *bots, "--rules", "ours.toml", "--seed", "x", "--log", "log").code == 0
    return Path("log")


def test_a_review_adds_up_and_names_the_rules(knobeln, log):
    review = knobeln("review", log, "--json").json
    expert, beginner = review["players"]
    assert (review["house"], expert["mistakes"]) == (fields_of(log)[0]["house"], 0)
    assert (beginner["mistakes"] > 1, beginner["expected"]) == (True, beginner["total"])
    assert "House rules: Ours" in knobeln("review", log).out.splitlines()[0]


def test_a_retry_has_the_familys_boxes_and_its_hints(knobeln, log):
    ran = knobeln("retry", log, "--line", "2", moves="hint one pair\none pair")
    assert re.search(r"One pair +~\d+\.\d% .*your move|One pair .*best for", ran.out)
    assert re.search(r"Round 1 +One pair \d+", ran.out)
    assert knobeln("retry", log, "--line", "2", moves="chance").code == 1


def test_the_page_says_what_the_family_changed(knobeln, log):
    knobeln("report", log, "--out", "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert "House rules: Ours" in words(page, "header")
    assert re.search(r"changes: .* bonus of 37\. .*Chance \(not on the card\)", words(page, "card"))


def test_no_reason_speaks_of_a_bonus_that_the_rules_do_not_have():
    rules = KNOBELN.changed({"bonus": 0, "boxes": dict.fromkeys(KNOBELN.lower_boxes, False)})
    game = given(rolled("13356"), real_dice=True, rules=rules, jokers=0)
    (reason,) = reason_texts(game, Hold((3, 3)), Score(Box.SIXES))
    assert reason.startswith("hold 3 3 plays for") and "bonus" not in reason
