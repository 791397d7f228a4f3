"""Score sheets as people keep them."""

import csv
import json
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st

from knobeln_cli.sheets import games
from knobeln_cli.sheets.card import Sum, label_of
from knobeln_events import Box, KnobelnError, audit
from knobeln_events.game.rules import KNOBELN
from tests.cli.test_keeper import Killed, break_a_write
from tests.helpers import ROOT

DATA = ROOT / "tests" / "data" / "sheets"
EXPECTED = json.loads((DATA / "expected.json").read_text("utf-8"))
LABELS = [
    "Ones",
    "Twos",
    "Threes",
    "Fours",
    "Fives",
    "Sixes",
    "3k",
    "4k",
    "fh",
    "ss",
    "ls",
    "Yatzy",
    "Chance",
]
JO = [2, 6, 9, 12, 15, 18, 23, 0, 25, 30, 40, 0, 25]  # 205
AL = [3, 6, 9, 16, 15, 18, 25, 0, 0, 30, 40, 0, 25]  # 222, with the bonus
BO = [1, 4, 12, 8, 20, 24, 20, 22, 25, 0, 0, 50, 18]  # 239, with the bonus


def paper(*cards, labels=LABELS, corner=""):
    """Each card is a name and its cells."""
    return [list(row) for row in zip([corner, *labels], *cards, strict=True)]


def sheet(rows, name="sheet.csv"):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return name


def found(rows):
    """Each game's day, if the sheet has one, and its totals."""
    read = games.read_games("", Path(sheet(rows)).read_bytes(), None, None)
    assert not [wrong for game in read for card in game.cards for wrong in card.wrong]
    days = (f"{game.day} " if game.dated_by == "sheet" else "" for game in read)
    cards = (", ".join(f"{each.name} {each.card.total}" for each in game.cards) for game in read)
    return list(map(str.__add__, days, cards))


def saved():
    return sorted(Path("home/games").glob("*.jsonl"))


GAME = paper(["Jo", *JO], ["Al", *AL])
OTHER = paper(["Bo", *BO], ["Jo", *JO])
HEADER = ["Player", *LABELS]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_samples(knobeln, name):
    ran, expected = knobeln("import", DATA / name, "--json"), EXPECTED[name]
    assert (ran.code, ran.json["cards"]) == (expected["exit"], expected["cards"])
    assert len(ran.json["saved"]) == len(saved()) == expected["games_saved"]
    for history in (audit(file).history for file in saved()):
        assert (history.sealed, history.game.start.copied) == (True, True)


@pytest.mark.parametrize("name", ["family.xlsx", "family.ods"])
def test_every_worksheet_of_a_workbook_is_read(knobeln, name):
    told = knobeln("import", DATA / name, "--json").json
    assert [card["total"] for card in told["cards"]] == [152, 187, 189, 205, 222, 320, 195, 270, 191]
    assert told["cards"][0]["wrong"] == [{"cell": "C21", "written": 162, "right": 152}]
    chosen = [(game["day"], game["rules"]) for game in told["games"]]
    assert chosen == [("2026-11-03", "german"), *[("2026-11-03", "american")] * 3]


@pytest.mark.parametrize("name", ["calc.xlsx", "calc.ods"])
def test_libreoffice_saves_formulas_merged_cells_and_dates(knobeln, name):
    told = knobeln("import", DATA / name, "--json").json
    assert [card["total"] for card in told["cards"]] == [205, 222, 239, 144, 205, 222, 239, 144, 242, 194]
    wrong = [cell for card in told["cards"] for cell in card["wrong"]]
    assert (wrong, len(told["saved"])) == ([{"cell": "Q3", "written": 187, "right": 222}], 5)
    days = ["2026-01-03", "2026-01-10", "2026-02-01", "2026-02-02", "2025-07-14"]
    assert [game["day"] for game in told["games"]] == days


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_cells_can_be_pasted(knobeln, encoding):
    cells = (DATA / "pasted.tsv").read_text("utf-8").encode(encoding)
    told = knobeln("import", "-", "--date", "24.12.2025", "--out", "old", "--json", moves=cells).json
    assert (told["saved"], saved()) == ([str(Path("old/oma-jurgen-annemarie-2025-12-24.jsonl"))], [])


