"""A sealed version prevails, whatever a sore loser does with a copy."""

import json
import shutil
from itertools import permutations
from pathlib import Path

import pytest
from msgspec.structs import replace

from knobeln_cli.userdata import own_key
from knobeln_events import Box, Clear, Correct, End, EnterDice, Hold, Reopen, Score, new_game
from knobeln_events.game.new_game import amended
from knobeln_events.game.rules import KNOBELN
from knobeln_events.line import KEEPER, fingerprint, line_text
from tests.helpers import DATA, TWO, fields_of, key_of, lines_of, play, played, receipt_at, saved, written

from .games import logged, pad_moves

PLAYED, OTHER = "as-played", "other-ending"


@pytest.fixture(autouse=True)
def samples(home):
    for file in (DATA / "sealed").iterdir():
        shutil.copy(file, file.stem)


@pytest.fixture
def totals(knobeln):
    return lambda *files: {p["name"]: p["best"] for p in knobeln("stats", *files, "--json").json["players"]}


def sealed(history, key=None):
    last = history.lines[-1]
    history.lines[-1] = replace(
        last, signatures={KEEPER: (key or key_of("laptop")).sign(line_text(last.hash))}
    )
    return history


def pad(key=None, names=("Anna", "Bo")):
    start = amended(new_game(names, pad=True), keeper=(key or key_of("laptop")).public)
    return sealed(played(start, [*pad_moves(20, 9), End()]), key)


def gone_on(history, *moves):
    history = history.copy()
    assert [play(history, move) for move in moves] == [None] * len(moves)
    return history


def files(**histories):
    return [saved(Path(name), history) for name, history in histories.items()]


def test_a_verdict_names_the_keeper_and_the_seal(knobeln):
    keeper = fingerprint(fields_of(Path(PLAYED))[0]["keeper"])
    found = knobeln("verify", PLAYED, OTHER, TWO, "missing", "--json").json
    assert [(v["keeper"], v["sealed"]) for v in found] == [
        (keeper, True),
        (keeper, False),
        *[(None, False)] * 2,
    ]
    assert f"Kept and sealed by another machine ({keeper})." in knobeln("verify", PLAYED).out
    assert (
        f"Kept by another machine ({keeper}), its first line says, but not sealed."
        in knobeln("verify", OTHER).out
    )
    assert "Kept and sealed by this machine" in knobeln("verify", *files(own=pad(own_key()))).out
    assert knobeln("verify", "forged-throw", "--json").json[0]["fault"]["kind"] == "dice"


def test_a_verdict_says_what_the_seal_proves(knobeln):
    fresh, paper, bare = (knobeln("verify", f).out for f in [PLAYED, *files(a=pad(), b=pad().until(27))])
    assert ("drew each throw" in fresh, "real dice" in fresh, "knobeln id" in fresh) == (True, False, True)
    assert ("wrote every line" in paper, "drew" in paper, "real dice" in paper) == (True, False, True)
    assert ("wrote every line" in bare, "With no seal" in bare, "real dice" in bare) == (False, True, True)


def test_a_pad_that_its_keeper_sealed_again_with_other_winners_is_for_the_players_to_judge(knobeln, support):
    game = pad()
    again = sealed(gone_on(game, Reopen(), Correct("Bo", Box.CHANCE, 30), End()))
    both = files(first=game, again=again)
    assert (support(*both), "Only the players" in knobeln("verify", *both).out) == (["undecided"] * 2, True)
    assert support(*both, "--receipt", again.receipt) == ["ruled_out", "played"]


def test_the_sealed_ending_prevails(knobeln, support, totals, solution):
    assert (support(PLAYED, OTHER), support(OTHER, PLAYED)) == (
        ["played", "ruled_out"],
        ["ruled_out", "played"],
    )
    assert totals(OTHER, PLAYED) == totals(PLAYED) != totals(OTHER)
    assert "It has the seal of the machine that kept the game" in knobeln("verify", OTHER, PLAYED).out
    assert "supports as-played" in knobeln("report", OTHER, PLAYED, "--out", "page.html").out
    assert support("page.html") == ["ruled_out", "played"]
    assert "Kept and sealed by one machine" in Path("page.html").read_text(encoding="utf-8")


