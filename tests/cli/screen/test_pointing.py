"""Keys and clicks at the prompt, and what the screen shows for them. No terminal is needed for these."""

import re
from itertools import product

import pytest
from msgspec.structs import replace

from knobeln_cli import language
from knobeln_cli.screen.draw import DieAt, Scene, feat, layout
from knobeln_cli.screen.prompt import Editor, Prompt, buttons_for
from knobeln_cli.text import Text
from knobeln_cli.wording.card import SHORT_NAMES, dice_shown
from knobeln_events import Box, EnterPoints, Hold, JokerUsed, Roll, Scored, Write, audit, new_game
from knobeln_events.game.decide import allowed, attempt
from knobeln_events.game.rules import RULES
from tests.helpers import AMERICAN_GAME, FOUR, LIVE, SCANDINAVIAN_GAME, given, held, played, rolled

SIX = ["Mama", "Papa", "Christian", "Christina", "கார்த்திகா", "李明"]
FIRST = given(rolled("12466"))
SECOND = given(rolled("12466"), held("26"), rolled("12356"))
THIRD = given(rolled("12466"), held("66"), rolled("12466"), held("66"), rolled("33566"))
STRAIGHT = given(*[rolled("12466"), held("")] * 2, rolled("12346"), JokerUsed("Anna", 6, 5))


class Player:
    def __init__(self, game, width=80, notice=(), pointed=None):
        self.game, self.width, self.notice = game, width, notice
        self.pointed = {} if pointed is None else pointed
        buttons = buttons_for(["undo", "hint", "help", "quit"])
        self.prompt = Prompt(Editor(), game, buttons, self.pointed, moving=True)
        self.entered = None

    def press(self, *keys):
        for key in keys:
            self.entered = self.prompt.take(key, more_to_come=False)
        return self.prompt.line

    def click(self, text, offset=0):
        row = next(row for row in self.rows if text in str(row))
        return self.press(row.target_at(Text(str(row).partition(text)[0]).width + offset) or "click")

    @property
    def rows(self):
        scene = Scene(game=self.game, notice=self.notice)
        self.prompt.add_to(scene)
        return layout(scene, self.width, 23)

    @property
    def text(self):
        return "\n".join(row.render(colour=False) for row in self.rows) + "\n"


def pad(*moves, names=("Anna", "Bo"), **settings):
    return played(new_game(list(names), pad=True, **settings), moves).game


@pytest.mark.parametrize(
    ("game", "keys", "line"),
    [
        (FIRST, "left", ""),
        (FIRST, "left _", "1"),
        (FIRST, "right _ right right _", "14"),
        (FIRST, "right left left _", "1"),
        (FIRST, "right right right right right right _ left _", "66"),
        (FIRST, "right _ _", "roll"),
        (FIRST, "_", "roll"),
        (FIRST, "down", "ch"),
        (FIRST, "up down", "1s"),
        (FIRST, "down up", "ya"),
        (STRAIGHT, "down", "ls"),
        (STRAIGHT, "up", "ls"),
        (THIRD, "right right _ down", "ch"),
        (FIRST, "right _ down", "ch"),
        (FIRST, "right _ down _ right", "1"),
        (FIRST, "right _ escape", ""),
        (FIRST, "right _ 6 6", "66"),
        (FIRST, "down 6 6 left 4 _", "64 6"),
        (FIRST, "6 c-h down", "ch"),
        (FIRST, "c h c-a s c-e c-w f", "f"),
        (FIRST, "c h a tab", "chance"),
        (FIRST, "tab tab", "hint"),
        (SECOND, "", ""),
        (SECOND, "_", "26"),
        (SECOND, "right", ""),
        (SECOND, "right _", "1"),
        (SECOND, "_ right _", "126"),
        (THIRD, "_", ""),
        (THIRD, "right _", "joker 3 4"),
        (THIRD, "right _ _ _ _", "joker 3 1"),
        (THIRD, "right _ _ _ _ _ _", ""),
        (THIRD, "right _ right right _", "joker 5 6"),
        (given(), "right _ down", ""),
        (given(real_dice=True), "right _ right _ _ right _ right _ right _", "12111"),
        (given(rolled("12466"), held("1266"), real_dice=True), "right _ right right _ _ _", "12366"),
        (given(rolled("11111"), Scored("Anna", Box.ONES, 5), rolled("12466", "Bo")), "down down", "1s"),
        (pad(), "down", "1s "),
        (pad(), "up 2 2", "ch 22"),
        (pad(), "up 2 3 c-h 2", "ch 22"),
        (pad(), "up 3 k", "3k"),
        (pad(), "down down _ _ _", "2s 4"),
        (pad(), "up up", "ya 50"),
        (pad(), "up up _", "ya 0"),
        (pad(), "up right 9", "Bo ch 9"),
        (pad(EnterPoints(Box.CHANCE, 9)), "up left 8", "correct Anna ch 8"),
    ],
)
def test_keys_write_the_line(game, keys, line):
    assert Player(game).press(*(key.replace("_", " ") for key in keys.split())) == line


