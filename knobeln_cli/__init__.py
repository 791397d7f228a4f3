"""The `knobeln` command. Nothing here is public: programs use the command or `knobeln_events`."""

from collections.abc import Callable

Progress = Callable[[int, int], None]  # is told how much of a long job is done, and of how much
