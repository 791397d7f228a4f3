"""What the library raises. A refused move and a faulty line are values, not errors."""

from functools import partial
from typing import Self

from .sentence import Sentence


class KnobelnError(Exception):
    """The job could not be done. The message names the cause and the cure."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.sentence = Sentence(template, **values)
        super().__init__(str(self.sentence))

    @classmethod
    def saying(cls, sentence: Sentence) -> Self:
        return cls(sentence.template, **sentence.values)

    def __reduce__(self) -> tuple[object, ...]:
        # Pickle would pass the finished message back as the template, and fail on any braces in it.
        return partial(type(self), self.sentence.template, **self.sentence.values), (), vars(self)


class FaultyLog(KnobelnError):
    """A log with a fault was opened to be played on."""


class PackagedLog(KnobelnError):
    """A log inside a mail, an archive or other text was opened to be played on."""


class LogExists(KnobelnError):
    """A new log would have overwritten a file."""


class LogVanished(KnobelnError):
    """Something else removed or changed a log while it was being played."""


def cause(error: OSError) -> str:
    """The system's own words, without the number and the file name."""
    return error.strerror or str(error)
