"""English sentences with their values kept apart, so that a front end can translate them."""

from collections.abc import Callable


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
