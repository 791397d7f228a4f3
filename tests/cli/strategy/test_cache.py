import json
import subprocess

import numpy as np
import pytest

from knobeln_cli.strategy import cache
from tests.helpers import COMMAND


@pytest.fixture
def builds(solved_once, monkeypatch):
    """Counts the builds, and spares their time."""
    made = []
    monkeypatch.setattr(cache, "solve", lambda report: made.append(1) or solved_once[0])
    return made


def load():
    return cache.load_solution(lambda done, total: None)


def test_the_table_is_built_once(builds, solved_once):
    load()
    assert np.array_equal(load(), solved_once[0])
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


def test_a_folder_that_cannot_be_written_only_costs_the_build(builds, home, solved_once):
    home.write_text("a file")
    assert np.array_equal(load(), solved_once[0])


def test_two_processes_may_build_at_once(home, solved_once):
    both = [
        subprocess.Popen([*COMMAND, "advise", "13356", "--json"], stdout=subprocess.PIPE) for _ in range(2)
    ]
    assert [json.loads(each.communicate()[0])[0]["expected"] for each in both] == [305.776] * 2
    assert [path.read_bytes() == solved_once[1].read_bytes() for path in (home / "cache").iterdir()] == [True]
