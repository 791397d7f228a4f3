import gc
import os
import signal
import sys
import tempfile
import time
from dataclasses import dataclass
from hashlib import sha256
from itertools import product
from json import loads
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command sets it; idle threads spin

import numpy
import pytest
from hypothesis import settings
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from knobeln_cli import language
from knobeln_cli.main import run
from knobeln_cli.solver import solve as cache
from knobeln_cli.solver.waiting import TABLES
from knobeln_cli.userdata import table_files
from knobeln_events.game.rules import JOKERS, KNOBELN, RULES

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

# The tests start the command hundreds of times, and each would compile all of it again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_collection_finish():
    """Spare the garbage collector all that is loaded by now, as the command does."""
    gc.freeze()
    gc.set_threshold(100_000)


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


@pytest.fixture(scope="session", autouse=True)
def solved_tables():
    """All tests, workers and runs share the solver's tables, until the code that makes them changes."""
    sources = (Path(cache.__file__).with_stem(name) for name in ("states", "solve"))
    version = sha256(b"".join(map(Path.read_bytes, sources)) + numpy.__version__.encode()).hexdigest()[:16]
    folder = Path(tempfile.gettempdir(), f"knobeln-tables-{os.getuid()}", version)
    folder.mkdir(parents=True, exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KNOBELN_CACHE", str(folder))
        # An empty file keeps a game at a terminal from solving in the background. A real need replaces it.
        for table, rules in product(TABLES, RULES.values()):
            table_files(table, rules, JOKERS)[JOKERS].touch()
        yield folder


@pytest.fixture(scope="session")
def solution(solved_tables):
    """Knobeln's own solution. With this fixture, no command under those rules waits for the solver."""
    cache.risk(KNOBELN, JOKERS)
    return cache.solution(KNOBELN, JOKERS)


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return loads(self.out)


@pytest.fixture(scope="session")
def script(tmp_path_factory):
    return tmp_path_factory.mktemp("script") / "moves"


@pytest.fixture
def knobeln(capsys, monkeypatch, script):
    """Runs the command in this process, with the moves piped in."""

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
