import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import COMMAND


@pytest.fixture
def nats_server():
    if not shutil.which("nats-server"):
        pytest.skip("nats-server is not on the PATH; Debian's package of that name has it")


@pytest.fixture
def start():
    """Starts a player's process, with a home of their own. Without moves, its input stays open."""
    running = []

    def start_player(name, *arguments, moves=None, crash=None, command=None):
        if crash:
            command = [sys.executable, Path(__file__).parent / "live" / "crashing.py", *crash]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        environment = os.environ | {"KNOBELN_HOME": name}
        player = subprocess.Popen(
            list(map(str, [*(command or COMMAND), *arguments])), env=environment, encoding="utf-8", **pipes
        )
        running.append(player)
        if moves is not None:
            with player.stdin:
                player.stdin.write("".join(f"{move}\n" for move in moves))
            player.stdin = None
        return player

    yield start_player
    for player in running:
        with player:
            player.kill()


@pytest.fixture
def host(start):
    def start_host(*arguments, **options):
        player = start("Anna", "host", "Anna", "--port", "0", "--log", "Anna.jsonl", *arguments, **options)
        return player, player.stdout.readline().split()[-1]

    return start_host


@pytest.fixture
def join(start):
    return lambda invite, name, **options: start(
        name, "join", invite, name, "--log", f"{name}.jsonl", **options
    )
