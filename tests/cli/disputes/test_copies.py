"""One ruling on several copies, whatever a loser adds to them."""

import shutil
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knobeln_cli.disputes import verdicts
from knobeln_cli.disputes.copies import verify_files
from knobeln_events import (
    Box,
    Clear,
    Correct,
    End,
    KnobelnError,
    Rename,
    Reopen,
    Resign,
    Roll,
    Score,
    Swap,
    new_game,
)
from knobeln_events.game.rules import KNOBELN
from knobeln_events.log import encode
from knobeln_events.unwrap import log_link
from knobeln_events.verify.copies import weigh
from tests.helpers import DATA, lines_of, live_players, play, played, receipt_at, saved, written

from .games import logged, pad_moves

RECEIPT = "--receipt=7a80d6a0-7aa45d69-45390aee-f7c7a4f7"
PADS, LIVES = ("pad-as-played", "pad-corrected-late"), ("live-as-played", "live-fork")


@pytest.fixture(autouse=True)
def disputes(home):
    for file in (DATA / "disputes").iterdir():
        shutil.copy(file, file.stem)


@pytest.fixture
def rulings(knobeln):
    return lambda *arguments: [v["claims"][0]["ruling"] for v in knobeln("verify", *arguments, "--json").json]


@pytest.fixture
def records(knobeln):
    def ask(*files):
        found = knobeln("stats", *files, "--json").json
        everyone = found["players"] + found["unfinished_only"]
        return {p["name"]: (p.get("wins", 0), p.get("games", 0), p["disputed"]) for p in everyone}

    return ask


def live_game(names=("Anna", "Bo")):
    """Each turn is two lines, and the last line is the end."""
    turns = [move for box in KNOBELN.boxes for _name in names for move in (Roll(), Score(box))]
    return played(new_game(live_players(names)), turns)


def forked(history, line, *moves):
    """What the mover can add after a line, with nobody else's key."""
    fork, mover = history.until(line), history.until(line).game.player
    for move in moves:
        assert play(fork, move) is None
    others = (each for each in fork.lines[line:] if set(each.signatures or ()) - {mover})
    return fork.until(next((each.number - 1 for each in others), 999))


@pytest.mark.parametrize(
    "arguments",
    [
        (*PADS, "--claim=Bo:rank=1", "--claim=Anna=67", "--claim=Bo=5"),
        (*PADS, RECEIPT, "--claim=Bo:rank=1"),
        (*LIVES, "--claim=Bo:rank=2"),
    ],
    ids=["undecided", "receipt", "signatures"],
)
def test_the_ruling_in_words(knobeln, snapshot, arguments):
    ran = knobeln("verify", *arguments)
    assert (ran.code, ran.out) == (1, snapshot)
    assert ran.out.count("The claim Bo:rank") == 1


def test_a_receipt_decides_between_pads(support, rulings):
    assert support(*PADS) == ["undecided", "undecided"]
    assert support(*PADS, RECEIPT) == ["played", "ruled_out"]
    assert support(*PADS, "--receipt", receipt_at(PADS[0], 27)) == ["undecided", "undecided"]
    assert rulings(*PADS, "--claim=Anna:rank=1") == ["undecided", "undecided"]
    assert rulings(*PADS, "--claim=Anna:rank=1", RECEIPT) == ["holds", "holds"]
    assert rulings(*PADS, "--claim=Anna=67") == ["holds", "holds"]


def test_a_resignation_in_a_private_copy_erases_no_game(knobeln, support, records):
    assert support(*LIVES) == ["played", "ruled_out"]
    assert [v["diverges"]["blamed"] for v in knobeln("verify", *LIVES, "--json").json] == [["Bo"], ["Bo"]]
    assert records(*LIVES) == records(LIVES[0])
    assert "which the evidence supports" in knobeln("stats", *LIVES).err


