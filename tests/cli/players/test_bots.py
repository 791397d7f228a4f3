"""Bot files, and the public names that they can use."""

import re
import subprocess
from pathlib import Path

import pytest

from knobeln_cli import bots
from knobeln_cli.players.bot import bot_move, computer_players, load_bot, seated_bots
from knobeln_events import Hold, KnobelnError, Player, Roll, audit, new_game
from knobeln_events.game.rules import RULES
from tests.helpers import COMMAND, DATA, FORGED, PAD, ROOT, TWO, given, held, process, rolled

DOCS = (ROOT / "docs" / "python.md").read_text("utf-8")
SIMULATE = "simulate", "--games", "3", "--seed", "x", "--json"
THROWN = given(rolled("13356"))


def bot_file(code, name="mine.py"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(code)
    return name


def answering(answer, name="mine.py"):
    return bot_file(
        f"import os, time; from knobeln_events import *\ndef choose(view):\n    return {answer}\n", name
    )


def test_the_public_names_stay_and_are_documented():
    assert bots.__all__ == [
        "Chances",
        "GameReview",
        "RankedMove",
        "View",
        "ranked_moves",
        "review",
        "win_chances",
    ]
    assert set(bots.__all__) <= set(re.findall(r"`(\w+)", DOCS))


def test_the_bot_in_the_docs_plays_well(knobeln, solution):
    (code,) = re.findall(r"^```python\n(.*?)^```", DOCS, re.M | re.S)
    assert len(code.splitlines()) <= 10
    own, _ = knobeln(*SIMULATE, "--bot", bot_file(code), "--bot", "beginner").json["players"]
    assert (own["name"], own["mean"] > 260) == ("Mine", True)


def test_the_public_functions_refuse_what_they_cannot_judge(solution):
    for game in given(), given(rolled("13356"), held("33")), audit(TWO).history.game, audit(PAD).history.game:
        with pytest.raises(KnobelnError, match="no move to rank"):
            bots.ranked_moves(game)
    with pytest.raises(KnobelnError, match="has a fault"):
        bots.review(FORGED / "forged-points.jsonl")


def test_a_bot_sees_no_seed(knobeln):
    looking = "def choose(view):\n    print(repr(view), dir(view))\n    return view.moves[0]\n"
    ran = knobeln(*SIMULATE, "--bot", bot_file(looking))
    assert (ran.code, ran.json["games"]) == (0, 3)
    view = bots.View.of(given(rolled("13356"), seed="secret"))
    assert "secret" not in repr(view) and not {"seed", "start", "before", "last"} & set(dir(view))


def test_what_a_bot_and_its_programs_print_stays_out_of_the_results_and_it_takes_no_moves():
    noisy = answering("(print('thinking'), os.system('echo child; cat'), view.moves[0])[-1]")
    ran = process(
        "play",
        "Anna",
        "--bot",
        noisy,
        "--seed",
        "x",
        "--log",
        "log",
        moves="roll\nchance\n" + " " * 10**4 + "\nroll\n1s\n",
    )
    assert (ran.returncode, ran.stderr.count("thinking\nchild\n"), "child" in ran.stdout) == (0, 2, False)
    assert audit("log").history.game.round == 3


def test_each_bot_gets_its_own_modules(knobeln, solution):
    careful, hasty = (DATA / "bots" / name / f"{name}.py" for name in ("careful", "hasty"))
    players = knobeln(*SIMULATE, "--bot", careful, "--bot", hasty).json["players"]
    assert (players[0]["mean"] > 230, players[1]["mean"] < 130) == (True, True)


def test_a_bot_may_have_the_name_of_a_module_that_it_imports():
    bot = load_bot(bot_file("import random\nchoose = lambda view: random.choice(['roll'])", "random.py"))
    assert bot_move(bot, THROWN) == Roll()


def test_a_bot_that_changes_its_folder_moves_no_log(knobeln):
    wandering = answering("os.chdir('/') or view.moves[0]")
    assert knobeln("play", "Anna", "--bot", wandering, "--log", "log", moves="roll\nchance").code == 0
    assert knobeln("resume", "log", "--bot", wandering, moves="roll\n1s").code == 0
    assert audit("log").history.game.round == 3


@pytest.mark.parametrize("rules", RULES)
def test_a_bot_file_plays_under_all_rules(knobeln, rules):
    greedy = answering(
        "Score(max(view.card.open_boxes, key=lambda box: view.card.points_for(box, view.dice)))"
    )
    result = knobeln(*SIMULATE, "--games", "1", "--bot", greedy, "--rules", rules, "--out", "games").json
    game = audit("games/game-1.jsonl").history.game
    assert (result["rules"], game.rules.name, game.start.jokers) == (rules, rules, RULES[rules].jokers)
    assert game.finished and [player["mean"] for player in result["players"]] == list(game.totals)


def test_a_bot_that_is_too_slow_stops_the_run(knobeln):
    ran = knobeln(*SIMULATE, "--bot", answering("time.sleep(600)"), "--move-seconds", "0.1")
    assert (ran.code, ran.out, "took more than 0.1 s" in ran.err) == (2, "", True)


def test_a_bot_that_never_loads_is_not_waited_for_twice(monkeypatch):
    monkeypatch.setattr("knobeln_cli.players.file_bot.LOAD_SECONDS", 0)
    bot = load_bot(bot_file("import time\ntime.sleep(600)"), 0.1)
    for _ in range(2):
        with pytest.raises(KnobelnError, match="took more than"):
            bot_move(bot, THROWN)
        monkeypatch.setattr(subprocess, "Popen", None)


def test_loading_the_solver_is_not_the_bots_time():
    slow_solver = """
import time, knobeln_cli.bots as bots, functools
bots.ranked_moves = functools.cache(lambda view: time.sleep(1.1) or "roll")
choose = bots.ranked_moves
"""
    assert bot_move(load_bot(bot_file(slow_solver), 1), THROWN) == Roll()


@pytest.mark.parametrize("ending", ["time.sleep(600)", "view.moves[0]"])
def test_nothing_that_a_bot_starts_outlives_the_command(ending):
    """Standard error ends only when the last process that shares it has."""
    bot = answering(f"os.system('sleep 600 & echo started') or {ending}")
    command = [*COMMAND, "play", "--bot", bot, "--bot", bot]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as game:
        assert game.stderr.readline() == b"started\n"
        if "sleep" in ending:
            game.kill()
        game.communicate(timeout=60)


@pytest.mark.parametrize(
    ("answer", "move"), [("Hold([6, 3])", Hold((3, 6))), ("'hold 3 6'", Hold((3, 6))), ("Hold(())", Roll())]
)
def test_a_move_may_be_given_in_several_ways(answer, move):
    assert bot_move(load_bot(answering(answer)), THROWN) == move


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("Hold((6, 6))", 'chose "hold 6 6", which is no legal move with 1 3 3 5 6 after throw 1'),
        ("Undo()", 'chose "undo"'),
        ("None", 'chose "None"'),
        ("view.moves.append(Resign()) or Resign()", 'chose "resign"'),
        ("1 / 0", "failed at mine.py:3 with ZeroDivisionError: division by zero"),
        ("__import__('sys').exit(0)", "failed at mine.py:3 with SystemExit"),
        ("os._exit(7)", "crashed with exit code 7"),
        ("os.fork() and os._exit(7) or time.sleep(600)", "crashed with exit code 7"),
        ("(", "failed at mine.py:3 with SyntaxError"),
    ],
)
def test_a_bad_answer_is_a_clear_error(answer, reason):
    with pytest.raises(KnobelnError, match=re.escape(reason)):
        bot_move(load_bot(answering(answer)), THROWN)


