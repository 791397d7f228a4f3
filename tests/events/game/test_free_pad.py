"""A pad as free as paper: any column in any order, and nothing final."""

from datetime import date

import pytest

from knobeln_events import (
    Box,
    Clear,
    Cleared,
    Correct,
    Corrected,
    CorrectExtra,
    End,
    EnterDice,
    EnterPoints,
    ExtraCorrected,
    JokerNoted,
    KnobelnError,
    Moved,
    NoteJoker,
    Reopen,
    Reopened,
    Resign,
    Score,
    Scored,
    Swap,
    Swapped,
    Undo,
    Write,
    Written,
    decide,
    new_game,
)
from knobeln_events.game import refusals as no
from knobeln_events.game.rules import AMERICAN, KNOBELN
from tests.helpers import dice, given, played

CH, YA, PAIR = Box.CHANCE, Box.YATZY, Box.ONE_PAIR
ANNA, BO = Write("Anna", CH, 22), Write("Bo", CH, 20)
TWO_YATZYS = [Write("Anna", YA, 50), Write("Anna", Box.SIXES, 30)]
EXTRA = [*TWO_YATZYS, CorrectExtra("Anna", 100)]
COLUMNS = [
    Write(name, box, 5 if box == CH else 0) for name in ("Anna", "Bo", "Cleo") for box in KNOBELN.boxes
]


def pad(*moves, rules="american", jokers=1, **settings):
    start = new_game(["Anna", "Bo", "Cleo"], pad=True, rules=rules, jokers=jokers, **settings)
    return played(start, moves).game


@pytest.mark.parametrize(
    ("moves", "move", "event"),
    [
        ([], ANNA, Scored("Anna", CH, 22)),
        ([], BO, Written(3, "Bo", CH, 20)),
        ([], NoteJoker("Anna"), JokerNoted("Anna")),
        ([], NoteJoker("Bo"), JokerNoted("Bo", 3)),
        ([BO], Clear("Bo", CH), Cleared(3, "Bo", CH)),
        ([ANNA], Correct("Anna", CH, 22, to_player="Bo"), Moved(3, "Anna", CH, 22, "Bo", CH)),
        ([ANNA], Correct("Anna", CH, 50, YA, "Bo"), Moved(3, "Anna", CH, 50, "Bo", YA)),
        ([ANNA], Correct("Anna", CH, 50, YA, "Anna"), Corrected("Anna", CH, 50, YA)),
        (TWO_YATZYS, CorrectExtra("Anna", 100), ExtraCorrected(3, "Anna", 100)),
        (EXTRA, CorrectExtra("Anna", 0), ExtraCorrected(3, "Anna", 0)),
        (EXTRA, Correct("Anna", Box.SIXES, 30, CH), Corrected("Anna", Box.SIXES, 30, CH)),
        ([], Swap("Anna", "Cleo"), Swapped(3, "Anna", "Cleo")),
        ([Resign(), Resign()], Write("Cleo", CH, 9), Written(3, "Cleo", CH, 9)),
        ([*COLUMNS, End()], Reopen(), Reopened(3)),
        (
            [*TWO_YATZYS, Resign(), Write("Cleo", YA, 0), Write("Cleo", CH, 9), EnterDice(dice("66666"))],
            Score(Box.FULL_HOUSE),
            Scored("Anna", Box.FULL_HOUSE, 25, 100),
        ),
    ],
)
def test_what_a_move_writes(moves, move, event):
    assert decide(pad(*moves), move) == event


