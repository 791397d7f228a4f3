"""Tables shared with an earlier release.

KNOBELN_RELEASES names installed commands, with : between them. One stand-in is always tried: this
version, saying that it reads format 2 and sending nothing to a club's list of members.
"""

import os
import subprocess
import sys

import pytest

from .club.club import Club
from .players import MOVES, assert_same_finished_game, ended

STAND_IN = """if True:
    from unittest.mock import AsyncMock
    from knobeln_cli import __main__
    from knobeln_cli.live.club import members
    from knobeln_cli.live.protocol import guest, host
    guest.FORMAT = host.FORMAT = 2
    members.ask_members = AsyncMock(side_effect=members.NoMemberList(""))
    __main__.main()
"""
INSTALLED = [path for path in os.environ.get("KNOBELN_RELEASES", "").split(os.pathsep) if path]


def older(path):
    return ["env", "-u", "PYTHONPATH", path] if path else [sys.executable, "-c", STAND_IN]


def has_clubs(path):
    return subprocess.run([*older(path), "club", "--help"], capture_output=True).returncode == 0


@pytest.mark.parametrize("path", [None, *INSTALLED])
def test_it_is_refused_a_seat_under_other_rules_and_both_are_told(host, join, path):
    anna, invite = host("--rules", "scandinavian")
    bo = ended(join(invite, "Bo", moves=MOVES, command=older(path)))
    assert (bo.code, "another version of" in bo.err) == (2, True)
    while "Bo gets no seat, because their Knobeln cannot read" not in (line := anna.stdout.readline()):
        assert line


@pytest.mark.parametrize("path", INSTALLED or [None])
@pytest.mark.parametrize("who", ["Anna", "Bo"])
def test_it_hosts_and_joins_under_knobelns_rules(host, join, path, who):
    anna, invite = host(moves=MOVES, command=who == "Anna" and older(path))
    bo = join(invite, "Bo", moves=MOVES, command=who == "Bo" and older(path))
    assert [(result.code, result.err) for result in map(ended, (anna, bo))] == [(0, "")] * 2
    assert_same_finished_game("Anna", "Bo")


@pytest.mark.usefixtures("nats_server")
@pytest.mark.parametrize("path", list(filter(has_clubs, INSTALLED)) or [None])
@pytest.mark.parametrize(("who", "options"), [("Anna", []), ("Bo", ["--open"])])
def test_it_plays_at_a_club_and_counts_once_its_key_is_linked(start, knobeln, path, who, options):
    def member(name, *arguments, **moves):
        return start(
            name, *arguments, "--club", club.card(name), command=name == who and older(path), **moves
        )

    with Club("club") as club:
        anna = member("Anna", "host", "Anna", *options, moves=["resign"])
        bo = member("Bo", "join", anna.stdout.readline().split()[-1], "Bo", moves=[])
        assert [(result.code, result.err) for result in map(ended, (anna, bo))] == [(0, "")] * 2
        assert "finished" in ended(member(who, "club", "games")).out
        for linked in False, True:
            assert bool(knobeln("stats", "--json", "--club", club.card("Dan")).json["players"]) == linked
            assert ended(start(who, "id", "--club", club.card(who))).code == 0
