"""Real processes on loopback."""

import json
import os
import shutil
import signal
import socket
import ssl
import stat
import time
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import msgspec
import pytest
from nacl.public import Box, PrivateKey, PublicKey
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from knobeln_cli.club.organiser import new_certificate
from knobeln_cli.live.connection import LONGEST_MESSAGE, MOST_UNSEATED
from knobeln_cli.live.direct import DirectGuest, Greeting, invite_to
from knobeln_cli.live.link import Frame, Table, unsealed
from knobeln_cli.live.messages import PROTOCOL, Challenge, read_message
from knobeln_events import Scored, audit
from tests.cli.live.players import (
    MOVES,
    assert_same_finished_game,
    ended,
    invite_of,
    moves_left,
    relayed,
    said,
)
from tests.cli.live.room import NONCE, Chair
from tests.helpers import DATA, LIVE, lines_of, written
from tests.terminal import Terminal


def test_a_whole_game(host, join, start):
    guests = ["Søren", "李明", "[bold]"]
    anna, invite = host("--seats", len(guests) + 1, moves=MOVES)
    players = [anna, *(join(invite, name, moves=MOVES) for name in guests)]
    assert [(result.code, result.err) for result in map(ended, players)] == [(0, "")] * len(players)
    assert_same_finished_game("Anna", *guests)
    fingerprint = ended(start("Anna", "id")).out.split()[0]
    (own,) = (
        line for line in ended(start("Anna", "verify", "Anna.jsonl")).out.splitlines() if "(your key)" in line
    )
    assert f"Anna: fingerprint {fingerprint}" in own
    assert [stat.S_IMODE(path.stat().st_mode) for path in Path("Anna").rglob("*.json*")] == [0o600] * 2


@pytest.mark.parametrize(
    ("victim", "after"),
    [
        ("Bo", ("Held", 2)),  # signed and written, but not noted or sent
        ("Bo", ("Share", 4)),  # revealed after their own hold
        ("Bo", ("Vouch", 2)),  # signed the end
        ("Anna", ("Rolled", 2)),  # has everyone's shares, and has told nobody
        ("Anna", ("GameEnded", 1)),
    ],
    ids=lambda value: value if isinstance(value, str) else "-".join(map(str, value)),
)
def test_a_killed_player_resumes(host, join, start, victim, after):
    anna, invite = host(moves=MOVES, crash=victim == "Anna" and after)
    players = {"Anna": anna, "Bo": join(invite, "Bo", moves=MOVES, crash=victim == "Bo" and after)}
    assert ended(players[victim]).code == -9
    before = Path(f"{victim}.jsonl").read_bytes()
    assert ended(start(victim, "resume", f"{victim}.jsonl", moves=[])).code == 0  # catches up
    players[victim] = start(victim, "resume", f"{victim}.jsonl", moves=moves_left(victim))
    assert [ended(player).code for player in players.values()] == [0, 0]
    assert_same_finished_game("Anna", "Bo")
    assert Path(f"{victim}.jsonl").read_bytes().startswith(before)


@pytest.mark.parametrize(("victim", "leaver"), [("Bo", "Bo"), ("Anna", "Anna")])
def test_a_player_who_is_killed_on_storing_a_resignation_resumes(host, join, start, victim, leaver):
    def options(name):
        return {"moves": ["resign"] if name == leaver else MOVES, "crash": name == victim and ("Resigned", 1)}

    anna, invite = host("--seats", 3, **options("Anna"))
    players = {"Anna": anna, "Bo": join(invite, "Bo", **options("Bo"))}
    players["Bo"].stdout.readline()  # is seated second
    players["Cleo"] = join(invite, "Cleo", moves=MOVES)
    assert ended(players[victim]).code == -9
    players[victim] = start(
        victim, "resume", f"{victim}.jsonl", moves=[] if victim == leaver else moves_left(victim)
    )
    assert [ended(player).code for player in players.values()] == [0] * 3
    assert_same_finished_game("Anna", "Cleo")
    assert set(audit("Cleo.jsonl").history.game.playing) == set(players) - {leaver}
    assert '"settled"' in next(Path("Bo/seats").iterdir()).read_text()


