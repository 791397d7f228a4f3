"""Sentences that a front end can translate, and the errors that carry them."""

from collections.abc import Callable
from functools import partial
from typing import Self


def N_(template: str) -> str:
    """Mark a template for the translators' catalogue."""
    return template


class Sentence:
    """A `str.format` template and its values. `str` gives the English."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def say(self, translate: Callable[[str], str] = str) -> str:
        shown = {name: _shown(value, translate) for name, value in self.values.items()}
        return translate(self.template).format(**shown)

    def __str__(self) -> str:
        return self.say()

    def __repr__(self) -> str:
        return f"Sentence({self.say()!r})"


def _shown(value: object, translate: Callable[[str], str]) -> object:
    """Translate a value that has a `sentence`, as boxes, refusals and errors do. Show a tuple as dice."""
    value = getattr(value, "sentence", value)
    if isinstance(value, Sentence):
        return value.say(translate)
    return " ".join(map(str, value)) if isinstance(value, tuple) else value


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


class LogExists(KnobelnError):
    """A new log would have overwritten a file."""


class LogVanished(KnobelnError):
    """Something else removed or changed a log while it was being played."""


class Stopped(KnobelnError):
    """The game cannot go on for now. Its log is safe."""


class BrokenOff(Stopped):
    """A live game cannot go on at all."""


def cause(error: OSError) -> str:
    """The system's own words, without the number and the file name."""
    return error.strerror or str(error)
