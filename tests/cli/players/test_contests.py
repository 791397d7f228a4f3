"""Computer players, and simulate."""

import statistics
from functools import lru_cache
from hashlib import sha256
from itertools import chain
from pathlib import Path

import pytest

from knobeln_cli.players import contests
from knobeln_cli.players.bot import computer_players
from knobeln_cli.players.contests import Contest, Sample, play_contest
from knobeln_events import audit, new_game

from .test_bots import answering, bot_file

DIGESTS = {"beginner": "660e8ed13f57a5d7", "club": "7b44f7311167c8aa", "expert": "4fd1eef964fc16d0"}


def test_the_result_does_not_depend_on_the_number_of_cores(solution):
    contest = Contest(new_game(computer_players(["club", "expert"]), seed="x"), ("club", "expert"), 120)
    one, three = (play_contest(contest, lambda done, total: None, workers) for workers in (1, 3))
    assert list(map(vars, one)) == list(map(vars, three))
    assert one[0].totals.total() == 120


def test_kept_games_are_ordinary_logs_and_bear_out_the_figures(knobeln, solution):
    bots = ["--bot", "club", "--bot", "beginner", "--jokers", "2"]
    command = ["simulate", "--games", "12", "--seed", "x", *bots, "--out", "games", "--json"]
    club = knobeln(*command).json["players"][0]
    logs = sorted(Path("games").iterdir())
    games = [audit(log).history.game for log in logs]
    totals = [game.totals[0] for game in games]
    wins = sum("Club" in game.winners for game in games)
    assert club == pytest.approx(
        {"name": "Club", "mean": statistics.mean(totals), "stdev": statistics.stdev(totals), "wins": wins},
        abs=0.001,
    )
    knobeln("play", *bots, "--seed", games[0].start.seed, "--log", "again")
    assert Path("again").read_bytes() == logs[0].read_bytes()
    assert (knobeln("verify", "games").code, knobeln(*command).code) == (0, 2)


def test_results_in_words(knobeln, solution, snapshot):
    assert (
        knobeln("simulate", "--games", "100", "--seed", "x", "--bot", "beginner", "--bot", "club").out
        == snapshot
    )


@pytest.mark.parametrize("level", ["beginner", "club", "expert"])
def test_a_released_level_keeps_its_moves(knobeln, solution, level):
    """The digests are of the logs that version 1.0.0 writes."""
    knobeln("simulate", "--games", "20", "--seed", "same", "--bot", level, "--out", "games")
    digest = sha256(b"".join(log.read_bytes() for log in sorted(Path("games").iterdir()))).hexdigest()
    assert digest[:16] == DIGESTS[level]


def test_duplicate_games_give_each_player_every_seat(knobeln, solution):
    bots = ["--bot", "beginner", "--bot", "expert", "--bot", "expert"]
    result = knobeln(
        "simulate", "--games", "9", "--seed", "x", *bots, "--duplicate", "--out", "g", "--json"
    ).json
    games = [audit(log).history.game for log in sorted(Path("g").iterdir())]
    seeds = [games[at : at + 3] for at in range(0, 27, 3)]
    assert (result["games"], len(games)) == (27, 27)
    assert [player["name"] for player in result["players"]] == ["Beginner", "Expert", "Expert 2"]
    for player in result["players"]:
        name = player["name"]
        assert all(len({g.start.seed for g in seed}) == 1 for seed in seeds)
        assert all({g.names.index(name) for g in seed} == {0, 1, 2} for seed in seeds)
        shares = [statistics.mean((name in g.winners) / len(g.winners) for g in seed) for seed in seeds]
        assert (player["share"], player["share_error"], player["mean"]) == pytest.approx(
            (
                statistics.mean(shares),
                statistics.stdev(shares) / 3,
                statistics.mean(g.totals[g.names.index(name)] for g in games),
            ),
            abs=0.001,
        )


def test_equal_players_share_duplicate_games_exactly(knobeln, solution):
    players = knobeln("simulate", "--games", "50", "--seed", "x", "--duplicate", "--json").json["players"]
    assert [(player["share"], player["share_error"]) for player in players] == [(0.5, 0)] * 2


def round_robin(knobeln, seeds, bots, *options):
    seated = [word for bot in bots for word in ("--bot", bot)]
    return knobeln("simulate", "--games", seeds, "--seed", "x", "--round-robin", *seated, *options)


def test_a_round_robin_is_borne_out_by_its_logs(knobeln, solution):
    bots = ["beginner", "club", "expert", "expert", answering("view.moves[0]")]
    result = round_robin(knobeln, 4, bots, "--out", "g", "--json").json
    games = [audit(log).history.game for log in sorted(Path("g").iterdir())]
    assert result["games"] == len({(game.start.seed, game.names) for game in games}) == 80

    def share(name, played, rival=None):
        own = [game for game in played if name in game.names and rival in (None, *game.names)]
        return statistics.mean((name in game.winners) / len(game.winners) for game in own)

    names = [player["name"] for player in result["players"]]
    for name, player in zip(names, result["players"], strict=True):
        seeds = [share(name, games[at : at + 20]) for at in range(0, 80, 20)]
        expected = statistics.mean(seeds), statistics.stdev(seeds) / 2, 0
        assert (player["share"], player["share_error"], player["forfeits"]) == pytest.approx(
            expected, abs=1e-5
        )
        assert player["against"] == {rival: share(name, games, rival) for rival in names if rival != name}
    too_close = result["players"][2]["too_close"]
    assert ("Expert 2" in too_close, "Mine" in too_close) == (True, False)


