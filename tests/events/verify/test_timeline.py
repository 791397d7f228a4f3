import pytest

from knobeln_events import (
    Box,
    Clear,
    Correct,
    CorrectExtra,
    EnterPoints,
    Rename,
    Resign,
    Undo,
    Write,
    new_game,
)
from knobeln_events.game.rules import RULES
from knobeln_events.verify.claims import check_receipt
from knobeln_events.verify.timeline import Timeline
from tests.helpers import played, random_game, random_pad

CH, YA, ONES = Box.CHANCE, Box.YATZY, Box.ONES
ROUND = [EnterPoints(CH, 22), EnterPoints(CH, 20)]


def pad(*moves):
    return played(new_game(["Anna", "Bo"], pad=True, rules="american"), moves)


def told(*moves):
    """For each turn: its round, player, lines, and box with the running total."""
    return [
        (
            turn.round,
            turn.player,
            [entry.line for entry in turn.entries],
            filled and (filled.box, filled.total),
        )
        for turn in Timeline(pad(*moves)).turns
        for filled in [turn.filled]
    ]


def test_a_take_back_and_a_correction_go_to_the_turn_that_they_change():
    assert told(*ROUND, EnterPoints(YA, 0), Undo(), Correct("Anna", CH, 4, ONES), Rename("Bo", "B")) == [
        (1, "Anna", [2, 6], (ONES, 4)),
        (1, "B", [3, 7], (CH, 20)),
        (2, "Anna", [4, 5], None),
    ]


def test_a_cleared_turn_takes_the_players_next_entry():
    assert told(
        *ROUND, EnterPoints(YA, 50), Clear("Anna", CH), Write("Anna", ONES, 5), CorrectExtra("Anna", 100)
    ) == [
        (1, "Anna", [2, 5, 6], (ONES, 5)),
        (1, "Bo", [3], (CH, 20)),
        (2, "Anna", [4, 7], (YA, 155)),
    ]


def test_extra_points_that_were_set_by_hand_belong_to_no_box():
    turns = Timeline(
        pad(*ROUND, EnterPoints(YA, 50), Write("Anna", ONES, 5), CorrectExtra("Anna", 100))
    ).turns
    assert [turn.filled.extra for turn in turns] == [0] * 4


def test_an_entry_that_is_moved_to_another_card_shows_in_both_turns():
    moves = [*ROUND, Correct("Anna", CH, 50, YA, "Bo")]
    assert told(*moves) == [(1, "Anna", [2, 4], None), (1, "Bo", [3], (CH, 20)), (2, "Bo", [4], (YA, 70))]
    assert told(*moves, Undo())[::2] == [(1, "Anna", [2, 4, 5], (CH, 22)), (2, "Bo", [4, 5], None)]


def test_a_turn_ends_with_a_box_or_a_resignation():
    turns = Timeline(pad(*ROUND, Clear("Bo", CH), Resign())).turns
    assert [(turn.player, turn.ended) for turn in turns] == [("Anna", True), ("Bo", True)]
    assert not Timeline(pad(*ROUND, Clear("Bo", CH))).turns[1].ended


@pytest.mark.parametrize(("receipt_line", "lines"), [(2, (2,)), (3, (2, 3)), (4, (3,)), (6, (3, 6))])
def test_what_was_cancelled_after_a_line(receipt_line, lines):
    later = [Correct("Anna", CH, 9), Rename("Bo", "B"), Correct("Anna", CH, 10), Undo(), Clear("B", CH)]
    history = pad(*ROUND, *later)
    assert check_receipt(history.until(receipt_line).receipt, history).cancelled == lines


@pytest.mark.parametrize("number", range(12))
def test_the_turns_add_up_to_the_cards(number):
    rules = [*RULES][number % 4]
    history, _ = (
        random_pad(number, rules=rules, free=True) if number % 3 else random_game(number, rules=rules)
    )
    timeline, game = Timeline(history), history.game
    assert [entry.event for entry in timeline.standing] == [after.last for _, after in game.steps()]
    assert [entry.step for entry in timeline.standing] == list(range(1, len(game.steps()) + 1))
    for seat, card in enumerate(game.cards):
        filled = [turn.filled for turn in timeline.turns if turn.seat == seat and turn.filled]
        assert {each.box: each.points for each in filled} == {box: card[box] for box in game.rules.boxes}
        assert (filled[-1].total, sum(each.earns_bonus for each in filled)) == (card.total, bool(card.bonus))
