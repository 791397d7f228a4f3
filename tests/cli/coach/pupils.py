"""Players with a planted habit, and players who only slip. None of them knows how habits are named."""

import random
from collections import Counter
from math import exp
from pathlib import Path

from knobeln_cli.coach.habits import played_card
from knobeln_cli.coach.review import review_log
from knobeln_cli.solver.turn import advice
from knobeln_events import Box, Hold, Roll, Score, UseJoker, new_game
from knobeln_events.game.dice import turned
from knobeln_events.game.rules import UPPER_BOXES
from tests.helpers import play, played


def misjudges(points):
    return lambda options, chance: max(options, key=lambda each: chance.gauss(each.expected, points))


def prefers_better(points):
    return lambda options, chance: chance.choices(options, [exp(-each.loss / points) for each in options])[0]


def sometimes(how_often, among=None):
    return lambda options, chance: (
        chance.choice(options[:among]) if chance.random() < how_often else options[0]
    )


def flawless(options, chance):
    return options[0]


WITHOUT_HABITS = {
    "misjudges every move by about 1 point": misjudges(1),
    "by about 3 points": misjudges(3),
    "picks moves at random, the better the likelier": prefers_better(1.5),
    "one time in 5, any of the best four": sometimes(0.2, 4),
    "one time in 10, any move": sometimes(0.1),
}


def _most_points(game, dice):
    return max(game.card.points_for(box, dice) for box in game.card.open_boxes)


def _joker_for_any_gain(game, move):
    now = _most_points(game, game.dice)
    return isinstance(move, UseJoker) and _most_points(game, turned(game.dice, move.face, move.to)) > now


def _no_joker_until_late(game, move):
    return game.round > 11 or not isinstance(move, UseJoker)


def _any_twenty_points(game, move):
    return isinstance(move, Score) and game.card.points_for(move.box, game.dice) >= 20


def _chance_for_a_poor_turn(game, move):
    return game.throws == 3 and move == Score(Box.CHANCE) and _most_points(game, game.dice) < 25


def _most_points_now(game, move):
    """When it is time for a box: whichever upper box, Three or Four of a kind gives the most now."""
    scores = isinstance(move, Score) and game.card.points_for(move.box, game.dice)
    fits = scores and (move.box in UPPER_BOXES or "kind" in move.box)
    others = (game.card.points_for(box, game.dice) for box in game.card.open_boxes if box != Box.CHANCE)
    return fits and scores == max(others) and isinstance(advice(game)[0].move, Score)


def _any_three_in_a_row(game, move):
    straight_open = {Box.SMALL_STRAIGHT, Box.LARGE_STRAIGHT} & set(game.card.open_boxes)
    held = move.dice if isinstance(move, Hold) else ()
    return straight_open and len(held) >= 3 and held == tuple(range(held[0], held[0] + len(held)))


def _both_pairs(game, move):
    return isinstance(move, Hold) and sorted(Counter(move.dice).values()) == [2, 2]


# Each says which moves the player likes. Where there are any, the player chooses among those alone.
PLANTED = {
    "spends_jokers": _joker_for_any_gain,
    "saves_jokers": _no_joker_until_late,
    "stops_early": _any_twenty_points,
    "spends_chance": _chance_for_a_poor_turn,
    "gives_up_bonus": _most_points_now,
    "chases_straights": _any_three_in_a_row,
    "holds_two_pairs": _both_pairs,
}


def game_of(seed, choose=flawless, likes=lambda game, move: True, **settings):
    """The history of a game in which Anna and Bo both play that way."""
    chance, history = random.Random(seed), played(new_game(["Anna", "Bo"], seed=str(seed), **settings))
    while not (game := history.game).finished:
        options = [] if game.throw_due else advice(game)
        liked = [each for each in options if likes(game, each.move)]
        play(history, choose(liked or options, chance).move if options else Roll())
    return history


def cards_of(cards, *how):
    histories = (game_of(seed, *how) for seed in range(cards // 2))
    return [
        played_card(player, each, Path("log")) for each in histories for player in review_log(each).players
    ]
