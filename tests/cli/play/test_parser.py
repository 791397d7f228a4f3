import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st

from knobeln_cli.play.parser import NotUnderstood, Request, Word, parse
from knobeln_cli.views.base import language
from knobeln_cli.views.game.boxes import SHORT_NAMES, named_box
from knobeln_cli.views.play.refusal import refusal_text
from knobeln_events import Box, EnterDice, Hold, Refusal, Roll, Score, Undo, UseJoker, decide, legal_moves
from tests.helpers import dice, given, held, rolled

THROWN = given(rolled("13566"))
THIRD = given(rolled("13566"), held(""), rolled("13566"), held(""), rolled("13566"))
REAL = given(rolled("13566"), held("66"), real_dice=True)


@pytest.mark.parametrize(
    ("lines", "meaning"),
    [
        (["665", "6 6 5", "6,6,5", "hold 6 6 5", "H665", " HOLD  6, 65 "], Hold((6, 6, 5))),
        (["6s", "SIXES", "six", "score 6s", "sc sixes", "6ere", "Sechser"], Score(Box.SIXES)),
        (["fh", "full", "full house", "score Full-House", "fuldt hus"], Score(Box.FULL_HOUSE)),
        (["three of", "3k", "3 ens", "treer-pasch", "treerpasch", "Dreierpasch"], Score(Box.THREE_OF_A_KIND)),
        (["große Straße", "GROSSE STRASSE", "stor straight", "l"], Score(Box.LARGE_STRAIGHT)),
        (["Fünfer", "funfer", "fuenfer", "Fu\u0308nfer"], Score(Box.FIVES)),
        (["joker 2 6", "j26", "jo 2,6"], UseJoker(2, 6)),
        (["r", "roll"], Roll()),
        (["u", "Undo"], Undo()),
        (["q", "exit"], Request(Word.QUIT)),
        (["?", "help"], Request(Word.HELP)),
        (["save A b.jsonl", 'save "A b.jsonl"'], Request(Word.SAVE, "A b.jsonl")),
    ],
)
def test_ways_to_say_it(lines, meaning):
    assert [parse(line, THROWN) for line in lines] == [meaning] * len(lines)


@pytest.mark.parametrize(
    "line", ["", "score", "score 3", "²", "\uff16", "f", "s", "h", "hold", "joker 266", "-", "save a\0b"]
)
def test_what_is_not_understood(line):
    with pytest.raises(NotUnderstood):
        parse(line, THROWN)


def test_enter_makes_the_first_throw():
    assert parse("", given()) == Roll()


def test_real_dice_are_all_five_faces_or_the_thrown_ones():
    assert parse("123", REAL) == parse("66123", REAL) == EnterDice(dice("66123"))


def test_a_start_that_the_players_language_shares_is_not_guessed():
    assert parse("fi", THROWN) == Score(Box.FIVES)
    language.choose("da")
    with pytest.raises(NotUnderstood, match="Firere"):
        parse("fi", THROWN)


@pytest.mark.parametrize("chosen", language.LANGUAGES)
def test_every_name_on_a_card_and_every_scripted_move_works_in_every_language(chosen):
    language.choose(chosen)
    for box in Box:
        for name in language.title(box), SHORT_NAMES[box]:
            assert (parse(name, THROWN), named_box(name)) == (Score(box), box)
    for game in THROWN, THIRD:
        assert [parse(str(move), game) for move in legal_moves(game)] == legal_moves(game)


pieces = st.sampled_from([*Word, *Box, *"0123456789 ,\t-"]) | st.text(max_size=3)


@for_any(st.lists(pieces, max_size=7).map("".join), st.sampled_from([given(), THROWN, THIRD, REAL]))
def test_any_line_is_understood_or_refused_in_words(line, game):
    try:
        wish = parse(line, game)
    except NotUnderstood as error:
        assert len(str(error)) < 400
        return
    if not isinstance(wish, Request) and isinstance(refusal := decide(game, wish), Refusal):
        assert refusal_text(refusal, game).endswith(".")
