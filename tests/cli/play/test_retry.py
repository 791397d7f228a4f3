"""What if?"""

import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from knobeln_cli.bots import review
from knobeln_cli.play.retry import Question, turn_by_turn, worst_kinds_first
from knobeln_events import Box, EnterDice, Hold, Roll, Score, Undo, audit, new_game
from knobeln_events.game.dice import spaced
from knobeln_events.game.new_game import amended
from knobeln_events.game.rules import KNOBELN
from knobeln_events.log import Recorder
from knobeln_events.verify.history import History, first_line
from tests.helpers import (
    AMERICAN_GAME,
    FORGED,
    LIVE,
    PAD,
    REAL,
    ROOT,
    SCANDINAVIAN_GAME,
    TWO,
    lines_of,
    played,
    saved,
    written,
)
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
    moves = "".join(f"roll\n{box}\n" for box in KNOBELN.boxes)
    first, second = (knobeln("retry", log, "--line", "1", "--player", "Bo", moves=moves) for _ in range(2))
    assert (first.code, "new ones" in first.out, "Round 13" in first.out) == (0, True, True)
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
        ([TWO, "-"], "as a file"),
        ([TWO, REAL, "--line", "2"], "one game"),
        ([TWO, REAL, "--player", "Cleo"], "Nobody in these games"),
        (["."], "no .jsonl file"),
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
        assert f"Line {worst['line'] - 1}, round {worst['round']}: Anna" in out
        assert f"better than in the game {better} of 1 times" in out


def test_a_hint_comes_only_after_the_answer(knobeln):
    for line in "hint", "hint 66":
        ran = knobeln("retry", TWO, moves=line)
        assert ("after your answer" in ran.err, "chance to win" in ran.out) == (True, False)


@pytest.mark.parametrize(
    ("line", "reason"), [("undo", "what to do with these dice"), ("5 5", "throw"), ("fives", "Fives")]
)
def test_only_a_legal_choice_is_an_answer(knobeln, line, reason):
    ran = knobeln("retry", ROOT / "replays" / "christmas.jsonl", "--player", "Bo", moves=line)
    assert (ran.code, reason in ran.err, "Score" in ran.out) == (1, True, False)


def mistakes_of(*logs):
    """Anna's moves that lost points and were no right risk, by the command that plays on from before them."""
    return {
        f"{log} --line {each.line - 1}": each
        for log in logs
        for each in review(log).players[0].costliest
        if each.loss >= 0.05
    }


def test_a_drill_asks_the_worst_kinds_first_and_ends_with_a_score(knobeln):
    Path("games").mkdir()
    for log in TWO, REAL, PAD, ROOT / "replays" / "christmas.jsonl":
        shutil.copy(log, "games")
    logs = sorted(Path("games").iterdir())
    mistakes = mistakes_of(*logs)
    shutil.copy(TWO, "games/zz-copy.jsonl")
    games = [(log, audit(log).history) for log in sorted(Path("games").iterdir())]
    questions = worst_kinds_first(
        Question(log, history, each) for log, history in games for each in review(log).players[0].costliest
    )
    asked = [mistakes[f"{each.file} --line {each.decision.line - 1}"] for each in questions]
    lost = Counter()
    for each in mistakes.values():
        lost[each.kind] += each.loss
    order = [(lost[each.kind], each.loss) for each in asked]
    assert (len(set(order)), order) == (10, sorted(order, reverse=True))
    assert max(mistakes.values(), key=lambda each: each.loss) in asked
    for kind, count in Counter(each.kind for each in asked).items():
        assert abs(count - 10 * lost[kind] / lost.total()) < 1.5

    asked = [each.decision for each in turn_by_turn(questions)]
    answers = [each.best for each in asked[:7]] + [each.move for each in asked[7:]]
    ran = knobeln("retry", "games", "--player", "anna", moves="\n".join(map(str, answers)))
    assert (ran.code, ran.out.count("Right."), ran.out.count("Better: ")) == (0, 7, 3)
    assert ran.out.splitlines()[-3:-1] == [
        "Score: 7 of 10 right.",
        "You chose better than in the game 7 of 10 times.",
    ]


