"""Work on all cores. No worker outlives the command or sees Ctrl-C, and one that dies is noticed."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from knobeln_events import KnobelnError

Task = TypeVar("Task")
Result = TypeVar("Result")

_AHEAD = 4  # batches queued for each worker, which bounds the results that wait in memory
_MOST_SHARING = 8  # each adds to the memory in use
_MOST_ON_WINDOWS = 61  # `ProcessPoolExecutor` refuses more

# These two belong to a worker. It holds the lock except while it works.
_work: Callable[[Any], Any]
_talking = threading.Lock()


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count


def in_workers(
    work: Callable[[Task], Result], tasks: Sequence[Task], count: int | None = None, *, batch: int = 1
) -> Generator[Result, None, None]:
    """Each task's result, in order. Closing the iterator ends the workers.

    There is one worker a core unless `count` is given. Send short tasks in a `batch` of several.
    """
    count = max(1, min(count or cores(), -(-len(tasks) // batch)))
    queued: deque[Future[list[Result]]] = deque()
    try:
        with _pool(work, count) as submit:
            for at in range(0, len(tasks), batch):
                queued.append(submit(tasks[at : at + batch]))
                if len(queued) > _AHEAD * count:
                    yield from queued.popleft().result()
            while queued:
                yield from queued.popleft().result()
    except BrokenExecutor:
        raise KnobelnError(
            "A worker process was stopped, perhaps for lack of memory. Run the command again."
        ) from None


@contextmanager
def sharing_memory(work: Callable[[Task], None]) -> Iterator[Callable[[Sequence[Task]], object]]:
    """A function that does tasks whose results go into an anonymous `mmap`, and returns when all are done.

    If the workers die or cannot start, this process does the tasks, so they must be safe to repeat.
    """
    count = min(cores(), _MOST_SHARING)
    if sys.platform != "linux" or multiprocessing.current_process().daemon:
        # Forking is unsafe, missing or forbidden. Threads gain less, since they wait for the interpreter.
        with ThreadPoolExecutor(count) as threads:
            yield lambda tasks: list(threads.map(work, tasks))
        return

    def do(tasks: Sequence[Task]) -> object:
        with suppress(BrokenExecutor, OSError):
            if submit:
                return [share.result() for share in [submit(tasks[at::count]) for at in range(count)]]
        return list(map(work, tasks))

    with ExitStack() as stack:
        submit = None
        with suppress(NotImplementedError, OSError):  # a system without semaphores
            submit = stack.enter_context(_pool(work, count, "fork"))
        yield do


@contextmanager
def _pool(
    work: Callable[[Task], Result], count: int, method: str | None = None
) -> Iterator[Callable[[Sequence[Task]], Future[list[Result]]]]:
    def submit(tasks: Sequence[Task]) -> Future[list[Result]]:
        with _ctrl_c_blocked():  # any submit may start a worker
            return pool.submit(_do, tasks)

    stopped, stop = multiprocessing.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, multiprocessing.get_context(method), _start, (work, stopped))
    with stopped, stop:
        try:
            yield submit
        finally:
            stop.send(None)
            pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any], stopped: Connection) -> None:
    global _work, _talking
    _work, _talking = work, threading.Lock()
    _talking.acquire()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_when_stopped, args=(stopped,), daemon=True).start()


def _do(tasks: Sequence[object]) -> list[Any]:
    _talking.release()
    try:
        return list(map(_work, tasks))
    finally:
        _talking.acquire()


def _exit_when_stopped(stopped: Connection) -> None:
    parent = multiprocessing.parent_process()
    assert parent
    wait([stopped, parent.sentinel])
    if parent.is_alive():
        _talking.acquire(timeout=2)  # the pool would wait for ever for the second half of a result
    os._exit(1)


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """New processes inherit this, so a Ctrl-C cannot reach one while it is still importing."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
