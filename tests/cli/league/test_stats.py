import csv
import json
import re
import shutil
import time
from datetime import date
from itertools import combinations, product
from pathlib import Path
from types import SimpleNamespace

import pytest

from knobeln_cli.commands import look_back
from knobeln_cli.league.records import Ratings, chi_square_tail
from knobeln_events import Box, Clear, Correct, End, EnterPoints, Player, Rename, Reopen, Resign, Roll, Score
from knobeln_events.game.rules import KNOBELN, ranks
from tests.cli.disputes.games import logged, pad_moves, whole_pad
from tests.helpers import (
    AMERICAN_GAME,
    COPIED_PAD,
    DATA,
    FORGED,
    FOUR,
    LIVE,
    REAL,
    ROOT,
    TWO,
    fields_of,
    key_of,
    lines_of,
    live_players,
    process,
    rechained,
    written,
)


def turn(box):
    return [Roll(), Score(box)]


@pytest.fixture
def games(home):
    folder = home / "games"
    folder.mkdir(parents=True)
    for log in TWO, REAL, LIVE, FORGED / "forged-dice.jsonl":
        shutil.copy(log, folder)
    shutil.copy(TWO, folder / "x-copy.jsonl")
    written(folder / "unfinished.jsonl", lines_of(TWO)[:40])
    written(folder / "junk.jsonl", [b"junk"])
    return folder


def test_records_count_each_sound_finished_game_once_and_name_the_rest(knobeln, games, snapshot):
    ran = knobeln("stats")
    assert (ran.code, ran.out + ran.err) == (0, snapshot)


def test_records_as_json(knobeln, games):
    found = knobeln("stats", "--json").json
    bo = found["players"][0]
    assert (found["games"], len(found["left_out"])) == (3, 4)
    assert [bo[key] for key in ("name", "games", "wins", "mean", "best")] == [
        "Bo",
        3,
        2,
        (201 + 215 + 124) / 3,
        215,
    ]
    assert bo["head_to_head"][0] == {"opponent": "Anna", "ahead": 2, "level": 0, "behind": 1}


def test_only_thrown_dice_that_stand_are_counted(knobeln):
    first = "55555\nundo\n66661\n6666\n2\n6666\n3\njoker 3 6\nyatzy\n12345\nyatzy\n"
    rest = "".join(f"14444\n4444\n4\n{box}\n12345\n{box}\n" for box in KNOBELN.boxes if box != "yatzy")
    knobeln("play", "A", "B", "--real-dice", moves=first + rest)
    (a,) = (player for player in knobeln("stats", "--json").json["players"] if player["name"] == "A")
    assert (a["faces"], a["yatzy_rate"], a["bonus_rate"]) == ([13, 1, 1, 60, 0, 4], 1, 0)
    assert "The dice of A fell unusually unevenly." in knobeln("stats").out


@pytest.mark.parametrize(("statistic", "p"), [(0, 1), (4.351, 0.5), (11.070, 0.05), (15.086, 0.01)])
def test_p_values_match_the_printed_tables(statistic, p):
    assert chi_square_tail(statistic) == pytest.approx(p, abs=1e-4)


def test_names_stay_text_in_a_spreadsheet(knobeln):
    script = "".join(f"12345\n{box}\n" * 4 for box in KNOBELN.boxes)
    knobeln("play", "+1", "@x", 'Søren, "S"', "a;-2", "--real-dice", "--log", "log", moves=script)
    out = knobeln("stats", Path("log"), "--csv").out
    assert out.startswith("\ufeffname,rating,")
    assert [row[0] for row in csv.reader(out.splitlines()[1:])] == ["'+1", "'@x", 'Søren, "S"', "a;'-2"]


@pytest.fixture
def players(knobeln):
    return lambda *arguments: {p["name"]: p for p in knobeln("stats", *arguments, "--json").json["players"]}


