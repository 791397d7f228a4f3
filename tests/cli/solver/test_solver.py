import math
import shutil
from collections import Counter
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from itertools import combinations, product

import numpy as np
import pytest
from msgspec.structs import replace

from knobeln_cli.solver import solve as tables
from knobeln_cli.solver.solve import bonus_chance, expected_points
from knobeln_cli.solver.states import described_card, upper_totals
from knobeln_cli.solver.turn import advice, move_values
from knobeln_events import Box, Hold, Roll, Rolled, Scored, decide, evolve, legal_moves, points
from knobeln_events.game.decide import View, card_at_start
from knobeln_events.game.rules import KNOBELN, RULES, UPPER_BOXES
from tests.helpers import random_game


@pytest.mark.parametrize(
    ("rules", "totals"),
    [
        ("knobeln", [245.8708, 274.9270, 294.0446, 307.4382]),
        ("american", [254.5896, 316.5674, 407.7629, 477.7031]),
        ("german", [248.3214, 286.9068, 330.5354, 360.9256]),
        ("scandinavian", [248.4400, 277.4697, 294.5524, 307.2073]),
    ],
)
def test_the_expected_totals(rules, totals):
    assert tables.solution(RULES[rules], 3)[:, 0] == pytest.approx(totals, abs=2e-4)


def test_the_solution_has_the_same_bits_on_every_machine(solution, snapshot):
    """If this changes on purpose, raise METHOD in the cache, so that old files are built again."""
    assert sha256(solution.astype("<f4").tobytes()).hexdigest() + "\n" == snapshot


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


@pytest.mark.parametrize("rules", RULES)
def test_the_solvers_turn_is_the_rulebooks(rules):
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

    tables.solution(RULES[rules], 3)
    games = [after for number in range(4) for _, after in random_game(number, rules=rules)[0].game.steps()]
    choosing = [game for game in games if game.throws and not game.throw_due][::3]
    choosing += [replace(game, dice=game.dice[-1:] * 5) for game in choosing]  # they may be wild
    assert {(game.throws, game.joker_used) for game in choosing} == {(1, 0), (2, 0), (3, 0), (3, 1)}
    for number, game in enumerate(choosing):
        moves, values = turn_on(card_at_start(game)).each(game)
        solved = {move: float(value) for move, value in zip(moves, values, strict=True) if value > -np.inf}
        assert set(solved) == set(legal_moves(game))
        for move, value in solved.items():
            if number % 60 == 0 or not (move == Roll() or isinstance(move, Hold)):  # holds take long
                after = evolve(game, decide(game, move))
                assert game.card.total + value == pytest.approx(worth(after, game.seat), abs=1e-3)


@pytest.mark.parametrize(("jokers", "chance"), [(0, 4.60), (1, 29.08)])
def test_the_chance_of_a_yatzy(solution, jokers, chance):
    card = described_card(set(KNOBELN.boxes) - {Box.YATZY}, 0, jokers)
    assert expected_points(card) / 50 * 100 == pytest.approx(chance, abs=0.005)


def test_the_chance_of_the_bonus():
    def chance(upper):
        return bonus_chance(described_card(set(KNOBELN.boxes) - {Box.SIXES}, upper, 0))

    six = 1 - (5 / 6) ** 3
    three_sixes = sum(math.comb(5, n) * six**n * (1 - six) ** (5 - n) for n in (3, 4, 5))
    assert (chance(32), chance(45), chance(63)) == (0, pytest.approx(three_sixes, abs=1e-3), 1)


@pytest.mark.parametrize(
    ("rules", "variant", "count"),
    [
        ("knobeln", "american+no-bonus", 357_568),
        ("american", "american", 536_320),
        ("scandinavian", "yatzy-scandinavian", 1_430_464),
    ],
)
@pytest.mark.thorough
def test_yatzy_solver_agrees_on_every_state_without_jokers(solved_tables, rules, variant, count):
    peer, rules = (
        pytest.importorskip("yatzy_solver", reason="the extra 'peers' is not installed"),
        RULES[rules],
    )
    uppers = np.array(
        sorted({bits * 64 + min(total, 63) for bits in range(64) for total in upper_totals(bits)})
    )
    states = (np.arange(2 ** (rules.rounds - 6))[:, None] * 4096 + uppers).ravel()
    states = states[states // 64 != 2**rules.rounds - 1]
    if rules.extra:
        states = np.append(states, states[states // 64 >> rules.places[Box.YATZY] & 1 == 1] + 2**13 * 64)
    kept = solved_tables.parent / f"{variant}-{version('yatzy-solver')}.npy"  # it is slow to build
    if not kept.exists():
        scored, filled = np.divmod(states // 64, 2**rules.rounds)
        solver = peer.Solver.build(peer.Variant(variant))
        np.save("new", solver.state_values(filled.astype("u4"), (states % 64).astype("u2"), scored > 0))
        shutil.move("new.npy", kept)
    assert len(states) == count
    assert np.abs(tables.solution(rules, 3)[0, states] - np.load(kept)).max() < 1e-3
