import pytest

from knobeln_events import (
    Box,
    Correct,
    End,
    EnterDice,
    EnterPoints,
    GameEnded,
    Hold,
    Resign,
    Resigned,
    Roll,
    Rolled,
    Score,
    Undo,
    decide,
    due,
    evolve,
    new_game,
)
from knobeln_events.game import refusals as no
from knobeln_events.game.rules import KNOBELN
from tests.helpers import chain_of, dice, live_players, played

EVERY_SOURCE = pytest.mark.parametrize("source", ["seed", "table", "shared", "pad"])
TYPED = EnterDice(dice("12346"))


def history(source, moves, names="ABC"):
    """Among the moves, a box stands for a whole turn that fills it."""
    players = live_players(names) if source == "shared" else names
    seed = "jul" if source == "seed" else None
    start = new_game(players, seed=seed, real_dice=source == "table", pad=source == "pad")
    throw = TYPED if source in ("table", "pad") else Roll()
    turns = [[throw, Score(move)] if isinstance(move, Box) else [move] for move in moves]
    return played(start, [move for turn in turns for move in turn])


def game(source, *moves, names="ABC"):
    return history(source, moves, names).game


@EVERY_SOURCE
def test_the_mover_resigns_in_format_2(source):
    assert decide(game(source, Box.CHANCE), Resign()) == Resigned(format=2, player="B")


@EVERY_SOURCE
@pytest.mark.parametrize(
    ("seat", "turns"),
    [(0, ["B1", "C1", "B2", "C2"]), (1, ["C1", "A2", "C2", "A3"]), (2, ["A2", "B2", "A3", "B3"])],
)
def test_the_others_play_on_in_order(source, seat, turns):
    later = [Box.ONES, Box.ONES, Box.TWOS]
    games = [game(source, *[Box.CHANCE] * seat, Resign(), *later[:count]) for count in range(4)]
    assert [f"{game.player}{game.round}" for game in games] == turns
    assert not any(game.over or game.winners for game in games)


@EVERY_SOURCE
def test_the_last_one_left_wins_whatever_the_totals(source):
    ended = game(source, Box.CHANCE, Box.YATZY, Resign(), Box.CHANCE, Resign(), Resign(), names="ABCD")
    assert (ended.over, ended.resigned, ended.playing) == (True, (2, 0, 1), ("D",))
    assert (ended.ranks, ended.winners) == ([3, 2, 4, 1], ("D",))
    assert ended.finished == (source != "pad")
    assert decide(ended, Resign()) == no.GameOver()


@EVERY_SOURCE
def test_resigning_in_the_very_last_turn_ends_the_game(source):
    ended = game(source, *[box for box in KNOBELN.boxes for _ in "ABC"][:-1], Resign())
    assert (ended.over, ended.ranks[2], [card.full for card in ended.cards]) == (True, 3, [True, True, False])


def test_the_result_keeps_the_resigned_total_but_not_its_lead():
    fills = [EnterPoints(box, 5 if box == Box.CHANCE else 0) for box in KNOBELN.boxes]
    ended = game(
        "pad", Score(Box.YATZY), fills[0], fills[0], Resign(), *sorted(fills[1:] * 2, key=fills.index)
    )
    assert decide(ended, End()) == GameEnded((50, 5, 5), ("B", "C"))


@pytest.mark.parametrize(("source", "throw"), [("seed", Roll()), ("table", TYPED), ("shared", Roll())])
def test_a_hold_must_get_its_throw_first(source, throw):
    thrown = game(source, throw)
    assert isinstance(decide(thrown, Resign()), Resigned)
    assert decide(evolve(thrown, decide(thrown, Hold(()))), Resign()) == no.ThrowFirst()


def test_the_next_player_gets_a_fresh_turn():
    after = game("table", TYPED, Hold((6,)), TYPED, Resign())
    assert (after.player, after.throws, after.dice, after.held, after.throw_due) == ("B", 0, (), (), True)


def test_resigning_changes_none_of_a_seeds_throws():
    ways = [[Box.CHANCE], [Resign()], [Roll(), Resign()], [Roll(), Roll(), Resign()]]
    assert len({game("seed", *moves, Roll()).last for moves in ways}) == 1


@pytest.mark.parametrize("source", ["seed", "table", "pad"])
def test_a_resignation_can_be_taken_back(source):
    assert game(source, Resign(), Undo()).playing == ("A", "B", "C")


def test_but_not_after_a_seeded_throw_nor_in_a_live_game():
    assert decide(game("seed", Resign(), Roll()), Undo()) == no.ThrowStands()
    assert decide(game("shared", Resign()), Undo()) == no.LiveMovesStand()


def test_a_pad_that_ends_by_resignation_can_still_be_corrected():
    over = game("pad", Box.CHANCE, Box.CHANCE, Resign(), Correct("A", Box.CHANCE, 30), names="AB")
    assert (due(over), decide(over, End())) == (None, GameEnded((30, 16), ("B",)))


@pytest.mark.parametrize(
    ("moves", "stayers", "link"),
    [
        ([Resign()], "BCD", 2),
        ([Resign(), Resign()], "CD", 3),
        ([Roll(), Resign()], "BCD", 2),
        ([Roll(), Resign(), Resign()], "CD", 3),
        ([Box.CHANCE, Resign()], "ACD", 3),
        ([Resign(), Box.CHANCE], "BCD", 3),
    ],
)
def test_no_link_that_may_be_known_serves_a_later_throw(moves, stayers, link):
    """Everyone reveals a link as soon as a throw is due, so a turn uses one even if nothing is thrown."""
    waiting = game("shared", *moves, names="ABCD")
    for offset in -1, 0, 1:
        outcome = decide(waiting, Roll(tuple(chain_of(name)[link + offset] for name in stayers)))
        assert outcome == no.WrongShare(stayers[0]) if offset else isinstance(outcome, Rolled)
    assert decide(waiting, Roll(tuple(chain_of(name)[link] for name in "ABCD"))) == no.SharesNeeded()


def test_a_chain_is_long_enough_for_the_longest_game_with_skipped_links():
    turns = [[Roll(), Roll(), Roll(), Score(box)] for box in KNOBELN.boxes for _ in "ABCD"]
    turns[-3:-1] = [Resign()], [Resign()]
    ended = game("shared", *(move for turn in turns for move in turn), names="ABCD")
    assert (ended.finished, ended.shares[0]) == (True, chain_of("A")[152])


def test_the_resigner_signs_their_line_and_nothing_after_it():
    lines = history("shared", [Resign(), Box.CHANCE, Resign()]).lines
    assert ["".join(line.signatures or "") for line in lines] == ["ABC", "A", "", "B", "C", "B"]