@pytest.mark.parametrize("rounds", [13, 1])
def test_an_undecided_game_is_disputed_and_nothing_else(knobeln, rounds):
    logged(
        "other",
        ["Anna", "Bo"],
        [m for box in list(KNOBELN.boxes)[:rounds] for m in turn(box) * 2],
        seed="jul",
    )
    found = knobeln("stats", TWO, "other", written(Path("short"), lines_of(TWO)[:2]), "--json").json
    assert (found["games"], found["players"]) == (0, [])
    assert found["unfinished_only"] == [
        {"name": name, "unfinished": 0, "disputed": 1} for name in ("Anna", "Bo")
    ]
    assert ["diverges" in each["reason"] for each in found["left_out"]] == [True, True, False]


def test_real_dice_games_that_start_in_one_second_all_count(knobeln, players):
    for faces in "12345", "23456":
        script = "".join(f"{faces}\n{box}\n" * 2 for box in KNOBELN.boxes)
        knobeln("play", "Anna", "Bo", "--real-dice", "--log", faces, moves=script)
    anna = players("12345", "23456", written(Path("short"), lines_of(Path("12345"))[:3]))["Anna"]
    assert (anna["games"], anna["unfinished"]) == (2, 0)


def test_names_match_whatever_their_case_and_spaces(players):
    whole_pad("a", **{"Jo Ann": 20, "Bo": 9})
    logged("b", ["x", "BO"], [*pad_moves(20, 9), Rename("x", "jo\xa0 ann"), End()], pad=True)
    assert [(name, p["games"]) for name, p in players("a", "b").items()] == [("Jo Ann", 2), ("Bo", 2)]


def test_a_game_in_which_two_names_match_is_left_out(knobeln):
    whole_pad("a", Ana=20, Anna=9)
    assert (
        "same player, Anna"
        in knobeln("stats", "a", "--same=ana=Anna", "--json").json["left_out"][0]["reason"]
    )


def test_cards_with_only_final_dice_stay_out_of_the_dice_test(knobeln, players):
    log = DATA / "final-dice-only.jsonl"
    assert {(p["games"], sum(p["faces"]), p["final_dice_only"]) for p in players(log).values()} == {(1, 0, 1)}
    assert "only each turn's final dice" in knobeln("stats", log).out


def test_a_pad_counts_as_corrected_and_has_no_dice(players):
    logged("pad", ["Anna", "Bo"], [*pad_moves(10, 20), Correct("Anna", Box.CHANCE, 30), End()], pad=True)
    assert [players("pad")["Anna"][key] for key in ("wins", "mean", "p_value")] == [1, 30, None]


def test_a_resignation_is_a_loss_and_its_cards_stay_out_of_the_means(knobeln, players, snapshot):
    whole_pad("full", Anna=20, Bo=10)
    logged("left", ["Anna", "Cleo"], [*turn(Box.CHANCE), *turn(Box.YATZY), Resign()], seed="jul")
    logged("open", ["Anna", "Dan"], [], seed="jul")
    found = players("full", "left", "open")
    keys = "games", "win_rate", "mean", "best", "unfinished"
    assert [[found[name][key] for key in keys] for name in found] == [
        [2, 0.5, 20, 20, 1],
        [1, 1, None, None, 0],
        [1, 0, 10, 10, 0],
    ]
    assert found["Cleo"]["head_to_head"] == [{"opponent": "Anna", "ahead": 1, "level": 0, "behind": 0}]
    assert knobeln("stats", "full", "left", "open").out == snapshot


def season(monkeypatch, results):
    for number, (name, won) in enumerate(results):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(1798135200 + number))
        whole_pad(f"{number:02}.jsonl", **{name: 20 if won else 5, "Rest": 10})


def test_the_table_is_sorted_by_rating_and_the_json_by_wins(knobeln, monkeypatch, players):
    season(monkeypatch, [("Seven", n >= 3) for n in range(7)] + [("Five", n < 4) for n in range(5)])
    assert [line.split()[0] for line in knobeln("stats", ".").out.splitlines()[2:5]] == [
        "Five",
        "Seven",
        "Rest",
    ]
    assert list(players(".")) == ["Five", "Rest", "Seven"]


