import os
import signal
import sys
import time
from dataclasses import dataclass
from json import loads

import pytest
from hypothesis import settings
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from knobeln_cli.main import run
from knobeln_cli.strategy.solver.cache import load_risk, load_solution
from knobeln_cli.views.base import language

# The same examples on every run. FUZZ=100000 asks for that many fresh ones instead.
settings.register_profile(
    "knobeln",
    deadline=None,
    database=None,
    derandomize="FUZZ" not in os.environ,
    max_examples=int(os.environ.get("FUZZ", 200)),
)
settings.load_profile("knobeln")

# A run in the background starts with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With NO_SKIPS set, as in CI, a missing browser or server fails its tests."""
    report = yield
    if report.skipped and os.environ.get("NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has an empty folder of its own, a fixed clock, and English."""
    monkeypatch.chdir(tmp_path)
    for name, value in {
        "KNOBELN_HOME": "home",
        "SOURCE_DATE_EPOCH": "1798135200",
        "PYTHONUTF8": "1",
        "TZ": "UTC",
    }.items():
        monkeypatch.setenv(name, value)
    for name in "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG":
        monkeypatch.delenv(name, raising=False)
    time.tzset()
    language.choose(None)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def solved_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("solved")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KNOBELN_HOME", str(folder))
        solved = load_solution(lambda done, total: None)
        load_risk(solved, lambda done, total: None)
        return solved, folder / "cache" / "strategy.bin"


@pytest.fixture
def solution(solved_once, home):
    """The solution, which is in this test's cache too."""
    (home / "cache").mkdir(parents=True)
    for file in solved_once[1].parent.iterdir():
        (home / "cache" / file.name).hardlink_to(file)
    return solved_once[0]


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return loads(self.out)


@pytest.fixture
def knobeln(capsys, monkeypatch, tmp_path_factory):
    """Runs the command in this process, with the moves piped in."""
    script = tmp_path_factory.mktemp("script") / "moves"

    def call(*arguments, moves=""):
        script.write_bytes(moves.encode() if isinstance(moves, str) else moves)
        with script.open() as file:
            monkeypatch.setattr(sys, "stdin", file)
            code = run(list(map(str, arguments)))
        return Ran(code, *capsys.readouterr())

    return call


class TextFile(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT


@pytest.fixture
def snapshot(snapshot):
    return snapshot.use_extension(TextFile)
