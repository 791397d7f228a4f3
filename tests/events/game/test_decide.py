import pytest

from knobeln_events import (
    Box,
    Correct,
    End,
    EnterDice,
    EnterPoints,
    Hold,
    JokerUsed,
    NoteJoker,
    Rename,
    Resign,
    Roll,
    Rolled,
    Score,
    Scored,
    TakenBack,
    Undo,
    UseJoker,
    decide,
    evolve,
    fold,
    legal_moves,
    new_game,
)
from knobeln_events.game import refusals as no
from knobeln_events.game.decide import choices
from knobeln_events.game.rules import KNOBELN
from tests.helpers import dice, given, held, live_players, next_shares, played, random_game, rolled

FIRST = [rolled("13466")]
THIRD = [*FIRST, held("66"), rolled("12666"), held("666"), rolled("25666")]
JOKER = JokerUsed("Anna", 2, 6)
ROUND = [*FIRST, Scored("Anna", Box.SIXES, 12), rolled("11111", "Bo"), Scored("Bo", Box.YATZY, 50)]


@pytest.mark.parametrize(
    ("events", "move", "refusal"),
    [
        ([], Score(Box.CHANCE), no.ThrowFirst()),
        ([], Hold((6,)), no.ThrowFirst()),
        ([], EnterDice(dice("12345")), no.NotRealDice()),
        ([], Undo(), no.NothingToTakeBack()),
        ([], End(), no.GameNotOver()),
        (THIRD[:2], Undo(), no.ThrowStands()),
        (THIRD[:3], UseJoker(1, 6), no.JokerTooEarly(throws=2)),
        (FIRST, Hold(dice("666")), no.FaceMissing(6, dice("13466"))),
        (FIRST, Hold((7,)), no.NoSuchFace(7)),
        (FIRST, Hold(dice("13466")), no.NothingToThrow()),
        (FIRST, UseJoker(1, 6), no.JokerTooEarly(throws=1)),
        (FIRST, Undo(), no.ThrowStands()),
        (THIRD, Roll(), no.NoThrowLeft()),
        (THIRD, UseJoker(6, 6), no.JokerChangesNothing()),
        (THIRD, UseJoker(1, 6), no.FaceMissing(1, dice("25666"))),
        (THIRD, UseJoker(2, 0), no.NoSuchFace(0)),
        ([*THIRD, JOKER], UseJoker(5, 6), no.SecondJoker()),
        ([*ROUND, *FIRST], Score(Box.SIXES), no.BoxFilled(Box.SIXES, 12)),
    ],
)
def test_refusals(events, move, refusal):
    assert decide(given(*events), move) == refusal


def test_a_joker_must_be_left():
    assert decide(given(*THIRD, jokers=0), UseJoker(2, 6)) == no.NoJokerLeft("Anna")


def test_a_joker_turns_one_die_and_is_spent():
    game = given(*THIRD, JOKER)
    assert (game.dice, game.held, game.card.jokers) == (dice("56666"), (), 2)


def test_taking_back_a_box_and_its_joker_returns_the_joker():
    game = given(*THIRD, JOKER, Scored("Anna", Box.SIXES, 24))
    for _ in range(2):
        assert decide(game, Undo()) == TakenBack("Anna")
        game = evolve(game, TakenBack("Anna"))
    assert (game.player, game.dice, game.card.jokers, game.totals) == ("Anna", dice("25666"), 3, (0, 0))


def test_a_die_that_was_held_may_be_thrown_later():
    assert decide(given(*THIRD[:3]), Hold((1, 2))) == held("12")


def test_real_dice_keep_what_was_held():
    game = given(*FIRST, held("66"), real_dice=True)
    assert decide(game, EnterDice(dice("12346"))) == no.HeldDiceLost((6, 6), dice("12346"))
    assert decide(game, EnterDice(dice("66321"))) == rolled("12366")


def test_no_choice_changes_a_seeds_stream():
    opening = given(seed="x")
    game = evolve(opening, decide(opening, Roll()))
    all_five = decide(evolve(game, held("")), Roll()).dice
    one_more = list(decide(evolve(game, held(game.dice[:4])), Roll()).dice)
    for face in game.dice[:4]:
        one_more.remove(face)
    assert one_more[0] in all_five


def test_legal_moves_after_a_first_throw():
    moves = legal_moves(given(rolled("66666")))
    assert moves == [Roll(), *(Hold((6,) * count) for count in (1, 2, 3, 4)), *map(Score, KNOBELN.boxes)]


def test_legal_moves_after_a_third_throw():
    game = given(*THIRD[:4], rolled("66666"))
    jokers, boxes = [UseJoker(6, to) for to in range(1, 6)], list(map(Score, KNOBELN.boxes))
    assert (legal_moves(game), choices(game)) == (jokers + boxes, boxes + jokers)


def test_a_second_start_begins_a_new_game():
    start = new_game("XY")
    assert evolve(given(*FIRST), start) == fold([start])


