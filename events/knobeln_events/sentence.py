"""English sentences with their values kept apart, so that a front end can translate them."""

from collections.abc import Callable

from .dice import spaced
from .rules import Box


def N_(template: str) -> str:
    """Mark a template for the translators' catalogue."""
    return template


BOX_TITLES = {
    Box.ONES: N_("Ones"),
    Box.TWOS: N_("Twos"),
    Box.THREES: N_("Threes"),
    Box.FOURS: N_("Fours"),
    Box.FIVES: N_("Fives"),
    Box.SIXES: N_("Sixes"),
    Box.THREE_OF_A_KIND: N_("Three of a kind"),
    Box.FOUR_OF_A_KIND: N_("Four of a kind"),
    Box.FULL_HOUSE: N_("Full house"),
    Box.SMALL_STRAIGHT: N_("Small straight"),
    Box.LARGE_STRAIGHT: N_("Large straight"),
    Box.YATZY: N_("Yatzy"),
    Box.CHANCE: N_("Chance"),
}


class Sentence:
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
    match value:
        case Box():
            return translate(BOX_TITLES[value])
        case Sentence():
            return value.say(translate)
        case tuple():
            return spaced(value)
        case _:
            return value
