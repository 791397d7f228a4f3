"""Why a move is good, and one player over many games."""

import random
import shutil
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from msgspec.structs import replace

from knobeln_cli.coach.advice import reason_for, reason_texts
from knobeln_cli.coach.habits import comparable, habit_of, in_order, recurring, trend
from knobeln_cli.coach.review import mistakes_by
from knobeln_cli.coach.words import chance_of_at_least, kind_of
from knobeln_cli.solver.chances import forecast
from knobeln_cli.solver.turn import move_values
from knobeln_events import Box, EnterDice, Hold, Roll, Score, UseJoker, audit, decide, evolve
from knobeln_events.game.decide import card_at_start
from knobeln_events.game.rules import RULES, UPPER_BOXES
from tests.cli.coach.pupils import PLANTED, WITHOUT_HABITS, cards_of, game_of, misjudges
from tests.helpers import DATA, FOUR, PAD, TWO, dice, given, lines_of, rolled, saved, written

pytestmark = pytest.mark.usefixtures("solution")


def table(faces, open_boxes=None, upper=None, **settings):
    """Real dice after Anna's first throw. Both cards have only these boxes open, and this upper total."""
    game = given(rolled(faces), real_dice=True, **settings)
    card = game.card
    for box in [box for box in game.rules.boxes if open_boxes and box not in open_boxes]:
        card = card.filled(box, 3 * (UPPER_BOXES.index(box) + 1) if box in UPPER_BOXES else 0)
    if upper is not None:
        card = card.filled(Box.ONES, card[Box.ONES] + upper - card.upper)
    return replace(game, cards=(card, card), round=game.rules.rounds + 1 - len(card.open_boxes))


def turn_played_out(game, move, choose, chance):
    """The mover's card after the turn, with random dice and every move through the rulebook."""
    seat = game.seat
    while (game := evolve(game, decide(game, move))).seat == seat:
        thrown = (*game.held, *chance.choices(range(1, 7), k=5 - len(game.held)))
        move = EnterDice(thrown) if game.throw_due else choose(game)
    return game.cards[seat]


def to_win(game):
    return forecast(game).best(game)


def close(count, tries, chance):
    return abs(count - tries * chance) <= 4 * (tries * chance * (1 - chance)) ** 0.5 + 1


@pytest.mark.parametrize(
    ("game", "move"),
    [
        (lambda: table("13356"), Hold((3, 3))),
        (lambda: table("12346", [Box.SIXES, Box.LARGE_STRAIGHT, Box.YATZY]), Roll()),
        (lambda: audit(DATA / "endings" / "far-behind.jsonl").history.game, Hold((6, 6))),
        (lambda: table("22556", rules="scandinavian"), Hold((2, 2, 5, 5))),
        (lambda: table("14446", [Box.FOURS, Box.FULL_HOUSE, Box.ONES], rules="american"), Hold((4, 4, 4))),
    ],
)
def test_a_hold_plays_for_the_boxes_that_simulated_turns_end_in(game, move):
    game, chance = game(), random.Random(1)
    game = replace(game, source=table("11111").source)
    ends, counted = reason_for(game, move).ends, Counter()
    for _ in range(1000):
        card = turn_played_out(game, move, to_win, chance)
        counted.update((box, card[box] > 0) for box in game.card.open_boxes if card[box] is not None)
    assert sum(ends.values()) == pytest.approx(1, abs=0.001)
    assert list(ends.values()) == sorted(ends.values(), reverse=True)
    assert all(close(counted[end], 1000, ends.get(end, 0)) for end in {*ends, *counted})


def test_a_known_chance_is_exact():
    """Four alike, two throws to come and no joker: 1 - (5/6)²."""
    ends = reason_for(table("26666", [Box.YATZY], jokers=0), Hold((6, 6, 6, 6))).ends
    assert ends == pytest.approx({(Box.YATZY, False): 25 / 36, (Box.YATZY, True): 11 / 36}, abs=1e-5)


