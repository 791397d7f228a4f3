"""The folders for saved games, keys and caches."""

import os
import sys
from pathlib import Path


def data_folder() -> Path:
    if chosen := os.environ.get("KNOBELN_HOME"):
        return Path(os.path.expanduser(chosen))  # noqa: PTH111 (Path raises on ~nobody)
    if sys.platform == "darwin":
        return _mac_folder()
    import platformdirs  # late: most runs of `verify` need no folder, and start-up is most of their time

    return platformdirs.user_data_path("knobeln", appauthor=False)


def cache_folder() -> Path:
    if os.environ.get("KNOBELN_HOME"):
        return data_folder() / "cache"
    import platformdirs

    return platformdirs.user_cache_path("knobeln", appauthor=False)


def games_folder() -> Path:
    return data_folder() / "games"


def _mac_folder() -> Path:
    """Only some versions of platformdirs follow XDG_DATA_HOME there, so take the folder that is in use."""
    usual = Path.home() / "Library" / "Application Support" / "knobeln"
    xdg = os.environ.get("XDG_DATA_HOME", "").strip()
    if xdg and not usual.exists() and Path(xdg, "knobeln").exists():
        return Path(xdg, "knobeln")
    return usual
