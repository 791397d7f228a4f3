"""What was changed is always told, and no change of names wins a claim."""

import random
import re
import shutil
from pathlib import Path

import pytest

from knobeln_events import (
    Box,
    Clear,
    Correct,
    CorrectExtra,
    End,
    EnterDice,
    EnterPoints,
    Rename,
    Reopen,
    Resign,
    Score,
    Swap,
    Undo,
    Write,
    legal_moves,
    new_game,
)
from knobeln_events.game.rules import KNOBELN
from knobeln_events.verify.changes import Changes
from knobeln_events.verify.changes import changes as account
from tests.helpers import (
    AMERICAN_GAME,
    COPIED_PAD,
    DATA,
    FREE_PAD,
    SCANDINAVIAN_GAME,
    TWO,
    play,
    played,
    random_pad,
    receipt_at,
)

from .games import logged, pad_moves

LATE, SWAPPED = (DATA / "disputes" / f"pad-{name}.jsonl" for name in ("corrected-late", "names-swapped"))
FULL = pad_moves(20, 9)  # lines 2 to 27, and Anna wins


def pad(*moves, **settings):
    logged("pad", ["Anna", "Bo"], moves, pad=True, **settings)
    return "pad"


@pytest.mark.parametrize(
    ("moves", "changes", "earlier"),
    [
        ([*FULL, End()], [], None),
        ([*FULL, Correct("Bo", Box.CHANCE, 30)], [28], ["Anna"]),
        ([*FULL, Correct("Bo", Box.CHANCE, 20)], [28], ["Anna"]),
        ([*FULL, Correct("Bo", Box.CHANCE, 19)], [28], None),
        ([*FULL, Correct("Bo", Box.CHANCE, 30), Undo()], [28, 29], None),
        ([*FULL, Undo(), EnterPoints(Box.CHANCE, 30)], [28], ["Anna"]),
        ([*FULL, Rename("Anna", "Anne")], [28], None),
        ([*FULL, Rename("Anna", "Anne"), Correct("Bo", Box.CHANCE, 30)], [28, 29], ["Anna"]),
        ([*FULL, Swap("Anna", "Bo")], [28], ["Anna"]),
        ([*FULL, End(), Reopen(), Clear("Bo", Box.ONES), Write("Bo", Box.ONES, 1)], [29, 30], None),
        ([*FULL[:2], Resign(), Undo(), *FULL[2:]], [], ["Bo"]),
        ([EnterDice((1, 2, 3, 4, 6)), Undo(), Write("Bo", Box.ONES, 1), Undo()], [5], None),
    ],
)
def test_the_lines_that_change_something_and_who_had_won(knobeln, moves, changes, earlier):
    (verdict,) = knobeln("verify", pad(*moves), "--json").json
    assert (verdict["changes"], verdict["earlier_winners"]) == (changes, earlier)


@pytest.mark.parametrize("command", ["verify", "replay", "audit"])
def test_a_changed_winner_is_told(knobeln, command):
    for log, change in (LATE, "corrected from 0 to 40"), (SWAPPED, "name is corrected to anna"):
        ran = knobeln(command, log)
        told = ran.out.partition(
            "CHANGED after play had ended. At line 27 it was: Anna 67, Bo 62. Won by Anna."
        )
        assert (ran.code, change in told[2]) == (0, True)


def test_a_resignation_that_was_taken_back_is_told(knobeln):
    assert (
        "Won by Bo.\n    line 5: Taken back: Anna resigns."
        in knobeln("verify", pad(*FULL[:2], Resign(), Undo())).out
    )


def test_a_taken_back_box_is_told_in_a_game_with_throws(knobeln):
    assert "Taken back: Bo scores" in knobeln("verify", DATA / "receipt-taken-back.jsonl").out


@pytest.mark.parametrize(
    ("change", "decides"),
    [(Correct("Bo", Box.ONES, 5), False), (Correct("Bo", Box.SIXES, 30), True), (Swap("Anna", "Bo"), True)],
)
def test_a_change_just_before_the_last_box_hides_nothing(knobeln, change, decides):
    said = knobeln("verify", pad(*FULL[:-1], change, FULL[-1])).out
    assert ("DECIDES who wins" in said, "line 27: " in said) == (decides, True)