def test_the_rating_follows_the_starting_times_and_not_the_files(monkeypatch, players):
    season(monkeypatch, [("Anna", True), ("Bo", False), ("Anna", False), ("Bo", True), ("Anna", True)])
    files = sorted(Path().glob("*.jsonl"))
    forward, backward = ({n: p["rating"] for n, p in players(*f).items()} for f in (files, files[::-1]))
    assert forward == backward
    assert players(files[0])["Anna"]["rating"] == pytest.approx(1016, abs=0.5)


def sheets(files):
    """One day's sheets. Anna wins the first half and Bo the second, so Bo leads only in this order."""
    for number, file in enumerate(files):
        chances = (20, 9) if number < len(files) / 2 else (9, 20)
        logged(file, ["Anna", "Bo"], [*pad_moves(*chances), End()], pad=True, date=date(2026, 11, 3))
    ratings = Ratings()
    for number in range(len(files)):
        last = ratings.rate(["Anna", "Bo"], [1, 2] if number < len(files) / 2 else [2, 1])
    return round(last[1], 1)


def test_sheets_of_one_day_are_rated_as_they_were_entered_whatever_their_files(players, monkeypatch):
    monkeypatch.setattr(time, "time_ns", lambda: 1798135200 * 10**9)  # a clock that ticks slowly
    rating = sheets([f"{name}.jsonl" for name in "qwertyuiopas"])
    assert players(".")["Bo"]["rating"] == rating


def test_older_sheets_of_one_day_are_rated_by_the_numbers_of_their_files(players):
    files = [Path("anna-bo.jsonl"), *(Path(f"anna-bo-{number}.jsonl") for number in range(2, 13))]
    rating = sheets(files)
    for file in files:
        start, *rest = fields_of(file)
        written(file, rechained([start | {"id": "f" + start["id"][:0:-1]}, *rest]))
    assert players(".")["Bo"]["rating"] == rating


@pytest.mark.parametrize("zone", ["NZDT-13", "LINT-14", "AOE13"])
def test_a_copied_sheets_day_is_the_same_in_every_time_zone(knobeln, monkeypatch, home, zone):
    monkeypatch.setenv("TZ", zone)
    time.tzset()
    (home / "games").mkdir(parents=True)
    shutil.copy(COPIED_PAD, home / "games")
    told = [knobeln(*command).out for command in (["list"], ["replay"], ["stats", "--out", "season.html"])]
    for text in *told, Path("season.html").read_text("utf-8"):
        assert set(re.findall(r"2026-11-\d\d", text)) == {"2026-11-03"}
    since = [knobeln("stats", "--since", f"2026-11-0{day}", "--json").json["games"] for day in (3, 4)]
    assert since == [1, 0]


def test_the_rating_tells_the_places_of_a_larger_game_apart(players):
    whole_pad("pad", A=9, B=30, C=20, D=20, E=25)
    rating = {name: player["rating"] for name, player in players("pad").items()}
    assert rating["B"] > rating["E"] > rating["C"] == rating["D"] > rating["A"]


@pytest.mark.parametrize(("zone", "games"), [("UTC0", 0), ("NZDT-13", 1)])
def test_since_goes_by_the_local_day(monkeypatch, zone, games):
    monkeypatch.setenv("TZ", zone)  # the game started on the 24th at 18:00 UTC
    assert json.loads(process("stats", TWO, "--since", "2026-12-25", "--json").stdout)["games"] == games


@pytest.mark.parametrize("day", ["24/12/2026", "2026-02-30", ""])
def test_a_date_that_cannot_be_read_is_wrong_usage(knobeln, day):
    ran = knobeln("stats", "--since", day)
    assert (ran.code, "2026-11-03" in ran.err) == (2, True)