def test_the_arrows_skip_filled_boxes():
    turns = rolled("11111"), Scored("Anna", Box.ONES, 5), rolled("12466", "Bo"), Scored("Bo", Box.TWOS, 2)
    assert Player(given(*turns, rolled("12466"))).press("down", "down") == "2s"


@pytest.mark.parametrize("width", [80, 40])
def test_a_box_takes_two_clicks_in_the_same_place(width):
    player = Player(FIRST, width, notice=["A notice."])
    rows = [at for at, row in enumerate(player.rows) if "Yatzy" in str(row)]
    assert (player.click("Sixes"), player.entered, player.click("Yatzy"), player.entered) == (
        "6s",
        None,
        "ya",
        None,
    )
    assert "Yatzy" in str(player.rows[rows[0]])
    player.click("Yatzy")
    assert player.entered == "ya"


@pytest.mark.parametrize(("game", "line"), [(FIRST, "roll"), (SECOND, "26")])
def test_a_stray_click_on_throw_only_writes_the_line(game, line):
    player = Player(game)
    assert (player.click("[Throw]"), player.entered) == (line, None)
    player.click("[Throw]")
    assert player.entered == line


def test_buttons_enter_their_word():
    player = Player(FIRST)
    player.press("6")
    player.click("[Hint]")
    assert player.entered == "hint"


def test_a_pad_by_mouse():
    player = Player(pad())
    column = str(player.rows[1]).index("Bo")
    assert player.click("ch Chance", column) == "Bo ch "
    player.click("ch▸Chance", column)
    assert (player.entered, player.click("22 23"), player.entered) == (None, "Bo ch 22", None)
    player.click("22 23")
    assert player.entered == "Bo ch 22"


@pytest.mark.parametrize("game", [FIRST, SECOND, THIRD])
def test_the_dice_that_are_drawn_as_held_are_those_that_enter_holds(game):
    for keys in product(["right", " ", "down", "escape", DieAt(1), DieAt(3), "6"], repeat=2):
        player = Player(game)
        for key in "click", *keys:
            line = player.press(key).strip()
            holds = line.isdigit() and allowed(game, Hold(tuple(map(int, line))))
            assert sorted(re.findall(r"(\d) held", player.text)) == (sorted(line) if holds else []), keys


def test_held_dice_keep_their_places():
    player = Player(given(rolled("24466")))
    player.press(DieAt(2), DieAt(3), "enter")
    game = given(rolled("24466"), held("46"), rolled("14556"))
    places = [(die.face, bool(die.mark)) for die in dice_shown(game, player.pointed)]
    assert places == [(1, False), (5, False), (4, True), (6, True), (5, False)]
    again = given(rolled("24466"), held("46"), rolled("14466"), held("46"))
    assert [die.face for die in dice_shown(again, player.pointed)] == [0, 0, 4, 6, 0]


@pytest.mark.parametrize(
    ("game", "line", "shown"),
    [
        (FIRST, "66", "Enter keeps 6 6"),
        (FIRST, "roll", "Enter throws all five dice again."),
        (FIRST, "666", "only two 6s"),
        (FIRST, "6s", "Enter: Anna scores 12 in Sixes."),
        (FIRST, "ya", "Enter strikes Yatzy, though Chance would score 19."),
        (FIRST, "xyzzy", "Unknown"),
        (THIRD, "joker 5 6", "(25)"),
        (given(), "roll", "Enter throws the dice."),
        (audit(LIVE).history.until(1).game, "roll", "Enter throws the dice."),
        (pad(), "ch 22", "[22]"),
        (pad(), "ch 31", "31"),
    ],
)
def test_the_preview(game, line, shown):
    player = Player(game)
    player.press(*line)
    assert shown in player.text


