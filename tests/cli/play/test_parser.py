import re

import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st

from knobeln_cli import language
from knobeln_cli.play.parser import Request, parse, short_form
from knobeln_cli.play.tips import prompt_help, refusal_text
from knobeln_cli.play.words import PAD_WORDS, WORDS, NotUnderstood, PadWord, Word, said
from knobeln_cli.wording.card import ALL_NAMES, SHORT_NAMES, bare, named_box
from knobeln_events import (
    Box,
    Clear,
    Correct,
    CorrectExtra,
    End,
    EnterDice,
    EnterPoints,
    Hold,
    NoteJoker,
    Rename,
    Reopen,
    Resign,
    Roll,
    Score,
    Scored,
    Swap,
    Undo,
    UseJoker,
    Write,
    legal_moves,
)
from knobeln_events.game.decide import attempt
from knobeln_events.game.rules import RULES
from knobeln_events.log import Recorder
from tests.helpers import dice, given, held, random_game, random_pad, rolled
from tests.refresh.catalogues import catalogue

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
        (["r", "roll", "kast", "slå", "würfeln", "wuerfeln", "reroll 13566"], Roll()),
        (["u", "Undo", "zurück", "zurueck", "fortryd", "fortr"], Undo()),
        (["resign", "RESIGN", "giv op", "aufgeben"], Resign()),
        (
            ["keep 66", "behold 6 6", "gem 66", "halte 66", "66 halten", "keep the sixes", "hold 6s"],
            Hold((6, 6)),
        ),
        (["behold sekserne", "halte zwei Sechsen", "die Sechsen behalten", "keep 2 sixes"], Hold((6, 6))),
        (["reroll 135", "roll 1 3 5", "slå 135 om", "würfle 531 nochmal", "135 neu"], Hold((6, 6))),
        (["reroll 6", "wirf eine Sechs"], Hold((1, 3, 5, 6))),
        (["joker 2 to 6", "joker 2 -> 6"], UseJoker(2, 6)),
        (["Einsen", "aces", "enerne", "1'ere", "1s 1", "skriv enere"], Score(Box.ONES)),
        (["streiche Kniffel", "Kniffel streichen", "streich den Kniffel", "streg yatzy"], Score(Box.YATZY)),
        (["strike ya", "x ya", "ya -", "-ya", "ya 0", "yahtzee", "5 of a kind"], Score(Box.YATZY)),
        (["hilfe", "hjælp", "hjaelp"], Request(Word.HELP)),
        (["Tipp 66", "råd 66"], Request(Word.HINT, "66")),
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


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("drei Vieren", "could be: hold 4 4 4, Fours (4s)."),
        ("3 sixes", "could be: hold 6 6 6, Sixes (6s)."),
        ("straight", "could be: Small straight (ss), Large straight (ls)."),
        ("holl", "could be: roll, hold."),
        ("reroll", "Name the faces to throw"),
        ("roll again", "Name the faces to throw"),
        ("reroll 344", "The dice show no 4"),
        ("reroll 7", "never 7"),
        ("strike chance", "These dice score 21 in Chance, not 0."),
        ("6s 18", "These dice score 12 in Sixes, not 18."),
        ("aufgeb", "Did you mean resign?"),
        # None of these may suggest a move that was not meant.
        *(
            (line, "Type help")
            for line in ("rool 344 bitte", "Dreier oder so", "6k", "7 of a kind", "redo", "unroll")
        ),
    ],
)
def test_a_line_that_could_be_a_costly_move_is_not_guessed(line, reason):
    with pytest.raises(NotUnderstood) as error:
        parse(line, THROWN)
    assert reason in str(error.value)


def test_no_word_has_two_meanings():
    assert not WORDS.keys() & ALL_NAMES.keys() and not PAD_WORDS.keys() & (WORDS.keys() | ALL_NAMES.keys())


@pytest.mark.parametrize("chosen", language.LANGUAGES)
def test_help_and_errors_give_the_languages_own_words(chosen):
    language.choose(chosen)
    assert all((WORDS | PAD_WORDS)[bare(said(word))] is word for word in [*Word, *PadWord])
    texts = [str(line) for game in (THROWN, PAD) for line in prompt_help(game, 500, saved=True)]
    texts += [message.string for message in catalogue(chosen)] if chosen != "en" else []
    for line in "udno", "holl", "three fours":
        with pytest.raises(NotUnderstood) as error:
            parse(line, THROWN)
        texts.append(language.say(error.value.sentence))
    words = r"(undo|roll|reroll|hint|quit|help|close|correct|swap|rename)\b|score \w+\.|dice |hold \d"
    english = [text for text in texts if re.search(rf"(?<![-{{\w])({words})", text)]
    assert english if chosen == "en" else english == []


