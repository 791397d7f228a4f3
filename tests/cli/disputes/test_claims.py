"""What `verify` answers to --claim and --receipt."""

import shutil
from pathlib import Path

import pytest

from knobeln_events import Box, Correct, End, EnterPoints, Rename, Resign, Roll, Score, Scored, Undo, audit
from tests.helpers import (
    DATA,
    FORGED,
    FOUR,
    LIVE,
    TWO,
    fields_of,
    lines_of,
    live_players,
    receipt_at,
    rechained,
    written,
)

from .games import logged, pad_moves, whole_pad

TURN = [Roll(), Score(Box.CHANCE)]


@pytest.fixture
def outcomes(knobeln):
    def ask(log, *claims, at=None):
        options = [f"--claim={claim}" for claim in claims]
        if at:
            options.append(f"--receipt={receipt_at(log, at)}")
        return [claim["outcome"] for claim in knobeln("verify", log, *options, "--json").json[0]["claims"]]

    return ask


@pytest.mark.parametrize(
    ("lines", "claim", "outcome", "actual"),
    [
        (None, "Anna=195", "holds", 195),
        (None, "anna = 196", "refuted", 195),
        (None, "Bo:full_house=25", "holds", 25),
        (None, "Bo:Große Straße=40", "holds", 40),
        (None, "Bo:lille-straight=30", "holds", 30),
        (None, "Bo:bonus=0", "holds", 0),
        (None, "Bo:bonus=35", "refuted", 0),
        (None, "Bo:rank=1", "holds", 1),
        (None, "Anna:rank=1", "refuted", 2),
        (None, "Cleo=0", "undecided", None),
        (13, "Anna:ones=3", "holds", 3),
        (13, "Anna:ones=4", "refuted", 3),
        (13, "Anna=3", "undecided", 3),
        (13, "Anna=195", "undecided", 3),
        (13, "Anna:bonus=0", "undecided", 0),
        (13, "Anna:yatzy=0", "undecided", None),
        (13, "Bo:rank=1", "undecided", None),
    ],
)
def test_claims(knobeln, lines, claim, outcome, actual):
    ran = knobeln("verify", written(Path("log"), lines_of(TWO)[:lines]), "--claim", claim, "--json")
    (ruling,) = ran.json[0]["claims"]
    assert (ruling["outcome"], ruling["actual"]) == (outcome, actual)
    assert (ran.code, ruling["holds"]) == ((0, True) if outcome == "holds" else (1, False))


@pytest.mark.parametrize(
    "option",
    ["--claim=Anna", "--claim==3", "--claim=A:pair=3", "--claim=A=²", "--receipt=1a2b", "--receipt="],
)
def test_a_malformed_question_is_wrong_usage(knobeln, option):
    assert knobeln("verify", TWO, option).code == 2


def test_rulings_in_words(knobeln, snapshot):
    shutil.copy(TWO, "two")
    shutil.copy(DATA / "receipt-taken-back.jsonl", "retyped")
    fixes = [Correct("Ana", Box.CHANCE, 19), Correct("Bo", Box.ONES, 2, Box.TWOS), Rename("Ana", "Anna")]
    pad = [EnterPoints(Box.CHANCE, 22), EnterPoints(Box.ONES, 2), *fixes]
    logged("pad", ["Ana", "Bo"], pad, pad=True)
    logged("resigned", ["Anna", "Bo"], [*TURN, Resign()], seed="jul")
    questions = [
        ["two", "--claim=Anna=195", "--claim=Anna=196", "--claim=Ana=195", "--claim=Cleopatra=1"],
        ["two", "--receipt", receipt_at(FOUR, 7), "--claim=Anna=195"],
        ["two", "--receipt", receipt_at(TWO, 7)[:-2] + "00"],
        ["retyped", "--receipt=f7197f6c-6a2a2607-2b0f1e87-cd0c5b52", "--claim=Bo=72", "--claim=Bo:ones=1"],
        ["pad", "--claim=Ana:chance=19"],
        ["pad", "--receipt", receipt_at("pad", 3)],
        ["resigned", "--claim=Anna:rank=1", "--claim=Anna=17", "--claim=Bo:ones=0"],
    ]
    said = "".join(knobeln("verify", *question).out for question in questions)
    assert said.replace(receipt_at("pad", 6), "(random)") == snapshot


