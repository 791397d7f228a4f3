"""Tell whether two logs are copies of one game, and where they part."""

from collections.abc import Sequence

from knobeln_events.format.line import Line

from .history import History


def opening(history: History) -> tuple[str, ...]:
    """The hashes that tell a game from all others. Copies have the same, or end before it does.

    It is the first line alone, except with real dice: nothing in that line is random, so two games that
    the same players start in one second share it. There the whole first round counts.
    """
    hashes = [history.lines[0].hash]
    if history.game.source.typed:
        for line, _before, after in history.walk():
            hashes.append(line.hash)
            if after.round > 1:
                break
    return tuple(hashes)


def first_difference(ours: Sequence[Line], theirs: Sequence[Line]) -> int | None:
    """The index at which two sound copies part. None if one only goes further than the other."""
    return next((at for at, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a.hash != b.hash), None)


def signed_both(ours: Line, theirs: Line) -> list[str]:
    """Who signed two different sound lines at one position. Only that is grounds for blame."""
    return [name for name in ours.signatures or () if name in (theirs.signatures or ())]