def test_a_receipt_from_before_the_fork_does_not_shield_it(support):
    assert support(*LIVES, "--receipt", receipt_at(LIVES[1], 30)) == ["played", "ruled_out"]


def test_a_receipt_against_the_signatures_decides_nothing(knobeln, support):
    from_the_fork = "--receipt", receipt_at(LIVES[1], 31)
    assert support(*LIVES, *from_the_fork) == ["undecided", "undecided"]
    assert "signatures to another" in knobeln("verify", *LIVES, *from_the_fork).out


@pytest.mark.parametrize(("moves", "blamed"), [([Roll()], []), ([Roll(), Score(Box.CHANCE)], ["Bo"])])
def test_a_real_resignation_stands_against_an_unsigned_throw(knobeln, records, moves, blamed):
    game = played(new_game(live_players(["Anna", "Bo"])), [Roll(), Score(Box.CHANCE), Resign()])
    files = saved(Path("played"), game), saved(Path("fork"), forked(game, 3, *moves))
    found = knobeln("verify", *files, "--json").json
    assert [(v["support"], v["diverges"]["blamed"]) for v in found] == [
        ("played", blamed),
        ("ruled_out", blamed),
    ]
    assert records(*files) == {"Anna": (1, 1, 0), "Bo": (0, 1, 0)}


def test_forks_that_nobody_else_signed_are_undecided(knobeln, records):
    game = live_game().until(4)
    files = [saved(Path(box), forked(game, 4, Score(box))) for box in (Box.ONES, Box.TWOS)]
    said = knobeln("verify", *files).out
    assert ["UNDECIDED" in said, "versions: Bo." in said, "a longer copy" in said] == [True] * 3
    assert records(*files) == {"Anna": (0, 0, 1), "Bo": (0, 0, 1)}


def test_versions_that_everyone_signed_are_undecided():
    start = new_game(live_players(["Anna", "Bo"]))
    both = [played(start, [Roll(), Score(box)] * 2) for box in (Box.ONES, Box.TWOS)]
    found = weigh(both)
    assert (found.played, found.blamed, found.agreed) == (None, ["Anna", "Bo"], 2)
    assert weigh(both, [both[1].receipt]).played == 1
    assert weigh([*both, forked(both[0], 2, Resign())]).played is None  # each beats only the fork


GAMES = {count: live_game(["Anna", "Bo", "Cleo"][:count]) for count in (2, 3)}


@settings(max_examples=60)
@given(st.sampled_from([2, 3]), st.data())
def test_no_forks_or_pieces_in_any_order_unseat_the_game_that_was_played(count, data):
    game = GAMES[count]
    copies = [game]
    for round in data.draw(st.lists(st.integers(0, 12), min_size=1, max_size=6)):
        start = 2 * count * round + 3  # of Bo's turn
        moves = [[Resign()], [Roll(), Resign()], *[[Roll(), Score(Box.CHANCE)]] * (round < 12)]
        copies.append(forked(game, start, *data.draw(st.sampled_from(moves))))
    cuts = data.draw(
        st.lists(st.tuples(st.sampled_from(copies), st.integers(1, len(game.lines))), max_size=4)
    )
    copies = data.draw(st.permutations(copies + [copy.until(line) for copy, line in cuts]))
    found = weigh(copies)
    assert (copies[found.played].receipt, found.blamed) == (game.receipt, ["Bo"])
    for index, divergence in found.divergences.items():
        assert divergence.support == ("played" if game.line_with(copies[index].receipt) else "ruled_out")


@pytest.mark.parametrize("files", [PADS, LIVES])
def test_the_order_of_the_files_makes_no_difference(knobeln, files):
    lines = lines_of(Path(files[1]))
    files = *files, written(Path("piece"), lines[:20]), written(Path("faulty"), [*lines, lines[3]])
    said = set()
    for order in list(permutations(files))[::5]:
        ruling = knobeln("verify", *order, "--claim=Anna:rank=1").out.partition("Ruling on")[2]
        found = sorted(map(str, knobeln("verify", *order, "--json").json))
        said.add((ruling, *found, knobeln("stats", *order).out))
    assert len(said) == 1


