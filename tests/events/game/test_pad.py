import subprocess
import sys

import pytest

from knobeln_events import (
    Box,
    Correct,
    Corrected,
    DiceNoted,
    End,
    EnterDice,
    EnterPoints,
    GameEnded,
    Hold,
    JokerNoted,
    NoteJoker,
    Rename,
    Renamed,
    Resign,
    Roll,
    Score,
    Scored,
    TakenBack,
    Undo,
    UseJoker,
    decide,
    due,
    legal_moves,
    new_game,
)
from knobeln_events.game import refusals as no
from knobeln_events.game.rules import KNOBELN
from tests.helpers import dice, given, played

CHANCE = EnterPoints(Box.CHANCE, 22)
ROUND = [CHANCE, EnterPoints(Box.FOURS, 12)]
NOTED = EnterDice(dice("62252"))
FULL = [EnterPoints(box, 5 if box == Box.CHANCE else 0) for box in KNOBELN.boxes for _ in range(2)]


def pad(*moves, names=("Anna", "Bo"), jokers=3):
    return played(new_game(names, jokers=jokers, pad=True), moves).game


@pytest.mark.parametrize(
    ("moves", "move", "event"),
    [
        ([], CHANCE, Scored("Anna", Box.CHANCE, 22)),
        ([], EnterPoints(Box.YATZY, 0), Scored("Anna", Box.YATZY, 0)),
        ([], Score(Box.FULL_HOUSE), Scored("Anna", Box.FULL_HOUSE, 25)),
        ([], NOTED, DiceNoted("Anna", dice("22256"))),
        ([NOTED], Score(Box.THREE_OF_A_KIND), Scored("Anna", Box.THREE_OF_A_KIND, 17)),
        ([NOTED], Score(Box.FULL_HOUSE), Scored("Anna", Box.FULL_HOUSE, 0)),
        ([NOTED], EnterPoints(Box.TWOS, 6), Scored("Anna", Box.TWOS, 6)),
        ([NOTED, EnterDice(dice("11111"))], Score(Box.CHANCE), Scored("Anna", Box.CHANCE, 5)),
        ([NOTED, NoteJoker()], Score(Box.CHANCE), Scored("Anna", Box.CHANCE, 17)),
        ([NOTED, Score(Box.TWOS)], CHANCE, Scored("Bo", Box.CHANCE, 22)),
        ([NoteJoker(), CHANCE], NoteJoker(), JokerNoted("Bo")),
        ([CHANCE], Correct("Anna", Box.CHANCE, 19), Corrected("Anna", Box.CHANCE, 19)),
        (ROUND, Correct("Bo", Box.FOURS, 12, Box.SIXES), Corrected("Bo", Box.FOURS, 12, Box.SIXES)),
        ([], Rename("Bo", "Boe"), Renamed("Bo", "Boe")),
        ([Rename("Bo", "Boe")], Rename("Boe", "Bo"), Renamed("Boe", "Bo")),
        ([Rename("Anna", "Ann")], CHANCE, Scored("Ann", Box.CHANCE, 22)),
        ([CHANCE, Correct("Anna", Box.CHANCE, 19)], Undo(), TakenBack("Anna")),
        ([Rename("Bo", "Boe")], Undo(), TakenBack("Bo")),
    ],
)
def test_what_a_move_writes(moves, move, event):
    assert decide(pad(*moves), move) == event


@pytest.mark.parametrize(
    ("moves", "move", "refusal"),
    [
        ([], Roll(), no.PadHasNoThrows()),
        ([NOTED], Hold((2,)), no.PadHasNoThrows()),
        ([NOTED], UseJoker(5, 2), no.PadHasNoThrows()),
        ([], Undo(), no.NothingToTakeBack()),
        ([], End(), no.GameNotOver()),
        ([], Score(Box.SIXES), no.PointsNeeded(Box.SIXES)),
        ([], EnterDice(dice("123456")), no.NotFiveDice(6)),
        ([], EnterDice(dice("02345")), no.NoSuchFace(0)),
        ([], EnterPoints(Box.SIXES, 20), no.ImpossiblePoints(Box.SIXES, 20, (18, 24))),
        ([], EnterPoints(Box.SIXES, 36), no.ImpossiblePoints(Box.SIXES, 36, (30,))),
        ([], EnterPoints(Box.SIXES, -6), no.ImpossiblePoints(Box.SIXES, -6, (0,))),
        ([], EnterPoints(Box.CHANCE, 0), no.ImpossiblePoints(Box.CHANCE, 0, (5,))),
        ([NOTED], CHANCE, no.OtherPoints(Box.CHANCE, 22, dice("22256"), 17)),
        (ROUND, CHANCE, no.BoxFilled(Box.CHANCE, 22)),
        ([*ROUND, NOTED], Score(Box.CHANCE), no.BoxFilled(Box.CHANCE, 22)),
        ([NoteJoker(), NOTED], NoteJoker(), no.SecondJoker()),
        (ROUND, Correct("Cleo", Box.CHANCE, 19), no.NoSuchPlayer("Cleo")),
        (ROUND, Correct("Bo", Box.CHANCE, 19), no.BoxOpen("Bo", Box.CHANCE)),
        (ROUND, Correct("Anna", Box.CHANCE, 22), no.NothingToCorrect()),
        (ROUND, Correct("Bo", Box.FOURS, 13), no.ImpossiblePoints(Box.FOURS, 13, (12, 16))),
        (ROUND, Correct("Bo", Box.FOURS, 12, Box.FIVES), no.ImpossiblePoints(Box.FIVES, 12, (10, 15))),
        (ROUND, Correct("Bo", Box.FOURS, 8, Box.FOURS), no.BoxFilled(Box.FOURS, 12)),
        ([], Rename("Cleo", "Clea"), no.NoSuchPlayer("Cleo")),
        ([], Rename("Bo", "Bo"), no.NothingToCorrect()),
        ([], Rename("Bo", "Anna"), no.NameTaken("Anna")),
        ([Rename("Anna", "Ann")], Rename("Bo", "Ann"), no.NameTaken("Ann")),
        ([Rename("Anna", "Ann")], Rename("Bo", "Anna"), no.NameTaken("Anna")),
        ([*ROUND, Rename("Anna", "Ann")], Correct("Anna", Box.CHANCE, 19), no.NoSuchPlayer("Anna")),
        *(([], Rename("Bo", name), no.NotAName(24)) for name in ("", "x" * 25, "a=b", "a\n", "\udcff")),
    ],
)
def test_refusals(moves, move, refusal):
    assert decide(pad(*moves), move) == refusal


