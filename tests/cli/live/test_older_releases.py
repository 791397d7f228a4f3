"""Meeting an earlier release, and going on with a game that one stored.

KNOBELN_RELEASES may name installed commands, with : between them. Without it, stand-ins are tried.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from websockets.sync.client import connect

from tests.cli.club.club import Club, free_port
from tests.helpers import DATA

from .players import MOVES, assert_same_finished_game, ended, relayed, said

INSTALLED = [
    ["env", "-u", "PYTHONPATH", path]
    for path in os.environ.get("KNOBELN_RELEASES", "").split(os.pathsep)
    if path
]
WITH_CLUBS = [
    each for each in INSTALLED if not subprocess.run([*each, "club"], capture_output=True).returncode
]


def speaking(protocol):
    script = (
        f"import knobeln_cli.live.messages as m, knobeln_cli.__main__ as k; m.PROTOCOL = {protocol}; k.main()"
    )
    return [sys.executable, "-c", script]


@pytest.mark.parametrize("release", INSTALLED or [None])
def test_an_older_guest_is_told_and_does_not_send_the_secret(host, join, release):
    anna, invite = host()
    dialled, wire = re.split("[?#]", invite)[0], []  # as 1.1 and 1.2 cut it
    if release:
        bo = relayed(invite, partial(join, command=release), lambda data, to_host: wire.append(data) or data)
        assert (bo.code, invite[-24:].encode() in b"".join(wire)) == (2, False)
        if not wire:  # 1.0 refuses to dial
            assert "needs-knobeln-1.3" in bo.err
            return
        assert "another version of" in bo.err
    else:
        assert invite[-24:] not in dialled
        with connect(dialled, proxy=None) as bo:
            assert json.loads(bo.recv())["protocol"] == 2
    said(anna, "A guest has an older Knobeln, and must upgrade")


@pytest.mark.parametrize("release", INSTALLED or [None])
def test_an_older_hosts_invite_is_not_dialled(host, knobeln, release):
    invite = host(command=release)[1] if release else "ws://127.0.0.1:1/k5jq2mfx7hzr4bwt6ycd3nva"
    result = knobeln("join", invite, "Bo")
    assert (result.code, "The host must upgrade" in result.err) == (2, True)


def test_a_newer_peer_means_that_one_must_upgrade(host, join):
    anna, invite = host()
    assert "The host has an older Knobeln" in ended(join(invite, "Bo", command=speaking(3))).err
    said(anna, "A guest has a newer Knobeln. You must upgrade")
    assert "The host has a newer Knobeln. You must" in ended(join(invite, "Bo", command=speaking(1))).err


@pytest.mark.usefixtures("nats_server")
@pytest.mark.parametrize("release", WITH_CLUBS or [speaking(1)])
def test_at_a_club_both_ways(start, release):
    def meet(host, guest):
        anna = start("Anna", "host", "Anna", "--club", club.card("Anna"), command=host)
        invite = anna.stdout.readline().split()[-1]
        return anna, ended(start("Bo", "join", invite, "Bo", "--club", club.card("Bo"), command=guest))

    with Club("club") as club:
        anna, bo = meet(None, release)
        assert (bo.code, "upgrade" in bo.err.lower()) == (2, True), bo
        said(anna, "A guest has an older Knobeln, and must upgrade")
        assert "The host has an older Knobeln, and must upgrade" in meet(release, None)[1].err


@pytest.mark.parametrize("release", [1, 3])
def test_a_stored_game_goes_on_with_a_new_invite(start, release):
    shutil.copytree(DATA / f"live-release-{release}", ".", dirs_exist_ok=True)
    (seat,) = Path("Anna/seats").iterdir()
    seat.write_text(seat.read_text().replace(",24777,", f",{free_port()},"))
    anna = start("Anna", "resume", "Anna.jsonl", moves=MOVES[3:])
    invite = anna.stdout.readline().split()[-1]
    assert "knobeln resume --invite" in anna.stdout.readline()
    assert "knobeln resume --invite" in ended(start("Bo", "resume", "Bo.jsonl")).err
    bo = start("Bo", "resume", "Bo.jsonl", "--invite", invite, moves=MOVES[3:])
    assert [(result.code, result.err) for result in map(ended, (anna, bo))] == [(0, "")] * 2
    assert_same_finished_game("Anna", "Bo")
