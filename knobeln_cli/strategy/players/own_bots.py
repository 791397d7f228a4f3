"""How commands and logs name a programmer's own bot. Every command imports this, so it stays light."""

import re
from pathlib import Path

_LABEL = "py-"  # no level starts with this


def is_bot_file(text: str) -> bool:
    return text.lower().endswith(".py")


def label_of(file: str) -> str:
    """What the log calls this file's player. It is no path, so a log can never make Knobeln run code."""
    return (_LABEL + re.sub("[^a-z0-9_-]", "_", Path(file).stem.lower()))[:24]


def is_file_label(label: str) -> bool:
    return label.startswith(_LABEL)