def test_points_are_compared_within_a_kind_of_game_and_wins_over_all(knobeln, players):
    whole_pad("0.jsonl", jokers=0, Anna=10, Cleo=25)
    whole_pad("3.jsonl", jokers=3, Anna=30, Bo=5)
    whole_pad("4.jsonl", jokers=3, Anna=20, Bo=5)
    found = knobeln("stats", ".", "--json").json
    most, other = found["kinds"]
    assert (most["jokers"], most["games"], found["best_games"]) == (3, 2, most["best_games"])
    assert other == {
        "rules": "knobeln", "house": None, "jokers": 0, "games": 1,
        "best_games": [
            {"name": "Cleo", "total": 25, "file": "0.jsonl"},
            {"name": "Anna", "total": 10, "file": "0.jsonl"},
        ],
        "players": [
            {"name": "Anna", "mean": 10, "best": 10, "bonus_rate": 0, "yatzy_rate": 0},
            {"name": "Cleo", "mean": 25, "best": 25, "bonus_rate": 0, "yatzy_rate": 0},
        ],
    }  # fmt: skip
    assert [(p["name"], p["games"], p["wins"], p["mean"]) for p in found["players"]] == [
        ("Anna", 3, 2, 25), ("Cleo", 1, 1, None), ("Bo", 2, 0, 5),
    ]  # fmt: skip
    assert "played most: Knobeln's rules, 3 jokers." in knobeln("stats", ".", "--csv").err
    assert players(".", "--jokers", 0)["Anna"]["mean"] == 10
    assert "Only these games: no jokers." in knobeln("stats", ".", "--jokers", 0).out


def test_house_rules_are_a_kind_whatever_they_are_called(knobeln):
    for file, house in {
        "a": {"name": "Oma", "bonus": 37},
        "b": {"name": "Ours", "bonus": 37},
        "c": None,
    }.items():
        logged(file, ["Anna", "Bo"], [*pad_moves(20, 9), End()], pad=True, rules=KNOBELN.changed(house))
    kinds = knobeln("stats", "a", "b", "c", "--json").json["kinds"]
    assert [(kind["house"], kind["games"]) for kind in kinds] == [
        ({"name": "Oma", "bonus": 37}, 2),
        (None, 1),
    ]
    assert "a bonus of 37" in knobeln("stats", "a", "c").out
    Path("ours.toml").write_text("bonus = 37")
    assert knobeln("stats", "a", "b", "c", "--rules", "ours.toml", "--json").json["games"] == 2


def test_a_guest_who_won_twice_is_listed_after_the_regulars(knobeln, monkeypatch, players):
    season(monkeypatch, [("Anna", n % 2) for n in range(5)] + [("Guest", True)] * 4)
    found = players(".")
    assert found["Guest"]["rating"] > max(found["Anna"]["rating"], found["Rest"]["rating"])
    assert {name for name in found if found[name]["provisional"]} == {"Guest"}
    rows = knobeln("stats", ".").out.splitlines()[4:6]
    assert [row.split()[0] for row in rows] == ["Provisional,", "Guest"]


@pytest.mark.parametrize(("days", "games"), [("--until=2026-12-23", 0), ("--until=24.12.2026", 1)])
def test_until_keeps_its_own_day(knobeln, days, games):
    assert knobeln("stats", TWO, days, "--json").json["games"] == games


def test_a_rating_still_moves_after_a_thousand_games():
    ratings = Ratings()
    after = [ratings.rate("AB", [1, 2] if game % 2 else [2, 1])[0] for game in range(1000)]
    assert round(after[-1] - after[-2]) == 10


def seeded(monkeypatch, file, day, names=("Anna", "Bo"), move=Resign, seed="jul"):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(1798135200 + 86400 * day))
    logged(f"{file}.jsonl", names, [move()], seed=seed)


