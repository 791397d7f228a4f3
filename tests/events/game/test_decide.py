import pytest

from knobeln_events import (
    Box,
    EnterDice,
    Hold,
    JokerUsed,
    KnobelnError,
    Roll,
    Score,
    Scored,
    TakenBack,
    Undo,
    UseJoker,
    decide,
    evolve,
    legal_moves,
    new_game,
)  # fmt: skip
from knobeln_events.game import refusals as no
from tests.helpers import dice, given, held, random_game, rolled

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
    assert (game.dice, game.card.jokers) == (dice("56666"), 2)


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
    assert moves == [Roll(), *(Hold((6,) * count) for count in (1, 2, 3, 4)), *map(Score, Box)]


def test_nothing_follows_the_end():
    game = random_game(1)[0].game
    assert (legal_moves(game), decide(game, Undo())) == ([], no.GameOver())


@pytest.mark.parametrize(
    "names",
    [
        ["Ann", "ann"],
        ["\u00e9", "e\u0301"],
        ["A", " "],
        ["A", "x" * 25],
        ["A", "B:C"],
        ["A", "B\u202e"],
        ["A"],
        list("ABCDE"),
    ],
)
def test_bad_seatings_are_refused(names):
    with pytest.raises(KnobelnError):
        new_game(names)


def test_a_game_without_a_seed_draws_128_bits():
    first, second = (new_game(["A", "B"]).seed for _ in range(2))
    assert first != second
    assert len(bytes.fromhex(first)) == 16