def test_leaving_and_what_resume_refuses(host, join, start):
    anna, invite = host(moves=MOVES[:3])
    bo = join(invite, "Bo", moves=MOVES[:3])
    assert [ended(player).code for player in (anna, bo)] == [0, 0]
    assert isinstance(audit("Anna.jsonl").history.game.last, Scored)
    rewound = ended(start("Bo", "resume", written(Path("old.jsonl"), lines_of(Path("Bo.jsonl"))[:-2])))
    assert (rewound.code, "lacks a line that you signed" in rewound.err) == (1, True)
    stranger = ended(start("Cleo", "resume", "Bo.jsonl"))
    assert (stranger.code, "no seat" in stranger.err) == (2, True)
    assert "knobeln resume" in ended(start("Bo", "join", invite, "Bo")).err


def test_a_guest_resumes_with_another_invite(host, join, start):
    anna, invite = host(moves=MOVES)
    assert ended(join(invite, "Bo", moves=MOVES[:1])).code == 0
    other = invite.replace("127.0.0.1", "localhost")
    assert (
        ended(start("Bo", "resume", "Bo.jsonl", "--invite", other, moves=MOVES[1:])).code
        == ended(anna).code
        == 0
    )
    assert other in next(Path("Bo/seats").iterdir()).read_text()


@pytest.mark.parametrize(("move", "reason"), [("undo", "Nothing can be taken back"), ("hint", "no hints")])
def test_no_undo_and_no_hint(host, join, move, reason):
    anna, invite = host(moves=["roll", move])
    join(invite, "Bo")
    result = ended(anna)
    assert (result.code, reason in result.err) == (1, True)


def test_each_way_of_not_getting_a_seat_has_its_message(host, join, knobeln, monkeypatch):
    anna, invite = host(moves=MOVES)
    port = urlsplit(invite).port
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        unanswered = "X", "join", f"ws://127.0.0.1:{unused.getsockname()[1]}/{invite[-49:]}", "X"
        attempts = {
            "code is wrong": ("X", "join", invite[:-1], "X"),
            "cut or mistyped": ("X", "join", invite[:-30], "X"),
            "is not this invite's": ("X", "join", invite[:-48] + "a" * 48, "X"),
            "has your name": ("X", "join", invite, "ANNA"),
            "KNOBELN_HOME": ("Anna", "join", invite, "X"),
            "No Knobeln host answers": unanswered,
            "(Connection refused)": unanswered,
            "is not an invite": ("X", "join", "X", invite),
            "Cannot listen": ("X", "host", "X", "--port", port),
            "exists already": ("X", "join", invite, "X", "--log", LIVE),
        }
        for message, (home, *attempt) in attempts.items():
            monkeypatch.setenv("KNOBELN_HOME", home)
            result = knobeln(*attempt, moves="roll\n")
            assert (result.code, result.err.count("\n"), message in result.err) == (2, 1, True), result
    bo = join(invite, "Bo")
    while "Anna" not in bo.stdout.readline():
        pass
    assert "table is full" in knobeln("join", invite, "X", moves="roll\n").err
    assert (anna.poll(), list(Path("X/seats").iterdir())) == (None, [])


def test_a_guest_who_went_silent_in_the_lobby_gets_the_seat_back(host, join, start):
    anna, invite = host("--seats", 3, moves=MOVES)
    silent = start("Bo", "join", invite, "Bo")
    silent.stdout.readline()
    silent.send_signal(signal.SIGSTOP)
    bo = join(invite, "Bo", moves=MOVES)
    assert "2 of 3" in bo.stdout.readline()
    silent.send_signal(signal.SIGCONT)
    silent.wait(60)
    assert "Your key has a seat" in ended(silent).err
    assert [ended(player).code for player in (join(invite, "Cleo", moves=MOVES), anna, bo)] == [0] * 3
    assert len(list(Path("Bo/seats").iterdir())) == 1


def test_what_a_chat_program_adds_to_an_invite_is_dropped():
    invite = invite_to("127.0.0.1", 1, Table.new())
    changed = [invite + more for more in ("?utm=a/b", "#top", "/", ".", ")")]
    for text in *changed, invite.replace("#", "?utm=a/b#"):
        assert DirectGuest(text).route == {"invite": invite}


