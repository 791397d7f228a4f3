"""Names and seeds as people type them. Verification uses none of this, so it needs no Unicode version."""

import re
import unicodedata
from collections.abc import Sequence

from knobeln_events.errors import KnobelnError

from .events import LONGEST_NAME, LONGEST_SEED, UNPRINTABLE


def validate_name(text: str, taken: Sequence[str] = ()) -> str:
    """A name as the log keeps it. Raises if it cannot be one, or is taken."""
    name = _with_plain_spaces(_tidied(text))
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
    """The name that a person means by this text, whatever its case and form."""
    if text in names:
        return text
    return next((name for name in names if folded(name) == folded(text)), None)


def validate_seed(text: str) -> str:
    seed = _tidied(text)
    if not 1 <= len(seed) <= LONGEST_SEED:
        raise KnobelnError(
            "A seed needs 1 to {most} characters, not {count}.", most=LONGEST_SEED, count=len(seed)
        )
    return seed


def folded(text: str) -> str:
    """The form in which two spellings of one name are equal."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", _with_plain_spaces(text)).casefold())


def _with_plain_spaces(text: str) -> str:
    # Beside Unicode's white space, these five are drawn as blanks.
    return re.sub(r"[\s\u115f\u180e\u2800\u3164\uffa0]+", " ", text).strip()


def _tidied(text: str) -> str:
    text = unicodedata.normalize("NFC", text.strip())
    # Surrogates are how Python passes on bytes that it could not decode.
    if found := re.search(rf"[{UNPRINTABLE}\ud800-\udfff]", text):
        raise KnobelnError(
            "Names and seeds cannot hold the invisible or unreadable character {code}. Leave it out.",
            code=f"U+{ord(found[0]):04X}",
        )
    return text
