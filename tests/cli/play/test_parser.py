import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st

from knobeln_cli.play.typed.parser import Request, parse
from knobeln_cli.play.typed.words import PAD_WORDS, NotUnderstood, Word
from knobeln_cli.views.base import language
from knobeln_cli.views.game.boxes import SHORT_NAMES, named_box
from knobeln_cli.views.play.refusal import refusal_text
from knobeln_events import (
    Box,
    Correct,
    End,
    EnterDice,
    EnterPoints,
    Hold,
    NoteJoker,
    Refusal,
    Rename,
    Resign,
    Roll,
    Score,
    Scored,
    Undo,
    UseJoker,
    decide,
    legal_moves,
)
from tests.helpers import dice, given, held, rolled

THROWN = given(rolled("13566"))
THIRD = given(rolled("13566"), held(""), rolled("13566"), held(""), rolled("13566"))
REAL = given(rolled("13566"), held("66"), real_dice=True)
PAD = given(Scored("Anna", Box.THREE_OF_A_KIND, 20), names=["Anna", "Anna Li", "Bo"], pad=True)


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
        (["resign", "RESIGN"], Resign()),
        (["hint 66", "hi 66"], Request(Word.HINT, "66")),
        (["q", "exit"], Request(Word.QUIT)),
        (["?", "help"], Request(Word.HELP)),
        (["save A b.jsonl", 'save "A b.jsonl"'], Request(Word.SAVE, "A b.jsonl")),
    ],
)
def test_ways_to_say_it(lines, meaning):
    assert [parse(line, THROWN) for line in lines] == [
        meaning if isinstance(meaning, Request) else [meaning]
    ] * len(lines)


@pytest.mark.parametrize(
    "line",
    ["", "score", "score 3", "²", "\uff16", "f", "s", "h", "hold", "joker 266", "-", "res", "save a\0b"],
)
def test_what_is_not_understood(line):
    with pytest.raises(NotUnderstood):
        parse(line, THROWN)


def test_enter_makes_the_first_throw():
    assert parse("", given()) == [Roll()]


def test_real_dice_are_all_five_faces_or_the_thrown_ones():
    assert parse("123", REAL) == parse("66123", REAL) == [EnterDice(dice("66123"))]


def test_a_start_that_the_players_language_shares_is_not_guessed():
    assert parse("fi", THROWN) == [Score(Box.FIVES)]
    language.choose("da")
    with pytest.raises(NotUnderstood, match="Firere"):
        parse("fi", THROWN)


@pytest.mark.parametrize("chosen", language.LANGUAGES)
def test_every_name_on_a_card_and_every_scripted_move_works_in_every_language(chosen):
    language.choose(chosen)
    for box in Box:
        for name in language.title(box), SHORT_NAMES[box]:
            assert (parse(name, THROWN), named_box(name)) == ([Score(box)], box)
    for game in THROWN, THIRD, PAD:
        assert all(parse(str(move), game) == [move] for move in legal_moves(game))


@pytest.mark.parametrize(
    ("line", "game", "word"),
    [
        ("yatzee", THROWN, "Yatzy (ya)"),
        ("udno", THROWN, "undo"),
        ("jokr 2 6", THIRD, "joker"),
        ("resing", THROWN, "resign"),
        ("chanse 22", PAD, "Chance (ch)"),
        ("correct Ana Li:ch=9", PAD, "Anna Li"),
        ("corect", PAD, "correct"),
    ],
)
def test_a_typo_gets_a_suggestion(line, game, word):
    with pytest.raises(NotUnderstood) as error:
        parse(line, game)
    assert str(error.value).endswith(f"Did you mean {word}?")


DICE, KIND = EnterDice(dice("22256")), Box.THREE_OF_A_KIND


@pytest.mark.parametrize(
    ("lines", "moves"),
    [
        (["ch 22", "22 ch", "score chance 22", "Chance=22", "cha  22"], [EnterPoints(Box.CHANCE, 22)]),
        (["6s 18", "sixes 18", "6ere 18"], [EnterPoints(Box.SIXES, 18)]),
        (["3 ens 20", "three of a kind 20", "3k 20"], [EnterPoints(KIND, 20)]),
        (["fh", "score full_house", "fuldt hus"], [Score(Box.FULL_HOUSE)]),
        (["x ya", "ya x", "ya -", "-ya", "ya-", "ya 0", "strike yatzy", "ya /"], [EnterPoints(Box.YATZY, 0)]),
        (["22256 3k", "3k 22256", "2 2 2 5 6 3k", "2,2,2,5,6 3 ens", "score 3k 22256"], [DICE, Score(KIND)]),
        (["22256", "dice 2 2 2 5 6"], [DICE]),
        (["joker", "j"], [NoteJoker()]),
        (["ya j", "joker ya"], [NoteJoker(), Score(Box.YATZY)]),
        (["ch 22 j"], [NoteJoker(), EnterPoints(Box.CHANCE, 22)]),
        (
            ["correct Anna:three_of_a_kind=19", "correct anna 3k 19", "correct Anna 3 ens 19"],
            [Correct("Anna", KIND, 19)],
        ),
        (["correct anna li 3k -", "correct Anna L:3k=0"], [Correct("Anna Li", KIND, 0)]),
        (
            ["move Anna 3k 4k", "move Anna:3k>4k", "correct Anna:three_of_a_kind>four_of_a_kind=20"],
            [Correct("Anna", KIND, 20, Box.FOUR_OF_A_KIND)],
        ),
        (["move Anna 3k full house"], [Correct("Anna", KIND, 25, Box.FULL_HOUSE)]),
        (["move Anna 3k 5s 15"], [Correct("Anna", KIND, 15, Box.FIVES)]),
        (["rename Bo=Bo Jr", "rename b Bo  Jr"], [Rename("Bo", "Bo Jr")]),
        (["close"], [End()]),
        (["undo"], [Undo()]),
    ],
)
def test_ways_to_write_on_a_pad(lines, moves):
    assert [parse(line, PAD) for line in lines] == [moves] * len(lines)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "22",
        "x",
        "joker 2 6",
        "correct",
        "correct Bo",
        "correct Bo:",
        "move Anna 3k",
        "correct An 3k 5",
        "rename Bo",
        "rename Bo=anna",
        "y2",
    ],
)
def test_what_a_pad_does_not_understand(line):
    with pytest.raises(NotUnderstood):
        parse(line, PAD)


pieces = st.sampled_from([*Word, *PAD_WORDS, *Box, "Anna", *"0123456789   ,\t-:=>x"]) | st.text(max_size=3)


@for_any(st.lists(pieces, max_size=9).map("".join), st.sampled_from([given(), THROWN, THIRD, REAL, PAD, PAD]))
def test_any_line_is_understood_or_refused_in_words(line, game):
    try:
        parsed = parse(line, game)
    except NotUnderstood as error:
        assert len(str(error)) < 400
        return
    for move in () if isinstance(parsed, Request) else parsed:
        if isinstance(refusal := decide(game, move), Refusal):
            assert refusal_text(refusal, game, move).endswith(".")