def test_an_answer_in_words(knobeln, snapshot):
    written(LOG, lines_of(ROOT / "replays" / "christmas.jsonl"))
    assert knobeln("retry", LOG, "--player", "Bo", moves="joker 3 5\n5 6").out == snapshot


def test_a_drill_names_what_it_cannot_use_and_goes_on(knobeln):
    for other, code in ("missing", 2), (FORGED / "forged-points.jsonl", 1), (PAD, 0):
        ran = knobeln("retry", TWO, other)
        assert (ran.code, str(other) in ran.err, "Decision 1 of 10" in ran.out) == (code, code > 0, True)
    assert "no mistake to retry" in knobeln("retry", PAD, PAD).out


@pytest.mark.parametrize("log", [AMERICAN_GAME, SCANDINAVIAN_GAME], ids=lambda log: log.stem)
def test_other_rules_are_retried_under_those_rules(knobeln, log):
    game = audit(log).history.game
    moves = "".join(f"roll\n{box}\n" for box in game.rules.boxes)
    ran = knobeln("retry", log, "--line", "1", moves=moves)
    assert (ran.code, f"Round {game.rules.rounds}" in ran.out) == (0, True)


def test_without_a_game_the_last_one_is_retried(knobeln):
    knobeln("play", "Ida", "Emil", "--seed", "x", moves="roll\nya")
    assert "Ida to play" in knobeln("retry").out


def test_a_game_without_mistakes_has_no_questions(knobeln):
    knobeln("play", "--bot", "champion", "--bot", "champion", "--seed", "x", "--log", LOG)
    assert "no mistake to retry" in knobeln("retry", LOG).out


def test_the_questions_at_a_terminal():
    with Terminal("home", "retry", TWO, "--player", "Bo") as terminal:
        terminal.wait_for_prompt()
        for line, shown in (
            ("resign", "what to do with these dice"),
            ("roll", "your move"),
            ("", "Decision 2 of 5"),
        ):
            terminal.enter(line)
            assert shown in terminal.text


def test_the_stepper_shows_the_best_moves_at_a_key():
    with Terminal("home", "replay", TWO, "--step") as terminal:
        for key, shown in ("?", "chance to win"), ("l", "line 3:"), ("?", "nothing to choose at line 3"):
            terminal.press(key)
            terminal.wait_for(shown)


def test_fresh_dice_come_again_where_they_were_thrown_and_are_new_elsewhere(knobeln):
    def throws(*command):
        return re.findall(r"(?:Anna|Bo) throws.*", knobeln(*command, moves=moves).out)

    moves = "roll\nroll\nroll\nch"
    really = throws("play", "Anna", "Bo", "--log", LOG)
    moves += "\nroll\nroll\nroll"
    first, second = (throws("retry", LOG, "--line", "1") for _ in range(2))
    assert (len(really), first[:3], second[:3], first[3:] != second[3:]) == (3, really, really, True)


def test_an_answer_tells_what_a_real_draw_would_have_given_another_hold(knobeln):
    start = amended(new_game(["Anna", "Bo"]), dice_source="fresh", seed=None)
    game = Recorder(History(first_line(start)), draw=lambda game: f"{game.throws:032x}")
    game.play(Roll(), Score(Box.YATZY))
    assert "would have been" not in knobeln("retry", saved(LOG, game.history), moves="roll").out
    game.play(Undo(), Roll())
    told = knobeln("retry", saved(LOG, game.history), moves="roll").out
    assert f"After roll, the dice would have been {spaced(game.game.dice)}." in told


def test_one_turns_moves_are_asked_in_the_order_of_play(knobeln):
    """Anna's second move costs far more than her first."""
    moves = [EnterDice((1, 2, 5, 6, 6)), Hold((6,)), EnterDice((6,) * 5), Score(Box.ONES)]
    saved(LOG, played(new_game(["Anna", "Bo"], real_dice=True), moves))
    for games in [LOG], [LOG, PAD]:
        asked = re.findall(r"What would you do\?\nLine (\d)", knobeln("retry", *games, moves="ch\nch").out)
        assert asked == ["2", "4"]