@pytest.mark.parametrize("move", [CHANCE, NoteJoker(), Correct("Anna", Box.CHANCE, 19), Rename("Bo", "Boe")])
@pytest.mark.parametrize("real_dice", [False, True])
def test_other_games_refuse_a_pads_moves(move, real_dice):
    assert decide(given(real_dice=real_dice), move) == no.NotAPad()


def test_jokers_are_counted():
    game = pad(NoteJoker(), *ROUND, jokers=1)
    assert [card.jokers for card in game.cards] == [0, 1]
    assert decide(game, NoteJoker()) == no.NoJokerLeft("Anna")


def test_six_players_take_turns_and_no_throw_is_ever_due():
    turns = [pad(*[CHANCE] * count, names="ABCDEF") for count in range(7)]
    assert [f"{game.player}{game.round}" for game in turns] == ["A1", "B1", "C1", "D1", "E1", "F1", "A2"]
    assert not any(game.throw_due for game in turns)


def test_a_correction_leaves_the_turn_as_it_is():
    game = pad(CHANCE, NOTED, NoteJoker(), Correct("Anna", Box.CHANCE, 19))
    assert (game.totals, game.player, game.dice, game.joker_used) == ((19, 0), "Bo", dice("22256"), True)
    assert decide(game, Undo()) == TakenBack("Anna")


def test_a_moved_box_can_be_filled_again():
    game = pad(*ROUND, Correct("Anna", Box.CHANCE, 21, to=Box.THREE_OF_A_KIND))
    assert (game.card[Box.CHANCE], game.card[Box.THREE_OF_A_KIND]) == (None, 21)
    assert decide(game, CHANCE) == Scored("Anna", Box.CHANCE, 22)


def test_a_correction_can_win_and_lose_the_bonus():
    upper = [
        EnterPoints(*entry) for entry in [(Box.SIXES, 30), (Box.FIVES, 25), (Box.FOURS, 4)] for _ in "AB"
    ]
    assert pad(*upper, Correct("Bo", Box.FOURS, 8)).totals == (59, 98)
    assert pad(*upper, Correct("Bo", Box.FOURS, 8), Correct("Bo", Box.FOURS, 8, Box.CHANCE)).totals == (
        59,
        63,
    )


def test_every_line_can_be_taken_back():
    moves = [NOTED, NoteJoker(), Score(Box.TWOS), Correct("Anna", Box.TWOS, 6, Box.SIXES), Rename("Bo", "B")]
    moves.append(Resign())
    start = new_game(["Anna", "Bo"], pad=True)
    for kept in range(len(moves)):
        assert played(start, moves + [Undo()] * (len(moves) - kept)).game == played(start, moves[:kept]).game


def test_legal_moves_are_the_joker_and_each_possible_score():
    assert legal_moves(pad(*FULL[:-2])) == [NoteJoker(), *(EnterPoints(Box.CHANCE, n) for n in range(5, 31))]
    assert legal_moves(pad(*FULL[:-2], NOTED, NoteJoker())) == [EnterPoints(Box.CHANCE, 17)]


def test_a_full_pad_stays_open_for_corrections_until_it_is_closed():
    game = pad(*FULL)
    assert (game.over, game.finished, due(game), game.winners) == (True, False, None, ("Anna", "Bo"))
    assert {decide(game, move) for move in (CHANCE, NOTED, NoteJoker(), Resign())} == {no.GameOver()}
    assert not pad(*FULL, Undo()).over
    closed = pad(*FULL, Correct("Bo", Box.CHANCE, 6), Rename("Bo", "Boe"), End())
    assert closed.last == GameEnded((5, 6), ("Boe",))


@pytest.mark.parametrize("move", [Correct("Bo", Box.CHANCE, 6), Rename("Bo", "Boe"), Undo(), End()])
def test_a_closed_pad_cannot_be_changed(move):
    assert decide(pad(*FULL, End()), move) == no.GameOver()


def test_a_pad_as_long_as_a_file_can_be_is_freed_on_a_small_stack():
    program = """
import threading
from knobeln_events import DiceNoted, fold, new_game
threading.stack_size(2**20)
events = [new_game("AB", pad=True), *[DiceNoted("A", (1, 2, 3, 4, 5))] * 150_000]
threading.Thread(target=lambda: print(fold(events).player)).start()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "A\n")