@pytest.mark.parametrize(
    ("stop", "code", "words"), [("crash", 2, "is not this invite's"), ("quit", 1, "closed")]
)
def test_a_guest_does_not_wait_for_a_host_who_left_before_the_start(host, join, stop, code, words):
    anna, invite = host("--seats", 3)
    said(bo := join(invite, "Bo"), "2 of 3")
    anna.send_signal(signal.SIGINT if stop == "quit" else signal.SIGKILL)
    anna.wait()
    if stop != "quit":
        host("--port", urlsplit(invite).port)
    bo.wait(20)
    assert (bo.returncode, words in ended(bo).err) == (code, True)


def test_a_relay_reads_nothing_and_a_changed_byte_blames_nobody(host, join):
    anna, invite = host(moves=MOVES)
    seen = {True: [], False: []}

    def spoil(data, to_host):
        seen[to_host].append(data)
        if len(seen[to_host]) in ((3, 40) if to_host else (2, 20, 60)):  # the first hits the table's key
            return data[:-9] + bytes([data[-9] ^ 1]) + data[-8:]
        return data

    assert [(each.code, each.err) for each in (relayed(invite, join, spoil), ended(anna))] == [(0, "")] * 2
    assert_same_finished_game("Anna", "Bo")
    wire = b"".join([*seen[True], *seen[False]])
    assert wire.count(b"GET /dice/ ") >= 4
    assert not any(word.encode() in wire for word in (invite[-24:], invite[-48:-24], "Anna", "rolled"))


def test_an_untrusted_certificate_names_the_cure_and_the_cure_works(host, join, monkeypatch):
    for file, text in zip(("certificate.pem", "key.pem"), new_certificate(["127.0.0.1"]), strict=True):
        Path(file).write_text(text)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("certificate.pem", "key.pem")
    invite = host(moves=["resign"])[1]
    assert "name that file in SSL_CERT_FILE" in relayed(invite, join, ssl=context).err
    monkeypatch.setenv("SSL_CERT_FILE", "certificate.pem")
    assert "Bo wins" in relayed(invite, join, ssl=context).out


def assert_dropped(connection, messages):
    with pytest.raises(ConnectionClosed):
        for message in messages:
            connection.send(message)
        while True:
            connection.recv(timeout=30)


def test_strangers_do_not_disturb_a_game(host, join):
    anna, invite = host(moves=MOVES)
    address = "127.0.0.1", urlsplit(invite).port
    with ExitStack() as stack:
        silent = [
            stack.enter_context(socket.create_connection(address, 30)) for _ in range(MOST_UNSEATED + 5)
        ]
        silent[-1].sendall(b"\x1b[2J\xff junk\r\n\r\n")
        for messages in (
            ["junk"],
            [b"\xff"],
            ["[" * 100_000],
            ["x" * 2 * LONGEST_MESSAGE],
            ["{}"] * 1000,
        ):
            assert_dropped(stack.enter_context(connect(invite.rpartition("/")[0], proxy=None)), messages)
        for connection in silent[:5]:
            connection.settimeout(3)  # before the greeting is overdue
            with suppress(ConnectionResetError):
                assert connection.recv(1) == b""
        stack.enter_context(socket.create_connection(address))
        results = list(map(ended, (join(invite, "Bo", moves=MOVES), anna)))
    assert [(result.code, result.err) for result in results] == [(0, "")] * 2


@contextmanager
def seated(invite):
    """A guest who speaks the frames by hand, as the protocol's page describes them."""
    with connect(invite.rpartition("/")[0], proxy=None) as host:
        key, counts = PrivateKey.generate(), count()
        box = Box(key, PublicKey(msgspec.json.decode(host.recv(), type=Greeting).key))
        guest = SimpleNamespace(chair=Chair("Mallory", "game"))

        def post(*frame):
            host.send(bytes(key.public_key) + Frame(False, *frame).sealed(box))

        def receive(timeout=30):
            while (frame := unsealed(host.recv(timeout), box, from_host=True)).kind != "message":
                pass
            guest.link = frame.link
            return frame.body

        guest.send, guest.recv = (
            lambda text: post("message", guest.link, next(counts), text.encode()),
            receive,
        )
        post("open", b"", PROTOCOL, invite[-24:].encode())
        guest.send(guest.chair.peer.hello(read_message(receive(), Challenge), NONCE).encode())
        assert json.loads(receive())["type"] == "welcome"
        yield guest


