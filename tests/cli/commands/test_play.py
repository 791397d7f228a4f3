"""Games with piped moves."""

import re
from pathlib import Path

import pytest

from knobeln_events import audit
from knobeln_events.game.rules import KNOBELN
from tests.helpers import FORGED, REAL, SETTINGS, TWO, fields_of, lines_of, moves_of, rechained, written

GAME = ("play", "Anna", "Bo", "--seed", "jul")
LOG = Path("game.jsonl")


@pytest.mark.parametrize("log", SETTINGS, ids=lambda log: log.stem)
def test_moves_give_their_log_byte_for_byte(knobeln, snapshot, log):
    # A new game with real dice has a random id.
    start = (
        ["resume", written(LOG, lines_of(log)[:1])] if log == REAL else ["play", *SETTINGS[log], "--log", LOG]
    )
    ran = knobeln(*start, moves=moves_of(log))
    assert (ran.code, ran.err, LOG.read_bytes()) == (0, "", log.read_bytes())
    assert ran.out == snapshot


def test_a_seeded_game_with_computer_players_is_the_same_everywhere(knobeln, solution, snapshot):
    knobeln("play", "--bot", "beginner", "--bot", "expert", "--seed", "jul", "--log", LOG)
    assert LOG.read_text("utf-8") == snapshot


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").rstrip().encode(),
        lambda text: text.upper().replace(" ", " \t ").replace("\n", "  \n\n# a comment\n ").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("large_straight", "große Straße  # æ").encode("cp1252"),
    ],
    ids=["Notepad", "CR", "untidy", "PowerShell", "Windows-1252"],
)
def test_piped_moves_may_be_saved_in_any_usual_way(knobeln, resave):
    knobeln(*GAME, "--log", LOG, moves=resave(moves_of(TWO)))
    assert LOG.read_bytes() == TWO.read_bytes()


def test_refusals_say_why_and_log_nothing(knobeln, snapshot):
    third = "roll\n6\n11\n"
    scripts = [
        *("score", "²", "ch", "undo", "dice 12345", "hint"),
        *(
            f"roll\n{move}"
            for move in (
                "666",
                "7",
                "12356",
                "hold",
                "hold x",
                "joker 1 6",
                "joker 1",
                "score 6",
                "f",
                "undo",
            )
        ),
        *(third + move for move in ("roll", "joker 1 1", "joker 2 1", "joker 4 1\njoker 6 1")),
        "roll\nch\nroll\nch\nroll\nchance",
    ]
    told = []
    for number, script in enumerate(scripts):
        knobeln(*GAME, "--log", f"before-{number}", moves=script.rpartition("\n")[0])
        ran = knobeln(*GAME, "--log", f"{number}", moves=f"{script}\nroll\n")
        assert ran.code == 1
        assert f"knobeln resume {number}" in ran.err
        assert Path(f"{number}").read_bytes() == Path(f"before-{number}").read_bytes()
        told.append(ran.err.splitlines()[0])
    told.append(knobeln(*GAME, "--jokers", "0", moves=third + "joker 4 1").err.splitlines()[0])
    for script in (
        "roll",
        "1234",
        "12345\n12346",
        "12345\nr\n12345\nr\n12345\n12346",
        "12345\n11\n",
        "11345\n11\ndice 23456",
    ):
        told += knobeln("play", "A", "B", "--real-dice", moves=script).err.splitlines()[:1]
    assert "\n".join(told) + "\n" == snapshot


def test_leaving_mid_turn_and_resuming_by_default(knobeln, home):
    moves = moves_of(TWO).splitlines(keepends=True)
    left = knobeln(*GAME, moves="".join(moves[:6]) + "quit\nroll\n")
    saved = home / "games" / "anna-bo.jsonl"
    assert left.code == 0
    assert "knobeln resume anna-bo\n" in left.out
    assert audit(saved).history.receipt in left.out
    knobeln("play", *SETTINGS[REAL], moves=moves_of(REAL))  # newer, but finished
    assert knobeln("resume", moves="".join(moves[6:])).code == 0
    assert saved.read_bytes() == TWO.read_bytes()
    assert "Bo wins with 201" in knobeln("resume", "anna-bo").out
    assert knobeln("resume").code == 2


def test_resume_keeps_half_a_line_beside_the_log(knobeln):
    lines = lines_of(TWO)
    ran = knobeln("resume", written(LOG, [*lines[:3], lines[3][:30]]))
    assert "game.jsonl.fragment-1" in ran.out
    assert (lines_of(LOG), Path("game.jsonl.fragment-1").read_bytes()) == (lines[:4], lines[3][:30])


def test_resume_goes_on_from_a_faulty_log_only_in_a_new_file(knobeln):
    forged = lines_of(FORGED / "forged-points.jsonl")
    ran = knobeln("resume", written(LOG, forged), moves="3k")
    assert (ran.code, "line 13" in ran.err, "--log" in ran.err) == (1, True, True)
    assert knobeln("resume", LOG, "--log", "new.jsonl", moves="3k").code == 0
    assert (lines_of(LOG), lines_of(Path("new.jsonl"))) == (forged, lines_of(TWO)[:13])


def test_save_names_the_file_or_makes_a_copy_but_never_overwrites(knobeln):
    ran = knobeln(*GAME, "--log", LOG, moves="roll\nsave\nsave My Copy.jsonl\n6\nsave My Copy.jsonl")
    assert (ran.code, "game.jsonl" in ran.out, "exists already" in ran.err) == (2, True, True)
    assert lines_of(Path("My Copy.jsonl")) == lines_of(TWO)[:2]


