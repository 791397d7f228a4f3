"""What the season page says, read from its HTML."""

import random
import re
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knobeln_cli.pages.render import rating_chart
from knobeln_events import End, Reopen
from tests.helpers import AMERICAN_GAME, DATA, TWO, fields_of, lines_of, rechained, written

from .pages import AS_PLAYED, CORRECTED_LATE, pad, season, section, words

FAMILY = [
    {"Anna": 20, "Bo": 10},
    {"Anna": 30, "Bo": 12, "Cleo": 25},
    {"Anna": 15, "Bo": 15},
    {"Anna": 5, "Bo": 28},
    {"Cleo": 9, "Anna": None},
]


@pytest.fixture
def page_of(knobeln):
    def page(*arguments):
        ran = knobeln("stats", *arguments, "--out", "season.html")
        assert ran.code == 0, ran.err
        return Path("season.html").read_text("utf-8")

    return page


def test_the_words(page_of, snapshot):
    page = page_of(season(FAMILY))
    told = (words(page, part) for part in ("header", "season", "ratings", "records", "meetings", "games"))
    assert re.sub(r"(\w{8}-){3}\w{8} ?", "RECEIPT\n", "\n\n".join(told).replace(". ", ".\n")) == snapshot


def test_the_table_is_that_of_stats_and_each_game_has_its_receipt(page_of, knobeln):
    page = page_of(season(FAMILY))
    players = sorted(knobeln("stats", "season", "--json").json["players"], key=lambda each: -each["rating"])
    rows = (
        f"{at} {p['name']} {round(p['rating'])} {p['games']} {p['wins']}" for at, p in enumerate(players, 1)
    )
    assert " ".join(rows) in words(page, "season")
    receipts = [verdict["receipt"] for verdict in knobeln("verify", "season", "--json").json]
    assert re.findall("<code>(.*?)</code>", page) == receipts[::-1]


def test_equal_ratings_share_the_lead(page_of):
    page = page_of(season([{"Anna": 15, "Bo": 15}]))
    assert "Anna, Bo share the lead." in words(page, "header")
    assert "1 Anna 1000 1 1 1 Bo 1000 1 1" in words(page, "season")


def test_a_season_without_a_finished_game_says_so(page_of):
    page = page_of(written(Path("log"), lines_of(TWO)[:7]))
    assert "no sound, finished game" in words(page, "header")
    assert "Anna unfinished: 1 - 0 0" in words(page, "season")
    assert section(page, "ratings") == section(page, "games") == ""


def test_a_disputed_game_counts_for_nothing_else(page_of):
    page = page_of(AS_PLAYED, CORRECTED_LATE, TWO)
    assert re.search(r"Bo disputed: 1 \d+ 1 1 2 Anna disputed: 1 \d+ 1 0", words(page, "season"))
    assert page.count("<code>") == 1


def test_other_rules_are_named_and_never_mixed_in_silence(page_of):
    assert "American" in words(page_of(AMERICAN_GAME), "header")
    page = page_of(AMERICAN_GAME, TWO)
    assert "American" not in words(page, "header")
    assert words(page, "games").count("American") == 1
    assert "--rules" in words(page, "season")


def test_a_reopened_game_is_marked(page_of):
    assert "reopened" in words(page_of(pad({"Anna": 9, "Bo": 8}, [End(), Reopen(), End()])), "games")


def test_the_page_shows_no_folder_and_needs_no_other_file(page_of):
    folder = season(FAMILY, "private")
    pad({"Anna": 9, "Bo": 8}, [End(), Reopen(), End()], file="private/again.jsonl")
    written(folder / "junk.jsonl", [b"junk"])
    page = page_of(folder)
    assert "private" not in page
    assert re.findall(r'(?:href|src)="[^#]|url\(|@import', page) == []


@pytest.mark.parametrize(("language", "title"), [("da", "Rekorder"), ("de", "Rekorde")])
def test_the_page_speaks_the_commands_language(page_of, language, title):
    page = page_of(TWO, "--lang", language)
    assert f'<html lang="{language}">' in page
    assert words(page, "records").startswith(f"{title} ")


def test_an_existing_file_is_treated_as_report_treats_it(page_of, knobeln):
    Path("season.html").write_bytes((DATA / "first-release-report.html").read_bytes())
    for _over_a_report_and_a_season in range(2):
        page_of(TWO)
    assert [file.name for file in Path().glob("*.html")] == ["season.html"]
    Path("season.html").write_text("<h1>Ours</h1>")
    page_of(TWO)
    assert Path("season.old.html").read_text() == "<h1>Ours</h1>"
    log = written(Path("log.html"), lines_of(TWO))
    assert (knobeln("stats", TWO, "--out", log).code, log.read_bytes()) == (2, TWO.read_bytes())


def test_a_thousand_games_of_six_with_the_longest_names_stay_under_500_kb(page_of):
    names, chance = [f"{letter}{'🎲' * 23}" for letter in "ABCDEFGHIJKLMNOPQRST"], random.Random(1)
    model = fields_of(pad(dict(zip("abcdef", range(20, 26), strict=True)), [End()]))
    Path("season").mkdir()
    for number in range(1000):
        seated = dict(zip("abcdef", chance.sample(names, 6), strict=True))
        start = model[0] | {"players": [{"name": name} for name in seated.values()], "id": f"{number:064x}"}
        turns = [line | {"player": seated[line["player"]]} for line in model[1:-1]]
        written(
            Path(f"season/{number}.jsonl"), rechained([start, *turns, model[-1] | {"winners": [seated["f"]]}])
        )
    page = page_of("season", "--lang", "de")
    assert page.count("<code>") == 1000
    assert len(page.encode()) < 500_000
    assert all(name in words(page, "season") for name in names)


@given(st.lists(st.floats(-500, 5000), min_size=1, max_size=9))
def test_a_line_of_ratings_stays_within_round_levels(ratings):
    chart = rating_chart(["Anna"], [{"Anna": rating} for rating in ratings], 1000)
    (low, bottom), *_others, (high, top) = chart.levels
    assert (bottom, top, len(chart.levels) <= 7) == (100, 0, True)
    assert low < min(*ratings, 1000) <= max(*ratings, 1000) < high
    assert len({above[0] - below[0] for below, above in pairwise(chart.levels)}) == 1
    x, y = map(float, chart.lines["Anna"].split()[-1].split(","))
    assert (x, y) == pytest.approx((100, 100 * (high - ratings[-1]) / (high - low)), abs=0.06)
