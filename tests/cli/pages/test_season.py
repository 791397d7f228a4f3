"""What the season page says, read from its HTML."""

import random
import re
import shutil
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from knobeln_cli import language
from knobeln_cli.language import title
from knobeln_cli.league.records import Stats
from knobeln_cli.league.season import Roster, Selection, read_season
from knobeln_cli.pages.season import rating_chart, season_page
from knobeln_events import End, EnterPoints, audit, new_game
from tests.helpers import (
    AMERICAN_GAME,
    DATA,
    FOUR,
    FREE_PAD,
    REAL,
    SCANDINAVIAN_GAME,
    TWO,
    fields_of,
    lines_of,
    played,
    rechained,
    saved,
    written,
)

from .pages import (
    AS_PLAYED,
    CHRISTMAS,
    CORRECTED_LATE,
    LIVE_AS_PLAYED,
    LIVE_FORK,
    pad,
    season,
    section,
    words,
)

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


@pytest.fixture
def troubled():
    """A game of each sort that does not count, or counts with a mark."""
    folder = Path("private")
    folder.mkdir()
    marked = LIVE_AS_PLAYED, LIVE_FORK, FREE_PAD, DATA / "sealed" / "other-ending.jsonl"
    for log in TWO, AS_PLAYED, CORRECTED_LATE, CHRISTMAS.with_stem("christmas-forged"), *marked:
        shutil.copy(log, folder)
    start, *rest = fields_of(TWO)
    written(folder / "again.jsonl", rechained([start | {"started_at": "2026-12-26T10:00:00Z"}, *rest]))
    written(folder / "left.jsonl", lines_of(REAL)[:-2])
    written(folder / "begun.jsonl", lines_of(FOUR)[:30])
    written(folder / "junk.jsonl", [b"junk"])
    pad({"Anna": 9, "Bo": 8}, day=1, file=folder / "unclosed.jsonl")
    pad({"Anna": 9, "Ana": 8}, [End()], day=2, file=folder / "twice.jsonl")
    return folder


def games_of(page):
    """Each listed game's markup, by its id."""
    return dict(re.findall(r'<details id="(game-\d+)"(.*?)</details>', page))


def test_the_words(page_of, snapshot):
    page = re.sub("</summary><table>.*?</details>", "¶", page_of(season(FAMILY)))
    told = (words(page, part) for part in ("header", "season", "ratings", "records", "meetings", "games"))
    assert re.sub(r"(?<=\.) |¶ ", "\n", "\n\n".join(told)) == snapshot


def test_every_game_is_listed_with_its_marks_or_why_it_does_not_count(page_of, troubled, snapshot):
    page = page_of(troubled, "--same", "Ana=Anna")
    assert "\n".join(words(game, "summary") for game in games_of(page).values()) == snapshot
    assert "No game can be read from these files: junk.jsonl" in words(page, "games")


def test_the_table_is_that_of_stats_and_each_game_has_its_receipt(page_of, knobeln):
    page = page_of(season(FAMILY))
    for p in knobeln("stats", "season", "--json").json["players"]:
        assert f"{p['name']} {round(p['rating'])} {p['games']} {p['wins']}" in words(page, "season")
    receipts = [verdict["receipt"] for verdict in knobeln("verify", "season", "--json").json]
    assert re.findall("<code>(.*?)</code>", page) == receipts[::-1]


@pytest.mark.parametrize("log", [AMERICAN_GAME, SCANDINAVIAN_GAME], ids=["extra points", "pairs"])
def test_a_game_opens_to_its_card_and_names_its_log(page_of, log):
    (game,) = games_of(page_of(log)).values()
    rows = (
        re.split("<t[hd]>", re.sub("<tbody>|<tfoot>", "", row))[1:]
        for row in section(game, "table")[:-8].split("<tr>")[2:]
    )
    shown = {heading: list(map(int, cells)) for heading, *cells in rows}
    cards = audit(log).history.game.cards
    assert (
        shown.pop("Total")
        == [card.total for card in cards]
        == list(map(sum, zip(*shown.values(), strict=True)))
    )
    assert all(shown[title(box)] == [card[box] for card in cards] for box in cards[0].rules.boxes)
    assert f"Log: {log.name}" in game


def test_records_and_best_games_lead_to_their_games(page_of):
    page = page_of(season(FAMILY))
    logs = [re.search(r"Log: (\d)", games_of(page)[id])[1] for id in re.findall('"#(game-.*?)"', page)]
    # The run of wins, the highest rating, the best game, the biggest lead, and then the best games.
    assert logs[:7] == ["3", "5", "2", "4", "2", "4", "2"]


def test_a_game_without_its_last_box_sets_no_biggest_lead(page_of):
    page = page_of(written(Path("left"), lines_of(CHRISTMAS)[:-2]))
    assert ("Bo leads" in words(page, "header"), "Biggest lead" in words(page, "records")) == (True, False)


def test_a_provisional_player_does_not_lead(page_of):
    page = page_of(
        season([{"Anna": 20, "Bo": 9}, {"Anna": 9, "Bo": 20}] * 3 + [{"Guest": 30, "Anna": 9}] * 2)
    )
    assert "Bo leads the table." in words(page, "header")
    assert re.search(r"2 Anna .* fewer than 5 games Guest 10\d\d 2 2", words(page, "season"))
    assert re.search(r"Highest rating \d+ Anna ", words(page, "records"))


