"""The rule sets that families play, as they meet them at the prompt."""

from pathlib import Path

import pytest

from knobeln_events import audit
from tests.helpers import AMERICAN_GAME, GERMAN_GAME, SCANDINAVIAN_GAME, moves_of

LOG = Path("game.jsonl")


@pytest.mark.parametrize(
    ("log", "options"),
    [
        (AMERICAN_GAME, ["--jokers", 3, "--rules", "Yahtzee", "--seed", "american 0"]),
        (GERMAN_GAME, ["--rules", "german", "--jokers", 3, "--seed", "german 1"]),
        (SCANDINAVIAN_GAME, ["--rules", "yatzy", "--seed", "scandinavian 0"]),
    ],
    ids=["american", "german", "scandinavian"],
)
def test_moves_give_their_log_byte_for_byte(knobeln, log, options):
    ran = knobeln("play", "Anna", "Bo", *options, "--log", LOG, moves=moves_of(log))
    assert (ran.code, ran.err, LOG.read_bytes()) == (0, "", log.read_bytes())


def test_the_rules_in_words(knobeln, snapshot):
    assert (
        "\n".join(knobeln("rules", "--rules", name).out for name in ("yahtzee", "kniffel", "yatzy"))
        == snapshot
    )


def test_unknown_rules_are_answered_with_the_known(knobeln):
    ran = knobeln("play", "A", "B", "--rules", "maxi")
    assert (ran.code, "scandinavian, yahtzee" in ran.err, Path("home").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("rules", "moves", "fitting"),
    [
        ("german", "et par 12", "See --rules scandinavian, or"),
        ("knobeln", "hus 19", "See --rules scandinavian, or"),
        ("knobeln", "Bo ss 15", "See --rules scandinavian, or"),
        ("knobeln", "22256 3k 6", "See --rules scandinavian, or"),
        ("knobeln", "ya\nya\n4s 8\n4s 8\n44444 fh 25", "See --rules american, or"),
        ("american", "ya\nAnna 4s 20\nextra Anna 50", "See --rules german, or"),
        ("scandinavian", "ls 40", "See --rules knobeln, or"),
        ("scandinavian", "ya 100", "Set yatzy = 100? See"),
        ("scandinavian", "ya 75", 'Set yatzy = "50+all"? See'),
        ("german", "ss 25", "Set small_straight = 25? See"),
        ("german", "bonus 37", "Set bonus = 37? See"),
        ("german", "ya\nAnna 4s 20\nextra Anna 75", "Set extra = 75? See"),
        ("knobeln", "44444 fh 25", "Set five_alike_is_full_house? See"),
        ("scandinavian", "44441 2p 16", "Set four_alike_is_two_pairs? See"),
        ("knobeln", "ya\nya\nKniffel", None),
        ("knobeln", "ya 250", None),
        ("knobeln", "6s 20", None),
        ("knobeln", "ch 31", None),
        ("knobeln", "ya 0\nya\nya", None),
        ("american", "extra Anna 100", None),
        ("american", "ya 100", None),
    ],
)
def test_an_entry_that_fits_other_rules_names_them_in_one_line(knobeln, rules, moves, fitting):
    ran = knobeln("play", "Anna", "Bo", "--pad", "--rules", rules, moves=moves)
    reason = ran.err.splitlines()[0].partition("): ")[2]
    assert (ran.code, len(reason) < 80) == (1, True)
    assert reason.endswith(f". {fitting} knobeln rules --toml") if fitting else "rules" not in reason


def test_a_second_kniffel_is_shown_its_place(knobeln):
    assert (
        "as in: 44444 4s" in knobeln("play", "A", "B", "--pad", "--rules", "kniffel", moves="ya\nya\nya").err
    )


@pytest.mark.parametrize(
    "entry",
    ["44444 4s", "4s 20 extra", "44444 4s extra", "4s 20\nextra Anna", "4s 20\nAnna extra 50"],
)
@pytest.mark.parametrize("bo", ["Bo ya\n", "Anna 1s 0\n"], ids=["in turn", "out of turn"])
def test_a_further_kniffel_earns_its_extra_points_once(knobeln, bo, entry):
    ran = knobeln(
        "play", "Anna", "Bo", "--pad", "--rules", "kniffel", "--log", LOG, moves=f"ya\n{bo}Anna {entry}"
    )
    card = audit(LOG).history.game.cards[0]
    assert (ran.err, card.extra, card.total) == ("", 50, 120)