@pytest.mark.parametrize(("code", "reason"), [(None, "cannot be read"), ("x = 1", "no function choose")])
def test_a_file_that_is_no_bot_is_refused(knobeln, code, reason):
    ran = knobeln(*SIMULATE, "--bot", bot_file(code) if code else "mine.py")
    assert (ran.code, ran.out, reason in ran.err) == (2, "", True)


def test_a_simulation_keeps_the_game_in_which_a_bot_failed(knobeln):
    ran = knobeln(*SIMULATE, "--bot", answering("'score ones'"), "--out", "games")
    assert (ran.code, "no legal move" in ran.err, "games/game-1.jsonl" in ran.err) == (2, True, True)
    assert audit("games/game-1.jsonl").history.game.round == 2


def test_a_log_never_runs_a_file():
    bot_file("open('ran', 'w')\ndef choose(view): ...")
    players = computer_players(["mine.py", "expert"])
    with pytest.raises(KnobelnError, match=r"Add: --bot mine\.py"):
        seated_bots(players)
    assert seated_bots([Player("Anna", bot="mine.py"), Player("Bo", bot="mine")]) == [None, None]
    with pytest.raises(KnobelnError, match="No seat"):
        seated_bots(players, ["mine.py", "other.py"])
    assert not Path("ran").exists()


def test_files_of_one_name_are_told_apart_by_their_folders():
    files = [f"teams/winter-contest-2026-by-{team}/src/bot.py" for team in ("anna", "bo", "cleo", "bo")]
    names = [player.name for player in computer_players([*files, "other/mine.py"])]
    assert names == ["Anna Bot", "Bo Bot", "Cleo Bot", "Bo Bot 2", "Mine"]


def test_files_of_one_name_find_their_seats_by_their_folders_or_else_in_order():
    files = [answering("'roll'", "old/expert.py"), answering("'hold 3'", "new/expert.py")]
    numbered = [Player(name, bot="py-expert") for name in ("Expert", "Expert 2")]
    for players, options in (computer_players(files), files[::-1]), (numbered, files):
        assert [str(bot_move(bot, THROWN)) for bot in seated_bots(players, options)] == ["roll", "hold 3"]


@pytest.mark.parametrize("file", ["Søren's bot: v=2.py", "x" * 40 + ".py", "__.py", "李明.PY"])
def test_any_file_name_makes_a_name_and_a_label_that_a_log_allows(file):
    for player in new_game(computer_players([file] * 4)).players:
        assert re.fullmatch("py-[a-z0-9_-]{0,21}", player.bot)
