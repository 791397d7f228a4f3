"""Hints, reviews, retries and the page follow a family's own rules."""

from pathlib import Path

import pytest

from knobeln_cli.coach.advice import reason_texts
from knobeln_events import Box, Hold, Score, audit
from knobeln_events.game.rules import KNOBELN
from tests.cli.pages.pages import words
from tests.helpers import ROOT, fields_of, given, rolled

OMA = ROOT / "replays" / "format-4" / "house-oma.jsonl"
# Few boxes, so that the solver is quick.
NO_BONUS = KNOBELN.changed({"bonus": 0, "boxes": dict.fromkeys(KNOBELN.lower_boxes, False) | {"yatzy": 50}})


def test_a_review_has_the_familys_par_and_names_its_rules(knobeln):
    review = knobeln("review", OMA, "--json").json
    assert review["house"] == fields_of(OMA)[0]["house"]
    for player in review["players"]:
        assert player["par"] == 351.163
        assert player["expected"] == pytest.approx(player["total"], abs=0.01)
    assert f"House rules: {review['house']['name']}" in knobeln("review", OMA).out.splitlines()[0]


def test_a_retry_scores_by_the_familys_rules(knobeln):
    game = audit(OMA).history.game
    moves = "".join(f"roll\n{box}\n" for box in game.rules.boxes)
    ran = knobeln("retry", OMA, "--line", "1", moves=moves)
    assert (ran.code, f"Round {game.rules.rounds} " in ran.out) == (0, True)
    worst = max(knobeln("review", OMA, "--json").json["players"][0]["moves"], key=lambda m: m["win_loss"])
    turn = knobeln("advise", "--game", OMA, "--line", worst["line"] - 1, "--json").json
    assert turn[0]["move"] == worst["best"]


def test_the_page_says_what_the_family_changed(knobeln):
    knobeln("report", OMA, "--out", "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert "House rules" in words(page, "header")
    assert "with these changes:" in words(page, "card") and "bonus of 37" in words(page, "card")


def test_no_reason_speaks_of_a_bonus_that_the_rules_do_not_have():
    game = given(rolled("13356"), real_dice=True, rules=NO_BONUS, jokers=0)
    (reason,) = reason_texts(game, Hold((3, 3)), Score(Box.SIXES))
    assert reason.startswith("hold 3 3 plays for") and "bonus" not in reason
