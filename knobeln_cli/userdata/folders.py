"""The folders for saved games, keys and caches."""

import os
from pathlib import Path


def data_folder() -> Path:
    if chosen := os.environ.get("KNOBELN_HOME"):
        return Path(chosen)
    import platformdirs  # late: most runs of `verify` need no folder, and start-up is most of their time

    return platformdirs.user_data_path("knobeln", appauthor=False)


def cache_folder() -> Path:
    if os.environ.get("KNOBELN_HOME"):
        return data_folder() / "cache"
    import platformdirs

    return platformdirs.user_cache_path("knobeln", appauthor=False)


def games_folder() -> Path:
    return data_folder() / "games"
