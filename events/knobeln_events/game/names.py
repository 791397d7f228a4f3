"""Names and seeds as people type them. Verification uses none of this, so no verdict depends on Unicode."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from knobeln_events.errors import KnobelnError, Sentence

from .events import LONGEST_NAME, LONGEST_SEED, UNPRINTABLE

_BLANKS = str.maketrans("\u115f\u1160\u180e\u2800\u3164\uffa0", " " * 6)  # no white space, but drawn as it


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
    return next((names[seat] for seat in seats_called(text, names)), None)


def find_seat(typed: str, names: Sequence[str], *, by_start: bool = False) -> int | Sentence:
    """The seat of the player whom a typed name means, or why that is unclear."""
    seats, typed = seats_called(typed, names, by_start=by_start), typed[:30]
    if len(seats) == 1:
        return seats[0]
    if seats:
        fitting = ", ".join(names[seat] for seat in seats)
        return Sentence('"{text}" could be: {choices}. Type the whole name.', text=typed, choices=fitting)
    if near := near_misses(folded(typed), map(folded, names)):
        meant = same_name(near[0], names)
        return Sentence("Nobody in this game is called {name}. Did you mean {word}?", name=typed, word=meant)
    everyone = ", ".join(names)
    return Sentence("Nobody in this game is called {name}. Choose from: {names}.", name=typed, names=everyone)


def near_misses(typed: str, known: Iterable[str]) -> list[str]:
    """The known words that a mistyped one could be, the likeliest first. Another digit is no slip."""
    from difflib import get_close_matches

    alike = [word for word in known if abs(len(word) - len(typed)) <= 1 + len(word) // 8]
    near = get_close_matches(typed, alike, cutoff=0.75)
    return [word for word in near if re.findall("[0-9]", word) == re.findall("[0-9]", typed)]


def seats_called(typed: str, names: Sequence[str], *, by_start: bool = False) -> list[int]:
    """The seats that a name fits best: exactly, or apart from case and spaces, or else by its start."""
    if typed in names:
        return [names.index(typed)]
    text = folded(typed)
    alike = [seat for seat, name in enumerate(names) if folded(name) == text]
    if alike or not (by_start and text):
        return alike
    return [seat for seat, name in enumerate(names) if folded(name).startswith(text)]


def validate_seed(text: str) -> str:
    seed = _normalized(text)
    if not 1 <= len(seed) <= LONGEST_SEED:
        raise KnobelnError(
            "A seed needs 1 to {most} characters, not {count}.", most=LONGEST_SEED, count=len(seed)
        )
    return seed


@lru_cache(maxsize=1024)
def folded(text: str) -> str:
    """The form in which two spellings of one name are equal."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", _with_plain_spaces(text)).casefold())


def _with_plain_spaces(text: str) -> str:
    return " ".join(text.translate(_BLANKS).split())


def _normalized(text: str) -> str:
    text = unicodedata.normalize("NFC", text.strip())
    # Surrogates are how Python passes on bytes that it could not decode.
    if found := re.search(rf"[{UNPRINTABLE}\ud800-\udfff]", text):
        raise KnobelnError(
            "Names and seeds cannot hold the invisible or unreadable character {code}. Leave it out.",
            code=f"U+{ord(found[0]):04X}",
        )
    return text