@pytest.mark.parametrize(("game", "line"), [(given(), "roll"), (FIRST, "66")])
def test_the_preview_never_shows_the_next_throw(game, line):
    player = Player(game)
    pips = player.text.count("●"), player.text.count("(")
    player.press(*line)
    assert (player.text.count("●"), player.text.count("(")) == pips
    thrown = attempt(game, Hold((6, 6)) if game.dice else Roll()).game.dice
    assert " ".join(map(str, thrown)) not in player.text


def test_feats():
    five = (
        rolled("12466"),
        held("66"),
        rolled("26666"),
        held("6666"),
        rolled("56666"),
        JokerUsed("Anna", 5, 6),
    )
    assert [feat(given(*five[:-1])), feat(given(*five))] == ["", "Yatzy!"]
    assert feat(given(*five, Scored("Anna", Box.YATZY, 50))) == "Yatzy for Anna!"
    assert feat(given(*five[:-1], Scored("Anna", Box.YATZY, 0))) == ""
    steps = [*audit(AMERICAN_GAME).history.game.steps(), *audit(FOUR).history.game.steps()]
    feats = " ".join(feat(after) for _before, after in steps)
    assert all(words in feats for words in ("100 extra points for", "wins with"))
    upper = Write("Anna", Box.SIXES, 30), Write("Anna", Box.FIVES, 15), Write("Anna", Box.THREES, 15)
    assert [feat(pad(*upper)), feat(pad(*upper, Write("Anna", Box.ONES, 3)))] == [
        "",
        "Bonus for Anna: 35 points!",
    ]


def test_pictures(snapshot):
    four, nordic = audit(FOUR).history.until(135).game, audit(SCANDINAVIAN_GAME).history.until(40).game
    six = pad(EnterPoints(Box.SIXES, 24), names=SIX, rules="scandinavian", jokers=3)
    pictures = []
    for game, keys in (
        (SECOND, [" ", "right", " "]),
        (four, ["right", " "]),
        (nordic, ["up", "down"]),
        (six, ["up", "up", "2", "2"]),
    ):
        for width in 80, 40:
            player = Player(game, width)
            player.press(*keys)
            pictures.append(player.text)
    assert "\n".join(pictures) == snapshot


LARGEST = RULES["german"].changed(
    {
        "name": "W" * 24,
        "bonus": 200,
        "extra": 200,
        "boxes": dict.fromkeys(["one_pair", "two_pairs", "chance"], "200+all"),
    }
)
SMALLEST = RULES["knobeln"].changed(
    {"bonus": 0, "boxes": {box.value: False for box in RULES["knobeln"].boxes[6:]}}
)


def test_a_house_name_never_cuts_a_players_and_no_bonus_is_no_row():
    game = pad(names=["Christina", "Christian"], rules=LARGEST)
    assert Player(game, 40).text.splitlines()[1].split() == ["W" * 17 + "…", "Christina", "Christian"]
    assert "onus" not in Player(pad(rules=SMALLEST)).text


@pytest.mark.parametrize("tongue", language.LANGUAGES)
@pytest.mark.parametrize("rules", [*RULES.values(), LARGEST, SMALLEST], ids=[*RULES, "largest", "smallest"])
def test_every_box_and_the_total_stay_in_view(rules, tongue):
    language.choose(tongue)
    dice = played(new_game(SIX[2:], seed="x", rules=rules, jokers=3), [Roll()]).game
    for game in dice, pad(names=SIX, rules=rules, jokers=3):
        game = replace(game, cards=tuple(replace(card, extra=rules.extra * 5) for card in game.cards))
        for width in 40, 76, 80:
            for keys in [], ["up"], ["up", "up"], [" "]:
                player = Player(game, width)
                player.press(*keys)
                rows = [row.render(colour=False) for row in player.rows]
                assert len(rows) <= 23 and max(Text(row).width for row in rows) <= width, player.text
                assert {SHORT_NAMES[box] for box in rules.boxes} <= {row[:2] for row in rows}, player.text
                assert keys or language.translated("Total")[:3] in player.text