def test_nothing_follows_the_end():
    game = random_game(1)[0].game
    assert fold([game.start, *(after.last for _, after in game.steps())]).finished
    assert (legal_moves(game), decide(game, Undo())) == ([], no.GameOver())


@pytest.mark.parametrize(
    ("events", "move", "refusal"),
    [
        ([], Roll(), no.RealDiceNeeded()),
        ([], EnterDice(dice("1234")), no.NotFiveDice(4)),
        ([], EnterDice(dice("12347")), no.NoSuchFace(7)),
        (FIRST, EnterDice(dice("12345")), no.HoldFirst()),
        (THIRD, EnterDice(dice("12345")), no.NoThrowLeft()),
        (THIRD[:4], UseJoker(1, 6), no.ThrowFirst()),
    ],
)
def test_refusals_with_real_dice(events, move, refusal):
    assert decide(given(*events, real_dice=True), move) == refusal


def test_refusals_in_a_live_game():
    history = played(new_game(live_players(["Anna", "Bo"])))
    annas, bos = next_shares(history.game)
    assert decide(history.game, Roll()) == decide(history.game, Roll((annas,))) == no.SharesNeeded()
    assert decide(history.game, Roll((annas, annas))) == no.WrongShare("Bo")
    assert (
        decide(evolve(history.game, decide(history.game, Roll((annas, bos)))), Undo()) == no.LiveMovesStand()
    )


def test_a_chain_has_a_share_for_every_throw_of_the_longest_game():
    turns = [move for box in KNOBELN.boxes for move in [Roll(), Roll(), Roll(), Score(box)] * 4]
    history = played(new_game(live_players("ABCD")), turns)
    assert history.game.finished
    assert sum(isinstance(line.event, Rolled) for line in history.lines) == 156


def test_a_joker_may_be_used_again_in_the_next_turn():
    game = given(*THIRD, JOKER, Scored("Anna", Box.SIXES, 24), *ROUND[2:], *THIRD)
    assert decide(game, UseJoker(2, 6)) == JOKER


def test_evolve_given_a_refusal_says_what_is_wrong():
    with pytest.raises(TypeError, match="decide refused this move: The dice must be thrown first"):
        evolve(given(), decide(given(), Hold((6,))))


@pytest.mark.parametrize("events", [[], FIRST])
def test_fold_needs_a_first_line(events):
    with pytest.raises(ValueError, match="first event is GameStarted"):
        fold(events)


def test_steps_are_the_events_that_stand():
    game = given(*THIRD, JOKER, TakenBack("Anna"))
    assert [after.last for _, after in game.steps()] == THIRD
    assert all(evolve(before, after.last) == after for before, after in game.steps())


@pytest.mark.parametrize(
    ("move", "text"),
    [
        (Roll(), "roll"),
        (Hold(()), "roll"),
        (Hold((6, 6)), "hold 6 6"),
        (UseJoker(2, 6), "joker 2 6"),
        (Score(Box.FULL_HOUSE), "score full_house"),
        (EnterDice(dice("13356")), "dice 1 3 3 5 6"),
        (EnterPoints(Box.CHANCE, 22), "score chance 22"),
        (NoteJoker(), "joker"),
        (Correct("Anna", Box.CHANCE, 19), "correct Anna:chance=19"),
        (Correct("Anna", Box.FOURS, 12, Box.THREES), "correct Anna:fours>threes=12"),
        (Rename("Ana", "Anna"), "rename Ana=Anna"),
        (Resign(), "resign"),
        (Undo(), "undo"),
        (End(), "close"),
    ],
)
def test_a_move_reads_as_its_line_in_a_script(move, text):
    assert str(move) == text


@pytest.mark.parametrize(
    ("refusal", "text"),
    [
        (no.FaceMissing(2, dice("13466")), "The dice show no 2: 1 3 4 6 6."),
        (no.FaceMissing(6, dice("13466")), "The dice show only two 6s: 1 3 4 6 6."),
        (no.FaceMissing(1, dice("13466")), "The dice show only one 1: 1 3 4 6 6."),
        (no.FaceMissing(6, dice("13666")), "The dice show only three 6s: 1 3 6 6 6."),
        (no.BoxFilled(Box.FULL_HOUSE, 25), "Full house is filled already, with 25."),
        (no.ImpossiblePoints(Box.ONES, 6, (5,)), "No dice score 6 in Ones. The nearest possible score is 5."),
        (no.ImpossiblePoints(Box.TWOS, 3, (2, 4)), "The nearest possible scores are 2 and 4."),
    ],
)
def test_a_refusal_reads_as_a_sentence(refusal, text):
    assert str(refusal).endswith(text)


def test_a_translation_reaches_the_sentences_inside_a_sentence():
    danish = {"Ones": "Enere", no.PointsNeeded.text: "{box} mangler point."}
    assert no.PointsNeeded(Box.ONES).sentence.say(danish.get) == "Enere mangler point."