def test_a_name_that_fits_two_players_decides_nothing(outcomes):
    start = fields_of(TWO)[0] | {"players": [{"name": "Anna"}, {"name": "anna"}]}
    log = written(Path("log"), rechained([start, *fields_of(TWO)[1:7]]))
    assert outcomes(log, "Anna:ones=3", "ANNA:ones=3") == ["holds", "undecided"]


def test_a_file_without_a_sound_line_decides_nothing(outcomes):
    assert outcomes(written(Path("junk"), [b"junk\n"]), "Anna=1") == ["undecided"]
    assert outcomes(written(Path("log"), [TWO.read_bytes().replace(b"jul", b"jan")]), "Anna=1") == [
        "undecided"
    ]


def test_a_fault_does_not_refute_what_comes_after_it(outcomes):
    assert outcomes(FORGED / "forged-points.jsonl", "Bo:three_of_a_kind=29") == ["undecided"]


def test_equal_totals_share_a_rank(outcomes):
    whole_pad("pad", Anna=20, Bo=20, Cleo=9)
    assert outcomes("pad", "Anna:rank=1", "Bo:rank=1", "Cleo:rank=3", "Cleo:rank=2") == [
        *["holds"] * 3,
        "refuted",
    ]


def test_a_receipt_names_its_line_and_claims_are_judged_there(knobeln, outcomes):
    ran = knobeln("verify", TWO, "--receipt", receipt_at(TWO, 7).upper().replace("-", " "), "--json")
    assert (ran.code, ran.json[0]["receipt_line"], ran.json[0]["cancelled"]) == (0, 7, [])
    assert outcomes(TWO, "Anna:ones=3", "Anna=195", at=7) == ["holds", "undecided"]


def test_a_receipt_from_another_log_decides_nothing(knobeln):
    ran = knobeln("verify", TWO, "--receipt", receipt_at(FOUR, 7), "--claim", "Anna=195", "--json")
    assert (ran.code, ran.json[0]["receipt_line"], ran.json[0]["claims"][0]["outcome"]) == (
        1,
        None,
        "undecided",
    )


@pytest.mark.parametrize(("line", "cancelled"), [(47, []), (51, [48, 49, 50, 51]), (53, [48, 49]), (55, [])])
def test_a_receipt_lists_the_lines_that_were_taken_back_later(knobeln, line, cancelled):
    log = DATA / "receipt-taken-back.jsonl"
    ran = knobeln("verify", log, "--receipt", receipt_at(log, line), "--json")
    assert (ran.code, ran.json[0]["cancelled"]) == (0, cancelled)
    assert ran.json[0]["receipt_totals"]["Bo"] == (72 if line == 51 else 46)


@pytest.mark.parametrize(("line", "cancelled"), [(3, [2]), (4, [4]), (5, []), (6, [6])])
def test_a_receipt_lists_the_lines_that_were_corrected_later(knobeln, line, cancelled):
    moves = [EnterPoints(Box.CHANCE, 22), EnterPoints(Box.CHANCE, 9)]
    moves += [Correct("Anna", Box.CHANCE, 19), Correct("Anna", Box.CHANCE, 18), Correct("Bo", Box.CHANCE, 8)]
    logged("pad", ["Anna", "Bo"], [*moves, Undo()], pad=True)
    assert (
        knobeln("verify", "pad", "--receipt", receipt_at("pad", line), "--json").json[0]["cancelled"]
        == cancelled
    )


