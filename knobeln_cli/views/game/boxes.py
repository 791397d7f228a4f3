"""What people call the boxes."""

import re
import unicodedata
from collections.abc import Mapping
from typing import TypeVar

from knobeln_cli.views.base.language import nearest
from knobeln_events import Box, KnobelnError

Named = TypeVar("Named")

# Each box's short name, and its names on a Danish and on a German card.
_ON_THE_CARD = {
    Box.ONES: ("1s", "enere, 1ere, ettere", "Einser, 1er"),
    Box.TWOS: ("2s", "toere, 2ere", "Zweier, 2er"),
    Box.THREES: ("3s", "treere, 3ere", "Dreier, 3er"),
    Box.FOURS: ("4s", "firere, 4ere", "Vierer, 4er"),
    Box.FIVES: ("5s", "femmere, 5ere", "Fünfer, 5er"),
    Box.SIXES: ("6s", "seksere, 6ere", "Sechser, 6er"),
    Box.ONE_PAIR: ("1p", "et par", "ein Paar"),
    Box.TWO_PAIRS: ("2p", "to par", "zwei Paare"),
    Box.THREE_OF_A_KIND: ("3k", "tre ens, treer-pasch, 3 ens", "Dreierpasch"),
    Box.FOUR_OF_A_KIND: ("4k", "fire ens, firer-pasch, 4 ens", "Viererpasch"),
    Box.FULL_HOUSE: ("fh", "fuldt hus", "Full House"),
    Box.SMALL_STRAIGHT: ("ss", "lille straight", "kleine Straße"),
    Box.LARGE_STRAIGHT: ("ls", "stor straight", "große Straße"),
    Box.YATZY: ("ya", "Yatzy", "Kniffel"),
    Box.CHANCE: ("ch", "Chance", "Chance"),
}
_ALSO_SAID = {
    Box.ONES: "aces, enerne, etterne, ener, etter, Einsen, Eins",
    Box.TWOS: "deuces, toerne, toer, Zweien",
    Box.THREES: "treerne, Dreien",
    Box.FOURS: "firerne, Vieren",
    Box.FIVES: "femmerne, femmer, Fünfen",
    Box.SIXES: "sekserne, sekser, Sechsen, Sechs",
    Box.ONE_PAIR: "pair, a pair, 1 pair, two of a kind, par, 1 par, to ens, 2 ens, Paar, 1 Paar",
    Box.TWO_PAIRS: "two pair, 2 pair, 2 pairs, 2 par, zwei Paar, 2 Paar, 2 Paare, Doppelpaar",
    Box.THREE_OF_A_KIND: "3 of a kind, three alike, 3er Pasch, Drilling, drei Gleiche, 3 Gleiche",
    Box.FOUR_OF_A_KIND: "4 of a kind, four alike, 4er Pasch, Vierling, vier Gleiche, 4 Gleiche",
    Box.FULL_HOUSE: "house, hus, fuld hus, Haus, volles Haus",
    Box.SMALL_STRAIGHT: "sm straight, low straight, lav, lav straight, lille række, kl Straße",
    Box.LARGE_STRAIGHT: "lg straight, high straight, høj, høj straight, stor række, gr Straße",
    Box.YATZY: "Yahtzee, five of a kind, 5 of a kind, 5k, fem ens, 5 ens, Fünferpasch, 5er Pasch",
    Box.CHANCE: "chancen",
}
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "æ": "ae", "ø": "oe", "å": "aa"})


def bare(text: str) -> str:
    """A word without case, accents, spaces, hyphens, dots or quotes."""
    return re.sub(
        r"[\s_.'\-\u2010-\u2015\u2019\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold())
    )


def by_name(table: Mapping[Named, str]) -> dict[str, Named]:
    """An index of the bare names in a table of lists with commas. ü may be typed as ue, æ as ae and so on."""
    return {
        spelling: named
        for named, names in table.items()
        for spelling in bare(f"{names},{names.lower().translate(_SPELLED_OUT)}").split(",")
    }


SHORT_NAMES = {box: names[0] for box, names in _ON_THE_CARD.items()}
NAMES = {
    "en": by_name({box: f"{box}, {short}" for box, short in SHORT_NAMES.items()}),
    "da": by_name({box: names[1] for box, names in _ON_THE_CARD.items()}),
    "de": by_name({box: names[2] for box, names in _ON_THE_CARD.items()}),
}
CARD_NAMES = NAMES["en"] | NAMES["da"] | NAMES["de"]
ALL_NAMES = CARD_NAMES | by_name(_ALSO_SAID)


def named_box(text: str) -> Box:
    """The box with this whole name, in any of the languages and under any rules."""
    if box := ALL_NAMES.get(bare(text)):
        return box
    if near := nearest(bare(text), ALL_NAMES):
        raise KnobelnError(
            'No box is called "{name}". Did you mean {box}?', name=text[:40], box=ALL_NAMES[near]
        )
    raise KnobelnError(
        'No box is called "{name}". The boxes are: {boxes}.', name=text[:40], boxes=", ".join(SHORT_NAMES)
    )
