"""Building the solver's results, and keeping them."""

import functools
import signal
import subprocess
import sys
import time
from pathlib import Path
from threading import Timer
from unittest.mock import Mock

import numpy as np
import pytest
from filelock import FileLock

from knobeln_cli.solver import solve as cache
from knobeln_cli.solver import waiting as background
from knobeln_cli.solver.waiting import TABLES
from knobeln_cli.userdata import table_files
from knobeln_events.game.rules import KNOBELN


@pytest.fixture(autouse=True)
def folder(solution, home, monkeypatch):
    monkeypatch.delenv("KNOBELN_CACHE")
    monkeypatch.setattr(cache, "_in_memory", {})
    return home / "cache"


@pytest.fixture
def builds(solution, monkeypatch):
    """Notes the jokers of each build, and spares its time."""
    made = []
    monkeypatch.setattr(
        cache, "solve", lambda _, jokers, report: made.append(jokers) or solution[: jokers + 1]
    )
    return made


def load(jokers=0):
    """As a new process does."""
    cache._in_memory.clear()
    return cache.solution(KNOBELN, jokers)


def test_only_the_layers_that_are_needed_are_built_and_only_once(builds, solution):
    for jokers, layers in (1, 2), (1, 2), (0, 2), (3, 4), (2, 4):
        assert np.array_equal(load(jokers), solution[:layers])
    assert builds == [1, 3]


def test_a_table_in_memory_grows_when_more_jokers_are_asked_for(builds):
    assert [len(cache.solution(KNOBELN, jokers)) for jokers in (0, 1, 0)] == [1, 2, 2]


@pytest.mark.parametrize(
    "harm",
    [lambda data: b"", lambda data: data[:-9], lambda data: data + b"x", lambda data: b"\x01" + data[1:]],
)
def test_a_damaged_solution_is_built_again(builds, folder, harm):
    load()
    (path,) = folder.glob("*.bin")
    sound = path.read_bytes()
    path.write_bytes(harm(sound))
    load()
    assert (len(builds), path.read_bytes() == sound) == (2, True)


def test_a_stale_solution_is_built_again(builds, monkeypatch):
    load()
    monkeypatch.setattr(cache, "METHOD", cache.METHOD + 1)
    load()
    assert len(builds) == 2


def test_a_folder_that_cannot_be_written_only_costs_the_build(builds, home, solution):
    home.write_text("a file")
    assert np.array_equal(load(), solution[:1])


def test_a_second_builder_waits_for_the_first(builds, folder):
    load()
    (path,) = folder.glob("*.bin")
    path.rename("draft")
    (lock := FileLock(folder / ".lock", thread_local=False)).acquire()
    Timer(0.2, lambda: (Path("draft").rename(path), lock.release())).start()
    load()
    assert len(builds) == 1


def test_a_suspended_builder_does_not_block_the_next(builds, folder, monkeypatch):
    folder.mkdir(parents=True)
    monkeypatch.setattr(cache, "_PATIENCE", 0.05)
    with FileLock(folder / ".lock"):
        load()
    assert len(builds) == 1


IN_BACKGROUND = """
import sys
from knobeln_cli.solver.waiting import start_solving
from knobeln_events.game.rules import KNOBELN
start_solving(KNOBELN, 0)
assert "numpy" not in sys.modules
print("started", flush=True)
input()
"""


def test_the_background_builder_makes_the_table_that_a_game_lacks(folder, solved_tables):
    Path("numpy.py").write_text("raise SystemExit('the working folder must not be imported from')")
    folder.mkdir(parents=True)
    for name in "knobeln-3-points.bin", "knobeln-3-risk.bin":
        (folder / name).symlink_to(solved_tables / name)
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-P", "-c", IN_BACKGROUND], **pipes) as game:
        give_up = time.monotonic() + 120
        while not (folder / "knobeln-0-bonus.bin").exists():
            assert time.monotonic() < give_up
            time.sleep(0.05)
        assert game.communicate(b"\n") == (b"started\n", b"")
    assert len(list(folder.glob("*.bin"))) == 3


@pytest.fixture
def popen(monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", popen := Mock())
    monkeypatch.setattr(background, "start_solving", functools.cache(background.start_solving.__wrapped__))
    return popen


def test_the_background_builder_starts_once(popen):
    background.start_solving(KNOBELN, 3)
    background.start_solving(KNOBELN, 3)
    assert popen.call_count == 1


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_the_background_builder_ends_with_its_game(folder, ending):
    """The builder gets the game's standard error, which ends only when both have."""
    sharing = "start = subprocess.Popen; subprocess.Popen = lambda *a, **k: start(*a, **k | {'stderr': None})"
    script = f"import subprocess; {sharing}{IN_BACKGROUND}"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-P", "-c", script], **pipes) as game:
        assert game.stdout.readline() == b"started\n"
        game.send_signal(ending)
        game.communicate(timeout=60)
    assert not list(folder.glob("*bonus*"))


def test_a_tilde_in_the_folder_is_the_home_folder(monkeypatch):
    monkeypatch.setenv("KNOBELN_CACHE", "~/kc")
    assert table_files("points", KNOBELN, 0)[0].parent == Path.home() / "kc"


def test_no_builder_starts_if_the_tables_are_there(popen, folder):
    folder.mkdir(parents=True)
    for table in TABLES:
        (folder / f"knobeln-2-{table}.bin").touch()
    background.start_solving(KNOBELN, 1)
    assert not popen.called