ONE, TWO = "Jo 205, Al 222", "Bo 239, Jo 205"
LAYOUTS = {
    "stacked under titles": ([["Yatzy"], *GAME, [], ["Yatzy"], *OTHER], [ONE, TWO]),
    "side by side": ([[*a, "", *b] for a, b in zip(GAME, OTHER, strict=True)], [ONE, TWO]),
    "the names come round": (
        paper(["Jo", *JO], ["Al", *AL], ["Jo", *BO], ["Al", *AL]),
        [ONE, "Jo 239, Al 222"],
    ),
    "merged game headings": (
        [["", "Game 1", "", "Game 2"], *paper(["Jo", *JO], ["Al", *AL], ["Bo", *BO], ["Jo", *JO])],
        [ONE, TWO],
    ),
    "one player's games": (paper(["Game 1", *JO], ["Game 2", *AL], corner="Name"), [" 205", " 222"]),
    "any order": ([GAME[0], *GAME[:0:-1]], [ONE]),
    "sums in any order": ([GAME[0], ["I alt", 205, 222], ["Sum", 62, 67], *GAME[1:]], [ONE]),
    "faces as labels": (paper(["Jo", *JO], ["Al", *AL], labels=[*"123456", *LABELS[6:]]), [ONE]),
    "labels in the middle": ([[jo, label, al] for label, jo, al in GAME], [ONE]),
    "numbered rows": ([[number or "No.", *row] for number, row in enumerate(GAME)], [ONE]),
    **{
        f"{word} in the corner": ([[word, "Jo", "Al"], *GAME[1:]], [ONE])
        for word in ("Yatzy", "Points", "Date")
    },
    "printed columns": (
        paper(
            ["How", *["add"] * 8, 25, 30, 40, 50, "add"],
            ["Face", *range(1, 7), *[""] * 7],
            ["Max", 5, 10, 15, 20, 25, 30, 30, 30, 25, 30, 40, 50, 30],
            ["Jo", *JO],
            ["Absent", *[""] * 13],
            ["Al", *AL],
            ["Average", *JO],
        ),
        [ONE],
    ),
    "a player called Max": (paper(["Max", *JO], ["Al", *AL]), ["Max 205, Al 222"]),
    "a day for each block": (
        [["3.11.2026"], *GAME, ["Friday, Nov 6th, 2026"], *OTHER, *GAME],
        [f"2026-11-03 {ONE}", f"2026-11-06 {TWO}", f"2026-11-06 {ONE}"],
    ),
    "the day of an export": (
        [["Yatzy 3. März 2026"], ["Exported:", "2026-12-01"], *GAME],
        [f"2026-03-03 {ONE}"],
    ),
    "all rows": ([HEADER, ["---"] * 14, ["Jo", *JO], [], ["Al", *AL], ["Total", *JO]], [ONE]),
    "a row of sums under games": (
        [
            ["Date", "Game", *HEADER],
            ["3.1.2026", "A", "Jo", *JO],
            ["", "a", "Al", *AL],
            ["Total", 2, "", *AL],
        ],
        [f"2026-01-03 {ONE}"],
    ),
    "an unlabelled name": ([[*LABELS, "Wer"], [*JO, "Jo"], [*AL, "Al"]], [ONE]),
    "a league's points": ([[*HEADER, "Total", "Points"], ["Jo", *JO, 205, 0], ["Al", *AL, 222, 3]], [ONE]),
    "mixed rows": (
        [["Game", *HEADER], [1, "Jo", *JO], [2, "Bo", *BO], [1, "Al", *AL], [2, "Jo", *JO], ["Sum", "", *AL]],
        [ONE, TWO],
    ),
    "merged days, month first": (
        [
            ["Date", *HEADER],
            ["11/3/26", "Jo", *JO],
            ["", "Al", *AL],
            ["11/25/26", "Bo", *BO],
            ["", "Jo", *JO],
        ],
        [f"2026-11-03 {ONE}", f"2026-11-25 {TWO}"],
    ),
    "names beside a heading": (
        [["UPPER SECTION", "Jo", "Al"], *GAME[1:7], ["Lower", "Jo", "Al"], *GAME[7:]],
        [ONE],
    ),
    "names only once": ([*GAME, [], *OTHER[1:]], [ONE, "Jo 239, Al 205"]),
    "a family's name above": ([["Name:", "The Smiths"], *GAME], [ONE]),
    "a name above several games": (
        [["", "Jo", "", "Al"], *paper(["1", *JO], ["2", *BO], ["1", *AL], ["2", *AL], corner="Game")],
        [ONE, "Jo 239, Al 222"],
    ),
    "games are no names": (paper(["1st game", *JO], ["Zweites Spiel", *AL]), [" 205", " 222"]),
    "notes are no names": ([["", *LABELS, "Notes"], ["Jo", *JO, "lucky"], ["Al", *AL, "grumpy"]], [ONE]),
    "instructions that name the boxes": (
        paper(["", *(f"nur {box} zählen" for box in LABELS[:6]), *[""] * 7], ["Jo", *JO], ["Al", *AL]),
        [ONE],
    ),
    "each box's best": (
        paper(["Par", 3, 6, 9, 12, 15, 18, *[""] * 7], ["Jo", *JO], ["Bo", *BO], ["Best", *map(max, JO, BO)]),
        ["Jo 205, Bo 239"],
    ),
    "a table at the side": ([[*GAME[0], "", "Wins"], [*GAME[1], "", 3], [*GAME[2], "", 4], *GAME[3:]], [ONE]),
    "days below their games": (
        [*GAME, ["Date", "2026-01-03"], [], *OTHER, ["Date", "2026-01-10"]],
        [f"2026-01-03 {ONE}", f"2026-01-10 {TWO}"],
    ),
    "a day in a note": (
        [["d. 3/1-2026"], *GAME[:5], [*GAME[5], "her best since 24.12.2019"], *GAME[6:], *OTHER],
        [f"2026-01-03 {ONE}", f"2026-01-03 {TWO}"],
    ),
    "titles between rows": (
        [HEADER, ["Game 1"], ["Jo", *JO], ["Al", *AL], ["Game 2"], ["Bo", *BO], ["Cy", *JO]],
        [ONE, "Bo 239, Cy 205"],
    ),
    "days between rows": (
        [HEADER, ["3.1.2026"], ["Jo", *JO], ["Al", *AL], ["4.1.2026"], ["Bo", *BO], ["Jo", *JO]],
        [f"2026-01-03 {ONE}", f"2026-01-04 {TWO}"],
    ),
    "a weekday, and a day still to come": (
        [["Day", "Date", *HEADER], ["Sat", "3.1.2026", "Jo", *JO], ["", "", "Al", *AL], ["Next: 9.1.2026"]],
        [f"2026-01-03 {ONE}"],
    ),
    "tables of one round": (
        [
            ["Round", "Table", *HEADER],
            [1, 1, "Jo", *JO],
            [1, 1, "Al", *AL],
            [1, 2, "Bo", *BO],
            [1, 2, "Jo", *JO],
        ],
        [ONE, TWO],
    ),
    "a second bonus": (
        [*OTHER[:7], ["Bonus", 35], *OTHER[7:12], ["Yahtzee", 50, "÷"], OTHER[13], ["Bonus", 100]],
        ["Bo 339, Jo 205"],
    ),
    "numbers with decimals": (
        [HEADER, ["Jo", *(f"{n},0" for n in JO)], ["Al", *(f" {n}.00" for n in AL)]],
        [ONE],
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_games_are_found_among_the_cells(layout):
    rows, expected = LAYOUTS[layout]
    assert found(rows) == expected


@pytest.mark.parametrize(
    ("label", "texts"),
    [
        (Box.ONES, "Aces; ONES:; 1'ere; Einser (1); nur Einser zählen; Ones / Einser"),
        (Box.THREE_OF_A_KIND, "3ofKind; three_of_a_kind; Dreier-Pasch; Dreierpasch\nalle Augen"),
        (
            Box.SMALL_STRAIGHT,
            "Sm. Straight; SmallStraight; Kl. Strasse - 30 Punkte; Lille; Small straight 30 pts; "
            "Sm. Straight Sequence of 4",
        ),
        (Sum.EXTRA, "YahtzeeBonus; Kniffel-Bonus; Extra; weitere Kniffel; 2. Kniffel; Yahtzee bonus score"),
        (Sum.BONUS, "Bonus; UpperBonus; Bonus bei 63 oder mehr; Bonus (35)"),
        (Sum.UPPER, "Summe oben; Summe\noben; Total of upper section; gesamt oberer Teil; Total (upper)"),
        (Sum.LOWER, "LowerTotal; Summe unten"),
        (Sum.PART, "I alt; Endsumme; GRAND TOTAL; Sum før bonus; Totals; Insgesamt; Gesamtpunktzahl"),
        (None, "Total wins; Notes; Yahtzee Score Card; Kniffel am 3.11.2026; High score"),
    ],
)
def test_labels_vary(label, texts):
    assert {text: label_of(text) for text in texts.split("; ")} == dict.fromkeys(texts.split("; "), label)


SUMS = [
    *LABELS[:6],
    "Sum",
    "Bonus",
    "Upper total",
    *LABELS[6:11],
    "Yahtzee",
    "Chance",
    "YahtzeeBonus",
    "Lower total",
    "Total",
]
WITH_SUMS = ["Bo", *BO[:6], 69, 35, 104, *BO[6:], 100, 235, 339]


@pytest.mark.parametrize(
    ("label", "written", "wrong"),
    [
        ("Sum", 104, []),
        ("Lower total", 135, []),
        ("Bonus", "yes", []),
        ("Total", "", []),
        ("Sum", 79, [{"written": 79, "right": 69}]),
        ("Bonus", "-", [{"written": 0, "right": 35}]),
        ("Lower total", 225, [{"written": 225, "right": 235}]),
        ("Total", 235, [{"written": 235, "right": 339}]),
        ("YahtzeeBonus", 1, [{"written": 1, "right": None}]),
        ("Chance", "1B", [{"written": "1B", "right": None}]),
    ],
)
def test_sums_are_compared_and_never_taken(knobeln, label, written, wrong):
    card = [written if each == label else cell for each, cell in zip(["", *SUMS], WITH_SUMS, strict=True)]
    ran = knobeln("import", sheet(paper(card, labels=SUMS)), "--json")
    cells = [each | {"cell": f"B{SUMS.index(label) + 2}"} for each in wrong]
    total = None if wrong and wrong[0]["right"] is None else 339
    assert (ran.code, ran.json["cards"]) == (len(wrong), [{"name": "Bo", "total": total, "wrong": cells}])
    assert saved() == []


@pytest.mark.parametrize(
    ("written", "verdict"), [(225, "changes who won: Al, and not Jo."), (215, "does not change")]
)
def test_a_wrong_total_may_change_who_won(knobeln, written, verdict):
    assert verdict in knobeln("import", sheet([*GAME, ["Total", written, 222]])).out
    assert audit(*saved()).history.game.totals == (205, 222)


@pytest.mark.parametrize(
    ("rows", "code", "cause"),
    [
        (paper(["Jo", *JO[:-1], ""], ["Al", *AL]), 0, "Jo has nothing in: Chance."),
        (paper(["Jo", *JO], ["Al", *AL], ["Bo", *[""] * 12, 20]), 0, "Bo has nothing in: Ones,"),
        (paper(["Jo", *JO], ["Al", *AL], ["Bo", *(f"{n} p" for n in BO)]), 1, '"1 p" is neither'),
        (paper(["Jo", *JO], ["", *AL]), 1, "has no name"),
        ([HEADER, ["Jo", *JO], ["Jo", *BO], ["Al", *AL], ["Al", *AL]], 1, "two cards"),
        (paper(*([name, *JO] for name in "ABCDEFG")), 1, "2 to 6 players"),
        (paper(["Jo", *JO[:9], 25, *JO[10:]], ["Al", *AL]), 1, "Set small_straight = 25?"),
        (paper(["Jo", *JO], ["Al", *AL], ["Bo", *BO], ["Jo", *JO], ["Al", *AL]), 1, "two cards"),
        ([["1.1.2030"], *GAME], 1, "still to come"),
        ([["11/03/2026"], *GAME], 2, "in A1 could be 2026-03-11 or 2026-11-03"),
        ([["Date", *HEADER], [46329, "Jo", *JO]], 2, 'Cannot read the date "46329" in A2'),
        ([["Rules", *HEADER], ["maxi", "Jo", *JO]], 2, 'Cannot read the rules "maxi" in A2'),
        ([["Jo", 205], ["Al", 222]], 2, "no score sheet"),
        ([], 2, "no score sheet"),
    ],
)
def test_what_is_not_saved_gets_its_cause(knobeln, rows, code, cause):
    ran = knobeln("import", sheet(rows))
    assert (ran.code, cause in ran.out + ran.err, saved()) == (code, True, []), ran


def test_points_that_are_not_read_are_named(knobeln):
    file = sheet([*paper(["Jo", *JO], ["Al", *AL], ["Mean Dean", *BO]), ["Three pairs", 12], ["Note", "fun"]])
    assert 'no box, sum or player: "Three pairs", "Mean Dean".' in knobeln("import", file).out
    assert knobeln("import", file, "--json").json["games"][0]["unread"] == ["Three pairs", "Mean Dean"]


def test_nothing_is_saved_unless_every_file_can_be_read(knobeln):
    assert (knobeln("import", sheet(GAME), "missing.csv").code, saved()) == (2, [])


def test_the_date_option_settles_a_date_with_two_readings(knobeln):
    told = knobeln("import", sheet([["11/03/2026"], *GAME]), "--date", "2026-11-03", "--json").json
    assert told["games"][0]["day"] == "2026-11-03"


def test_pairs_mean_scandinavian_rules_unless_others_are_given(knobeln):
    file = sheet([*GAME, ["Et par", 12, 10], ["To par", 22, "x"]])
    assert knobeln("import", file, "--json").json["games"][0]["rules"] == "scandinavian"
    Path("ours.toml").write_text('[boxes]\none_pair = "matching"\ntwo_pairs = "matching"')
    assert knobeln("import", file, "--rules", "ours.toml").code == 0
    assert audit(*saved()).history.game.totals == (239, 232)


def test_a_game_counts_once_however_often_it_is_imported(knobeln, monkeypatch):
    file = sheet([*GAME, *OTHER, *GAME])
    assert len(knobeln("import", file, file, "--json").json["saved"]) == 3
    before = list(map(Path.read_bytes, saved()))
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1800000000")
    for arguments in (
        [file],
        [file, "--rules", "kniffel"],
        [sheet(paper(["al", *AL], ["JO", *JO]), "turned.csv")],
    ):
        assert "saved already" in knobeln("import", *arguments).out
    assert list(map(Path.read_bytes, saved())) == before


def test_a_day_that_is_given_afterwards_makes_no_second_game(knobeln, monkeypatch):
    monkeypatch.delenv("SOURCE_DATE_EPOCH")
    knobeln("import", sheet(GAME))
    assert ("delete" in knobeln("import", sheet(GAME), "--date", "2020-01-01").out, len(saved())) == (True, 1)


def test_a_sheet_that_grows_every_week_keeps_its_earlier_days(knobeln):
    knobeln("import", sheet(GAME), "--date", "2026-01-03")
    grown = sheet([*paper(["Jo", 1, *JO[1:]], ["Al", *AL]), *OTHER])
    said = knobeln("import", grown, "--date", "2026-01-10").out
    assert "Jo 204, Al 222 (2026-01-03," in said and "Jo's Ones is corrected from 2 to 1." in said
    assert [file.stem for file in saved()] == ["bo-jo-2026-01-10", "jo-al-2026-01-03"]


def test_short_cards_that_are_alike_by_chance_are_two_games(knobeln):
    Path("six.toml").write_text("[boxes]\n" + "".join(f"{box} = false\n" for box in KNOBELN.lower_boxes))
    for jo in JO, [1, 2, 3, *JO[3:]]:
        knobeln("import", sheet(paper(["Jo", *jo], ["Al", *AL])[:7]), "--rules", "six.toml")
    assert len(saved()) == 2
    typed = knobeln("play", "Jo", "Al", "--pad", "--rules", "six.toml", moves="Jo 2,6,9,12,15,18")
    assert "Jo's column adds up to 62." in typed.out


@pytest.mark.parametrize(
    ("mended", "totals"),
    [
        (paper(["Jo", 3, *JO[1:]], ["Al", *AL[:-1], 24]), {"Jo": 241, "Al": 221}),
        (paper(["Al", *AL[:-1], 24], ["Jo", *JO]), {"Jo": 205, "Al": 221}),
        (paper(["Joe", *JO], ["Al", *AL]), {"Joe": 205, "Al": 222}),
        (paper(["Al", *JO], ["Jo", *AL]), {"Al": 205, "Jo": 222}),
    ],
)
def test_mended_cells_correct_the_saved_pad_in_the_open(knobeln, mended, totals):
    knobeln("import", sheet(GAME), "--date", "2026-11-03")
    before = saved()[0].read_bytes()
    assert knobeln("import", sheet(mended), "--date", "2026-11-03", "--json").json["saved"] == [str(*saved())]
    (verdict,) = knobeln("verify", *saved(), "--json").json
    assert (verdict["totals"], bool(verdict["changes"]), audit(*saved()).history.sealed) == (
        totals,
        True,
        True,
    )
    assert saved()[0].read_bytes().startswith(before)


@pytest.mark.parametrize(
    ("other", "day"),
    [
        (paper(["Jo", *BO], ["Al", *AL]), "2026-11-03"),
        (paper(["A", *JO], ["B", *AL]), "2026-11-03"),
        (GAME, "2026-11-04"),
    ],
)
def test_another_game_is_no_correction(knobeln, other, day):
    knobeln("import", sheet([["2026-11-03"], *GAME]))
    ran = knobeln("import", sheet([[day], *other]))
    assert (len(saved()), "jo-al-2026-11-03.jsonl too. If that is the same game" in ran.out) == (2, True)


def test_only_a_copied_pad_under_the_same_rules_is_corrected(knobeln):
    columns = "\n".join(" ".join(map(str, card)) for card in (["Jo", *JO], ["Al", *AL]))
    knobeln("play", "Jo", "Al", "--pad", moves=columns)
    knobeln("import", sheet(OTHER))
    before = list(map(Path.read_bytes, saved()))
    at_the_table = knobeln("import", sheet(paper(["Jo", 1, *JO[1:]], ["Al", *AL])))
    other_rules = knobeln("import", sheet(paper(["Bo", *BO], ["Jo", 1, *JO[1:]])), "--rules", "kniffel")
    assert ["but otherwise" in ran.out for ran in (at_the_table, other_rules)] == [True, True]
    assert list(map(Path.read_bytes, saved())) == before


def with_ones(points):
    return sheet(paper(["Jo", points, *JO[1:]], ["Al", *AL]))


@pytest.mark.parametrize("share", [lambda data: 0, len], ids=["before", "after"])
def test_a_crash_at_any_write_leaves_one_sealed_pad_after_the_next_import(knobeln, monkeypatch, share):
    for number in range(8):
        out = Path(f"out{number}")
        with monkeypatch.context() as patch, suppress(Killed):
            break_a_write(patch, number, share, Killed)
            for ones in 2, 3:
                knobeln("import", with_ones(ones), "--out", out)
        assert knobeln("import", with_ones(3), "--out", out).code == 0
        history = audit(*out.iterdir()).history
        assert (history.sealed, history.game.totals[1]) == (True, 222)
        assert history.game.cards[0][Box.ONES] == 3


def test_an_old_copy_of_a_pad_is_not_the_one_that_is_corrected(knobeln):
    knobeln("import", with_ones(2))
    (pad,) = saved()
    old = pad.read_bytes()
    knobeln("import", with_ones(3))
    for stem in "a-conflict", "z-conflict":
        pad.with_stem(stem).write_bytes(old)
    assert knobeln("import", with_ones(1), "--json").json["saved"] == [str(pad)]


def test_a_correction_that_costs_the_seal_says_so(knobeln, home):
    knobeln("import", with_ones(2))
    shutil.rmtree(home / "kept")
    assert "NO SEAL" in knobeln("import", with_ones(3)).out


def test_extra_points_are_mended_with_the_box_that_earned_them(knobeln):
    for yatzy, extra in (50, 100), (0, 0), (50, 100):
        rows = [*paper(["Bo", *BO[:11], yatzy, BO[12]], ["Jo", *JO]), ["Extra", extra]]
        assert knobeln("import", sheet(rows), "--rules", "yahtzee").code == 0
        assert audit(*saved()).history.game.totals == (189 + yatzy + extra, 205)


def test_a_new_game_does_not_take_the_pad_of_one_that_is_like_it(knobeln):
    knobeln("import", sheet(GAME))
    assert "corrected" not in knobeln("import", sheet([*paper(["Jo", 1, *JO[1:]], ["Al", *AL]), *GAME])).out
    assert len(saved()) == 2


def test_games_of_one_day_keep_the_sheets_order(knobeln):
    rows = [row for name in "ZAYBXC" for row in paper([name, *JO], [name * 2, *AL])]
    knobeln("import", sheet(rows))
    cards = csv.DictReader(knobeln("stats", "--cards").out.splitlines())
    assert "".join(card["player"] for card in cards)[::3] == "ZAYBXC"


@pytest.mark.parametrize("options", [[], ["--semicolons"]])
def test_the_cards_of_a_season_read_back(knobeln, options):
    Path("ours.toml").write_text('name = "A;b,c"\nbonus = 37\n[boxes]\nchance = false')
    knobeln("import", sheet(paper(["+1", *JO], ["a;@b,c", *AL])[:-1]), "--rules", "ours.toml")
    knobeln("import", sheet([["Game", *HEADER], [1, "Total", *BO], [1, "Game 2", *JO]]))
    season = "home/games", ROOT / "replays" / "format-1", ROOT / "replays" / "format-3"
    text = knobeln("stats", *season, "--cards", *options).out
    Path("cards.csv").write_text(text, "utf-8")
    assert (knobeln("import", "cards.csv", "--out", "again").code, "'+1" in text) == (0, True)
    told = [knobeln("stats", *games, "--json").json["kinds"] for games in (season, ["again"])]
    best = [
        {
            (k["rules"], str(k["house"]), k["jokers"], p["name"], p["mean"])
            for k in kinds
            for p in k["players"]
        }
        for kinds in told
    ]
    assert best[0] == best[1] and len(best[0]) > 8
    assert ("knobeln", "None", 3, "Total", 239) in best[1]


@pytest.mark.parametrize("name", ["wrong-sum.csv", "pasted.tsv", "family.xlsx", "family.ods"])
def test_other_commands_point_to_import(knobeln, name):
    file = DATA / name
    piped = knobeln("play", "A", "B", "--pad", moves=file.read_bytes())
    for ran in knobeln("verify", file), knobeln("stats", file), knobeln("play", "--pad", file), piped:
        assert "knobeln import" in ran.out + ran.err


def changed(name, part, old, new):
    with zipfile.ZipFile(DATA / name) as book, zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as copy:
        for each in book.namelist():
            copy.writestr(each, book.read(each).replace(old, new, each.endswith(part)))
    return name


FAR = b'<row r="2000"><c r="ZZ2000"><v>1</v></c></row></sheetData>'
REPEATED = b'<table:table-row table:number-rows-repeated="1000"><table:table-cell office:value-type="float" '
REPEATED += b'office:value="1" table:number-columns-repeated="1001"/></table:table-row><table:table-row>'
LONG = b"a" * 2**20


def one_text_in_many_cells():
    cells = b'<row r="99">' + b'<c t="s"><v>0</v></c>' * 65 + b"</row></sheetData>"
    with zipfile.ZipFile(changed("family.xlsx", "sheet1.xml", b"</sheetData>", cells), "a") as book:
        book.writestr("xl/strings.xml", b"<sst><si><t>%b</t></si></sst>" % LONG)
    return book.filename


def repeated(text):
    cell = (
        b'<table:table-cell table:number-columns-repeated="65"><text:p>%b</text:p></table:table-cell>' % text
    )
    return changed("family.ods", "content.xml", b"<table:table-row>", b"<table:table-row>" + cell)


TOO_LARGE = {
    "a shared text": one_text_in_many_cells,
    "a repeated text": lambda: repeated(LONG),
    "repeated spaces": lambda: repeated(b'<text:s text:c="2000000"/>'),
    "a far cell": lambda: changed("family.xlsx", "sheet1.xml", b"</sheetData>", FAR),
    "a repeated cell": lambda: changed("family.ods", "content.xml", b"<table:table-row>", REPEATED),
    "packed": lambda: changed("family.xlsx", "sheet1.xml", b"<sheetData>", b" " * 2**26 + b"<sheetData>"),
    "wide and long": lambda: sheet([["a"] * 1001, *GAME, *[[]] * 1000]),
    "bytes": lambda: sheet([*GAME, *[["a" * 2**16]] * 2**8]),
}


@pytest.mark.parametrize("kind", TOO_LARGE)
def test_a_file_past_a_limit_is_refused(knobeln, kind):
    ran = knobeln("import", TOO_LARGE[kind]())
    assert (ran.code, "over a limit" in ran.err) == (2, True)


def test_too_many_cards_are_refused(knobeln, monkeypatch):
    monkeypatch.setattr(games, "MOST_CARDS", 3)
    assert "over 3 cards" in knobeln("import", sheet([*GAME, *OTHER])).err


def test_a_damaged_file_gets_its_cause(knobeln):
    Path("cut.xlsx").write_bytes((DATA / "family.xlsx").read_bytes()[:3000])
    Path("open.csv").write_text('Ones,"' + "1,2\n" * 40_000)
    assert "damaged" in knobeln("import", "cut.xlsx").err
    assert "quotation mark" in knobeln("import", "open.csv").err


cells = st.sampled_from(
    [*SUMS, "", "1", "x", "Game 1", "Date", "Rules", "Name", "31.2.2026", "3/4/26", "²", "Jo"]
)


@for_any(st.lists(st.tuples(st.integers(0, 28), st.integers(0, 2), cells), max_size=8), st.booleans())
def test_any_sheet_is_read_or_refused_in_words(changes, turned):
    rows = [list(map(str, row)) for row in [*GAME, ["", "", ""], *OTHER]]
    for row, column, text in changes:
        rows[row][column] = text
    text = "\n".join(map(",".join, zip(*rows, strict=True) if turned else rows))
    try:
        read = games.read_games("", text.encode(), None, None)
    except KnobelnError as error:
        assert len(str(error)) < 200
    else:
        assert all(each.card.full for game in read if game.start for each in game.cards)