def test_many_forks_are_named_but_not_told_one_by_one(knobeln, records):
    game = GAMES[2]
    files = [saved(Path(f"fork-{n}"), forked(game, 4 * n + 3, Resign())) for n in range(13)]
    said = knobeln("verify", *files, saved(Path("played"), game)).out
    assert ("supports played" in said, said.count("RULED OUT"), "supported: fork-9, " in said) == (
        True,
        3,
        True,
    )
    assert records(*files, "played") == records("played")


def test_a_shorter_piece_has_no_say(knobeln, rulings):
    piece = written(Path("piece"), lines_of(Path(PADS[0]))[:9])
    assert rulings(piece, PADS[0], "--claim=Anna=67") == ["holds", "holds"]
    assert rulings(piece, "--claim=Anna=67") == ["undecided"]
    assert "The copies agree. Anna 67, Bo 62." in knobeln("verify", piece, PADS[0]).out


def test_spoiling_a_copy_neither_hides_it_nor_displaces_a_sound_one(knobeln, support, records):
    spoiled = written(Path("a-spoiled"), [*lines_of(Path(LIVES[0])), lines_of(Path(LIVES[0]))[3]])
    assert support(spoiled, LIVES[1]) == ["played", "ruled_out"]
    assert records(spoiled, LIVES[1]) == {}
    assert records(spoiled, *LIVES) == records(LIVES[0])
    assert "agree as far as each is sound" in knobeln("verify", spoiled, LIVES[0]).out


@pytest.mark.parametrize(
    ("later", "diverges"),
    [
        ([Correct("Bo", Box.CHANCE, 30), End()], True),
        ([Swap("Anna", "Bo"), End()], True),
        ([Correct("Bo", Box.CHANCE, 30)], True),
        ([Swap("Anna", "Bo"), Rename("Anna", "Anne"), Rename("Bo", "Bob"), End()], True),
        ([Correct("Bo", Box.CHANCE, 30), End(), Reopen(), Clear("Anna", Box.CHANCE)], True),
        ([Clear("Anna", Box.CHANCE)], False),
        ([Correct("Bo", Box.CHANCE, 19), End()], False),
        ([Rename("Anna", "Anne"), End()], False),
    ],
)
def test_a_reopened_copy_with_other_winners_diverges_at_the_reopening(knobeln, later, diverges):
    logged("reopened", ["Anna", "Bo"], [*pad_moves(20, 9), End(), Reopen(), *later], pad=True)
    lines = lines_of(Path("reopened"))
    # The piece in between agrees with both, and must not tie them together.
    files = "reopened", written(Path("closed"), lines[:28]), written(Path("between"), lines[:29])
    found = knobeln("verify", *files, "--json").json
    expected = [(29, "undecided")] * 2 if diverges else []
    assert [(v["diverges"]["line"], v["support"]) for v in found if "diverges" in v] == expected
    assert ("Only the players can say" in knobeln("verify", *files).out) == diverges


def test_a_closed_pad_counts_beside_a_copy_that_was_reopened_and_left_open(knobeln, records, rulings):
    moves = [*pad_moves(20, 9), End(), Reopen(), Clear("Anna", Box.CHANCE)]
    history = logged("reopened", ["Anna", "Bo"], moves, pad=True)
    files = "reopened", saved(Path("closed"), history.until(28))
    assert records(*files) == {"Anna": (1, 1, 0), "Bo": (0, 1, 0)}
    assert rulings(*files, "--claim=Anna:rank=1") == ["holds", "holds"]
    assert rulings(*files, "--claim=Anna:rank=1", "--receipt", history.receipt) == ["undecided"] * 2
    assert rulings(*files, "--claim=Bo=9", "--receipt", history.receipt) == ["holds"] * 2
    assert "The copies agree. Anna 20, Bo 9. Won by Anna." in knobeln("verify", *files).out


