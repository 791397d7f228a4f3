"""A file that only grows, has one writer, and is on disk when `append` returns."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from knobeln_events.errors import KnobelnError, LogExists, LogVanished, cause
from knobeln_events.format.decode import LARGEST_FILE

_FLAGS = os.O_RDWR | os.O_APPEND | getattr(os, "O_BINARY", 0)


class Journal:
    def __init__(self, path: Path, flags: int, mode: int = 0o666) -> None:
        self.path = path
        self._file = os.fdopen(os.open(path, _FLAGS | flags, mode), "r+b", buffering=0)
        try:
            _lock(self._file.fileno())
        except (BlockingIOError, PermissionError):
            self.close()
            raise KnobelnError("{file} is in use by another game. Leave that one first.", file=path) from None
        self._opened = os.fstat(self._file.fileno())
        self._size = self._opened.st_size

    @classmethod
    def create(cls, path: Path, data: bytes, *, private: bool = False) -> Self:
        """Make a new file, never over an old one. A private file is for its owner's eyes alone."""
        with writing(path):
            try:
                journal = cls(path, os.O_CREAT | os.O_EXCL, 0o600 if private else 0o666)
            except FileExistsError:
                raise LogExists("{file} exists already. Choose another file name.", file=path) from None
            try:
                journal.append(data)
                sync_folder(path.parent)
            except BaseException:
                journal.close()
                path.unlink(missing_ok=True)
                raise
        return journal

    @classmethod
    def open(cls, path: Path) -> Self:
        with writing(path):
            return cls(path, 0)

    def read(self) -> bytes:
        with writing(self.path):
            self._file.seek(0)
            return self._file.read(min(self._size, LARGEST_FILE + 1))

    def append(self, data: bytes) -> None:
        """Add all of the data or, as far as the disk allows, none of it."""
        if self._size + len(data) > LARGEST_FILE:
            raise KnobelnError("{file} has reached 16 MiB, the limit for a log.", file=self.path)
        with writing(self.path):
            self._check_in_place()
            try:
                written = 0
                while written < len(data):
                    written += self._file.write(data[written:])
                os.fsync(self._file.fileno())
            except OSError:
                with suppress(OSError):
                    self._file.truncate(self._size)
                raise
        self._size += len(data)

    def cut(self, count: int) -> None:
        """Drop the last bytes: only ever half a line, which was never part of the record."""
        with writing(self.path):
            self._size = self._file.truncate(self._size - count)
            os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()

    def _check_in_place(self) -> None:
        # Writing to a removed file succeeds, and the move would be gone when the game closes.
        with suppress(FileNotFoundError):
            found = self.path.stat()
            if os.path.samestat(found, self._opened) and found.st_size == self._size:
                return
        raise LogVanished("{file} was removed or changed by another program.", file=self.path)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's errors into one that names the cause and the cure."""
    try:
        yield
    except OSError as error:
        raise KnobelnError(
            "Cannot write {file}: {cause}. Check the folder, its permissions and the free space.",
            file=path,
            cause=cause(error),
        ) from None


def make_folder(folder: Path, *, private: bool = False) -> None:
    """Make a folder and its parents, so that they too outlast a power cut."""
    with writing(folder):
        for new in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
            new.mkdir(0o700 if private and new == folder else 0o777, exist_ok=True)
            sync_folder(new.parent)


def sync_folder(folder: Path) -> None:
    # Windows cannot open a folder, and some file systems cannot sync one.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


# The system drops these locks with the process, so none goes stale. The lock libraries either leave a
# second file beside the log or, on Windows, lock its first bytes and so shut out the readers.
if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        os.lseek(descriptor, 2 * LARGEST_FILE, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