@pytest.mark.parametrize("answer", ["1 / 0", "'undo'", "os._exit(1)", "time.sleep(600)", "("])
def test_a_bad_bot_forfeits_and_spoils_nothing_else(knobeln, solution, answer):
    clean = round_robin(knobeln, 1, ["beginner", "club"], "--json").json["players"]
    limit = ["--move-seconds", "0.1"] * ("sleep" in answer)
    ran = round_robin(knobeln, 1, ["beginner", "club", answering(answer)], *limit, "--json")
    *others, bad = ran.json["players"]
    assert (ran.code, bad["forfeits"], bad["share"], bad["mean"]) == (0, 4, 0, None)
    assert "mine.py" in bad["first_forfeit"]
    for player, alone in zip(others, clean, strict=True):
        assert (player["forfeits"], player["mean"]) == (0, alone["mean"])
        assert player["against"] == alone["against"] | {"Mine": 1}


def test_a_bot_that_crashes_once_loses_only_that_game(knobeln):
    once = answering("view.moves[0] if os.path.exists('crashed') else (open('crashed', 'w'), os._exit(1))")
    result = round_robin(knobeln, 1, [once, answering("view.moves[0]", "other.py")], "--json").json
    assert [player["forfeits"] for player in result["players"]] == [1, 0]


GREEDY = "Score(max(view.card.open_boxes, key=lambda box: view.card.points_for(box, view.dice)))"
BEHIND = "len(view.card.open_boxes) == 1 and view.card.total < max(card.total for card in view.cards)"


def test_a_forfeit_is_a_loss_everywhere_and_improves_no_figure(knobeln):
    rival, quitter = (
        answering(GREEDY, "rival.py"),
        answering(f"1 / 0 if {BEHIND} else {GREEDY}", "quitter.py"),
    )
    honest = round_robin(knobeln, 6, [answering(GREEDY), rival], "--json").json["players"][0]
    own, other = round_robin(knobeln, 6, [quitter, rival], "--out", "g", "--json").json["players"]
    assert own["forfeits"] > 0 and own["mean"] <= honest["mean"] and own["share"] <= honest["share"]
    assert knobeln("verify", "g").code == 0
    records = {each["name"]: each for each in knobeln("stats", "g", "--json").json["players"]}
    for player in own, other:
        assert (records[player["name"]]["games"], records[player["name"]]["wins"]) == (12, player["wins"])
        assert records[player["name"]]["mean"] == pytest.approx(player["mean"], abs=0.06)


def test_a_bot_that_cannot_move_beats_nobody(knobeln):
    broken = [answering("(", "a.py"), answering("(", "b.py"), answering("1 / 0", "c.py")]
    players = round_robin(knobeln, 1, broken, "--out", "g", "--json").json["players"]
    assert [(each["file"], each["share"], each["forfeits"]) for each in players] == [
        (b, 0, 4) for b in broken
    ]
    assert not any(audit(log).history.game.winners for log in Path("g").iterdir())


@pytest.mark.parametrize(("files", "most_loads"), [(14, 14), (40, 80)])
def test_a_round_robin_seldom_loads_a_bot_again(files, most_loads):
    bots = tuple(f"{number}.py" for number in range(files))
    start = new_game(["Anna", "Bo"])
    load = lru_cache(contests._MOST_LOADED)(lambda player: None)
    seatings = Contest(start, bots, 1, round_robin=True).seatings
    list(map(load, chain(*seatings)))
    assert len(set(seatings)) == files * (files - 1) and load.cache_info().misses <= most_loads


def test_a_round_robin_in_words(knobeln, solution, snapshot):
    bots = ["beginner", "expert", bot_file("choose = lambda view: 'roll'"), "club", "expert"]
    assert round_robin(knobeln, 12, bots).out == snapshot


@pytest.mark.parametrize(
    ("wins", "losses", "called"), [(3, 0, False), (4, 0, True), (59, 41, False), (61, 39, True)]
)
def test_a_gap_is_called_only_when_luck_does_not_explain_it(wins, losses, called):
    assert Sample({1: wins, 0: losses}).differs_from(0.5) == called


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--bot", "club"] * 5, "add --round-robin"),
        (["--move-seconds", "nan"], "must be a number from"),
        (["--round-robin", "--bot", "missing.py"], "cannot be read"),
    ],
)
def test_a_contest_that_cannot_start_gets_its_cause(knobeln, options, cause):
    ran = knobeln("simulate", "--games", "1", "--seed", "x", *options)
    assert (ran.code, cause in ran.err) == (2, True)