def test_a_seed_that_the_same_players_play_again_counts_once(knobeln, monkeypatch):
    seeded(monkeypatch, "z-first", 0)
    seeded(monkeypatch, "again", 1, ["ANNA", "Bo"])
    seeded(monkeypatch, "other-seats", 1, ["Bo", "Anna"])
    seeded(monkeypatch, "other-seed", 1, seed="påske")
    for options, games in ([], 3), (["--since", "2026-12-25"], 2):
        found = knobeln("stats", ".", *options, "--json").json
        assert (found["games"], found["left_out"]) == (games, [
            {"file": "again.jsonl", "reason": "The same players had the same seed before, in z-first.jsonl."}
        ])  # fmt: skip


def test_leaving_a_seeded_game_and_starting_it_anew_wins_nothing(knobeln, monkeypatch):
    seeded(monkeypatch, "peek", 0, move=Roll)
    seeded(monkeypatch, "again", 1)
    found = knobeln("stats", ".", "--json").json
    assert (found["games"], [p["unfinished"] for p in found["unfinished_only"]]) == (0, [1, 1])


@pytest.mark.parametrize(
    "log", [ROOT / "replays" / "christmas.jsonl", LIVE], ids=["won by the last box", "live"]
)
@pytest.mark.parametrize("cut", [1, 2], ids=["no end", "no last box"])
def test_a_game_counts_once_its_ranks_cannot_change(knobeln, players, log, cut):
    whole, left = players(log), players(written(Path("left"), lines_of(log)[:-cut]))
    assert all(left[name][key] == whole[name][key] for name in whole for key in ("wins", "rating"))
    first, *_others, last = (player["name"] for player in fields_of(log)[0]["players"])
    assert [left[name]["mean"] for name in (first, last)] == [
        whole[first]["mean"], whole[last]["mean"] if cut == 1 else None,
    ]  # fmt: skip
    assert ("not played to the end" in knobeln("stats", "left").err) == (cut == 2)


def test_the_sealed_ending_counts_and_a_missing_seal_is_named(knobeln):
    sealed, other = (DATA / "sealed" / f"{name}.jsonl" for name in ("as-played", "other-ending"))

    def counted(*files):
        found = knobeln("stats", *files, "--json").json
        return {game["file"] for game in found["best_games"]}, [each["warning"] for each in found["warnings"]]

    assert counted(sealed) == ({str(sealed)}, [])
    assert counted(other) == ({str(other)}, ["Its end has no seal."])
    contested = {str(sealed)}, ["It was contested, and the evidence supports this version."]
    assert counted(other, sealed) == counted(sealed, other) == contested


def test_a_computers_forfeit_is_a_loss_and_improves_no_figure(players):
    bots = [Player("Quitter", bot="quitter"), Player("Club", bot="club")]
    whole = logged("whole", bots, [move for box in KNOBELN.boxes for move in turn(box) * 2], seed="a")
    logged("forfeit", bots, [Resign()], seed="b")
    found = players("whole", "forfeit")
    assert [found[bot.name]["mean"] for bot in bots] == [whole.game.totals[0] / 2, whole.game.totals[1]]
    assert found["Club"]["head_to_head"][0]["ahead"] >= 1


def test_a_closed_pad_counts_beside_a_copy_that_was_reopened_and_cleared(players):
    logged("open", ["Anna", "Bo"], [*pad_moves(20, 9), End(), Reopen(), Clear("Anna", Box.CHANCE)], pad=True)
    anna = players(written(Path("closed"), lines_of(Path("open"))[:28]), "open")["Anna"]
    assert (anna["wins"], anna["mean"], anna["disputed"], anna["unfinished"]) == (1, 20, 0, 0)


def test_all_lists_every_game_with_its_marks(knobeln, games, snapshot):
    shutil.copy(DATA / "disputes" / "shared-win.jsonl", games)
    assert knobeln("stats", "--all").out.partition("Every game\n")[2] == snapshot


