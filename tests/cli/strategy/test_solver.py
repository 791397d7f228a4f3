import json
from collections import Counter
from functools import cache
from hashlib import sha256
from itertools import combinations, product

import numpy as np
import pytest

from knobeln_cli.strategy.solver.cache import expected_points
from knobeln_cli.strategy.solver.move_values import advice, move_values
from knobeln_cli.strategy.solver.states import described_card, upper_totals
from knobeln_cli.strategy.view import View, card_at_start
from knobeln_events import Box, Hold, Roll, Rolled, Scored, decide, evolve, legal_moves, points
from knobeln_events.game.rules import KNOBELN, UPPER_BOXES
from tests.helpers import DATA, random_game

ADVICE = json.loads((DATA / "advice.json").read_text())


def test_the_expected_totals(solution):
    assert solution[:, 0] == pytest.approx([245.8708, 274.9270, 294.0446, 307.4382], abs=2e-4)


def test_the_solution_has_the_same_bits_on_every_machine(solution, snapshot):
    """If this changes on purpose, raise METHOD in the cache, so that old files are built again."""
    assert sha256(solution.astype("<f4").tobytes()).hexdigest() + "\n" == snapshot


def test_every_move_has_the_value_that_a_second_implementation_found(knobeln, solution):
    for position in ADVICE:
        settings = [f"--{name}={position[name]}" for name in ("throw", "jokers", "upper")]
        options = knobeln(
            "advise", *position["dice"], *settings, "--filled", ",".join(position["filled"]), "--json"
        ).json
        assert {o["move"]: o["expected"] for o in options} == pytest.approx(position["expected"], abs=0.005)
        assert [o["loss"] for o in options] == sorted(o["loss"] for o in options)
        assert options[-1]["loss"] == pytest.approx(
            options[0]["expected"] - options[-1]["expected"], abs=0.002
        )


@cache
def throws_of(count):
    return Counter(tuple(sorted(faces)) for faces in product(range(1, 7), repeat=count))


@cache
def throwing(boxes, upper, jokers, held, number):
    """The slow solver: it tries everything, in the rules' own words."""
    if not boxes:
        return 0
    thrown = throws_of(5 - len(held))
    outcomes = (
        ways * choosing(boxes, upper, jokers, tuple(sorted(held + new)), number)
        for new, ways in thrown.items()
    )
    return sum(outcomes) / thrown.total()


@cache
def choosing(boxes, upper, jokers, dice, number):
    choices = [filling(boxes, upper, jokers, dice)]
    if number < 3:
        choices += [
            throwing(boxes, upper, jokers, held, number + 1)
            for n in range(5)
            for held in combinations(dice, n)
        ]
    elif jokers:
        turned = (
            tuple(sorted((*dice[:at], to, *dice[at + 1 :])))
            for at in range(5)
            for to in range(1, 7)
            if to != dice[at]
        )
        choices += [filling(boxes, upper, jokers - 1, new) for new in turned]
    return max(choices)


@cache
def filling(boxes, upper, jokers, dice):
    def worth(box):
        raised = upper + points(box, dice) * (box in UPPER_BOXES)
        return (
            points(box, dice) + 35 * (upper < 63 <= raised) + throwing(boxes - {box}, raised, jokers, (), 1)
        )

    return max(map(worth, boxes))


@pytest.mark.parametrize(
    ("boxes", "upper"),
    [
        ({"sixes", "yatzy"}, 45),
        ({"ones", "fours"}, 50),
        ({"twos", "chance"}, 30),
        ({"full_house", "large_straight", "four_of_a_kind"}, 70),
    ],
)
@pytest.mark.parametrize("jokers", [1, 3])
def test_a_slow_solver_agrees_on_end_games(solution, boxes, upper, jokers):
    boxes = frozenset(map(Box, boxes))
    card = described_card(set(KNOBELN.boxes) - boxes, upper, jokers)
    assert expected_points(card) == pytest.approx(throwing(boxes, upper, jokers, (), 1), abs=1e-3)
    for number in 1, 2, 3:
        best = advice(View(0, (card,), (1, 4, 4, 6, 6), number))[0]
        assert best.expected == pytest.approx(
            choosing(boxes, upper, jokers, (1, 4, 4, 6, 6), number), abs=1e-3
        )


def test_the_solvers_turn_is_the_rulebooks(solution):
    """The solver restates the turn as arrays. Here `decide` and `evolve` say what each move leads to."""

    def worth(game, seat):
        card = game.cards[seat]
        if isinstance(game.last, Scored):
            return card.total + expected_points(card)
        if game.throw_due:
            thrown = throws_of(5 - len(game.held))
            rolls = {
                Rolled(game.player, tuple(sorted(game.held + new))): ways for new, ways in thrown.items()
            }
            return (
                sum(ways * worth(evolve(game, roll), seat) for roll, ways in rolls.items()) / thrown.total()
            )
        return card.total + turn_on(card_at_start(game)).each(game)[1].max().item()

    @cache
    def turn_on(card):
        return move_values([card])[0]

    games = [after for number in range(4) for _, after in random_game(number)[0].game.steps()]
    choosing = [game for game in games if game.throws and not game.throw_due]
    assert {(game.throws, game.joker_used) for game in choosing} == {(1, 0), (2, 0), (3, 0), (3, 1)}
    for number, game in enumerate(choosing):
        moves, values = turn_on(card_at_start(game)).each(game)
        solved = {move: float(value) for move, value in zip(moves, values, strict=True) if value > -np.inf}
        assert set(solved) == set(legal_moves(game))
        for move, value in solved.items():
            if number % 20 == 0 or not (move == Roll() or isinstance(move, Hold)):  # holds take long
                after = evolve(game, decide(game, move))
                assert game.card.total + value == pytest.approx(worth(after, game.seat), abs=1e-3)


@pytest.mark.parametrize(("jokers", "chance"), [(0, 4.60), (1, 29.08)])
def test_the_chance_of_a_yatzy(solution, jokers, chance):
    card = described_card(set(KNOBELN.boxes) - {Box.YATZY}, 0, jokers)
    assert expected_points(card) / 50 * 100 == pytest.approx(chance, abs=0.005)


def test_yatzy_solver_agrees_on_every_state_without_jokers(solution):
    peer = pytest.importorskip("yatzy_solver", reason="the extra 'peers' is not installed")
    solver = peer.Solver.build(peer.Variant("american+no-bonus"))
    states = {(filled, min(total, 63)) for filled in range(2**13 - 1) for total in upper_totals(filled % 64)}
    filled, upper = np.array(sorted(states)).T
    theirs = solver.state_values(
        filled.astype(np.uint32), upper.astype(np.uint16), np.zeros(len(filled), bool)
    )
    assert len(states) > 357_000
    assert np.abs(solution[0, filled * 64 + upper] - theirs).max() < 1e-3