def test_a_pad_is_judged_as_corrected_under_any_name_that_a_seat_has_had(knobeln, outcomes):
    fixes = [Rename("Ana", "Ann"), Correct("Ann", Box.CHANCE, 30), Rename("Ann", "Anna"), End()]
    logged("pad", ["Ana", "Bo"], [*pad_moves(10, 20), *fixes], pad=True)
    assert outcomes("pad", "Ana=30", "Ann=30", "Anna:rank=1", "Anna=10") == [*["holds"] * 3, "refuted"]
    assert outcomes("pad", "Anna=10", "Bo:rank=1", at=27) == ["holds", "holds"]
    (verdict,) = knobeln("verify", "pad", "--claim=Anna:chance=30", "--json").json
    assert (verdict["totals"], verdict["claims"][0]["lines"]) == ({"Anna": 30, "Bo": 20}, [29])


def test_a_resignation_settles_the_rank_and_the_card_of_the_one_who_left(knobeln, outcomes):
    logged("log", ["Anna", "Bo", "Cleo"], [*TURN * 3, Resign()], seed="jul")
    assert outcomes("log", "Anna:rank=3", "Anna:ones=0", "Anna=200") == ["holds", "refuted", "refuted"]
    assert set(outcomes("log", "Anna=17", "Bo:rank=1", "Bo:ones=0", "Bo=200")) == {"undecided"}
    logged("log", ["Anna", "Bo", "Cleo"], [*TURN, Resign(), Roll(), Score(Box.ONES), Resign()], seed="jul")
    assert outcomes("log", "Cleo:rank=1", "Anna:rank=2", "Cleo=200") == ["holds", "holds", "refuted"]
    assert knobeln("verify", "log", "--json").json[0]["resigned"] == ["Bo", "Anna"]


def test_a_live_claim_is_undecided_either_way_until_the_others_have_signed(outcomes):
    lines = audit(LIVE).history.lines
    event = next(line.event for line in lines if isinstance(line.event, Scored))
    confirmed = next(line.number for line in lines[1:] if "Cleo" in (line.signatures or ()))
    claims = f"Anna:{event.box}={event.points}", f"Anna:{event.box}={event.points + 1}"
    assert outcomes(written(Path("log"), lines_of(LIVE)[: confirmed - 1]), *claims) == ["undecided"] * 2
    assert outcomes(written(Path("log"), lines_of(LIVE)[:confirmed]), *claims) == ["holds", "refuted"]


def test_a_live_total_or_rank_needs_signatures_after_its_last_box(outcomes):
    game = audit(LIVE).history.game
    claims = f"Cleo={game.totals[2]}", f"Cleo:bonus={game.cards[2].bonus}", f"Anna:rank={game.ranks[0]}"
    assert outcomes(written(Path("log"), lines_of(LIVE)[:-1]), *claims) == ["undecided"] * 3
    assert outcomes(LIVE, *claims) == ["holds"] * 3
    assert outcomes(LIVE, *claims, at=len(lines_of(LIVE)) - 1) == ["holds"] * 3


def test_a_live_claim_needs_no_signature_from_a_player_who_has_resigned(outcomes):
    history = logged("log", live_players(["Anna", "Bo", "Cleo"]), [Resign(), *TURN, *TURN])
    bo, cleo = (f"{name}:chance={history.game.totals[seat]}" for seat, name in ((1, "Bo"), (2, "Cleo")))
    assert outcomes("log", bo, cleo, "Anna:rank=3") == ["holds", "undecided", "holds"]


def test_a_bonus_rests_on_the_upper_boxes_alone(knobeln):
    whole_pad("pad", Anna=20, Bo=9)
    (claim,) = knobeln("verify", "pad", "--claim=Anna:bonus=0", "--json").json[0]["claims"]
    assert (claim["outcome"], claim["lines"]) == ("holds", [2, 4, 6, 8, 10, 12])


def test_a_reason_says_when_it_means_the_receipts_line(knobeln):
    said = knobeln("verify", TWO, "--claim=Bo:rank=1", "--receipt", receipt_at(TWO, 7)).out
    assert "UNDECIDED: at the receipt's line 7, the game is not over." in said