def with_receipts(*codes):
    return [f"--receipt={code}" for code in codes]


def test_several_receipts_on_one_log(knobeln):
    early, late, wrong = receipt_at(PADS[0], 3), receipt_at(PADS[0], 27), receipt_at(PADS[1], 29)
    for codes in permutations([early, late]):
        ran = knobeln("verify", PADS[0], *with_receipts(*codes), "--claim=Anna=67", "--json")
        (found,) = ran.json
        assert found["receipts"] == [{"receipt": early, "line": 3}, {"receipt": late, "line": 27}]
        assert (ran.code, found["receipt_line"], found["receipt_totals"]["Anna"]) == (0, 27, 67)
    for codes in permutations([late, wrong]):
        ran = knobeln("verify", PADS[0], *with_receipts(*codes), "--claim=Anna=67", "--json")
        (found,) = ran.json
        assert (ran.code, found["receipt_line"], found["claims"][0]["outcome"]) == (1, 27, "undecided")
        assert found["receipts"][0] == {"receipt": wrong, "line": None}


@pytest.mark.parametrize(
    ("files", "lines", "expected"),
    [(PADS, (28, 28), ["undecided"] * 2), (LIVES, (31, 31), ["played", "ruled_out"])],
)
def test_receipts_for_different_versions_have_no_say(knobeln, support, files, lines, expected):
    both = with_receipts(*map(receipt_at, files, lines))
    assert support(*files, *both) == expected
    said = knobeln("verify", *files, *both).out
    assert said == knobeln("verify", *files, *both[::-1]).out
    assert "one of them is false" in said


def test_receipts_that_agree_decide_together(support):
    assert support(*PADS, *with_receipts(receipt_at(PADS[0], 3)), RECEIPT) == ["played", "ruled_out"]


@pytest.mark.parametrize("files", [PADS, LIVES, PADS[:1] * 2])
def test_a_receipt_that_matches_no_copy_is_in_the_ruling(knobeln, files):
    said = knobeln("verify", *files, "--receipt", "0" * 32).out.partition("Ruling on")[2]
    assert "matches NO sound line of any copy" in said


def test_a_change_that_both_copies_share_is_pinned_on_neither(knobeln):
    moves = pad_moves(20, 9)
    moves[4:4] = [Correct("Bo", Box.ONES, 2)]
    history = logged("mine", ["Anna", "Bo"], [*moves, End()], pad=True)
    fork = history.until(28)
    play(fork, Correct("Anna", Box.ONES, 3))
    said = knobeln("verify", "mine", saved(Path("theirs"), fork)).out
    assert "In every copy: Changed after it was written:\n    line 6: Bo's Ones" in said
    assert "theirs: Changed after it was written:\n    line 29: Anna's Ones" in said
    assert (said.count("line 6:"), "mine: Changed" in said) == (1, False)


def test_a_report_is_read_once_more_however_many_copies_it_carries(knobeln, monkeypatch):
    forks = [forked(GAMES[2], 4 * n + 3, Resign()) for n in range(6)]
    links = "".join(f'<a href="{log_link(encode(fork.lines))}">' for fork in forks)
    Path("page.html").write_text(f"<!doctype html>{links}")
    read, read_file = [], verdicts.read_file
    monkeypatch.setattr(verdicts, "read_file", lambda path: read.append(path.name) or read_file(path))
    assert len(knobeln("verify", "page.html", "--json").json) == 6
    assert read.count("page.html") == 2


def test_a_copy_that_changes_while_it_is_read_gets_no_ruling():
    def rewrite(done, total):
        if done == total:
            shutil.copy(*PADS)

    with pytest.raises(KnobelnError, match="changed while"):
        verify_files(list(map(Path, PADS)), [], [], rewrite)