LS, YA = Box.LARGE_STRAIGHT, Box.YATZY


def with_changes(*changes, straights=(0, 0), chances=(30, 9)):
    """Both Large straights, the changes, and the other boxes. Without a change, Anna wins."""
    rest = [move for move in pad_moves(*chances) if move.box is not LS]
    return pad(*(EnterPoints(LS, points) for points in straights), *changes, *rest, End())


@pytest.mark.parametrize(
    ("straights", "changes", "lines"),
    [
        ((0, 0), [Correct("Bo", LS, 40)], [4]),
        ((0, 0), [Clear("Bo", LS), Write("Bo", LS, 40)], [4]),
        ((0, 0), [Undo(), EnterPoints(LS, 40)], [4]),
        ((40, 0), [Correct("Anna", LS, 0), Correct("Bo", LS, 40)], [4, 5]),
        ((40, 0), [Swap("Anna", "Bo"), Swap("Anna", "Bo")], []),
        ((40,), [Correct("Anna", LS, 40, to_player="Bo"), Write("Anna", LS, 0)], [3]),
        ((40,), [Clear("Anna", LS), Write("Bo", LS, 40), Write("Anna", LS, 0)], [3]),
        ((40,), [Correct("Anna", LS, 40, to_player="Bo"), Write("Anna", LS, 40)], []),
        ((40, 40), [Correct("Anna", LS, 0), Correct("Anna", LS, 40)], []),
        ((40, 40), [Clear("Anna", LS), Write("Anna", LS, 40)], []),
        ((0, 0), [Correct("Bo", LS, 40), Undo()], []),
        ((0, 0), [Correct("Anna", LS, 40)], []),
        ((), [Swap("Anna", "Bo"), EnterPoints(LS, 0), EnterPoints(LS, 0)], []),
    ],
)
def test_the_net_effect_decides_however_it_was_typed(knobeln, straights, changes, lines):
    said = knobeln("verify", with_changes(*changes, straights=straights)).out
    deciding = said.partition("DECIDES who wins. As first written, it is won by Anna.")[2]
    told = re.findall(r"^    line (\d+):", deciding.partition("Changed after")[0], re.M)
    assert (list(map(int, told)), "DECIDES" in said) == (lines, bool(lines))


@pytest.mark.parametrize(
    ("changes", "lines"),
    [
        (
            [Correct("Bo", Box.ONES, 5), Correct("Bo", Box.TWOS, 10), Correct("Anna", Box.ONES, 1)],
            ["27", "28"],
        ),
        ([Correct("Bo", Box.ONES, 1), Correct("Bo", YA, 50)], ["28"]),
    ],
)
def test_corrections_that_decide_together_are_told_together(knobeln, changes, lines):
    said = knobeln("verify", pad(*FULL[:-1], *changes, FULL[-1])).out
    assert re.findall(r"line (\d+):", said.partition("DECIDES")[2].partition("Changed after")[0]) == lines


def test_two_corrections_cannot_hide_each_other(knobeln):
    changes = [Correct("Bo", LS, 40), Correct("Bo", YA, 50)]
    said = knobeln("verify", pad(*FULL[:-1], *changes, FULL[-1])).out
    assert re.search("DECIDES.*\n.*line 27: .*\n.*line 28: ", said)


def test_an_early_resignation_that_is_taken_back_hides_no_correction(knobeln):
    log = pad(Resign(), Undo(), *FULL[:-1], Correct("Bo", YA, 50), FULL[-1])
    assert "DECIDES who wins" in knobeln("verify", log).out


@pytest.mark.parametrize("number", range(10))
def test_a_change_that_is_taken_back_at_once_decides_nothing(number):
    chance, history = random.Random(number), played(new_game(["Anna", "Bo"], pad=True, rules="american"))
    while not (game := history.game).over:
        (name, other), (box, to) = chance.sample(game.names, 2), chance.choices(game.rules.boxes, k=2)
        points = chance.choice(game.rules.possible_points(to))
        for slip in Correct(name, box, points, to), Correct(name, box, points, to, other), Swap(name, other):
            if play(history, slip) is None:
                play(history, Undo())
        play(history, chance.choice(legal_moves(game)[bool(game.card.jokers) :]))
    assert not any(change.decisive for change in account(history).made)