def test_a_seated_guest_who_floods_is_dropped(host):
    anna, invite = host("--seats", 3)
    began = time.monotonic()
    with seated(invite) as connection:
        assert_dropped(connection, ['{"type":"lines","at":0,"lines":[]}'] * 2000)
    assert (anna.poll(), time.monotonic() - began < 9) == (
        None,
        True,
    )  # before its silence would end the link


def test_a_cheat_ends_the_game_for_good_and_the_evidence_is_kept(host, start):
    anna, invite = host()
    with seated(invite) as connection:
        chair = connection.chair
        while (message := json.loads(connection.recv()))["type"] != "propose":
            pass
        line_hash = message["line"]["hash"]
        connection.send(
            json.dumps(
                {"type": "vouch", "hash": line_hash, "signature": chair.key.sign(f"knobeln {line_hash}")}
            )
        )
        while "Anna to play" not in anna.stdout.readline():  # it is shown although she is asked for a move
            pass
        connection.send(json.dumps({"type": "lines", "at": 1, "lines": [{"type": "held", "\x1b[2J": 1}]}))
        anna.wait(60)
    result = ended(anna)
    assert (result.code, "Mallory sent a line that is not an event" in result.err, "\x1b" in result.err) == (
        1,
        True,
        False,
    )
    assert audit("Anna.jsonl.evidence-1").fault.line == 2
    assert "broke off" in ended(start("Anna", "resume", "Anna.jsonl")).err


@pytest.mark.parametrize(("keys", "code"), [("quit\r", 0), ("\x03", 130)])
def test_at_a_terminal_moves_appear_and_leaving_works_while_waiting(host, keys, code):
    anna, invite = host()
    with Terminal("Bo", "join", invite, "Bo") as terminal:
        terminal.wait_for("Waiting for Anna.")
        assert "Fingerprints" in terminal.text
        print("roll\nroll", file=anna.stdin, flush=True)
        terminal.wait_for("throw 2 of 3")
        anna.kill()
        terminal.wait_for("Waiting for Anna to reconnect.")
        terminal.press(keys)
        assert (terminal.exit_code(), "knobeln resume anna-bo" in terminal.text) == (code, True)


def test_an_open_host_finds_its_address_without_a_socket(monkeypatch):
    addresses = [SimpleNamespace(ip=ip, is_IPv6=False) for ip in ("127.0.0.1", "172.17.0.1", "192.168.1.20")]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [SimpleNamespace(ips=addresses)])
    monkeypatch.delattr(socket, "socket")
    assert invite_to("0.0.0.0", 7776, Table.new()).startswith("ws://192.168.1.20:7776/")
    assert invite_to("::1", 7776, Table.new()).startswith("ws://[::1]:7776/")


def test_a_released_key_still_opens_and_a_damaged_one_is_not_replaced(knobeln, home):
    home.mkdir()
    shutil.copy(DATA / "key-format-1.json", home / "key.json")
    # The first test key of RFC 8032.
    assert (
        knobeln("id", "--json").json["key"]
        == "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a"
    )
    (home / "key.json").write_text("{")
    assert (knobeln("id").code, (home / "key.json").read_text()) == (2, "{")


@pytest.mark.parametrize(("hours", "warns"), [(-25, True), (23, False), (25, True)])
def test_a_guest_warns_of_a_start_that_is_over_a_day_off(host, knobeln, monkeypatch, hours, warns):
    invite = host(moves=["resign"])[1]
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(int(os.environ["SOURCE_DATE_EPOCH"]) + hours * 3600))
    result = knobeln("join", invite, "Bo")
    assert (result.code, "Anna has dated this game 2026-12-24 18:00" in result.out) == (0, warns)


