import json
import subprocess

import numpy as np
import pytest

from knobeln_cli.strategy import cache
from tests.helpers import COMMAND


@pytest.fixture
def builds(solution, monkeypatch):
    """Counts the builds, and spares their time."""
    made = []
    monkeypatch.setattr(cache, "solve", lambda report: made.append(1) or solution[0])
    return made


def load():
    return cache.load_table(lambda done, total: None)


def test_the_table_is_built_once(builds, solution):
    load()
    assert np.array_equal(load(), solution[0])
    assert len(builds) == 1


@pytest.mark.parametrize(
    "harm",
    [lambda data: b"", lambda data: data[:-9], lambda data: data + b"x", lambda data: b"\x01" + data[1:]],
)
def test_a_damaged_table_is_built_again(builds, home, harm):
    load()
    path = home / "cache" / "strategy.bin"
    sound = path.read_bytes()
    path.write_bytes(harm(sound))
    load()
    assert (len(builds), path.read_bytes() == sound) == (2, True)


def test_a_stale_table_is_built_again(builds, monkeypatch):
    load()
    monkeypatch.setattr(cache, "METHOD", cache.METHOD + 1)
    load()
    assert len(builds) == 2


def test_a_folder_that_cannot_be_written_only_costs_the_build(builds, home, solution):
    home.write_text("a file")
    assert np.array_equal(load(), solution[0])


def test_two_processes_may_build_at_once(home, solution):
    both = [
        subprocess.Popen([*COMMAND, "advise", "13356", "--json"], stdout=subprocess.PIPE) for _ in range(2)
    ]
    assert [json.loads(each.communicate()[0])[0]["expected"] for each in both] == [305.776] * 2
    assert [path.read_bytes() == solution[1].read_bytes() for path in (home / "cache").iterdir()] == [True]
