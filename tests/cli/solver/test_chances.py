"""Win chances."""

import functools
import json
import statistics
from itertools import combinations, product

import numpy as np
import pytest
from msgspec.structs import replace

from knobeln_cli.solver import solve as cache
from knobeln_cli.solver.chances import chances_in, forecast, points_to_come, ranked_moves, win_chances
from knobeln_cli.solver.solve import spread_and_skew
from knobeln_cli.solver.states import State, described_card
from knobeln_events import (
    Box,
    Card,
    EnterPoints,
    Hold,
    KnobelnError,
    NoteJoker,
    Resign,
    Score,
    Scored,
    audit,
    new_game,
)
from knobeln_events.game.decide import View
from knobeln_events.game.rules import AMERICAN, GERMAN, KNOBELN, SCANDINAVIAN
from tests.helpers import COPIED_PAD, DATA, FOUR, dice, played, random_game, random_pad

ENDINGS = DATA / "endings"


def card(total, *open_boxes, jokers=0):
    """Only the total and the open boxes matter here, so Yatzy holds all the points."""
    return (
        described_card(set(KNOBELN.boxes) - set(open_boxes), 0, jokers).filled(Box.YATZY, total)
        if open_boxes
        else full(total)
    )


def full(total):
    return Card(0, (0,) * len(KNOBELN.boxes)).filled(Box.YATZY, total)


def test_endings_match_a_second_implementation(knobeln, solution):
    for position in json.loads((ENDINGS / "expected.json").read_text()):
        moves = knobeln(
            "advise", "--game", ENDINGS / position["file"], "--line", position["line"], "--json"
        ).json
        assert {move["move"]: move["win"] for move in moves} == pytest.approx(position["win"], abs=2e-5)
        assert all(move["exact"] for move in moves)


@functools.cache
def slow_chance(mover, other):
    """The mover's chance before a turn, by trying everything on the cards themselves."""
    if mover.full:
        return 0.5 + np.sign(mover.total - other.total) / 2

    @functools.cache
    def filling(roll, card=mover):
        entries = ((box, card.points_for(box, roll), card.extra_for(box, roll)) for box in card.open_boxes)
        return max(1 - slow_chance(other, card.filled(*entry)) for entry in entries)

    @functools.cache
    def holding(held, throw):
        if len(held) < 5:
            return sum(holding(tuple(sorted((*held, face))), throw) for face in range(1, 7)) / 6
        kept = {kept for n in range(5) for kept in combinations(held, n)}
        if throw < 3:
            return max(filling(held), *(holding(each, throw + 1) for each in kept))
        turned = (tuple(sorted((*each, face))) for each in kept if len(each) == 4 for face in range(1, 7))
        spent = replace(mover, jokers=0)
        return max([filling(held), *(filling(roll, spent) for roll in turned if mover.jokers)])

    return holding((), 1)


def ending(rules, lead, jokers=1):
    """Three turns are left. The mover has a Yatzy, and is three sixes short of the bonus."""
    mover = described_card(set(rules.boxes) - {Box.SIXES, Box.LARGE_STRAIGHT}, 45, jokers, rules, 50)
    other = described_card(set(rules.boxes) - {Box.YATZY}, 0, 1, rules)
    return mover, other.filled(Box.CHANCE, mover.total - lead)


@pytest.mark.parametrize(("rules", "lead"), [(AMERICAN, -110), (GERMAN, -70), (SCANDINAVIAN, -38)])
def test_endings_are_exact_under_other_rules(rules, lead):
    mover, other = ending(rules, lead)
    chances = win_chances(View(1, (other, mover), (), 0))
    assert chances.exact and 0.02 < chances.win[1] < 0.98
    assert chances.win[1] == pytest.approx(slow_chance(mover, other), abs=2e-5)


@pytest.mark.parametrize("throws", [1, 2])
def test_the_ends_of_a_hold_bear_out_its_chance(throws):
    mover, other = ending(AMERICAN, -110)
    view, hold = View(1, (other, mover), dice("12444"), throws), Hold((4, 4, 4))
    ends = forecast(view).ends(view, hold)
    assert sum(ends.values()) == pytest.approx(1) and {card.extra for card in ends} == {0, 100}
    win = sum(chance * (1 - slow_chance(other, card)) for card, chance in ends.items())
    assert win == pytest.approx(forecast(view).win(view, hold), abs=2e-5)


def test_with_the_game_won_the_ends_of_a_hold_bear_out_its_points():
    mover = ending(GERMAN, 0)[0]
    view = View(1, (described_card(set(KNOBELN.boxes) - {Box.ONES}, 0, 0, GERMAN), mover), dice("23466"), 1)
    ends = forecast(view).ends(view, Hold((6, 6)))
    points = sum(chance * (card.total + cache.expected_points(card)) for card, chance in ends.items())
    assert points - mover.total == pytest.approx(forecast(view).points.worth(view, Hold((6, 6))), abs=1e-3)


def test_a_pad_out_of_order_has_chances_only_once_it_is_over():
    copied = audit(COPIED_PAD).history
    with pytest.raises(KnobelnError, match="not filled in turn by turn"):
        win_chances(copied.until(9).game)
    assert win_chances(copied.game).exact