def test_a_start_is_looked_up_among_the_games_own_boxes():
    assert [parse(start, THROWN) for start in ("o", "tw", "to", "zwei")] == [
        [Score(Box.ONES)],
        *[[Score(Box.TWOS)]] * 3,
    ]
    with pytest.raises(NotUnderstood, match="Two pairs"):
        parse("tw", given(rolled("13566"), rules="scandinavian"))


@pytest.mark.parametrize("chosen", language.LANGUAGES)
@pytest.mark.parametrize("game", [THROWN, PAD], ids=["dice", "pad"])
def test_the_helps_everyday_words_work(chosen, game):
    language.choose(chosen)
    text = str(prompt_help(game, 500, saved=True)[-1])
    assert all(isinstance(parse(line, game), list) for line in text.split(": ")[1].rstrip(".").split(", "))


@pytest.mark.parametrize("rules", RULES)
def test_every_move_is_understood_in_its_long_and_its_short_form(rules):
    for history, moves in random_game(2, rules=rules), random_pad(3, rules=rules, free=True):
        recorder = Recorder(history.until(1))
        for move in moves:
            game = recorder.game
            if not isinstance(move, Reopen | Rename):  # a typed name gets plain spaces
                for line in str(move), short_form(move, game):
                    assert attempt(game, *parse(line, game)).events == attempt(game, move).events, line
            recorder.play(move)


@pytest.mark.parametrize(
    "name", ["Bo", "X", "Joker", "Ya", "Chance", "12345", "Score", "Ret", "Save", "a>b", "3 ens"]
)
def test_any_name_can_be_written_for(name):
    game = given(Scored("Anna", Box.CHANCE, 20), Scored(name, Box.CHANCE, 9), names=["Anna", name], pad=True)
    for move in (
        Write(name, Box.YATZY, 50),
        Correct(name, Box.CHANCE, 19),
        Correct("Anna", Box.CHANCE, 20, Box.THREE_OF_A_KIND, name),
        Clear(name, Box.CHANCE),
        Swap("Anna", name),
        Swap(name, "Anna"),
        EnterPoints(Box.YATZY, 0),
    ):
        assert parse(str(move), game) == parse(short_form(move, game), game) == [move]
    assert short_form(Write("Anna", Box.YATZY, 50), game) == "Anna ya 50"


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
    for box in RULES["scandinavian"].boxes:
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
        ("Anne ch 20", PAD, "Anna"),
        ("large strait", THROWN, "Large straight (ls)"),
        ("rerall 344", THROWN, "reroll"),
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
        (["close", "luk", "schließen"], [End()]),
        (["drei Vieren", "tre firere", "three fours 12"], [EnterPoints(Box.FOURS, 12)]),
        (["et par 12", "1 par 12", "par 12", "ein Paar 12", "1p 12"], [EnterPoints(Box.ONE_PAIR, 12)]),
        (["to par 22", "2 par 22", "zwei Paare 22", "two pair 22"], [EnterPoints(Box.TWO_PAIRS, 22)]),
        (["hus 19", "fuldt hus 19"], [EnterPoints(Box.FULL_HOUSE, 19)]),
        (["streiche Kniffel", "Kniffel streichen", "stryg yatzy"], [EnterPoints(Box.YATZY, 0)]),
        (
            ["Anna ch 20", "anna: Chance=20", "write Anna:chance=20", "skriv Anna ch 20"],
            [Write("Anna", Box.CHANCE, 20)],
        ),
        (["Bo fh", "Bo 22255 fh", "bo hus 25"], [Write("Bo", Box.FULL_HOUSE, 25)]),
        (["Bo x ya", "Bo ya -"], [Write("Bo", Box.YATZY, 0)]),
        (["Anna Li 22256 3k"], [DICE, Score(KIND)]),
        (["Bo j", "joker Bo"], [NoteJoker("Bo")]),
        (["Bo ya j"], [NoteJoker("Bo"), Write("Bo", Box.YATZY, 50)]),
        (["clear Anna 3k", "clear Anna:three_of_a_kind", "slet anna tre ens"], [Clear("Anna", KIND)]),
        (
            ["move Anna 3k Bo", "move Anna 3k to Bo", "flyt Anna tre ens til bo", "correct Anna:3k>Bo:3k=20"],
            [Correct("Anna", KIND, 20, KIND, "Bo")],
        ),
        (["move Anna 3k Anna Li ch 21"], [Correct("Anna", KIND, 21, Box.CHANCE, "Anna Li")]),
        (
            ["correct Bo:extra=100", "extra Bo 100", "Bo extra 100", "ret Bo ekstra 100"],
            [CorrectExtra("Bo", 100)],
        ),
        (["swap Anna Li Bo", "swap Anna Li=Bo", "tausche anna li und b"], [Swap("Anna Li", "Bo")]),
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
        "clear Bo",
        "clear ch",
        "swap Bo",
        "extra",
        "extra Bo viel",
        "Bo ch",
        "Bo 22",
        "Bo 22256",
        "Bo 22257 ch",
        "Bo 22256 ch 20",
        "Bo bonus 35",
        "Bo 1 2 3 4 5 6 7 8",
    ],
)
def test_what_a_pad_does_not_understand(line):
    with pytest.raises(NotUnderstood):
        parse(line, PAD)


