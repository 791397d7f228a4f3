"""A family's file of rules, as the family meets it."""

import json
from pathlib import Path

import pytest

from knobeln_cli.wording.house import read_rules
from tests.helpers import DATA, ROOT

HOUSE = DATA / "house"
OMA = HOUSE / "oma.toml"
SAMPLES = ["oma", "sommerhus"]


def log_of(name):
    return ROOT / "replays" / "format-4" / f"house-{name}.jsonl"


def file_of(text, encoding="utf-8"):
    Path("ours.toml").write_bytes(text.encode(encoding))
    return Path("ours.toml")


@pytest.mark.parametrize("name", SAMPLES)
def test_moves_give_their_log_byte_for_byte(knobeln, name):
    options = "--rules", HOUSE / f"{name}.toml", "--seed", "house", "--jokers", 1, "--log", "log"
    ran = knobeln("play", "Anna", "Bo", *options, moves=(HOUSE / f"{name}.moves").read_bytes())
    assert (ran.code, ran.err, Path("log").read_bytes()) == (0, "", log_of(name).read_bytes())


@pytest.mark.parametrize("command", ["verify", "audit"])
def test_a_log_needs_no_file_and_its_rules_are_named(knobeln, command):
    house = json.loads(log_of("sommerhus").read_bytes().splitlines()[0])["house"]
    assert json.dumps(house) in knobeln(command, log_of("sommerhus"), "--json").out
    assert "Sommerhuset" in knobeln(command, log_of("sommerhus")).out


def test_a_simulation_and_its_review_go_by_them(knobeln):
    left_out = "three_of_a_kind", "four_of_a_kind", "full_house", "small_straight", "yatzy", "chance"
    file = file_of(
        'name = "Short"\nbonus_at = 50\n[boxes]\n' + "".join(f"{box} = false\n" for box in left_out)
    )
    played = knobeln(
        "simulate", "--games", 1, "--seed", "x", "--rules", file, "--out", "games", "--json"
    ).json
    reviewed = knobeln("review", "games/game-1.jsonl", "--json").json
    assert played["house"] == reviewed["house"] == read_rules(file).house
    assert [player["mistakes"] for player in reviewed["players"]] == [0, 0]


def test_they_are_said_in_words_and_as_a_file(knobeln, snapshot):
    asked = [(OMA, "--toml"), (OMA, "--lang=de"), (HOUSE / "sommerhus.toml", "--lang=da")]
    asked += [(file_of("bonus = 0\nfour_alike_is_two_pairs = true\n[boxes]\nyatzy = false\nchance = 20"),)]
    assert "\n".join(knobeln("rules", "--rules", *each).out for each in asked) == snapshot


@pytest.mark.parametrize("language", ["en", "da", "de"])
def test_a_printed_file_reads_back_as_the_same_rules(knobeln, language):
    odd = 'name = "Ø \\"a\\" \\\\ #1"\njokers = 2\nbased_on = "American"\nextra = 0\n[boxes]\nchance = false'
    for given in OMA, HOUSE / "sommerhus.toml", file_of(odd):
        rules = read_rules(given)
        again = read_rules(file_of(knobeln("rules", "--rules", given, "--toml", "--lang", language).out))
        assert (again.name, again.house, again.jokers) == (rules.name, rules.house, rules.jokers)


def test_a_file_that_changes_nothing_gives_the_bases_own_log(knobeln):
    file = file_of(knobeln("rules", "--rules", "kniffel", "--toml").out.replace("# name", "name"))
    for log, rules in ("ours", file), ("base", "german"):
        knobeln("play", "A", "B", "--seed", "x", "--rules", rules, "--log", log, moves="roll")
    assert Path("ours").read_bytes() == Path("base").read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_file_may_be_saved_in_any_usual_way(encoding, line_end):
    file = file_of(f'name = "Mormors  øl"{line_end}bonus\xa0= 37{line_end}', encoding)
    assert read_rules(file).house == {"name": "Mormors øl", "bonus": 37}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("bonuss = 37", 'cannot set "bonuss". Choose from: name, based_on'),
        ("bonus = 201", "bonus = 201 is not allowed. The points of the upper bonus: 0 to 200."),
        ('bonus = "37"', 'bonus = "37" is not allowed. Leave out the quotes.'),
        ("bonus = true", "bonus = true is not allowed"),
        ("bonus = 2026-01-01", "0 to 200"),
        ("bonus_at = 0", "1 to 105"),
        ("jokers = 4", "0 to 3"),
        ('based_on = "maxi"', 'based_on = "maxi" is not allowed. The rules to start from: "knobeln"'),
        ('name = "a:b"', 'name = "a:b" is not allowed. Leave : and = out'),
        ("name = 5", "1 to 24 characters"),
        ("five_alike_is_full_house = 1", "true or false"),
        ("extra = 50", 'extra needs based_on = "american" or "german"'),
        ('based_on = "german"\n[boxes]\nyatzy = false', "yatzy cannot be false"),
        ("boxes = 3", "boxes = 3 is not allowed"),
        (
            '[boxes]\nchance = "matching"',
            'chance = "matching" is not allowed. Below [boxes], a lower box takes',
        ),
        ("[boxes]\nchance = true", "chance = true is not allowed"),
        ("[boxes]\nchance = 0", "or false to leave it out"),
        ('[boxes]\nyatzy = "201+all"', "1 to 200"),
        ("[boxes]\nsixes = 30", 'cannot set "sixes". Choose from: one_pair'),
        ("[boxes]\nbonus = 37", "belongs above the line [boxes]"),
        ("yatzy = 100", "belongs below a line that says [boxes]"),
        ("[boxes]\nyatzy = 50+all", "line 2"),
        ("name = “Ours”", "straight quotes"),
        pytest.param("a = " + "[" * 5000, "not TOML", id="deep"),
        pytest.param("#" * 70_000, "64 KiB at most", id="large"),
        (None, "cannot be read"),
    ],
)
def test_a_bad_file_gets_the_key_the_cause_and_the_allowed_values(knobeln, text, said):
    ran = knobeln("play", "A", "B", "--rules", file_of(text) if text else "ours.toml")
    assert (ran.code, Path("home").exists()) == (2, False)
    assert "ours.toml: " in ran.err and said in " ".join(ran.err.split())
