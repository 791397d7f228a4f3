"""Building the solver's results, and keeping them."""

import fcntl
import functools
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from knobeln_cli.strategy.solver import background, cache
from tests.helpers import COMMAND


@pytest.fixture
def builds(solved_once, monkeypatch):
    """Counts the builds, and spares their time."""
    made = []
    monkeypatch.setattr(cache, "solve", lambda report: made.append(1) or solved_once[0])
    return made


def load():
    return cache.load_solution(lambda done, total: None)


def test_the_solution_is_built_once(builds, solved_once):
    load()
    assert np.array_equal(load(), solved_once[0])
    assert len(builds) == 1


@pytest.mark.parametrize(
    "harm",
    [lambda data: b"", lambda data: data[:-9], lambda data: data + b"x", lambda data: b"\x01" + data[1:]],
)
def test_a_damaged_solution_is_built_again(builds, home, harm):
    load()
    path = home / "cache" / "strategy.bin"
    sound = path.read_bytes()
    path.write_bytes(harm(sound))
    load()
    assert (len(builds), path.read_bytes() == sound) == (2, True)


def test_a_stale_solution_is_built_again(builds, monkeypatch):
    load()
    monkeypatch.setattr(cache, "METHOD", cache.METHOD + 1)
    load()
    assert len(builds) == 2


def test_a_folder_that_cannot_be_written_only_costs_the_build(builds, home, solved_once):
    home.write_text("a file")
    assert np.array_equal(load(), solved_once[0])


def test_a_second_builder_waits_for_the_first(builds, home, solved_once, monkeypatch):
    (home / "cache").mkdir(parents=True)
    lock = os.open(home / "cache", os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)

    def finish(seconds):
        (home / "cache" / "strategy.bin").hardlink_to(solved_once[1])
        os.close(lock)

    monkeypatch.setattr(cache, "time", SimpleNamespace(monotonic=time.monotonic, sleep=finish))
    assert (np.array_equal(load(), solved_once[0]), builds) == (True, [])


def test_a_suspended_builder_does_not_block_the_next(builds, home, monkeypatch):
    (home / "cache").mkdir(parents=True)
    lock = os.open(home / "cache", os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    monkeypatch.setattr(cache, "_PATIENCE", 0.05)
    load()
    os.close(lock)
    assert len(builds) == 1


IN_BACKGROUND = """
import sys
from knobeln_cli.strategy.solver.background import start_solving
start_solving()
assert "numpy" not in sys.modules
print("started", flush=True)
input()
"""


def test_the_background_builder_and_a_command_may_run_at_once(home, solved_once):
    Path("numpy.py").write_text("raise SystemExit('the working folder must not be imported from')")
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-P", "-c", IN_BACKGROUND], **pipes) as game:
        Path("elsewhere").mkdir()
        advised = subprocess.check_output(
            [*COMMAND, "advise", "13356", "--json"],
            cwd="elsewhere",
            env=os.environ | {"KNOBELN_HOME": str(home)},
        )
        give_up = time.monotonic() + 120
        while not (home / "cache" / "risk.bin").exists():  # which advise does not need
            assert time.monotonic() < give_up
            time.sleep(0.05)
        assert game.communicate(b"\n") == (b"started\n", b"")
    assert json.loads(advised)[0]["expected"] == 305.776
    assert sorted(path.name for path in (home / "cache").iterdir()) == ["risk.bin", "strategy.bin"]
    assert (home / "cache" / "strategy.bin").read_bytes() == solved_once[1].read_bytes()


def test_the_background_builder_starts_once_and_ends_with_the_game(home, monkeypatch):
    at_exit = []
    monkeypatch.setattr(background, "atexit", SimpleNamespace(register=at_exit.append))
    monkeypatch.setattr(subprocess, "Popen", popen := Mock())
    monkeypatch.setattr(background, "_start_builder", functools.cache(background._start_builder.__wrapped__))
    background.start_solving()
    background.start_solving()
    (stop,) = at_exit
    stop()
    assert (popen.call_count, popen.return_value.terminate.call_count) == (1, 1)
