"""advise, hints and the coach."""

import pytest
from msgspec.structs import replace

from knobeln_cli import language
from knobeln_cli.coach.advice import coaching, hint_view
from knobeln_cli.coach.words import chance_text, move_in_words
from knobeln_cli.solver.chances import ranked_moves
from knobeln_cli.solver.states import ROLLS
from knobeln_events import Box, Hold, Roll, Score, UseJoker, audit
from tests.helpers import DATA, FORGED, PAD, TWO, given, rolled

FAR_BEHIND = DATA / "endings" / "far-behind.jsonl"


def far_behind():
    return audit(FAR_BEHIND).history.game


def choices_in(log):
    return [game for _, game in audit(log).history.game.steps() if game.throws and not game.throw_due]


def test_advice_in_words(knobeln, solution, snapshot):
    runs = [
        ("2", "2", "2", "5", "6", "--throw", "3", "--filled", "6s,Chance", "--upper", "18"),
        ("--game", FAR_BEHIND),
        ("--game", TWO, "--line", "2"),
        ("--game", PAD, "--line", "20"),
    ]
    assert "\n".join(ran.out + ran.err for ran in (knobeln("advise", *run) for run in runs)) == snapshot


def test_moves_are_ranked_by_chance_and_then_by_points(knobeln, solution):
    for line in 2, 4, audit(TWO).history.lines[-3].number:
        moves = knobeln("advise", "--game", TWO, "--line", line, "--json").json
        order = [(move["win"], move["expected"]) for move in moves]
        assert order == sorted(order, reverse=True)
        assert min(move["loss"] for move in moves) == 0


@pytest.mark.parametrize(
    ("log", "line", "reason"),
    [
        (TWO, 1, "No dice have been thrown"),
        (TWO, 3, "A throw is due after line 3. Choose a line with a throw, such as: --line 2"),
        (TWO, None, "The game is over"),
        (TWO, 999, "last sound line is"),
        (PAD, 5, "no throws"),
    ],
)
def test_a_line_without_a_choice_is_refused(knobeln, solution, log, line, reason):
    ran = knobeln("advise", "--game", log, "--json", *(["--line", line] if line else []))
    assert (ran.code, ran.out, reason in ran.err) == (2, "", True)


@pytest.mark.parametrize("line", [2, 3, 99])
def test_a_fault_is_named_whatever_the_line(knobeln, solution, line):
    ran = knobeln("advise", "--game", FORGED / "forged-points.jsonl", "--line", line)
    assert (ran.code, "has a fault" in ran.err) == (1, True)


@pytest.mark.parametrize(
    ("options", "said"),
    [("--filled 1s,2s,3s,4s,5s", True), ("--filled 1s --upper 0", False), ("--filled ch", False)],
)
def test_an_upper_total_that_is_only_assumed_is_named(knobeln, solution, options, said):
    ran = knobeln("advise", "13356", "--json", *options.split())
    assert (bool(ran.json), "assumes --upper 0" in ran.err) == (True, said)


def test_hints_in_words(solution, snapshot):
    opening, shown = given(rolled("13356")), []
    for width in 80, 35:
        for game, idea in [
            (far_behind(), None),
            (far_behind(), Hold((6, 4))),
            (opening, None),
            (opening, Hold((3, 3))),
        ]:
            shown += [*(line.render(colour=False) for line in hint_view(game, idea)(width)), ""]
    assert "\n".join(shown) == snapshot


@pytest.mark.parametrize("tongue", language.LANGUAGES)
def test_a_hint_fits_beside_the_card(solution, tongue):
    language.choose(tongue)
    for game in choices_in(TWO)[::5]:
        lines = hint_view(game)(35)
        assert len(lines) <= 11 and max(line.width for line in lines) <= 35


def test_a_plain_hint_is_sentences(knobeln, solution):
    out = knobeln("play", "Anna", "Bo", "--seed", "jul", "--plain", moves="roll\nhint 5 6").out
    assert "hold 5 6 (your move): the chance to win is ~47.1%, and the expected total 304.7." in out


def test_hints_and_the_coach_follow_the_games_rules():
    game = given(rolled("22556"), rules="scandinavian")
    assert "Two pairs" in " ".join(map(str, hint_view(game, Hold((2, 2, 5, 5)))(200)))
    assert coaching(game, Score(Box.TWO_PAIRS)) and not coaching(game, ranked_moves(game)[0].move)


def test_the_coach_never_warns_against_the_best_move_for_winning(solution):
    leader, mover = far_behind().cards
    cards = leader.filled(Box.YATZY, leader[Box.YATZY] + 4), mover  # now only five sixes can tie
    games = [replace(far_behind(), cards=cards, dice=roll) for roll in ROLLS[::-5]]
    best = {game: ranked_moves(game)[0] for game in games}
    assert max(move.loss for move in best.values()) > 4
    assert not any(coaching(game, move.move) for game, move in best.items())


def test_the_coach_warns_of_lost_chances_and_of_lost_points(solution):
    assert coaching(far_behind(), Score(Box.CHANCE)) == [
        "That wins 0% of the time, and hold 6 6 wins 13%. Play it anyway?"
    ]
    hopeless = replace(
        far_behind(), cards=(far_behind().cards[0].filled(Box.YATZY, 150), far_behind().cards[1])
    )
    assert coaching(hopeless, Hold((6, 4))) == []
    assert coaching(hopeless, Roll()) == ["That costs 6.5 points against Chance. Play it anyway?"]


def test_only_what_is_certain_reads_as_certain():
    assert [chance_text(win, True) for win in (0, 0.0001, 0.127, 0.9999, 1)] == [
        "0%", "<0.1%", "12.7%", ">99.9%", "100%",
    ]  # fmt: skip
    assert [chance_text(1, False, 0), chance_text(0.996, True, 0)] == ["~100%", ">99%"]


def test_moves_in_plain_words():
    assert list(map(move_in_words, [UseJoker(3, 5), Hold((6, 6)), Roll(), Score(Box.FULL_HOUSE)])) == [
        "turn a 3 into a 5 with a joker",
        "keep 6 6 and throw the rest",
        "throw all the dice again",
        "fill Full house",
    ]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("1335", "five faces"),
        ("", "Give five dice"),
        ("13356 --line 3", "--game"),
        ("13356 --game log", "Leave out the dice"),
        ("--game log --jokers 3", "Leave out the dice"),
        ("13357", "five faces"),
        ("13356 --throw 4", "--throw"),
        ("13356 --filled dog", "No box"),
        ("13356 --filled 6s,sixes", "twice"),
        ("13356 --upper 5", "needs filled upper"),
        ("13356 --filled sixes --upper 19", "is 18"),
        ("13356 --filled sixes --upper -6", "is 0"),
        ("13356 --filled 1s,2s,3s,4s,5s,6s --upper 106", "is 105"),
        ("13356 --filled 1s,2s,3s,4s,5s,6s,3k,4k,fh,ss,ls,ya,ch", "no move is left"),
    ],
)
def test_impossible_positions_are_refused_with_the_reason(knobeln, arguments, reason):
    ran = knobeln("advise", *arguments.split())
    assert (ran.code, ran.out, reason in ran.err) == (2, "", True)
