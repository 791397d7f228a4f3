"""The commands that the organiser runs."""

import asyncio
import io
import json
import socket
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from knobeln_cli.club import server
from knobeln_cli.club.broker import read_card
from knobeln_cli.club.organiser import ClubFolder
from knobeln_events import KnobelnError
from knobeln_events.log import encode

from .club import Club, Table, eventually


def refuses_connections(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


def test_init_makes_private_files_and_a_server_on_loopback(knobeln):
    assert knobeln("club", "init", "club", "Søren", "Anne Marie").code == 0
    assert {stat.S_IMODE(path.stat().st_mode) for path in Path("club").iterdir()} == {0o600}
    assert json.loads(Path("club/server.conf").read_text().partition("\n")[2])["host"] == "127.0.0.1"
    cards = [read_card(Path(f"club/{name}.card")) for name in ("Søren", "Anne Marie")]
    assert [str(server) for card in cards for server in card.servers] == ["127.0.0.1:4222"] * 2
    assert cards[0].login.password not in Path("club/Anne Marie.card").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("init new Anna anna", "is taken"),
        ("init new ../Anna", "cannot be a file's name"),
        ("init new Anna --listen everywhere", "takes an IP address"),
        ("init new Anna --address nats://example.org", "is not an address"),
        ("init new Anna --address a --address b", "three or five"),
        ("init club Dan", "holds a club already"),
        ("init . Dan", "is not empty"),
        ("add club Dan ANNA", "is taken"),
        ("remove club Anna Dan", "no member called Dan"),
        ("move club --address a --address b --address c", "keeps its number of servers"),
        ("unlink club 1234", "No linked key has the fingerprint 1234"),
        ("unlink new 1234", "folder that knobeln club init made"),
        ("serve new", "folder that knobeln club init made"),
        ("serve club --server 2", "from 1 to 1"),
        ("serve club", "apt install nats-server"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(knobeln, monkeypatch, arguments, message):
    monkeypatch.setenv("PATH", "")
    knobeln("club", "init", "club", "Anna")
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    result = knobeln("club", *arguments.split())
    assert (result.code, message in result.err) == (2, True), result
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


def test_moving_changes_the_address_on_the_cards_and_nothing_else(knobeln):
    knobeln("club", "init", "club", "Anna")
    before = read_card(Path("club/Anna.card"))
    for options, address in (
        ("--address Würfel.example", "xn--wrfel-kva.example:4222"),
        ("--port 9", "xn--wrfel-kva.example:9"),
        ("--address ::1", "[::1]:9"),
    ):
        knobeln("club", "move", "club", *options.split())
        after = read_card(Path("club/Anna.card"))
        assert (str(*after.servers), after.login, after.certificate) == (
            address,
            before.login,
            before.certificate,
        )


def at_once(*changes):
    """Each change has its own handle on the folder, as a process would. Returns their errors."""
    with ThreadPoolExecutor(len(changes)) as threads:
        running = [threads.submit(change, ClubFolder(Path("club"))) for change in changes]
    return [each.exception() for each in running if each.exception()]


def test_changes_that_are_made_at_once_all_hold():
    errors = at_once(*[lambda club: club.create(["Anna", "Bo"], "127.0.0.1", (), 1)] * 4)
    assert [type(error) for error in errors] == [KnobelnError] * 3
    new = ["Cleo", "Dan", "Eva", "Finn"]
    assert not at_once(
        *(lambda club, name=name: club.add([name]) for name in new),
        *(
            lambda club, digit=digit: club.change_keys(lambda keys: keys.linking(digit * 64, "Anna"))
            for digit in "1234"
        ),
        lambda club: club.remove(["Bo"]),
        lambda club: club.move(None, (), 2),
    )
    club = ClubFolder(Path("club"))
    members, cards = club.settings().members, list(map(read_card, club.path.glob("*.card")))
    assert (sorted(members), len(club.keys().owners)) == (["Anna", *new], 4)
    assert {card.member: card.login for card in cards} == members
    assert {card.servers[0].port for card in cards} == {2}


def test_members_come_and_go_while_the_server_runs(club, knobeln):
    Path("kept.card").write_bytes(club.card("Dan").read_bytes())

    async def change():
        async with club.connected("Bo") as bo, club.connected("Dan") as dan:
            assert (
                knobeln("club", "add", club.folder, "Eva").code
                == knobeln("club", "remove", club.folder, "dan").code
                == 0
            )
            await asyncio.wait_for(dan.lost.wait(), 60)
            await bo._client.flush()

    asyncio.run(change())
    eventually(lambda: knobeln("club", "games", "--club", club.card("Eva")).code == 0)
    assert "does not accept the password" in knobeln("club", "games", "--club", "kept.card").err
    assert "Cannot listen" in knobeln("club", "serve", club.folder).err


@pytest.mark.parametrize("how", ["terminate", *(["kill"] if sys.platform == "linux" else [])])
def test_the_server_ends_with_the_command(club, how):
    getattr(club.serving[1], how)()
    assert club.serving[1].wait(60) == (0 if how == "terminate" else -9)
    eventually(lambda: refuses_connections(club.settings.servers[0].port))


def test_a_game_outlasts_one_of_three_servers(nats_server):
    with Club("club", servers=3) as club:
        table = Table(club, 2, last_round=3)

        async def game():
            async with table.playing():
                await table.reach(4)
                club.kill(1)
                await table.finish()
                await table.until(lambda: table.host._uploader.stored == len(table.lines))
            assert await club.archived(table.lines[0]) == [encode(table.lines)]

        asyncio.run(game())


@pytest.mark.parametrize(
    ("version", "listen", "refuses"),
    [
        *((version, "0.0.0.0", True) for version in ("2.11.0", "2.11.14", "2.12.0-preview.1", "2.12.5")),
        *((version, "0.0.0.0", False) for version in ("2.9.10", "2.10.27", "2.11.15", "2.12.6", "2.15.1")),
        ("2.11.14", "127.0.0.1", False),
    ],
)
def test_a_server_under_an_advisory_is_not_opened(knobeln, monkeypatch, version, listen, refuses):
    """A script that only says its version stands in for the server, and nothing listens."""
    Path("nats-server").write_text(f"#!/bin/sh\necho nats-server: v{version}\n")
    Path("nats-server").chmod(0o700)
    monkeypatch.setenv("PATH", str(Path.cwd()))
    monkeypatch.setattr(server, "open_port", lambda *address: io.BytesIO())
    monkeypatch.setattr(server, "_open_archive", lambda *club: asyncio.Future())
    knobeln("club", "init", "club", "Anna", "--listen", listen, "--address", "127.0.0.1")
    said = knobeln("club", "serve", "club").err
    assert ("GHSA-8m2x-3m6q-6w8j" in said, "has stopped" in said) == (refuses, not refuses)