@pytest.mark.parametrize("number", range(10))
def test_any_pad_gets_an_account_that_names_other_winners_and_their_cause(number):
    history, _moves = random_pad(number, rules="american", free=True, resign=number > 6)
    for end in (history.until(line.number) for line, old, new in history.walk() if new.over > old.over):
        found = account(end) or Changes()
        during_play = [c for c in found.made if not found.overturned or c.entry.line < found.overturned.line]
        assert bool(found.otherwise) == any(change.decisive for change in during_play)
        assert found.otherwise != end.game.winners


def test_a_take_back_in_a_game_with_throws_is_never_said_to_decide(knobeln):
    def turn(box):
        return [EnterDice((1, 2, 2, 4, 6)), Score(box)]

    slip = [*turn(Box.CHANCE), EnterDice((6, 6, 6, 6, 6)), Score(YA), Undo(), Undo(), *turn(Box.CHANCE)]
    rest = [move for box in KNOBELN.boxes[:-1] for move in turn(box) * 2]
    logged("log", ["Anna", "Bo"], slip + rest, real_dice=True)
    said = knobeln("verify", "log").out
    assert ("Taken back: Bo scores 50" in said, "DECIDES" in said) == (True, False)


def test_a_small_change_during_play_is_not_blamed_for_one_after_it(knobeln):
    log = pad(*FULL[:-1], Correct("Bo", YA, 50), Correct("Bo", YA, 0), FULL[-1], Correct("Bo", YA, 50))
    said = knobeln("verify", log).out
    assert ("CHANGED after play" in said, "DECIDES" in said) == (True, False)


def test_copying_a_sheet_changes_nothing_until_it_is_closed(knobeln):
    (verdict,) = knobeln("verify", COPIED_PAD, "--json").json
    assert (verdict["changes"], verdict["earlier_winners"]) == ([], None)
    assert "out of turn" not in knobeln("audit", COPIED_PAD).out
    shutil.copy(COPIED_PAD, "sheet")
    knobeln("resume", "sheet", "--reopen", moves="correct Mama:extra=0\n")
    (verdict,) = knobeln("verify", "sheet", "--json").json
    assert (verdict["changes"], verdict["earlier_winners"]) == ([30, 31], ["Mama"])


def test_a_flood_of_corrections_does_not_bury_the_one_that_matters(knobeln):
    flood = [Correct("Anna", Box.ONES, 1 + n % 2) for n in range(20)]
    said = knobeln("verify", pad(*FULL, *flood, Correct("Bo", Box.CHANCE, 30), *flood)).out
    assert ("line 48: Bo's Chance" in said, "35-47, 49-68." in said) == (True, True)


@pytest.mark.parametrize(
    ("changes", "contradictions"),
    [
        ([Correct("Anna", Box.CHANCE, 30)], 1),
        ([Correct("Anna", Box.CHANCE, 30), Correct("Anna", Box.CHANCE, 29)], 2),
        ([Correct("Anna", Box.CHANCE, 6, Box.SIXES)], 0),
        ([Correct("Anna", Box.CHANCE, 12, Box.SIXES, "Bo")], 1),
        ([Clear("Anna", Box.CHANCE), Write("Anna", Box.CHANCE, 30)], 1),
        ([Clear("Anna", Box.CHANCE), Write("Anna", Box.CHANCE, 16)], 0),
        ([EnterPoints(Box.CHANCE, 9), Correct("Bo", Box.CHANCE, 30)], 0),
    ],
)
def test_a_correction_that_contradicts_noted_dice(knobeln, changes, contradictions):
    said = knobeln("verify", pad(EnterDice((1, 2, 3, 4, 6)), Score(Box.CHANCE), *changes)).out
    assert said.count("CONTRADICTS the noted dice: 1 2 3 4 6 scores") == contradictions