def test_skill_is_the_mean_of_the_reviews_that_can_be_made(knobeln, players, solution):
    whole_pad("pad", Anna=20, Cleo=10)
    logged("left", ["Anna", "Bo"], [*turn(Box.YATZY), Resign()], seed="other")
    reviewed = [knobeln("review", log, "--json").json["players"][0]["mistakes"] for log in (TWO, LIVE)]
    found = players(TWO, LIVE, "pad", "left", "--skill")
    assert found["Anna"]["mistakes"] == pytest.approx(sum(reviewed) / 2, abs=0.01)
    by_kind = found["Anna"]["mistakes_by"]
    assert list(by_kind) == ["joker", "hold", "box", "stop"]
    assert sum(by_kind.values()) == pytest.approx(found["Anna"]["mistakes"], abs=0.001)
    assert [players("pad", "--skill")["Cleo"][key] for key in ("mistakes", "mistakes_by")] == [None, None]
    assert "stopping" in knobeln("stats", TWO, "--skill").out
    assert "mistakes" not in players(TWO)["Anna"]


def test_semicolons_bring_decimal_commas(knobeln):
    whole_pad("pad", **{"J.R.,+1": 20, "Bo": 10})
    head, winner, _loser = knobeln("stats", "pad", "--csv", "--semicolons").out.splitlines()
    assert head == (
        "\ufeffname;rating;games;wins;win_rate;unfinished;disputed;mean;best;bonus_rate;yatzy_rate;"
        "chi_square;p_value;face_1;face_2;face_3;face_4;face_5;face_6"
    )
    assert winner == "J.R.,'+1;1015,8;1;1;1,0;0;0;20,0;20;0,0;0,0;;;0;0;0;0;0;0"


def test_a_missing_file_is_no_empty_record(knobeln):
    assert (knobeln("stats", "missing").code, knobeln("stats", "--json").json["games"]) == (2, 0)


@pytest.mark.parametrize("count", range(2, 7))
def test_finishing_higher_never_rates_a_newcomer_lower(count):
    """In every way that a game can end, ties and seats included."""
    for places in {tuple(ranks(totals)) for totals in product(range(count), repeat=count)}:
        rated = sorted(zip(places, Ratings().rate("ABCDEF"[:count], places), strict=True))
        for (rank, rating), (lower_rank, lower_rating) in combinations(rated, 2):
            assert rating > lower_rating + 1 if rank < lower_rank else abs(rating - lower_rating) < 1e-6


def test_a_large_game_moves_a_rating_more_than_a_small_one_but_not_five_times_as_much():
    gains = [Ratings().rate("ABCDEF"[:count], range(count))[0] - 1000 for count in (2, 3, 6)]
    assert list(map(round, gains)) == [16, 24, 34]


def test_those_who_share_a_win_top_the_table(players):
    found = players(DATA / "disputes" / "shared-win.jsonl").values()
    assert [player["wins"] for player in sorted(found, key=lambda p: -p["rating"])] == [1, 1, 0, 0, 0]


@pytest.mark.parametrize(
    "pairs", [["ana=Anna", "Ann=Anna"], ["Ann=Ana", "Ana=Anna"], ["Ana=Anna", "Ann=Ana", "Anna=Ann"]]
)
def test_same_merges_spellings_through_any_chain(knobeln, players, pairs):
    for name in "Ana", "Ann", "Anna":
        whole_pad(f"{name}.jsonl", **{name: 20, "Bo": 9})
    found = players(".", *(f"--same={pair}" for pair in pairs))
    assert {name: player["games"] for name, player in found.items()} == {"Anna": 3, "Bo": 3}
    assert found["Bo"]["head_to_head"] == [{"opponent": "Anna", "ahead": 0, "level": 0, "behind": 3}]


def test_same_says_when_it_cannot_work(knobeln):
    assert [knobeln("stats", TWO, f"--same={pair}").code for pair in ("Anna", "A=B=C", "Anna=")] == [2, 2, 2]
    assert "called Anan" in knobeln("stats", TWO, "--same=Anan=Anna").err
    assert knobeln("stats", TWO, "--same=anna=Ann").err == ""