@pytest.mark.parametrize(
    ("moves", "move", "refusal"),
    [
        ([], Write("Eve", CH, 9), no.NoSuchPlayer("Eve")),
        ([], NoteJoker("Eve"), no.NoSuchPlayer("Eve")),
        ([], Swap("Bo", "Eve"), no.NoSuchPlayer("Eve")),
        ([ANNA], Correct("Anna", CH, 22, CH, "Eve"), no.NoSuchPlayer("Eve")),
        ([], Write("Bo", PAIR, 8), no.NoSuchBox(PAIR, AMERICAN)),
        ([], Clear("Bo", PAIR), no.NoSuchBox(PAIR, AMERICAN)),
        ([BO], BO, no.BoxFilled(CH, 20)),
        ([], Write("Bo", CH, 31), no.ImpossiblePoints(CH, 31, (30,))),
        ([EnterDice(dice("11112"))], ANNA, no.OtherPoints(CH, 22, dice("11112"), 6)),
        ([NoteJoker("Bo")], NoteJoker("Bo"), no.NoJokerLeft("Bo")),
        ([], Clear("Bo", CH), no.BoxOpen("Bo", CH)),
        ([], Correct("Bo", CH, 9, CH, "Anna"), no.BoxOpen("Bo", CH)),
        ([ANNA, BO], Correct("Anna", CH, 22, CH, "Bo"), no.BoxFilled(CH, 20)),
        ([ANNA], Correct("Anna", CH, 22, YA, "Bo"), no.ImpossiblePoints(YA, 22, (0, 50))),
        ([], Swap("Bo", "Bo"), no.NothingToCorrect()),
        ([], CorrectExtra("Bo", 0), no.NothingToCorrect()),
        (TWO_YATZYS[:1], CorrectExtra("Anna", 100), no.ImpossibleExtra("Anna", 100, 100, 0)),
        (TWO_YATZYS, CorrectExtra("Anna", 50), no.ImpossibleExtra("Anna", 50, 100, 100)),
        (TWO_YATZYS, CorrectExtra("Anna", 200), no.ImpossibleExtra("Anna", 200, 100, 100)),
        (EXTRA, Clear("Anna", YA), no.ExtraLeftOver("Anna", 100, 0)),
        (EXTRA, Correct("Anna", YA, 0), no.ExtraLeftOver("Anna", 100, 0)),
        (EXTRA, Correct("Anna", Box.SIXES, 24), no.ExtraLeftOver("Anna", 100, 0)),
        (EXTRA, Correct("Anna", YA, 50, YA, "Bo"), no.ExtraLeftOver("Anna", 100, 0)),
        ([], Reopen(), no.NotClosed()),
        (COLUMNS, Reopen(), no.NotClosed()),
        ([*COLUMNS, End()], Clear("Bo", CH), no.GameOver()),
        ([*COLUMNS, End(), Reopen()], Undo(), no.NothingToTakeBack()),
    ],
)
def test_refusals(moves, move, refusal):
    assert decide(pad(*moves), move) == refusal


def test_knobelns_rules_have_no_extra_points_to_set():
    assert decide(pad(*TWO_YATZYS, rules="knobeln"), CorrectExtra("Anna", 100)) == no.NoExtraPoints(KNOBELN)


@pytest.mark.parametrize(
    ("rules", "boxes", "most"),
    [
        ("american", {"yatzy": 0, "sixes": 30}, 0),
        (
            "american",
            {"yatzy": 50, "sixes": 30, "ones": 0, "twos": 8, "chance": 25, "four_of_a_kind": 24},
            300,
        ),
        ("american", {"yatzy": 50, "large_straight": 40}, 0),
        ("american", {"yatzy": 50, "large_straight": 40, "full_house": 0, "twos": 6}, 200),
        ("german", {"yatzy": 50, "sixes": 30, "ones": 0, "twos": 10, "chance": 25}, 100),
    ],
)
def test_the_extra_points_that_a_card_can_have(rules, boxes, most):
    moves = [Write("Bo", Box(box), points) for box, points in boxes.items()]
    assert pad(*moves, rules=rules).cards[1].most_extra == most


def test_next_is_the_first_seat_among_those_with_the_fewest_boxes():
    moves = [
        BO,
        ANNA,
        Write("Cleo", CH, 9),
        Write("Anna", YA, 0),
        Clear("Cleo", CH),
        Correct("Anna", YA, 0, YA, "Cleo"),
    ]
    games = [pad(*moves[:count]) for count in range(1, 7)]
    assert [f"{game.player}{game.round}" for game in games] == [
        "Anna1",
        "Cleo1",
        "Anna2",
        "Bo2",
        "Cleo1",
        "Anna2",
    ]
    assert games[-1].totals == (22, 20, 0)