@pytest.mark.parametrize(
    ("lines", "readings"),
    [
        (
            ["3 threes", "3 treere", "3 Dreier", "3 3s", "Bo 3 3er", "3 Dreien j", "correct Anna 3 threes"],
            "3s 3, 3s 9",
        ),
        (["2 twos", "2 toere", "2 Zweier"], "2s 2, 2s 4"),
        (["4 twos"], "2s 4, 2s 8"),
        (["5 fiv"], "5s 5, 5s 25"),
        (["three fours 8", "3 fours 8"], "4s 8, 4s 12"),
        (
            ["Ones 3 2 4 1 3", "Einser 3,2,4,1,3", "1ere\t3\t2\t4\t1\t3"],
            "32413 1s, or a box a line: Anna 1s 3",
        ),
        (["Sixes 12 12 6"], "12126 6s, or a box a line: Anna 6s 12"),
        (["Chance 22 16 4"], "22164 ch, or a box a line: Anna ch 22"),
        (["Ones 3 2 4 1 3 1", "Ones;3;-;4"], "a box a line, as in Anna 1s 3"),
    ],
)
def test_a_line_with_two_readings_gets_both(lines, readings):
    for line in lines:
        with pytest.raises(NotUnderstood, match=readings):
            parse(line, PAD)


@pytest.mark.parametrize(
    ("line", "moves"),
    [
        ("3 fours", [EnterPoints(Box.FOURS, 12)]),
        ("3 ones", [EnterPoints(Box.ONES, 3)]),
        ("9 threes", [EnterPoints(Box.THREES, 9)]),
        ("threes 3", [EnterPoints(Box.THREES, 3)]),
        ("5 ch", [EnterPoints(Box.CHANCE, 5)]),
        ("correct Anna three fours", [Correct("Anna", Box.FOURS, 12)]),
        ("3k 2 2 2 5 6", [DICE, Score(KIND)]),
        ("Bo Ones 3 2 4 1 3", [Write("Bo", Box.ONES, 1)]),
    ],
)
def test_a_line_with_one_possible_reading_is_written(line, moves):
    assert parse(line, PAD) == moves


@pytest.mark.parametrize("form", ["{},{}", "{};{};;", "{}\t{}", '"{}","{}"', "{}, {}", "{}: {}"])
def test_a_column_may_come_from_a_spreadsheet(form):
    between = form.split("{}")[1].replace(":", "")
    line = form.format(
        "Anna Li", between.join(["3", "6", "9", "12", "15", "18", "22", "-", "25", "30", "40", "x", "21"])
    )
    points = 3, 6, 9, 12, 15, 18, 22, 0, 25, 30, 40, 0, 21
    assert parse(line, PAD) == [
        Write("Anna Li", *entry) for entry in zip(PAD.rules.boxes, points, strict=True)
    ]


def test_a_name_does_not_take_over_a_box_or_a_word():
    game = given(names=["Tove", "Johanna", "Yasmin", "Sara", "Luk"], pad=True, rules="scandinavian")
    assert parse("to par 22", game) == [EnterPoints(Box.TWO_PAIRS, 22)]
    assert parse("ya j", game) == [NoteJoker(), Score(Box.YATZY)]
    for start, name in ("Jo", "Johanna"), ("sa", "Sara"), ("luk", "Luk"):
        assert parse(f"{start} ch 20", game) == [Write(name, Box.CHANCE, 20)]


pieces = st.sampled_from(
    [*WORDS, *PAD_WORDS, *Box, "1p", "Bo ", " to ", "Anna", *"0123456789   ,\t-:=>x"]
) | st.text(max_size=3)


@for_any(st.lists(pieces, max_size=9).map("".join), st.sampled_from([given(), THROWN, THIRD, REAL, PAD, PAD]))
def test_any_line_is_understood_or_refused_in_words(line, game):
    try:
        parsed = parse(line, game)
    except NotUnderstood as error:
        assert len(str(error)) < 400
        return
    if not isinstance(parsed, Request) and (tried := attempt(game, *parsed)).refusal:
        assert len(refusal_text(tried.refusal, tried.game, tried.refused)) < 400