@pytest.mark.parametrize(
    "arguments",
    [
        ["Ann", "ann"],
        [],
        list("ABCDE"),
        ["A", "B", "--seed", ""],
        ["A", "B", "--seed", "x", "--real-dice"],
        ["A", "B", "--jokers", "4"],
        ["A", "--bot", "genius"],
        ["A", "--bot", "missing.py"],
        ["A", "B", "--log", "taken"],
        ["A", "B", "--log", "no/folder"],
    ],
)
def test_a_game_that_cannot_start_leaves_no_file(knobeln, tmp_path, arguments):
    Path("taken").write_text("mine")
    ran = knobeln("play", *arguments)
    assert (ran.code, ran.out, bool(ran.err)) == (2, "", True)
    assert (list(tmp_path.rglob("*.jsonl")), Path("taken").read_text()) == ([], "mine")
    assert {path.name for path in tmp_path.iterdir()} <= {"taken", "home"}


def test_names_are_shown_as_typed(knobeln):
    ran = knobeln("play", "[/x]", "李明", "{0}%s", moves="roll\nch\nroll\nch\nroll\ncard")
    assert all(f"{name} throws" in ran.out for name in ("[/x]", "李明", "{0}%s"))


def test_one_player_gets_a_computer_opponent_and_the_game_resumes(knobeln, solution):
    turns = [f"roll\n{box}\n" for box in KNOBELN.boxes]
    knobeln("play", "Club", "--seed", "x", "--log", "whole", moves="".join(turns))
    knobeln("play", "Club", "--seed", "x", "--log", LOG, moves="".join(turns[:5]))
    knobeln("resume", LOG, moves="".join(turns[5:]))
    assert fields_of(LOG)[0]["players"] == [{"name": "Club"}, {"name": "Club 2", "bot": "club"}]
    assert audit(LOG).history.game.finished
    assert LOG.read_bytes() == Path("whole").read_bytes()


def test_a_person_throws_real_dice_for_the_computer(knobeln, solution):
    ran = knobeln("play", "Anna", "--bot", "expert", "--real-dice", moves="12346\nch\n22221\n2")
    assert "Expert holds 2 2 2 2.\nExpert throws 2 2 2 2 2.\nExpert scores 50 in Yatzy." in ran.out


def test_a_seat_of_an_unknown_level_is_played_by_hand(knobeln):
    start = fields_of(TWO)[0]
    start["players"][0]["bot"] = "genius"
    ran = knobeln("resume", written(LOG, rechained([start])), moves="roll\nch")
    assert (ran.code, "no level genius" in ran.out, audit(LOG).history.game.totals) == (0, True, (17, 0))


def test_a_hint_gives_the_expected_final_total(knobeln, solution):
    ran = knobeln("play", "A", "B", "--real-dice", moves="66666\nya\n12346\nch\n13356\nhint")
    best = knobeln("advise", "13356", "--filled", "yatzy", "--json").json[0]
    assert re.search(rf"^{best['move']} .*% +{50 + best['expected']:.1f} +0.0", ran.out, re.M)


def test_a_hint_judges_ones_own_idea_without_playing_it(knobeln, solution):
    ran = knobeln(*GAME, "--log", LOG, moves="roll\nhint ya\nhint 66")
    assert re.search(r"^Yatzy .*your move", ran.out, re.M)
    assert ("only one 6" in ran.err, lines_of(LOG)) == (True, lines_of(TWO)[:2])
    assert "A hint judges" in knobeln(*GAME, moves="roll\nhint undo").err


def test_a_bot_file_plays_and_must_be_given_again_to_resume(knobeln):
    Path("my bot.py").write_text("def choose(view):\n    return view.moves[0]\n")
    ran = knobeln("play", "Anna", "--bot", "my bot.py", "--log", LOG, moves="roll\nch")
    assert "knobeln resume game.jsonl --bot 'my bot.py'" in ran.out
    refused = knobeln("resume", LOG, moves="roll\nya")
    assert (refused.code, "never runs code" in refused.err) == (2, True)
    assert knobeln("resume", LOG, "--bot", "expert").code == 2
    assert "in Twos" in knobeln("resume", LOG, "--bot", "my bot.py", moves="roll\nya").out


@pytest.mark.parametrize("body", ["return 'undo'", "1 / 0"])
def test_a_failing_bot_stops_with_the_game_saved(knobeln, body):
    Path("bot.py").write_text(f"def choose(view):\n    {body}\n")
    ran = knobeln("play", "Anna", "--bot", "bot.py", "--log", LOG, moves="roll\nch")
    assert (ran.code, "The bot" in ran.err, "--bot bot.py" in ran.err, len(lines_of(LOG))) == (
        2,
        True,
        True,
        4,
    )


def test_resume_offers_a_clean_copy_of_a_mailed_log(knobeln):
    mailed = [b"Hi Bo,\n", *(b"> " + line for line in lines_of(TWO)[:2])]
    ran = knobeln("resume", written(LOG, mailed), moves="6")
    assert (ran.code, "--log NEW.jsonl" in ran.err) == (2, True)
    assert knobeln("resume", LOG, "--log", "new.jsonl", moves="6").code == 0
    assert (lines_of(LOG), lines_of(Path("new.jsonl"))) == (mailed, lines_of(TWO)[:4])


def test_only_a_bare_dash_is_standard_input(knobeln):
    written(Path("-"), lines_of(TWO)[:2])
    assert knobeln("resume", "-", moves=b"".join(lines_of(TWO)[:2])).code == 2
    assert (knobeln("resume", "./-", moves="6").code, lines_of(Path("-"))) == (0, lines_of(TWO)[:4])