@pytest.mark.parametrize("leaders", [1, 2, 5])
def test_the_last_turn_is_exact_and_splits_a_tie(solution, leaders):
    others = [full(72)] * leaders + [full(60)] * (leaders < 5)
    view = View(len(others), (*others, card(46, Box.CHANCE)), dice("44466"), 2)
    totals = [46 + 12 + sum(thrown) for thrown in product(range(1, 7), repeat=3)]
    win = statistics.mean((total > 72) + (total == 72) / (leaders + 1) for total in totals)
    moves, chances = {each.move: each.win for each in ranked_moves(view)}, win_chances(view)
    assert moves[Hold((6, 6))] == pytest.approx(win, abs=1e-5)
    best = max(moves.values())
    assert chances.exact
    assert chances.win == pytest.approx(
        [(1 - best) / leaders] * leaders + [0] * (leaders < 5) + [best], abs=1e-5
    )


@pytest.mark.parametrize(
    ("number", "rules"),
    [*product(range(6), ["knobeln"]), (7, "american"), (8, "american"), (12, "german"), (6, "scandinavian")],
)
def test_chances_add_up_at_every_line_of_any_game(number, rules):
    history, _ = (random_pad if number % 2 else random_game)(number, resign=number > 2, rules=rules)
    games = [*(before for before, _ in history.game.steps()), history.game]
    found = chances_in(games)
    for game, chances in zip(games, found, strict=True):
        assert sum(chances.win) == pytest.approx(1, abs=1e-4) and min(chances.win) >= 0
        assert not any(chances.win[seat] for seat in game.resigned)
        if not game.source.pad:
            later = game.rules.rounds - game.round
            last_turn = not later and game.player == game.playing[-1]
            assert chances.exact == (game.over or last_turn or (len(game.playing) == 2 and later <= 1))
    assert [win > 0 for win in found[-1].win] == [name in game.winners for name in game.names]
    assert found[::17] == list(map(win_chances, games[::17]))


def test_a_resignation_leaves_the_game_that_the_others_have(solution):
    two = View.of(audit(ENDINGS / "close-1.jsonl").history.until(119).game)
    three = replace(two, cards=(*two.cards, card(300, Box.CHANCE, Box.ONES)), resigned=(2,))
    assert ranked_moves(three) == ranked_moves(two)
    assert win_chances(played(new_game(["Anna", "Bo"]), [Resign()]).game).win == (0, 1)


def test_a_pads_joker_counts_once_its_turn_is_over(solution):
    def chance(*moves):
        return win_chances(played(new_game(["Anna", "Bo"], pad=True), moves).game).win[0]

    assert chance(NoteJoker()) == chance() == 0.5
    assert chance(NoteJoker(), EnterPoints(Box.YATZY, 50)) < chance(EnterPoints(Box.YATZY, 50)) - 0.05


@pytest.mark.parametrize(
    ("boxes", "upper", "jokers"),
    [({"yatzy"}, 0, 1), ({"sixes", "fours", "large_straight"}, 33, 2), ({"ones", "chance", "yatzy"}, 60, 3)],
)
def test_a_late_cards_distribution_has_the_solvers_mean(solution, boxes, upper, jokers):
    late = described_card(set(KNOBELN.boxes) - set(map(Box, boxes)), upper, jokers)
    (odds,) = points_to_come([State.of(late)])
    assert (odds.sum(), odds @ np.arange(len(odds))) == pytest.approx(
        (1, cache.expected_points(late)), abs=1e-3
    )


def test_an_empty_cards_bell_curve_has_the_known_mean_and_spread(solution):
    """The spreads are the standard deviations under best play, from a second implementation."""
    for jokers, known in enumerate([39.82, 36.43, 31.40, 26.89]):
        (odds,) = points_to_come([State.of(Card(jokers))])
        mean = odds @ np.arange(len(odds))
        assert mean == pytest.approx(solution[jokers, 0], abs=0.2)
        assert (odds @ (np.arange(len(odds)) - mean) ** 2) ** 0.5 == pytest.approx(known, rel=0.04)


def test_every_state_with_a_turn_left_has_a_spread(solution):
    spread, skew = spread_and_skew(KNOBELN, cache.risk(KNOBELN, 3)[:, solution > 0])
    assert spread.min() > 0.5 and spread.max() < 60 and np.isfinite(skew).all()


def test_estimates_run_into_the_exact_chances_without_a_jump(solution):
    for log in sorted(ENDINGS.glob("close-*.jsonl")):
        before, after = next(step for step in audit(log).history.game.steps() if step[1].round == 12)
        (estimate,) = (
            move.win for move in ranked_moves(before) if str(move.move) == f"score {after.last.box}"
        )
        assert estimate == pytest.approx(win_chances(after).win[1], abs=0.04)


def test_a_box_of_four_players_has_about_the_chance_that_the_next_line_shows(solution):
    steps = [step for step in audit(FOUR).history.game.steps() if isinstance(step[1].last, Scored)]
    for before, after in steps[:-2:3]:
        (promised,) = (move.win for move in ranked_moves(before) if move.move == Score(after.last.box))
        assert promised == pytest.approx(win_chances(after).win[before.seat], abs=0.01)
