"""Write files so that a crash or a full disk loses nothing."""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Self

from .errors import N_, KnobelnError, LogExists, LogVanished, cause
from .text import LARGEST_FILE

_FLAGS = os.O_RDWR | os.O_APPEND | getattr(os, "O_BINARY", 0)


class NotNow(KnobelnError):
    """A write failed for a cause that passes: a full disk, or another writer."""


class Journal:
    """A file that only grows, has one writer, and is on disk when `append` returns."""

    def __init__(self, path: Path, descriptor: int) -> None:
        self.path = path
        self._file = os.fdopen(descriptor, "r+b", buffering=0)
        try:
            _lock(descriptor)
        except OSError as error:
            self.close()
            if isinstance(error, BlockingIOError | PermissionError):
                raise NotNow("{file} is in use by another game. Leave that one first.", file=path) from None
            raise KnobelnError(
                "Cannot lock {file}: {cause}. Keep it on a disk that supports locks, such as a local one.",
                file=path, cause=cause(error),
            ) from None  # fmt: skip
        self._opened = os.fstat(descriptor)
        self._size = self._opened.st_size

    @classmethod
    def create(cls, path: Path, data: bytes, *, private: bool = False) -> Self:
        """Make a new file, never over an old one. Only its owner can read a private file."""
        with writing(path), ExitStack() as on_failure:
            try:
                descriptor = os.open(path, _FLAGS | os.O_CREAT | os.O_EXCL, 0o600 if private else 0o666)
            except FileExistsError:
                raise LogExists("{file} exists already. Choose another file name.", file=path) from None
            # An empty file left behind would block the next try.
            on_failure.callback(path.unlink, missing_ok=True)
            journal = cls(path, descriptor)
            on_failure.callback(journal.close)
            journal.append(data)
            sync_folder(path.parent)
            on_failure.pop_all()
        return journal

    @classmethod
    def create_free(cls, path: Path, data: bytes) -> Self:
        """Make a new file under the next free name."""
        while True:
            with suppress(LogExists):  # another process was quicker
                return cls.create(free_name(path), data)

    @classmethod
    def open(cls, path: Path) -> Self:
        with writing(path):
            try:
                return cls(path, os.open(path, _FLAGS))
            except (FileNotFoundError, NotADirectoryError):
                raise KnobelnError("There is no file {file}. Check its name.", file=path) from None

    def read(self) -> bytes:
        with writing(self.path):
            self._file.seek(0)
            return self._file.read(min(self._size, LARGEST_FILE + 1))

    def append(self, data: bytes, *, sync: bool = True) -> None:
        """Add all of the data or, as far as the disk allows, none of it."""
        if self._size + len(data) > LARGEST_FILE:
            raise KnobelnError(
                "{file} has reached {limit} MiB, the limit for a log.",
                file=self.path,
                limit=LARGEST_FILE >> 20,
            )
        with writing(self.path):
            self._check_in_place()
            try:
                written = 0
                while written < len(data):
                    written += self._file.write(data[written:])
                if sync:
                    _sync(self._file.fileno())
            except OSError:
                with suppress(OSError):
                    self._file.truncate(self._size)
                raise
        self._size += len(data)

    def cut(self, count: int) -> None:
        """Drop the last bytes. This is only for the half line that a crash left."""
        with writing(self.path):
            self._size = self._file.truncate(self._size - count)
            _sync(self._file.fileno())

    def close(self) -> None:
        self._file.close()

    def _check_in_place(self) -> None:
        # Writing to a removed file succeeds, and the move would be gone when the game closes.
        with suppress(FileNotFoundError):
            found = self.path.stat()
            if os.path.samestat(found, self._opened) and found.st_size == self._size:
                return
        raise LogVanished("{file} was removed or changed by another program.", file=self.path)


def free_name(path: Path, taken: Callable[[Path], bool] = os.path.lexists) -> Path:
    """The path if it is free, or else game-2.jsonl, game-3.jsonl and so on. After x-1 comes x-2."""
    stem, suffix = (path.name[:-2], "") if path.name.endswith("-1") else (path.stem, path.suffix)
    names = (path.with_name(f"{stem}-{number}{suffix}") if number > 1 else path for number in count(1))
    return next(name for name in names if not taken(name))


def write_whole(path: Path, data: bytes, *, private: bool = False, replace: bool = True) -> None:
    """The file appears whole or not at all. Without `replace`, one that is there already stays."""
    file = Path(os.path.realpath(path))
    draft = file.with_name(f".draft-{os.urandom(8).hex()}")
    with writing(path), ExitStack() as cleanup:
        descriptor = os.open(draft, _FLAGS | os.O_CREAT | os.O_EXCL, 0o600 if private else 0o666)
        cleanup.callback(draft.unlink, missing_ok=True)
        with os.fdopen(descriptor, "wb") as opened:
            with suppress(OSError):
                draft.chmod(0o600 if private else file.stat().st_mode)
            opened.write(data)
            opened.flush()
            _sync(descriptor)
        if not replace:
            with suppress(OSError):  # the file exists, or the file system has no links
                os.link(draft, file)
        if replace or not file.exists():
            draft.replace(file)
    sync_folder(file.parent)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's errors into one that names the cause and the cure."""
    try:
        yield
    except OSError as error:
        kind, template = KnobelnError, N_("Cannot write {file}: {cause}. Choose another place for it.")
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            kind, template = NotNow, N_("Cannot write {file}: {cause}. Free some space on that disk.")
        elif error.errno in (errno.ENOENT, errno.ENOTDIR):
            template = N_("Cannot write {file}: {cause}. Check that its folder exists.")
        elif isinstance(error, PermissionError):
            template = N_("Cannot write {file}: {cause}. Check its permissions and its folder's.")
        raise kind(template, file=path, cause=cause(error)) from None


def make_folder(folder: Path, *, private: bool = False) -> None:
    """Make a folder and its parents, and sync them so that they survive a power cut."""
    with writing(folder):
        for new in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
            new.mkdir(0o700 if private and new == folder else 0o777, exist_ok=True)
            sync_folder(new.parent)


def sync_folder(folder: Path) -> None:
    # Windows cannot open a folder, and some file systems cannot sync one.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    """On macOS, fsync leaves the data in the drive's own cache. Not every file system there can do better."""
    if sys.platform == "darwin":
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.ENOTTY, errno.EINVAL):
                raise
    os.fsync(descriptor)


# The system releases these locks when the process ends, so none goes stale. The lock libraries either
# leave a second file beside the log or, on Windows, lock its first bytes and so keep readers out.
if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        os.lseek(descriptor, 2 * LARGEST_FILE, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