def test_noted_dice_stay_with_their_player():
    noted = [ANNA, EnterDice(dice("11112")), NoteJoker()]
    same, other = pad(*noted, Write("Cleo", CH, 9)), pad(*noted, Clear("Anna", CH))
    assert (same.player, same.dice, same.joker_used) == ("Bo", dice("11112"), True)
    assert (other.player, other.dice, other.joker_used) == ("Anna", (), False)


def test_a_joker_out_of_turn_is_that_players_own():
    game = pad(NoteJoker("Cleo"))
    assert ([card.jokers for card in game.cards], game.joker_used) == ([1, 1, 0], False)


def test_a_swap_moves_the_names_and_leaves_the_cards():
    game = pad(ANNA, Swap("Anna", "Bo"))
    assert (game.names, game.totals, game.player) == (("Bo", "Anna", "Cleo"), (22, 0, 0), "Anna")


def test_a_sheet_copied_by_columns_is_full_with_its_last_box():
    assert (pad(*COLUMNS[:-1]).over, pad(*COLUMNS).over, pad(*COLUMNS, Clear("Bo", CH)).over) == (
        False,
        True,
        False,
    )


def test_a_reopened_pad_takes_corrections_and_is_closed_again():
    moves = [*COLUMNS, End(), Reopen(), Correct("Bo", CH, 6)]
    assert (pad(*moves).over, pad(*moves).finished, pad(*moves, End()).last.winners) == (True, False, ("Bo",))


def test_only_a_pad_is_reopened():
    game = played(new_game(["Anna", "Bo"], seed="jul"), [Resign()]).game
    assert (decide(game, Reopen()), decide(given(), Reopen())) == (no.GameOver(), no.NotAPad())


def test_every_change_can_be_taken_back():
    moves = [
        *EXTRA,
        BO,
        Correct("Bo", CH, 20, CH, "Cleo"),
        Clear("Cleo", CH),
        NoteJoker("Cleo"),
        Swap("Bo", "Anna"),
    ]
    for kept in range(len(moves)):
        undone, then = pad(*moves, *[Undo()] * (len(moves) - kept)), pad(*moves[:kept])
        assert (undone.cards, undone.names, undone.seat) == (then.cards, then.names, then.seat)


@pytest.mark.parametrize(
    ("moves", "known"),
    [
        ([ANNA, BO, Correct("Bo", CH, 50, YA), Swap("Bo", "Anna"), NoteJoker("Cleo")], True),
        ([BO, Undo()], True),
        ([BO], False),
        ([NoteJoker("Bo")], False),
        ([ANNA, Clear("Anna", CH), EnterPoints(CH, 9)], False),
        ([ANNA, Correct("Anna", CH, 22, CH, "Bo")], False),
    ],
)
def test_whether_the_order_of_play_is_known(moves, known):
    assert pad(*moves).order_known == known


def test_a_copied_pad_has_its_day_and_no_known_order():
    game = pad(rules="knobeln", date=date(2026, 11, 3))
    assert (game.start.started_at, game.start.format, game.order_known) == ("2026-11-03T12:00:00Z", 3, False)
    assert pad(date=date(2026, 12, 25)).start.copied  # it is the 24th here, and the 25th further east
    with pytest.raises(KnobelnError, match="2026-12-26 is still to come"):
        pad(date=date(2026, 12, 26))
    with pytest.raises(KnobelnError, match="Only a pad"):
        new_game(["Anna", "Bo"], date=date(2026, 11, 3))


def test_each_move_has_its_piped_form():
    moves = [
        BO,
        Clear("Bo", CH),
        Correct("Anna", CH, 22, to_player="Bo"),
        CorrectExtra("Anna", 100),
        NoteJoker("Bo"),
    ]
    assert list(map(str, [*moves, Swap("Anna", "Bo"), Swap("Anne Marie", "Bo")])) == [
        "write Bo:chance=20",
        "clear Bo:chance",
        "correct Anna:chance>Bo:chance=22",
        "correct Anna:extra=100",
        "joker Bo",
        "swap Anna Bo",
        "swap Anne Marie=Bo",
    ]