@pytest.mark.parametrize("move", [Hold((6, 6)), Hold((2, 3, 4)), Score(Box.SIXES)], ids=str)
def test_the_bonus_chance_is_that_of_simulated_games(move):
    start = table("23466", [Box.FIVES, Box.SIXES, Box.SMALL_STRAIGHT], upper=31, jokers=1)
    chance, values, earned = random.Random(2), cache(lambda card: move_values([card])[0]), 0
    for _ in range(600):
        card = turn_played_out(start, move, to_win, chance)
        while not card.full:
            turn = replace(start, cards=(card, card), throws=0, dice=())
            first = EnterDice(tuple(chance.choices(range(1, 7), k=5)))
            card = turn_played_out(turn, first, lambda game: values(card_at_start(game)).best(game), chance)
        earned += card.bonus > 0
    assert close(earned, 600, reason_for(start, move).bonus)


def test_reasons_in_words():
    assert reason_texts(table("13356"), Hold((3, 3)), Score(Box.SIXES), Hold((3, 3))) == [
        "hold 3 3 plays for Threes 34%, Yatzy 18%, Full house 16%; bonus chance ~91% (was ~92%).",
        "Sixes: bonus chance ~23% (was ~92%).",
    ]
    assert reason_texts(table("26666", [Box.YATZY], jokers=0), Hold((6, 6, 6, 6))) == [
        "hold 6 6 6 6 plays for 0 in Yatzy 69%, Yatzy 31%."
    ]
    paid, lost = (table("12666", [Box.SIXES, Box.YATZY], upper, jokers=0) for upper in (45, 20))
    assert reason_texts(paid, Score(Box.SIXES))[0].startswith("Sixes: bonus chance 100% (was ~")
    assert reason_texts(lost, Score(Box.SIXES)) == []


@pytest.mark.parametrize(
    ("faces", "move", "best", "kind", "habit"),
    [
        ("24444", UseJoker(2, 4), Score(Box.FOURS), "joker", "spends_jokers"),
        ("24444", Score(Box.FOURS), UseJoker(2, 4), "joker", "saves_jokers"),
        ("24444", UseJoker(2, 6), UseJoker(2, 4), "joker", None),
        ("24444", Score(Box.FOURS), Hold(dice("4444")), "stop", "stops_early"),
        ("12345", Roll(), Score(Box.LARGE_STRAIGHT), "stop", "throws_on"),
        ("12566", Score(Box.CHANCE), Score(Box.ONES), "box", "spends_chance"),
        ("26666", Score(Box.FOUR_OF_A_KIND), Score(Box.SIXES), "box", "gives_up_bonus"),
        ("12566", Score(Box.YATZY), Score(Box.ONES), "box", "strikes"),
        ("12566", Score(Box.ONES), Score(Box.SIXES), "box", None),
        ("23466", Hold(dice("234")), Hold(dice("66")), "hold", "chases_straights"),
        ("23446", Hold(dice("44")), Hold(dice("234")), "hold", "breaks_straights"),
        ("22556", Hold(dice("2255")), Hold(dice("55")), "hold", "holds_two_pairs"),
        ("22356", Hold(dice("6")), Hold(dice("22")), "hold", "holds_high"),
        ("22356", Hold(dice("226")), Hold(dice("22")), "hold", "holds_spare_dice"),
        ("22356", Roll(), Hold(dice("22")), "hold", None),
    ],
)
def test_a_mistake_has_a_kind_and_perhaps_a_habit(faces, move, best, kind, habit):
    assert (kind_of(move, best), habit_of(table(faces), move, best)) == (kind, habit)


def test_nobody_gives_up_a_bonus_that_is_paid_or_lost_or_chases_a_straight_that_is_filled():
    for upper in 63, 20:
        game = table("26666", [Box.SIXES, Box.FOUR_OF_A_KIND], upper=upper)
        assert habit_of(game, Score(Box.FOUR_OF_A_KIND), Score(Box.SIXES)) is None
    assert habit_of(game, Hold(dice("234")), Hold(dice("66"))) is None


def test_the_kinds_add_up_to_the_mistakes(knobeln):
    players = knobeln("review", FOUR, "--json").json["players"]
    for player, kinds in zip(players, mistakes_by(audit(FOUR).history.game), strict=True):
        assert sum(kinds.values()) == pytest.approx(player["mistakes"], abs=0.001)
        for kind, lost in kinds.items():
            assert lost == pytest.approx(
                sum(m["loss"] for m in player["moves"] if m["kind"] == kind), abs=0.02
            )


