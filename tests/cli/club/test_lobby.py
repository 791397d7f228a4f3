"""Open tables."""

import asyncio
import json

import msgspec
import pytest

from knobeln_cli.club import tables
from knobeln_cli.club.archive import GET_INFO
from knobeln_cli.club.tables import MOST_TABLES, Invite, Waiting, open_tables
from knobeln_cli.live.messages import Offer
from knobeln_events import audit
from tests.cli.live.players import ended
from tests.helpers import key_of
from tests.terminal import Terminal

from .club import eventually, wins


@pytest.fixture
def member(club, start):
    return lambda name, *arguments, **options: start(name, *arguments, "--club", club.card(name), **options)


def test_two_members_meet_with_no_invite_and_no_name(club, member, knobeln, monkeypatch):
    monkeypatch.setenv("KNOBELN_CLUB", str(club.card("Dan")))
    private = member("Cleo", "host")
    anna = member(
        "Anna", "host", "--open", "--rules", "scandinavian", "--log", "Anna.jsonl", moves=["resign"]
    )
    invite, _ = anna.stdout.readline().split()[-1], private.stdout.readline()
    assert eventually(lambda: knobeln("club", "tables", "--json").json) == [
        {
            "host": "Anna",
            "players": ["Anna"],
            "seats": 2,
            "rules": "scandinavian",
            "house": None,
            "jokers": 0,
            "invite": invite,
        }
    ]
    assert "knobeln club tables" in knobeln("club", "games").out
    assert [(result.code, result.err) for result in map(ended, (member("Bo", "join", moves=[]), anna))] == [
        (0, "")
    ] * 2
    game = audit("Anna.jsonl").history.game
    assert (game.names, game.rules.name) == (("Anna", "Bo"), "scandinavian")
    assert wins(knobeln, "--club", club.card("Dan")) == {"Bo": 1, "Anna": 0}


def test_a_table_shows_its_members_and_leaves_when_it_fills_or_its_host_dies(club, member, knobeln):
    def listed():
        return [table.players for table in open_tables(club.card("Dan"))]

    anna, bo = member("Anna", "host", "--open"), member("Bo", "host", "Dan", "--open", "--seats", 3)
    eventually(lambda: listed() == [("Anna",), ("Bo",)])
    several = knobeln("join", "--club", club.card("Dan"))
    assert (several.code, several.err.count("knobeln join club://"), several.err.count("Dan.card")) == (
        2,
        2,
        2,
    )
    with Terminal("Cleo", "join", "Anna", "--club", club.card("Cleo")) as cleo:
        cleo.wait_for("Bo: 1 of 3 seats taken.")
        cleo.press("2\r")
        cleo.wait_for("The member Bo plays under the name Dan.")
        anna.kill()
        eventually(lambda: listed() == [("Bo", "Cleo")])
        member("Dan", "join", "Eve")
        cleo.wait_for("Waiting for Dan.")
        assert (listed(), bo.poll()) == ([], None)


def test_nobody_can_pose_as_another_or_fill_the_lobby(club, member):
    club.link("Cleo")
    annas = Invite.parse(member("Anna", "host", "--open").stdout.readline().split()[-1])
    offer = Offer(4, "knobeln", 3)

    async def pose():
        async with club.connected("Dan") as dan, club.connected("Bo") as listener:
            listening = asyncio.create_task(tables._listen(listener))
            as_bo, as_dan = f"lobby.{listener.user}", f"lobby.{dan.user}"
            while not listening.done():
                dan.send(as_bo, msgspec.json.encode(Waiting(bytes(32), offer)))
                await dan._client.publish(GET_INFO, json.dumps({"table": "x"}).encode(), reply=as_bo)
                for table in annas.key, *(bytes([number]) * 32 for number in range(9)):
                    dan.send(as_dan, msgspec.json.encode(Waiting(table, offer, (key_of("Cleo").public,))))
                dan.send(as_dan, b"\xff")
                await asyncio.sleep(0.1)
            return listening.result()

    annas_table, *dans = eventually(lambda: (found := asyncio.run(pose()))[0].players == ("Anna",) and found)
    assert [table.players for table in dans] == [("Dan", "?")] * MOST_TABLES
    assert annas_table.invite == str(annas) not in [table.invite for table in dans]


def test_a_private_table_says_nothing_in_the_lobby(club, member):
    async def overhear():
        async with club.connected("Dan") as dan, dan.listening("lobby.*", (heard := []).append):
            invite = (await asyncio.to_thread(member("Anna", "host", "--seats", 3).stdout.readline)).split()[
                -1
            ]
            await asyncio.to_thread(member("Bo", "join", invite).stdout.readline)
            await asyncio.sleep(3 * tables._BEAT)
            return heard

    assert asyncio.run(overhear()) == []


def test_a_rematch_at_an_open_table_is_a_club_game_too(club, knobeln):
    with Terminal("Anna", "host", "--open", "--club", club.card("Anna")) as anna:
        anna.wait_for("Seated")
        with Terminal("Bo", "join", "--club", club.card("Bo")) as bo:
            for starter, name, other, answer in (anna, "Anna", "Bo", "y"), (bo, "Bo", "Anna", "n"):
                starter.wait_for(f"{name}>")
                starter.press("resign\r")
                starter.wait_for("Resign?")
                starter.press("y\r")
                for player in anna, bo:
                    player.wait_for(f"Another game, with {other} starting?")
                    player.press(answer + "\r")
            assert anna.exit_code() == bo.exit_code() == 0
    assert wins(knobeln, "--club", club.card("Dan")) == {"Anna": 1, "Bo": 1}
