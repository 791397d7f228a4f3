"""Until a seeded game is over, nothing shows its seed or a throw to come."""

from pathlib import Path

import pytest

from tests.helpers import TWO, fields_of, lines_of, rechained, written

pytestmark = pytest.mark.usefixtures("solution")
SEED, LOG = "s3cr3t", Path("game.jsonl")
READERS = [
    *([command] for command in ("replay", "review", "audit", "verify", "retry", "stats")),
    *([command, "--json"] for command in ("replay", "review", "audit", "verify")),
    ["review", "."],
    ["advise", "--game"],
    ["report", "--out", "page.html"],
]


def shown(knobeln, *command, moves="ones"):
    ran, page = knobeln(*command, LOG, moves=moves), Path("page.html")
    return ran.out + ran.err + (page.read_text(encoding="utf-8") if page.exists() else "")


@pytest.mark.parametrize("command", READERS, ids=" ".join)
def test_no_command_shows_the_seed(knobeln, command):
    assert SEED not in knobeln("play", "Anna", "Bo", "--seed", SEED, "--log", LOG, moves="roll\nya\nroll").out
    assert SEED not in shown(knobeln, *command)


def test_a_spectator_is_not_shown_the_seed(knobeln):
    knobeln("play", "Anna", "Bo", "--seed", SEED, "--log", LOG, moves="roll")
    ran = knobeln("watch", "-", moves=LOG.read_bytes())
    assert ("Anna throws" in ran.out, SEED in ran.out) == (True, False)


def test_the_seed_is_shown_once_the_game_is_over(knobeln):
    knobeln("play", "Anna", "Bo", "--seed", SEED, "--log", LOG, moves="roll\nresign")
    for command in ["replay"], ["replay", "--until", "1", "--json"], ["review"], READERS[-1]:
        assert SEED in shown(knobeln, *command)


def test_a_retry_does_not_throw_the_dice_to_come(knobeln):
    def throws(log):
        out = knobeln("retry", log, "--line", "2", moves="roll\nroll\nch\nroll\nroll\nroll").out
        return out.partition("\n")[2].partition("in the retry")[0]

    written(LOG, lines_of(TWO)[:2])
    assert throws(TWO) == throws(TWO) != throws(LOG) != throws(LOG)
    assert "Any other is new" in shown(knobeln, "retry", "--line", "2")


def test_an_answer_does_not_tell_the_throw_that_a_take_back_would_bring(knobeln):
    knobeln("play", "Anna", "Bo", "--seed", SEED, "--log", LOG, moves="roll\nya")
    assert "would have been" not in shown(knobeln, "retry", moves="roll")
    knobeln("resume", LOG, moves="resign")
    assert "would have been" in shown(knobeln, "retry", moves="roll")


@pytest.mark.parametrize("command", READERS, ids=" ".join)
def test_a_forged_throw_is_not_answered_with_the_real_one(knobeln, command):
    start, throw, *_rest = fields_of(TWO)
    written(LOG, rechained([start, throw | {"dice": [6] * 5}]))
    text = shown(knobeln, *command).replace("\xa0", " ")
    assert ("6 6 6 6 6" in text, " ".join(map(str, throw["dice"])) in text) == (True, False)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_the_list_of_games_does_not_show_the_seed(knobeln, options):
    knobeln("play", "Anna", "Bo", "--seed", SEED, moves="roll")
    out = knobeln("list", *options).out
    assert ("anna-bo" in out, SEED in out) == (True, False)
