"""What people call the boxes."""

import re
import unicodedata

from knobeln_cli.views.base.language import nearest
from knobeln_events import Box, KnobelnError

SHORT_NAMES = dict(zip(Box, "1s 2s 3s 4s 5s 6s 3k 4k fh ss ls ya ch".split(), strict=True))  # noqa: SIM905

_Names = dict[Box, tuple[str, ...]]
_DANISH: _Names = {
    Box.ONES: ("enere", "1ere", "ettere"),
    Box.TWOS: ("toere", "2ere"),
    Box.THREES: ("treere", "3ere"),
    Box.FOURS: ("firere", "4ere"),
    Box.FIVES: ("femmere", "5ere"),
    Box.SIXES: ("seksere", "6ere"),
    Box.THREE_OF_A_KIND: ("tre ens", "treer-pasch", "3 ens"),
    Box.FOUR_OF_A_KIND: ("fire ens", "firer-pasch", "4 ens"),
    Box.FULL_HOUSE: ("fuldt hus",),
    Box.SMALL_STRAIGHT: ("lille straight",),
    Box.LARGE_STRAIGHT: ("stor straight",),
}
_GERMAN: _Names = {
    Box.ONES: ("Einser", "1er"),
    Box.TWOS: ("Zweier", "2er"),
    Box.THREES: ("Dreier", "3er"),
    Box.FOURS: ("Vierer", "4er"),
    Box.FIVES: ("Fünfer", "Fuenfer", "5er"),
    Box.SIXES: ("Sechser", "6er"),
    Box.THREE_OF_A_KIND: ("Dreierpasch",),
    Box.FOUR_OF_A_KIND: ("Viererpasch",),
    Box.SMALL_STRAIGHT: ("kleine Straße",),
    Box.LARGE_STRAIGHT: ("große Straße",),
    Box.YATZY: ("Kniffel",),
}
_ENGLISH: _Names = {box: (box.value, SHORT_NAMES[box]) for box in Box}


def bare(text: str) -> str:
    """A word without case, accents, spaces, hyphens or quotes."""
    return re.sub(
        r"[\s_'\-\u2010-\u2015\u2019\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold())
    )


NAMES = {
    language: {bare(name): box for box, names in boxes.items() for name in names}
    for language, boxes in {"en": _ENGLISH, "da": _DANISH, "de": _GERMAN}.items()
}
ALL_NAMES = {name: box for names in NAMES.values() for name, box in names.items()}


def named_box(text: str) -> Box:
    """The box with this whole name, in any of the languages."""
    if box := ALL_NAMES.get(bare(text)):
        return box
    if near := nearest(bare(text), ALL_NAMES):
        raise KnobelnError(
            'No box is called "{name}". Did you mean {box}?', name=text[:40], box=ALL_NAMES[near]
        )
    raise KnobelnError(
        'No box is called "{name}". The boxes are: {boxes}.', name=text[:40], boxes=", ".join(Box)
    )