def test_house_rules_are_shown_and_hold(host, join):
    Path("ours.toml").write_text('name = "Ours"\n[boxes]\nchance = 7\n')
    anna, invite = host("--rules", "ours.toml", moves=["roll", "score chance"])
    with Terminal("Cleo", "join", invite, "Cleo") as cleo:
        cleo.wait_for("Play by these rules?")
        cleo.press("n\r")
        assert cleo.exit_code() == 0
    bo = ended(join(invite, "Bo", moves=["resign"]))
    assert bo.out.index("House rules: Ours") < bo.out.index("Chance (") < bo.out.index("Fingerprints")
    assert ("Cleo" in ended(anna).out, audit("Bo.jsonl").history.game.totals) == (False, (7, 0))


def test_starting_with_an_empty_seat_and_a_rematch_that_the_guest_starts():
    def resign(player, name):
        player.wait_for(f"{name}>")
        player.press("resign\r")
        player.wait_for("Resign?")
        player.press("y\r")

    Path("ours.toml").write_text('based_on = "german"\nbonus = 37\n')
    options = "--port", 0, "--seats", 3, "--rules", "ours.toml", "--jokers", 1, "--log", "a.jsonl"
    with Terminal("Anna", "host", "Anna", *options) as anna:
        anna.wait_for("Seated")
        with Terminal("Bo", "join", invite_of(anna), "Bo") as bo:
            bo.wait_for("Play by these rules?")
            bo.press("y\r")
            anna.wait_for("Type start")
            anna.press("start\r")
            resign(anna, "Anna")
            bo.wait_for("Another game, with Bo starting?")
            bo.press("y\r")
            bo.wait_for("Waiting for the host")
            anna.wait_for("Another game")
            anna.press("y\r")
            resign(bo, "Bo")
            for player in anna, bo:
                player.wait_for("Another game, with Anna starting?")
                player.press("n\r")
                assert player.exit_code() == 0
    first, second = (audit(file).history.game for file in ("a.jsonl", "a-2.jsonl"))
    assert (second.names, second.rules.bonus, second.start.jokers) == (("Bo", "Anna"), 37, 1)
    assert first.start.players[1].anchor != second.start.players[0].anchor


def test_a_guest_who_is_late_for_the_rematch_is_told(join):
    with Terminal("Anna", "host", "Anna", "--port", 0, "--plain") as anna:
        anna.wait_for("Seated")
        with Terminal("Bo", "join", invite := invite_of(anna), "Bo", "--plain") as bo:
            anna.wait_for_prompt()
            anna.child.send("resign\ry\r")
            bo.wait_for("Another game")
            anna.wait_for("Another game")
            anna.child.send("y\r")
            while "Cleo" not in (cleo := join(invite, "Cleo")).stdout.readline():
                pass  # until the table is open again
            assert cleo.poll() is None
            bo.child.send("y\r")
            bo.wait_for("The table is full")


def test_a_guest_who_is_still_at_the_last_game_takes_no_seat_in_the_rematch(join, start):
    with Terminal("Anna", "host", "Anna", "--port", 0, "--plain") as anna:
        anna.wait_for("Seated")
        bo = join(invite := invite_of(anna), "Bo", moves=[])
        anna.wait_for_prompt()
        anna.child.send("resign\ry\r")
        ended(bo)
        written(Path("Bo.jsonl"), lines_of(Path("Bo.jsonl"))[:-1])
        (seat,) = Path("Bo/seats").iterdir()
        written(seat, lines_of(seat)[:-2])  # as if the end had not reached him
        anna.wait_for("Another game")
        anna.child.send("y\r")
        anna.wait_until(lambda: anna.raw.count(b"Seated, 1 of 2") == 2)
        assert "has opened a new game" in ended(start("Bo", "resume", "Bo.jsonl", moves=[])).err
        assert "Cleo" in join(invite, "Cleo").stdout.readline()


def test_a_seat_is_given_up_although_the_result_is_interrupted(host, knobeln, home, monkeypatch):
    monkeypatch.setattr(
        "knobeln_cli.play.lines.Script.finish", lambda *shown: signal.raise_signal(signal.SIGINT)
    )
    assert knobeln("join", host(moves=["resign"])[1], "Bo").code == 130
    assert '"settled"' in next((home / "seats").iterdir()).read_text()
