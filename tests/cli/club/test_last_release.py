"""A club that the second release made: its folder, cards, archive, fetched logs and two players' seats."""

import shutil
from pathlib import Path

import pytest

from knobeln_events import Box, Resign, new_game
from knobeln_events.game.rules import KNOBELN
from tests.cli.live.players import assert_same_finished_game, ended
from tests.helpers import DATA, live_players, played

from .club import Club, free_port, store

OTHER_BOXES = [move for box in KNOBELN.boxes if box != Box.CHANCE for move in ("roll", f"score {box}")]
CARD = "--club", "club/Bo.card"


@pytest.fixture(autouse=True)
def files(nats_server):
    """As they were written, except for the port."""
    shutil.copytree(DATA / "club-release-2", ".", dirs_exist_ok=True)
    port = str(free_port())
    for name in "club.json", "server.conf", "Anna.card", "Bo.card":
        file = Path("club", name)
        file.write_text(file.read_text().replace(": 24222", f": {port}"))


def resume_both(start):
    players = [start(name, "resume", f"{name}.jsonl", moves=OTHER_BOXES) for name in ("Anna", "Bo")]
    assert [(result.code, result.err) for result in map(ended, players)] == [(0, "")] * 2
    assert_same_finished_game("Anna", "Bo")


def test_its_games_open_go_on_and_count_once_their_keys_are_linked(knobeln, start):
    with Club("club"):
        assert (
            "archive: 2. Files that are new or longer: 0."
            in knobeln("club", "fetch", "--out", "fetched", *CARD).out
        )
        assert knobeln("stats", *CARD).err.count("Not counted") == 2
        resume_both(start)
        players = knobeln("stats", "--json", *CARD).json["players"]
        assert {player["name"]: player["games"] for player in players} == {"Anna": 2, "Bo": 2}


def test_only_the_games_that_it_held_count_without_naming_it(knobeln):
    with Club("club") as club:
        store(club, played(new_game(live_players(["Anna", "Bo"])), [Resign()]).lines, member="Bo")
        club.kill()
        club.start()
        listed = knobeln("club", "games", "--json", *CARD).json
    assert sorted(game["hosted_here"] for game in listed) == [False, True, True]
