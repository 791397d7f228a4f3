"""The commands that members run, as real processes."""

import asyncio
import json
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from threading import Thread

import pytest

from knobeln_cli.club.archive import STREAM, Archive
from knobeln_cli.club.tables import Invite
from knobeln_events import audit
from tests.cli.live.players import MOVES, assert_same_finished_game, ended, moves_left

from .club import Club, free_port


@pytest.fixture
def host(club, start):
    def start_host(*arguments, **options):
        player = start(
            "Anna", "host", "Anna", "--club", club.card("Anna"), "--log", "Anna.jsonl", *arguments, **options
        )
        return player, player.stdout.readline().split()[-1]

    return start_host


@pytest.fixture
def join(club, start):
    return lambda invite, name, **options: start(
        name, "join", invite, name, "--club", club.card(name), "--log", f"{name}.jsonl", **options
    )


def archived(club):
    return asyncio.run(club.archived(audit("Anna.jsonl").history.lines[0]))


def changed_card(club, **changes):
    Path("changed.card").write_text(json.dumps(json.loads(club.card("Bo").read_text()) | changes))
    return "changed.card"


def test_host_and_guest_resume_and_a_player_resigns(club, host, join, start):
    anna, invite = host("--seats", 3, moves=MOVES)
    bo, cleo = (
        join(invite, "Bo", moves=[*MOVES[:3], "resign"]),
        join(invite, "Cleo", moves=[*MOVES[:6], "quit"]),
    )
    assert [ended(player).code for player in (bo, cleo)] == [0, 0]
    anna.kill()
    anna.wait()
    players = [start(name, "resume", f"{name}.jsonl", moves=moves_left(name)) for name in ("Cleo", "Anna")]
    assert [ended(player).code for player in players] == [0, 0]
    assert_same_finished_game("Anna", "Cleo")
    assert set(audit("Anna.jsonl").history.game.playing) == {"Anna", "Cleo"}
    assert archived(club) == [Path("Anna.jsonl").read_bytes()]


def test_a_game_that_ends_while_the_archive_is_down_is_added_by_resume(club, host, join, start):
    async def organise(work):
        async with club.as_organiser() as organiser:
            await work(organiser)

    asyncio.run(organise(lambda organiser: organiser.ask(f"$JS.API.STREAM.DELETE.{STREAM}", b"")))
    anna, invite = host(moves=["resign"])
    for result in map(ended, (join(invite, "Bo", moves=MOVES), anna)):
        assert (result.code, "archive may lack the latest lines" in result.err) == (0, True)
    asyncio.run(organise(lambda organiser: Archive(organiser).create(1)))
    assert "has the whole game" in ended(start("Bo", "resume", "Bo.jsonl")).out
    assert archived(club) == [Path("Anna.jsonl").read_bytes()]


def test_resume_gives_a_game_to_no_other_club(club, host, start, monkeypatch):
    card = Path(shutil.copy(club.card("Bo"), "Bo.card"))
    anna, invite = host(moves=MOVES)
    assert ended(start("Bo", "join", invite, "--club", card, "--log", "Bo.jsonl", moves=[])).code == 0
    shutil.copy(Club("other").card("Bo"), card)
    assert "Set KNOBELN_CLUB" in ended(start("Bo", "resume", "Bo.jsonl", moves=[])).err
    monkeypatch.setenv("KNOBELN_CLUB", str(club.card("Bo")))
    bo = start("Bo", "resume", "Bo.jsonl", moves=["resign"])
    assert [ended(player).code for player in (bo, anna)] == [0, 0]


def test_each_way_of_not_getting_a_seat_has_its_message(club, host, start, knobeln):
    anna, invite = host(moves=["resign"])  # so that a guest who gets in by mistake does not wait
    absent = start("Bo", "join", Invite(bytes(range(32)), "code"), "Bo", "--club", club.card("Bo"))
    other_certificate = json.loads(Club("other").card("Bo").read_text())["certificate"]
    cards = {
        "does not accept the password": {
            "login": {"user": club.settings.members["Bo"].user, "password": "x"}
        },
        "does not have the certificate": {"certificate": other_certificate},
        "certificate on your club card is damaged": {"certificate": "x"},
        "No club server answers": {"servers": [{"host": "127.0.0.1", "port": free_port()}]},
        "is not a club card": {"servers": []},
    }
    for message, changes in cards.items():
        for command in ("join", invite, "Bo"), ("host", "Bo"), ("club", "games"):
            result = knobeln(*command, "--club", changed_card(club, **changes))
            assert (result.code, result.out, message in result.err) == (2, "", True), result
    card = "--club", club.card("Bo")
    attempts = {
        "code is wrong": ("join", invite[:-1], "Bo", *card),
        "cut or mistyped": ("join", invite[:30], "Bo", *card),
        "cut or mistyped.": ("join", Invite(bytes(32), "code"), "Bo", *card),
        "has your name": ("join", f"{invite}.?utm_source=x", "anna", *card),
        "Add --club CARD": ("join", invite, "Bo"),
        "linked to Bo, so Cleo cannot": ("join", invite, "--club", club.card("Cleo")),
        "own KNOBELN_HOME": ("host", "--club", club.card("Cleo")),
        "Give your name": ("host",),
        "Give the host's invite": ("join", "Bo"),
        f"knobeln host --open --club {card[1]}": ("join", *card),
        "Only a club has open tables": ("host", "Bo", "--open"),
        "cannot be read": ("join", invite, "Bo", "--club", "no.card"),
        "listens on no port": ("host", "Bo", "--port", 0, *card),
    }
    for message, attempt in attempts.items():
        result = knobeln(*attempt, moves="roll\n")
        assert (result.code, message in result.err) == (2, True), result
    assert (
        "a member has one seat"
        in ended(start("Laptop", "join", invite, "X", "--club", club.card("Anna"))).err
    )
    assert ("No host answers this invite" in ended(absent).err, anna.poll()) == (True, None)


def test_the_password_is_not_sent_to_a_server_without_tls(knobeln):
    received = []

    def pretend(listener):
        with listener.accept()[0] as member:
            member.sendall(b'INFO {"auth_required":true}\r\n')
            received.append(member.recv(4096))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        card = changed_card(Club("club"), servers=[{"host": "127.0.0.1", "port": listener.getsockname()[1]}])
        (server := Thread(target=pretend, args=[listener])).start()
        assert "password was not sent" in knobeln("club", "games", "--club", card).err
        server.join()
    assert received == [b""]


def test_a_card_that_is_always_set_does_not_hinder_a_direct_game(start, monkeypatch):
    monkeypatch.setenv("KNOBELN_CLUB", "no.card")
    anna = start("Anna", "host", "Anna", "--port", 0, moves=["resign"])
    bo = start("Bo", "join", anna.stdout.readline().split()[-1], "Bo", moves=MOVES)
    assert [ended(player).code for player in (anna, bo)] == [0, 0]


def test_only_clubs_need_the_extra_and_they_say_how_to_install_it():
    script = """if True:
        import sys
        sys.modules["nats"] = sys.modules["cryptography"] = None
        from knobeln_cli.main import run
        from knobeln_cli.commands import seating
        from knobeln_cli.live import direct
        assert run(["--help"]) == run(["club", "init", "--help"]) == run(["play", "Anna", "Bo"]) == 0
        assert run(["club", "init", "club", "Anna"]) == run(["host", "Anna", "--club", "Anna.card"]) == 2
    """
    result = subprocess.run([sys.executable, "-c", script], input="", capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("pip install '.[club]'")) == (0, 2), result.stderr
