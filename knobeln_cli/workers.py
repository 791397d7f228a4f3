"""Worker processes for long jobs. None outlives the command, and one that dies cannot hang it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from knobeln_events import KnobelnError

from .strategy.solver import cache
from .strategy.solver.handfuls import Values

Task = TypeVar("Task")
Result = TypeVar("Result")


def in_workers(
    work: Callable[[Task], Result], tasks: Iterable[Task], count: int
) -> Generator[Result, None, None]:
    """Each task's result, in order. Closing the iterator ends the workers.

    They start with the solver's results that this process has loaded.
    """
    workers, pipes = [], []
    try:
        with _ctrl_c_held_back():
            for _ in range(count):
                ours, theirs = multiprocessing.Pipe()
                worker = multiprocessing.Process(
                    target=_serve, args=(theirs, work, cache.in_memory), daemon=True
                )
                worker.start()
                workers.append(worker)
                pipes.append(ours)
                theirs.close()
        yield from _results(pipes, tasks)
    except (EOFError, ConnectionError):
        raise KnobelnError(
            "A worker process was stopped, perhaps for lack of memory. Run the command again."
        ) from None
    finally:
        for worker in workers:
            worker.kill()
        for worker in workers:
            worker.join()


def _results(pipes: list[Any], tasks: Iterable[object]) -> Iterator[Any]:
    waiting = enumerate(tasks)
    idle, busy, done, wanted = list(pipes), {}, {}, 0
    while True:
        for number, task in islice(waiting, len(idle)):
            busy[idle[-1]] = number
            idle.pop().send(task)
        if not busy:
            return
        ready = wait(list(busy))
        for pipe in [pipe for pipe in busy if pipe in ready]:
            done[busy.pop(pipe)] = pipe.recv()
            idle.append(pipe)
        while wanted in done:
            if isinstance(result := done.pop(wanted), KnobelnError):
                raise result
            yield result
            wanted += 1


def _serve(pipe: Connection, work: Callable[[Any], object], solved: dict[str, Values]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    cache.in_memory.update(solved)
    try:
        while True:
            task = pipe.recv()
            try:
                result = work(task)
            except KnobelnError as error:
                result = error
            pipe.send(result)
    except (EOFError, ConnectionError):
        return  # the command was killed


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """New processes inherit this, so a Ctrl-C cannot reach one while it is still importing."""
    if sys.platform == "win32":
        yield
        return
    if multiprocessing.get_start_method() != "fork":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # now, because starting it lets Ctrl-C through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
