"""Share out the solver's work among the processor's cores."""

import mmap
import os
import signal
import sys
from collections.abc import Callable, Sequence
from math import prod
from typing import TypeVar

import numpy as np

from .solver.handfuls import Values

Chunk = TypeVar("Chunk")

_MOST_HELPERS = 7  # each one adds to the memory in use


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def shared_zeros(*shape: int) -> Values:
    """An array that `on_all_cores` can fill."""
    return np.frombuffer(mmap.mmap(-1, 4 * prod(shape)), np.float32).reshape(shape)


def on_all_cores(work: Callable[[Chunk], None], chunks: Sequence[Chunk]) -> None:
    """Do each chunk. The work must leave its results in an array from `shared_zeros`."""
    shares = max(min(cores(), _MOST_HELPERS + 1, len(chunks)), 1)
    if sys.platform == "linux":
        _in_processes(work, [chunks[first::shares] for first in range(shares)])
    else:
        # Forking is unsafe or missing here. Threads gain less, since they wait for the interpreter.
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(shares) as pool:
            list(pool.map(work, chunks))


def _in_processes(work: Callable[[Chunk], None], shares: list[Sequence[Chunk]]) -> None:
    def do(share: Sequence[Chunk]) -> None:
        for chunk in share:
            work(chunk)

    own, helpers = list(shares[0]), {}
    try:
        for share in shares[1:]:
            if helper := _fork(lambda: do(share)):  # noqa: B023 (it is called at once)
                helpers[helper] = share
            else:
                own += share
        do(own)
        for helper in list(helpers):
            done = _succeeded(helper)
            share = helpers.pop(helper)
            if not done:
                do(share)
    finally:
        for helper in helpers:
            os.kill(helper, signal.SIGKILL)
            _succeeded(helper)


def _fork(job: Callable[[], None]) -> int | None:
    """The id of a new process that does the job and never sees Ctrl-C. None if the system allows none."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        if helper := os.fork():
            return helper
        code = 1
        try:
            job()
            code = 0
        finally:
            os._exit(code)
    except OSError:
        return None
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _succeeded(helper: int) -> bool:
    try:
        return os.waitpid(helper, 0)[1] == 0
    except ChildProcessError:  # the program ignores SIGCHLD, so nobody can tell
        return False