@pytest.mark.parametrize("habit", ["spends_jokers", "chases_straights", "gives_up_bonus"])
def test_a_planted_habit_is_found_and_no_other(habit):
    cards = cards_of(10, misjudges(1), PLANTED[habit])
    own = [each for card in cards for each in card.mistakes if each.habit == habit]
    assert recurring(cards) == {habit: own}


@pytest.mark.parametrize("player", list(WITHOUT_HABITS)[1::3])
def test_a_player_who_only_slips_has_no_habit(player):
    cards = cards_of(12, WITHOUT_HABITS[player])
    assert (
        Counter(each.habit for card in cards for each in card.mistakes if each.habit).most_common()[0][1] >= 8
    )
    assert recurring(cards) == {}


def test_two_games_show_no_habit():
    cards = cards_of(2, misjudges(0), PLANTED["holds_two_pairs"])
    cards = [replace(card, mistakes=card.mistakes * 10) for card in cards]
    assert (len(recurring(cards)), len(recurring([*cards, cards[0]]))) == (0, 1)


def test_the_binomial_tail():
    assert [chance_of_at_least(hits, 3, 0.5) for hits in range(5)] == pytest.approx(
        [1, 7 / 8, 1 / 2, 1 / 8, 0]
    )
    assert [chance_of_at_least(2, 3, each) for each in (0, 1.2)] == [0, 1]


def test_a_trend_is_claimed_where_there_is_one_and_seldom_otherwise():
    chance = random.Random(3)

    def season(first, last):
        return trend([chance.gammavariate(5, (first + (last - first) * at / 19) / 5) for at in range(20)])

    assert Counter(season(40, 40) for _ in range(1000))[0] > 965
    assert Counter(season(70, 15) for _ in range(200))[-1] > 170
    assert Counter(season(15, 70) for _ in range(200))[1] > 170
    assert [trend(losses) for losses in (range(7, 0, -1), range(8, 0, -1), [0] * 9)] == [0, -1, 0]


def test_games_count_by_date_and_a_trend_compares_like_with_like():
    (card, _) = cards_of(2)
    days = [replace(card, started_at=f"2026-12-0{day}", ends_with=str(day)) for day in (3, 1, 2, 1)]
    assert [each.ends_with for each in in_order(days)] == ["1", "2", "3"]
    assert comparable([replace(card, setting=(RULES["german"], 0)), *days]) == days


def season(count):
    """Games in which Anna spends jokers early, and slips less and less."""
    Path("games").mkdir()
    for day in range(count):
        history = game_of(day, misjudges(4 - day / 2), PLANTED["spends_jokers"])
        saved(Path(f"games/{day}.jsonl"), history)


def test_many_games_lead_with_one_summary(knobeln, snapshot):
    season(8)
    shutil.copy("games/0.jsonl", "games/copy.jsonl")
    shutil.copy(PAD, "games/pad.jsonl")
    written(Path("games/unfinished.jsonl"), lines_of(TWO)[:50])
    summary, *games = knobeln("review", "games", "--player", "anna").out.split("\ngames/")
    assert (summary, len(games)) == (snapshot, 11)
    (anna,) = (
        each
        for each in knobeln("stats", "games", "--skill", "--json").json["players"]
        if each["name"] == "Anna"
    )
    assert f"Points lost a game: {anna['mistakes']:.1f}" in summary
    assert f"when to use a joker {anna['mistakes_by']['joker']:.1f}" in " ".join(summary.split())


def test_a_summary_says_what_it_cannot_tell(knobeln):
    saved(Path("german.jsonl"), game_of(1, rules="german"))
    out = knobeln("review", TWO, "german.jsonl", "--player", "Bo").out
    assert "mix different games" in out and "at least 3 games" in out and "at least 8 games" in out
    assert "There is no summary" in knobeln("review", PAD, PAD, "--player", "Bo").out
    assert "add: --player NAME" in knobeln("review", TWO, PAD).out


def test_a_risk_that_was_right_is_no_habit(knobeln):
    knobeln(
        "simulate", "--bot", "champion", "--bot", "expert", "--games", "6", "--seed", "x", "--out", "games"
    )
    out = knobeln("review", "games", "--player", "champion").out
    assert "risks that were right" in out and "No mistake recurs" in out and "To practise" not in out
