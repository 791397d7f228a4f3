"""What if?"""

from pathlib import Path

import pytest

from knobeln_events import Box
from tests.helpers import LIVE, PAD, REAL, TWO, lines_of, written
from tests.terminal import Terminal

pytestmark = pytest.mark.usefixtures("solution")
LOG = Path("game.jsonl")


def test_a_seeded_game_gives_the_dice_that_would_have_come(knobeln):
    really = knobeln("play", "Anna", "Bo", "--seed", "jul", moves="roll\n123\n1").out.splitlines()[2:6]
    retried = knobeln("retry", TWO, "--line", "2", moves="123\n1").out
    assert "\n".join(really) in retried
    assert "would really have come" in retried


def test_playing_on_compares_and_saves_nothing(knobeln, home, snapshot):
    written(LOG, lines_of(TWO))
    ran = knobeln("retry", LOG, "--line", "111", moves="1 1\nya\nroll\n5 5 5\n5 5 5\n4k")
    assert (ran.code, ran.out) == (0, snapshot)
    assert (LOG.read_bytes(), list(Path().rglob("*.jsonl"))) == (TWO.read_bytes(), [LOG])


def test_leaving_early_compares_the_same_turn_of_both_games(knobeln):
    rows = knobeln("retry", TWO, "--line", "2", moves="ch\nquit").out.splitlines()
    assert ["Round", "1", "Chance", "17", "Ones", "3"] in map(str.split, rows)
    assert ["Total", "of", "Anna", "17", "3"] in map(str.split, rows)


def test_a_retry_cannot_be_saved(knobeln):
    ran = knobeln("retry", TWO, "--line", "2", moves="save copy.jsonl")
    assert (ran.code, "never saved" in ran.err, Path("copy.jsonl").exists()) == (1, True, False)


def test_the_help_of_a_retry_promises_no_saving(knobeln):
    out = knobeln("retry", TWO, "--line", "2", moves="help").out
    assert ("a retry is never saved" in out, "saved already" in out, "save FILE" in out) == (
        True,
        False,
        False,
    )


@pytest.mark.parametrize("log", [REAL, LIVE], ids=lambda log: log.stem)
def test_other_games_get_fresh_dice_and_say_so(knobeln, log):
    moves = "".join(f"roll\n{box}\n" for box in Box)
    first, second = (knobeln("retry", log, "--line", "1", "--player", "Bo", moves=moves) for _ in range(2))
    assert (first.code, "fresh ones" in first.out, "Round 13" in first.out) == (0, True, True)
    assert first.out != second.out


def test_a_hold_that_awaits_real_dice_gets_its_throw(knobeln):
    ran = knobeln("retry", REAL, "--line", "3", moves="ch")
    assert (ran.code, "throw 2 of 3" in ran.out) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ([TWO, "--line", "999"], "last sound line is 137"),
        ([TWO, "--line", "136"], "No turn is left"),
        ([TWO, "--line", "134", "--player", "Anna"], "No turn is left"),
        ([PAD], "no throws"),
        (["-"], "as a file"),
    ],
)
def test_where_there_is_nothing_to_retry(knobeln, arguments, reason):
    ran = knobeln("retry", *arguments)
    assert (ran.code, reason in ran.err) == (2, True)


def test_the_costliest_decisions_are_asked_again(knobeln):
    worst = max(
        knobeln("review", TWO, "--json").json["players"][0]["moves"], key=lambda move: move["win_loss"]
    )
    for move, better in (worst["best"], 1), (worst["move"], 0):
        out = knobeln("retry", TWO, "--player", "Anna", moves=move).out
        assert f"After line {worst['line'] - 1}: Anna" in out
        assert f"better than in the game {better} of 1 times" in out


def test_a_game_without_mistakes_has_no_questions(knobeln):
    knobeln("play", "--bot", "champion", "--bot", "champion", "--seed", "x", "--log", LOG)
    assert "no mistake to retry" in knobeln("retry", LOG).out


def test_the_questions_at_a_terminal():
    with Terminal("home", "retry", TWO, "--player", "Bo") as terminal:
        terminal.wait_for_prompt()
        for line, shown in ("resign", "a joker or a box"), ("roll", "your move"), ("", "Decision 2 of 5"):
            terminal.enter(line)
            assert shown in terminal.text


def test_the_stepper_shows_the_best_moves_at_a_key():
    with Terminal("home", "replay", TWO, "--step") as terminal:
        for key, shown in ("?", "chance to win"), ("l", "line 3:"), ("?", "nothing to choose at line 3"):
            terminal.press(key)
            terminal.wait_for(shown)
