"""The four levels of computer player."""

import random
import statistics

import pytest

from knobeln_cli.players.bot import LEVELS, bot_move, computer_players, load_bot
from knobeln_cli.players.contests import play_games
from knobeln_cli.solver.chances import ranked_moves
from knobeln_cli.solver.states import ROLLS, described_card
from knobeln_events import Box, JokerUsed, Scored, audit, decide, new_game
from knobeln_events.game.decide import View
from knobeln_events.game.rules import KNOBELN, RULES
from tests.helpers import DATA, dice


def games_of(level, count, seats=2, **settings):
    starts = [new_game(computer_players([level] * seats), seed=str(n), **settings) for n in range(count)]
    return [game for game, _ in play_games([load_bot(level)] * seats, starts)]


def mean_total(games):
    return statistics.mean(total for game in games for total in game.totals)


@pytest.mark.parametrize(("level", "mean"), [("beginner", 220), ("club", 270), ("expert", 307.4)])
def test_each_level_has_its_strength_uses_jokers_and_never_gives_up_early(level, mean):
    games = games_of(level, 100)
    assert all(game.finished for game in games)
    assert mean_total(games) == pytest.approx(mean, abs=7)
    steps = [(before.throws, after.last) for game in games for before, after in game.steps()]
    assert sum(isinstance(event, JokerUsed) for _, event in steps) > 200
    assert all(event.points for throws, event in steps if isinstance(event, Scored) and throws < 3)


@pytest.mark.parametrize(("rules", "best"), [("american", 254.6), ("german", 248.3), ("scandinavian", 248.4)])
def test_the_levels_keep_their_order_under_other_rules(rules, best):
    beginner, club, expert = (mean_total(games_of(level, 40, rules=rules)) for level in list(LEVELS)[:3])
    assert beginner + 10 < club < expert == pytest.approx(best, abs=15)


@pytest.mark.parametrize(("level", "rules"), list(zip(LEVELS, reversed(RULES.values()), strict=True)))
def test_every_level_has_a_legal_move_with_one_box_left(level, rules):
    for box in rules.boxes:
        for jokers, throws in (1, 2), (0, 1), (0, 3), (1, 3):
            for roll in dice("11346"), dice("66666"), *random.Random(box).sample(ROLLS, 2):
                view = View(
                    0, (described_card(set(rules.boxes) - {box}, 0, jokers, rules),) * 2, roll, throws
                )
                assert load_bot(level).for_turns([view])[0](view) in view.moves


def test_a_joker_that_gains_nothing_is_not_used():
    view = View(0, (described_card(set(KNOBELN.boxes) - {Box.YATZY}, 0, 3),) * 2, dice("11346"), 3)
    assert str(load_bot("expert").for_turns([view])[0](view)) == "score yatzy"


def test_the_champion_takes_the_risk_that_the_expert_does_not():
    game = audit(DATA / "endings" / "far-behind.jsonl").history.game
    moves = [str(bot_move(load_bot(level), game)) for level in ("expert", "champion")]
    assert moves == ["score chance", "hold 6 6"]


@pytest.mark.parametrize(("seats", "rules"), [(3, "knobeln"), (2, "american"), (2, "scandinavian")])
def test_the_champion_makes_the_first_of_the_ranked_moves(seats, rules):
    for before, after in games_of("champion", 2, seats, rules=rules)[-1].steps():
        if before.throws and not before.throw_due:
            assert decide(before, ranked_moves(before)[0].move) == after.last