def test_equal_ratings_share_the_lead(page_of):
    page = page_of(season([{"Anna": 15, "Bo": 15}]))
    assert "Anna, Bo share the lead." in words(page, "header")
    assert "1 Anna 1000 1 1 1 Bo 1000 1 1" in words(page, "season")


def test_a_season_without_a_finished_game_says_so(page_of):
    page = page_of(written(Path("log"), lines_of(TWO)[:7]))
    assert "no sound, finished game" in words(page, "header")
    assert "Anna unfinished: 1 - 0 0" in words(page, "season")
    assert (section(page, "ratings"), len(games_of(page))) == ("", 1)


def test_a_disputed_game_shows_each_version_and_counts_for_nothing_else(page_of):
    page = page_of(AS_PLAYED, CORRECTED_LATE, TWO)
    assert re.search(r"Bo disputed: 1 \d+ 1 1 2 Anna disputed: 1 \d+ 1 0", words(page, "season"))
    assert sorted(game.count("<table>") for game in games_of(page).values()) == [1, 2]


def test_each_kind_of_game_has_its_own_records(page_of):
    assert "American" in words(page_of(AMERICAN_GAME), "header")
    page = page_of(AMERICAN_GAME, TWO, REAL)
    assert "American" not in words(page, "header")
    assert words(page, "games").count("American") == 1
    most = max(audit(AMERICAN_GAME).history.game.totals)
    assert re.findall(r"Best game (\d+)", words(page, "records")) == ["215", str(most)]


def test_a_filtered_page_says_so_and_no_page_names_an_option(page_of, troubled):
    page = page_of(troubled, "--since=2026-01-01", "--until=2026-12-31", "--rules=knobeln", "--jokers=3")
    filters = "Only these games: from 2026-01-01, until 2026-12-31, Knobeln's rules, 3 jokers."
    assert filters in words(page, "header")
    assert "--" not in words(page, "main")
    assert "Only these" not in page_of(troubled)


def test_the_page_shows_no_folder_and_needs_no_other_file(page_of, troubled):
    page = page_of(troubled)
    assert "private" not in page
    assert re.findall(r'(?:href|src)="[^#]|url\(|@import', page) == []


@pytest.mark.parametrize(("code", "heading"), [("da", "Rekorder"), ("de", "Rekorde")])
def test_the_page_speaks_the_commands_language(page_of, code, heading):
    page = page_of(TWO, "--lang", code)
    assert f'<html lang="{code}">' in page
    assert words(page, "records").startswith(f"{heading} ")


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


def test_a_thousand_games_of_six_with_the_longest_names_stay_under_1500_kb():
    """One game is read, and seated anew for each day."""
    names, chance = [f"{letter}{'🎲' * 23}" for letter in "ABCDEFGHIJKLMNOPQRST"], random.Random(1)
    start = new_game("abcdef", pad=True, rules="scandinavian")
    full = [
        EnterPoints(box, start.rule_set.possible_points(box)[-1])
        for box in start.rule_set.boxes
        for _ in range(6)
    ]
    found = read_season(
        [saved(Path("log"), played(start, [*full, End()]))], Selection(), Roster([]), False, print
    )
    (model,) = found.games
    found.games = [
        replace(
            model,
            verdict=replace(model.verdict, file=(file := Path(f"{'longername-' * 6}{number}.jsonl"))),
            seats=[
                replace(seat, name=name, file=file)
                for seat, name in zip(model.seats, chance.sample(names, 6), strict=True)
            ],
        )
        for number in range(1000)
    ]
    language.choose("de")
    page = season_page(Stats(found))
    assert page.count("<code>") == 1000
    assert len(page.encode()) < 1_500_000
    assert all(name in words(page, "season") for name in names)


def rated(games, days_apart=1):
    """Stand-ins for results, from each game's new ratings."""
    return [
        SimpleNamespace(
            day=date(2026, 11, 1) + timedelta(at * days_apart),
            seats=[SimpleNamespace(name=name, rating=rating) for name, rating in game.items()],
        )
        for at, game in enumerate(games)
    ]


@given(st.lists(st.floats(-500, 5000), min_size=1, max_size=9))
def test_a_line_of_ratings_stays_within_round_levels(ratings):
    chart = rating_chart(["Anna"], rated({"Anna": rating} for rating in ratings))
    (low, bottom), *_others, (high, top) = chart.levels
    assert (bottom, top, len(chart.levels) <= 7) == (100, 0, True)
    assert low < min(*ratings, 1000) <= max(*ratings, 1000) < high
    assert len({above[0] - below[0] for below, above in pairwise(chart.levels)}) == 1
    x, y = map(float, chart.lines["Anna"].split()[-1].split(","))
    assert (x, y) == pytest.approx((100, 100 * (high - ratings[-1]) / (high - low)), abs=0.06)


def test_the_charts_names_and_months_keep_apart():
    chart = rating_chart("ABCDEFGHI", rated([dict.fromkeys("ABCDEFGHI", 1000)] * 20, days_apart=16))
    assert list(chart.ends) == list("ABCDEFGH")
    assert all(below[1] - above[1] >= 7 for above, below in pairwise(chart.ends.values()))
    assert chart.months == [
        (0, "Nov", 2026),
        (20, "Jan", 2027),
        (40, "Mar", 2027),
        (60, "May", 2027),
        (80, "Jul", 2027),
        (95, "Sep", 2027),
    ]
