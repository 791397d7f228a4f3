"""simulate and review survive what happens to their worker processes."""

import mmap
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import Mock

import pytest

from knobeln_cli import workers
from knobeln_cli.workers import in_workers, sharing_memory
from knobeln_events import KnobelnError

SIMULATE = ["simulate", "--games", "100000", "--seed", "x", "--bot", "beginner", "--out", "games"]

STARTER = """
import multiprocessing, sys
multiprocessing.set_start_method(sys.argv.pop(1))
from knobeln_cli.__main__ import main
main()
"""

# As sitecustomize, this stalls a new fork server or worker while it starts, where Ctrl-C must not reach it.
STALL = """
import os, sys, time
command = " ".join(sys.orig_argv)
if "multiprocessing.forkserver" in command or "multiprocessing.spawn" in command:
    open("starting", "w").close()
    while not os.path.exists("go on"):
        time.sleep(0.01)
"""


@contextmanager
def running(method):
    Path("sitecustomize.py").write_text(STALL)
    command = [sys.executable, "-c", STARTER, method, *SIMULATE]
    path = os.pathsep.join([".", *sys.path])
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, env=os.environ | {"PYTHONPATH": path}, start_new_session=True
    ) as run:
        try:
            yield run
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)


def wait_for(pattern, run):
    while not list(Path().glob(pattern)):
        assert run.poll() is None
        time.sleep(0.01)


def ending(run):
    # Workers share this pipe, so it ends only when the last of them has.
    return run.communicate(timeout=60)[1].strip(), run.returncode


def test_ctrl_c_stops_every_worker(solution):
    with running("fork") as run:
        wait_for("games/*", run)
        os.killpg(run.pid, signal.SIGINT)
        assert ending(run) == (b"", 130)


@pytest.mark.parametrize("method", ["forkserver", "spawn"])
def test_ctrl_c_is_quiet_while_workers_start(solution, method):
    with running(method) as run:
        wait_for("starting", run)
        os.killpg(run.pid, signal.SIGINT)
        Path("go on").touch()
        assert ending(run) == (b"", 130)


def test_workers_end_with_a_command_that_is_killed(solution):
    with running("fork") as run:
        wait_for("games/*", run)
        run.kill()
        assert ending(run) == (b"", -signal.SIGKILL)


def dying(task):
    if task == 3:
        os.kill(os.getpid(), signal.SIGKILL)


def test_a_killed_worker_is_an_error_and_no_hang():
    with pytest.raises(KnobelnError, match="worker process was stopped"):
        list(in_workers(dying, range(9), 2))


def first_is_slow(task):
    while task == 0 and not Path("last is done").exists():
        time.sleep(0.01)
    if task == 4:
        Path("last is done").touch()
    return task


def test_results_come_in_the_order_of_their_tasks():
    assert list(in_workers(first_is_slow, range(5), 2)) == [0, 1, 2, 3, 4]
    assert list(in_workers(abs, range(100), batch=7)) == list(range(100))


def test_closing_ends_a_worker_in_the_middle_of_its_task():
    results = in_workers(time.sleep, [0, 3600, 3600], 2)
    next(results)
    results.close()
    assert not multiprocessing.active_children()


def test_closing_does_not_wait_for_half_a_result():
    for _ in range(5):
        results = in_workers(bytes, [3_000_000] * 20, 2)
        assert len(next(results)) == 3_000_000
        results.close()


@pytest.mark.parametrize("trouble", ["killed", "no process", "no semaphores", "no fork", "daemon"])
def test_shared_work_is_all_done_in_spite_of(trouble, monkeypatch):
    done, parent = mmap.mmap(-1, 9), os.getpid()

    def work(task):
        if trouble == "killed" and os.getpid() != parent:
            os.kill(os.getpid(), signal.SIGKILL)
        done[task] = 1

    match trouble:
        case "no process":
            monkeypatch.setattr(os, "fork", Mock(side_effect=BlockingIOError))
        case "no semaphores":
            monkeypatch.setattr(workers, "ProcessPoolExecutor", Mock(side_effect=NotImplementedError))
        case "no fork":
            monkeypatch.setattr(workers, "sys", Mock(platform="win32"))
            monkeypatch.delattr(os, "fork")
        case "daemon":
            monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    with sharing_memory(work) as do:
        do(range(4))
        do(range(4, 9))
    assert list(done[:]) == [1] * 9


def test_windows_gets_no_more_workers_than_its_pool_takes(monkeypatch):
    monkeypatch.setattr(workers, "os", Mock(sched_getaffinity=lambda process: range(128)))
    assert workers.cores() == 128
    monkeypatch.setattr(workers, "sys", Mock(platform="win32"))
    assert workers.cores() == 61
