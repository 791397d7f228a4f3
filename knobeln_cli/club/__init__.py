"""Clubs: the live protocol through a NATS server that everyone dials, and an archive of the games."""

from collections.abc import Iterator
from contextlib import contextmanager

from knobeln_events import KnobelnError


@contextmanager
def club_extra() -> Iterator[None]:
    """Wraps the imports that only the extra provides."""
    try:
        yield
    except ImportError:
        raise KnobelnError(
            "Clubs need Knobeln's club extra. "
            "In the folder that you installed from, run: pip install '.[club]'"
        ) from None
