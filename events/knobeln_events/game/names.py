"""Names and seeds as people type them. Verification uses none of this, so no verdict depends on Unicode."""

import re
import unicodedata
from collections.abc import Sequence

from knobeln_events.errors import KnobelnError

from .events import LONGEST_NAME, LONGEST_SEED, UNPRINTABLE


def validate_name(text: str, taken: Sequence[str] = ()) -> str:
    """The name in the form that the log keeps. Raises if it is invalid or taken."""
    name = _with_plain_spaces(_normalized(text))
    if not 1 <= len(name) <= LONGEST_NAME:
        raise KnobelnError(
            "A name needs 1 to {most} characters, not {count}.", most=LONGEST_NAME, count=len(name)
        )
    if ":" in name or "=" in name:
        raise KnobelnError("Leave : and = out of the name {name}, because claims use them.", name=name)
    if twin := same_name(name, taken):
        raise KnobelnError(
            "The name {name} is taken. Choose one that differs in more than case and spaces.", name=twin
        )
    return name


def same_name(text: str, names: Sequence[str]) -> str | None:
    """The one of `names` that equals the text, apart from case, spaces and Unicode form."""
    if text in names:
        return text
    return next((name for name in names if folded(name) == folded(text)), None)


def validate_seed(text: str) -> str:
    seed = _normalized(text)
    if not 1 <= len(seed) <= LONGEST_SEED:
        raise KnobelnError(
            "A seed needs 1 to {most} characters, not {count}.", most=LONGEST_SEED, count=len(seed)
        )
    return seed


def folded(text: str) -> str:
    """The form in which two spellings of one name are equal."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", _with_plain_spaces(text)).casefold())


def _with_plain_spaces(text: str) -> str:
    # These are not white space to Unicode, but they are drawn as blanks too.
    return re.sub(r"[\s\u115f\u1160\u180e\u2800\u3164\uffa0]+", " ", text).strip()


def _normalized(text: str) -> str:
    text = unicodedata.normalize("NFC", text.strip())
    # Surrogates are how Python passes on bytes that it could not decode.
    if found := re.search(rf"[{UNPRINTABLE}\ud800-\udfff]", text):
        raise KnobelnError(
            "Names and seeds cannot hold the invisible or unreadable character {code}. Leave it out.",
            code=f"U+{ord(found[0]):04X}",
        )
    return text
