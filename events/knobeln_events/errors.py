"""What the library raises. A refused move and a faulty line are values, not errors."""

from .sentence import Sentence


class KnobelnError(Exception):
    """The job could not be done. The message names the cause and the cure."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.sentence = Sentence(template, **values)
        super().__init__(str(self.sentence))


class FaultyLog(KnobelnError):
    """A log with a fault was opened to be played on."""


class LogExists(KnobelnError):
    """A new log would have overwritten a file."""


class LogVanished(KnobelnError):
    """Something else removed or changed a log while it was being played."""


def cause(error: OSError) -> str:
    """The system's own words, without the number and the file name."""
    return error.strerror or str(error)
