"""Compare two copies of one game."""

from collections.abc import Sequence

from knobeln_events.format.line import Line


def first_difference(ours: Sequence[Line], theirs: Sequence[Line]) -> int | None:
    """The index at which two sound copies part. None if one only goes further than the other."""
    return next((at for at, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a.hash != b.hash), None)


def signed_both(ours: Line, theirs: Line) -> list[str]:
    """Who signed two different sound lines at one position. Nothing less puts the blame on anyone."""
    return [name for name in ours.signatures or () if name in (theirs.signatures or ())]
