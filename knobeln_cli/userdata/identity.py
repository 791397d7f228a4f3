"""The player's own key for live games."""

import os
from pathlib import Path
from typing import Literal

import msgspec

from knobeln_events import KnobelnError
from knobeln_events.errors import cause
from knobeln_events.format.signing import Key
from knobeln_events.game.events import Hex
from knobeln_events.storage.journal import make_folder, write_whole

from .folders import data_folder


class _KeyFile(msgspec.Struct):
    format: Literal[1]
    secret: Hex


def key_path() -> Path:
    return data_folder() / "key.json"


def own_key() -> Key:
    """The key is made on first use."""
    if not os.path.lexists(key_path()):
        make_folder(data_folder())
        key = msgspec.json.encode(_KeyFile(1, os.urandom(32).hex())) + b"\n"
        write_whole(key_path(), key, private=True, replace=False)  # of two first uses at once, one wins
    return _read(key_path())


def own_public_key() -> str | None:
    """None if there is no usable key. Reading a log must not make one."""
    try:
        return _read(key_path()).public
    except KnobelnError:
        return None


def _read(path: Path) -> Key:
    try:
        return Key(msgspec.json.decode(path.read_bytes(), type=_KeyFile).secret)
    except OSError as error:
        raise KnobelnError(
            "Your key {file} cannot be read: {cause}.", file=path, cause=cause(error)
        ) from None
    except (ValueError, RecursionError):
        raise KnobelnError(
            "Your key {file} is damaged. Restore it from a backup, or move it away to get a new one.",
            file=path,
        ) from None