def test_a_copy_without_its_seal_takes_nothing_from_the_sealed_one(knobeln, support):
    *lines, end = lines_of(Path(PLAYED))
    bare = {key: value for key, value in json.loads(end).items() if key != "signatures"}
    stripped = written(Path("a-stripped"), [*lines, json.dumps(bare).encode()])
    assert support(stripped, OTHER) == ["undecided", "undecided"]
    assert "The sealed log would settle it" in knobeln("verify", stripped, OTHER).out
    assert support(stripped, OTHER, PLAYED) == ["played", "ruled_out", "played"]
    assert "supports as-played" in knobeln("verify", stripped, OTHER, PLAYED).out


def test_a_receipt_against_the_seal_leaves_it_undecided(knobeln, support):
    ours, theirs = (f"--receipt={receipt_at(file, 0)}" for file in (PLAYED, OTHER))
    assert support(PLAYED, OTHER, theirs) == ["undecided", "undecided"]
    assert "the seal to another" in knobeln("verify", PLAYED, OTHER, theirs).out
    assert support(PLAYED, OTHER, theirs, ours) == ["played", "ruled_out"]


def test_two_sealed_versions_blame_no_player_called_keeper(knobeln):
    game = pad(names=["keeper", "Bo"])
    other = sealed(gone_on(game.until(27), Correct("Bo", Box.CHANCE, 30), End()))
    both = files(one=game, two=other)
    found = knobeln("verify", *both, "--json").json
    assert [(v["support"], v["diverges"]["signed_by"]) for v in found] == [("undecided", [])] * 2
    said = knobeln("verify", *both).out
    assert ("sealed more than one version" in said, "nobody is blamed" in said) == (True, True)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([Correct("Bo", Box.CHANCE, 30), End()], ["played", "ruled_out"]),
        ([Correct("Bo", Box.CHANCE, 19), End()], [None, None]),
        ([Clear("Bo", Box.CHANCE)], [None, None]),
    ],
)
def test_reopening_a_copy_replaces_no_sealed_ending(knobeln, support, totals, changes, expected):
    game = pad()
    both = files(kept=game, reopened=gone_on(game, Reopen(), *changes))
    assert (support(*both), totals(*both)) == (expected, {"Anna": 20, "Bo": 9})
    assert knobeln("verify", *both, "--claim=Bo=9", "--json").json[1]["claims"][0]["ruling"] == "holds"


def test_a_version_is_sealed_by_any_of_its_copies(support):
    game = pad()
    fork = gone_on(game.until(27), Correct("Bo", Box.CHANCE, 30), End())
    assert support(*files(a=game, b=gone_on(game, Reopen()), c=fork)) == ["played", "played", "ruled_out"]


def test_reopening_it_in_two_ways_does_not_void_it(support, totals):
    game = pad()
    a, b = (gone_on(game, Reopen(), Correct("Bo", Box.CHANCE, points), End()) for points in (18, 19))
    for order in permutations(files(kept=game, a=a, b=b)):
        assert support(*order) == ["played" if file.name == "kept" else "ruled_out" for file in order]
    assert totals("a", "b", "kept") == {"Anna": 20, "Bo": 9}


def test_the_keepers_own_correction_prevails_over_anothers(support, totals):
    game = pad()
    a, b = (gone_on(game, Reopen(), Correct("Bo", Box.CHANCE, points), End()) for points in (18, 19))
    three = files(first=game, corrected=sealed(a), other=b)
    assert (support(*three), totals(*three)["Bo"]) == ([None, "played", "ruled_out"], 18)


def test_a_verdict_says_when_the_ranks_can_no_longer_change(knobeln):
    moves = [move for box in KNOBELN.boxes for move in [EnterDice((1, 2, 2, 4, 6)), Score(box)] * 2][:-1]
    last_throws = [Hold(()), EnterDice((6, 6, 6, 6, 5))] * 2
    for file, more in ("open", []), ("settled", last_throws):
        logged(file, ["Anna", "Bo"], moves + more, real_dice=True, jokers=0)
    assert "no longer" not in knobeln("verify", "open").out
    assert "The ranks can no longer change, so it is won by Bo." in knobeln("verify", "settled").out
    assert knobeln("verify", "settled", "--json").json[0]["winners"] == []
