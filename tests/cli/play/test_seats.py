"""What a person is offered, and may do, beside a computer player."""

import re
from pathlib import Path

import pytest

from knobeln_cli.play.parser import parse
from knobeln_cli.play.tips import tips
from knobeln_cli.wording.card import SHORT_NAMES
from knobeln_events import Box, Rolled, TakenBack, audit
from knobeln_events.game.decide import attempt
from knobeln_events.game.rules import RULES
from tests.helpers import given, held, lines_of, random_game, random_pad, rolled

LOG = Path("game.jsonl")
SEEDED = ("play", "Anna", "--seed", "jul", "--log", LOG)
REAL = ("play", "Anna", "--bot", "expert", "--real-dice", "--log", LOG)

pytestmark = pytest.mark.usefixtures("solution")


def game():
    return audit(LOG).history.game


@pytest.mark.parametrize("before", ["12346\nch", "12346\nch\n22221"], ids=["first throw", "second throw"])
@pytest.mark.parametrize("move", ["resign", "aufgeben", "ya", "hold 2", "joker 1 2"])
def test_with_real_dice_nobody_moves_for_the_computer(knobeln, before, move):
    ran = knobeln(*REAL, moves=f"{before}\n{move}")
    assert (ran.code, "Expert chooses its own moves" in ran.err, game().resigned) == (1, True, ())


def test_an_undo_with_real_dice_returns_to_the_throw_that_was_mistyped(knobeln):
    knobeln(*REAL, moves="12346\nch\n22221\nundo\n66666\nundo\n12345")
    assert (game().cards[1][Box.LARGE_STRAIGHT], game().totals) == (40, (16, 40))


def test_the_computers_very_last_box_waits_for_the_dice_to_be_checked(knobeln, typing):
    knobeln(*REAL)
    while (now := game()).round < 13 or now.seat == 0:
        knobeln("resume", LOG, moves=_throw(now) if now.seat else f"12346\n{now.card.open_boxes[0]}")
    while not (typist := typing("resume", LOG, lines=[_throw(game())])).asked:
        pass
    assert "Are the dice typed right?" in typist.asked[0]
    typing("resume", LOG, lines=["n"])
    assert (game().throw_due, game().over) == (True, False)


def _throw(now):
    return "".join(map(str, [*now.held, 1, 2, 3, 4, 6][:5]))


def test_the_computer_goes_on_without_enter_and_its_box_stands(typing):
    typist = typing(*SEEDED, lines=["", "ch", "undo"])
    assert typist.refused == ["The computer's moves stand. Yours can be undone until it throws."]
    assert (typist.offered[-1], game().round) == (["help", "quit"], 2)
    assert not any(isinstance(line.event, TakenBack) for line in audit(LOG).history.lines)


def test_ones_own_box_can_be_undone_until_the_computer_throws(typing):
    typist = typing(*SEEDED, lines=["", "ch", "!undo"])
    assert (typist.paused, game().totals, isinstance(game().last, Rolled)) == ([True], (0, 0), True)
    assert typing("resume", LOG, lines=["ch"]).paused[:2] == [True, False]


def test_a_script_still_takes_back_one_event_whoever_made_it(knobeln):
    assert knobeln(*SEEDED, moves="roll\nch\nundo").code == 0
    assert b"taken_back" in lines_of(LOG)[-2]


def test_a_hint_is_offered_only_when_there_is_a_choice(typing):
    offered = typing("play", "Anna", "Bo", lines=["", "ch"]).offered
    assert [offers[0] for offers in offered] == ["help", "hint", "undo"]


EXAMPLES = r"as in (.+?)\.|(x \w+) strikes|Add (j) "


@pytest.mark.parametrize("rules", RULES)
def test_every_example_on_a_pad_is_legal(rules):
    tried = 0
    for _line, _before, now in random_pad(1, rules=rules)[0].walk():
        for found in re.finditer(EXAMPLES, "\n".join([] if now.over else tips(now))):
            assert attempt(now, *parse(found[found.lastindex], now)).refusal is None, found
            tried += 1
    assert tried > 30


@pytest.mark.parametrize("random", [random_game, random_pad])
def test_no_tip_names_faces_or_a_box_for_the_dice_that_are_shown(random):
    shown = [now for _line, _before, now in random(1)[0].walk() if now.dice and not now.throw_due]
    words = {word for now in shown for tip in tips(now) for word in re.findall(r"\w+", tip)}
    assert words and not [word for word in words if word.isdigit() or word in SHORT_NAMES.values()]


def test_a_joker_is_explained_only_when_it_is_allowed():
    throws = rolled("16666"), held(""), rolled("16666"), held(""), rolled("16666")
    assert ["joker" in " ".join(tips(given(*throws[:count]))) for count in (3, 5)] == [False, True]
