"""The ways in which play stops before the game has ended."""

from knobeln_events import KnobelnError


class Leave(Exception):
    """The players stop for now."""


class EndOfInput(Leave):
    """A script has no more lines."""


class Stopped(KnobelnError):
    """The game cannot go on for now. Its log is safe."""


class BrokenOff(Stopped):
    """A live game cannot go on at all."""


class NoBotMove(KnobelnError):
    """A bot file gave no legal move."""