def test_the_ten_best_games_are_full_cards(knobeln):
    for number in range(6):
        whole_pad(f"{number}.jsonl", Anna=20 + number, Bo=10 + number)
    logged("left.jsonl", ["Anna", "Bo"], [EnterPoints(Box.YATZY, 50), Resign(), End()], pad=True)
    best = knobeln("stats", ".", "--json").json["best_games"]
    assert [each["total"] for each in best] == [25, 24, 23, 22, 21, 20, 15, 14, 13, 12]
    assert best[0] == {"name": "Anna", "total": 25, "file": "5.jsonl"}


def test_long_tables_come_only_when_asked_for(knobeln):
    short, full = (knobeln("stats", FOUR, TWO, *more).out for more in ([], ["--all"]))
    assert [(word in short, word in full) for word in ("chi-square", "ahead")] == [(False, True)] * 2


def test_computer_players_are_marked(knobeln, players):
    logged("log", ["Anna", Player("Club", bot="club")], [Resign()], seed="jul")
    assert {name: player["computer"] for name, player in players("log").items()} == {
        "Anna": False,
        "Club": True,
    }
    assert "Club (computer)" in knobeln("stats", "log").out


def test_each_rule_set_has_its_own_points(knobeln):
    assert knobeln("stats", AMERICAN_GAME, TWO, "--json").json["rules"] == ["knobeln", "american"]
    assert knobeln("stats", AMERICAN_GAME, TWO).out.count("Points · ") == 2
    chosen = knobeln("stats", AMERICAN_GAME, TWO, "--rules=yahtzee").out
    assert ("Only these games: American rules." in chosen, chosen.count("Points · ")) == (True, 1)


@pytest.mark.parametrize(
    "later", [[], [Correct("Bo", Box.CHANCE, 10), End()]], ids=["left open", "closed again"]
)
def test_a_reopened_game_is_named_and_still_counts(knobeln, later):
    reopened = logged("reopened", ["Anna", "Bo"], [*pad_moves(20, 9), End(), Reopen(), *later], pad=True)
    closed = written(Path("closed"), lines_of(Path("reopened"))[:28])
    found = knobeln("stats", closed, "reopened", "--json").json
    assert [(p["games"], p["best"]) for p in found["players"]] == [
        (1, total) for total in reopened.game.totals
    ]
    assert ["reopened" in each["warning"] for each in found["warnings"]] == [True]
    assert "The pad was reopened" in knobeln("stats", closed, "reopened").err


def test_a_game_whose_winner_was_changed_is_named(knobeln):
    assert "changed after Anna had won" in knobeln("stats", DATA / "disputes" / "pad-names-swapped.jsonl").err


def test_a_game_that_a_correction_during_play_decided_is_named(knobeln):
    first, *rest = pad_moves(20, 21)
    logged("pad", ["Anna", "Bo"], [first, Correct("Anna", Box.ONES, 5), *rest, End()], pad=True)
    assert "A change during play decided who won." in knobeln("stats", "pad").err


def test_a_club_credits_keys_and_not_names(knobeln, players, monkeypatch):
    for names in ["Anna", "Dan"], ["Anna", "Stranger"], ["Anna", "Laptop"]:
        logged(names[1], live_players(names), [*turn(Box.CHANCE), Resign()])
    owners = {"Anna": "Anna", "Laptop": "Anna", "Dan": "Bo"}
    members = {key_of(name).public: member for name, member in owners.items()}
    files = [Path("Dan"), Path("Stranger"), Path("Laptop"), TWO]
    club = SimpleNamespace(owners=members, hosted=lambda start: True)
    monkeypatch.setattr(look_back, "_season_files", lambda games, card, report: (files, club))
    found = knobeln("stats", "--json").json
    assert [(p["name"], p["games"], p["wins"]) for p in found["players"]] == [("Anna", 1, 1), ("Bo", 1, 0)]
    assert [each["file"] for each in found["left_out"]] == list(map(str, files[1:]))