@pytest.mark.parametrize(
    ("line", "outcome"), [(None, "undecided"), (27, "refuted"), (29, "refuted"), (30, "holds"), (31, "holds")]
)
def test_a_name_that_has_fitted_two_seats_needs_a_receipt(knobeln, line, outcome):
    receipt = ["--receipt", receipt_at(SWAPPED, line)] if line else []
    (verdict,) = knobeln("verify", SWAPPED, "--claim=Bo:rank=1", *receipt, "--json").json
    assert (verdict["sound"], verdict["claims"][0]["outcome"]) == (True, outcome)


@pytest.mark.parametrize(
    ("line", "outcome"), [(None, "undecided"), (27, "holds"), (28, "undecided"), (29, "holds")]
)
def test_a_swap_counts_as_a_rename(knobeln, line, outcome):
    log = pad(*FULL, Swap("Anna", "Bo"), Swap("Anna", "Bo"))
    receipt = ["--receipt", receipt_at(log, line)] if line else []
    assert (
        knobeln("verify", log, "--claim=anna=20", *receipt, "--json").json[0]["claims"][0]["outcome"]
        == outcome
    )


def test_extra_points_are_claimed_and_shown(knobeln):
    moves = [Write("Anna", Box.YATZY, 50), Write("Anna", Box.CHANCE, 30), CorrectExtra("Anna", 100)]
    (verdict,) = knobeln("verify", pad(*moves, rules="american"), "--claim=Anna:extra=100", "--json").json
    assert (verdict["rules"], verdict["extra"], verdict["changes"]) == (
        "american",
        {"Anna": 100, "Bo": 0},
        [4],
    )
    assert [verdict["claims"][0][key] for key in ("outcome", "actual", "lines")] == ["undecided", 100, [4]]
    told = knobeln("audit", AMERICAN_GAME, "--json").json
    assert any(player["extra"] for player in told["players"])
    for player in told["players"]:
        turns = [turn for turn in told["turns"] if turn["player"] == player["name"]]
        assert (sum(turn["extra"] for turn in turns), turns[-1]["total"]) == (
            player["extra"],
            player["total"],
        )
        assert knobeln("verify", AMERICAN_GAME, f"--claim={player['name']}:extra={player['extra']}").code == 0


def test_house_rules_are_named_and_told(knobeln):
    Path("ours.toml").write_text('name = "Ours"\nbonus = 37\n[boxes]\nyatzy = "50+all"\nchance = false\n')
    knobeln(
        "play", "Anna", "Bo", "--pad", "--rules=ours.toml", "--log=pad", moves="dice 6 6 6 6 6\nscore yatzy\n"
    )
    house = {"name": "Ours", "bonus": 37, "boxes": {"yatzy": "50+all", "chance": False}}
    assert (
        knobeln("verify", "pad", "--json").json[0]["house"]
        == knobeln("audit", "pad", "--json").json["house"]
        == house
    )
    for command in "verify", "audit":
        said = knobeln(command, "pad").out
        assert all(
            words in said for words in ("House rules: Ours", "bonus of 37", "Chance (not on the card)")
        )
    assert re.search("Rule: five alike: 50 .*\n  6 6 6 6 6 scores 80", said)
    assert [knobeln("verify", "pad", f"--claim=Anna:{box}=80").code for box in ("yatzy", "chance")] == [0, 2]


def test_a_box_of_other_rules_decides_nothing(knobeln):
    assert knobeln("verify", TWO, "--claim=Anna:one_pair=12").code == 2
    assert (
        "rules have no One pair" in knobeln("verify", TWO, SCANDINAVIAN_GAME, "--claim=Anna:one_pair=12").out
    )
    assert "Round 15" in knobeln("replay", SCANDINAVIAN_GAME, "--round=15").out


@pytest.mark.parametrize(
    "arguments",
    [
        ("verify", FREE_PAD),
        ("replay", FREE_PAD),
        ("verify", COPIED_PAD),
        ("audit", AMERICAN_GAME, "--player=Bo"),
    ],
    ids=["verify", "replay", "copied", "audit"],
)
def test_what_people_read_of_format_3(knobeln, snapshot, arguments):
    command, log, *options = arguments
    assert knobeln(command, shutil.copy(log, "log"), *options).out == snapshot
