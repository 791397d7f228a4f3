"""Players' names in narrow columns."""

from collections.abc import Sequence

from .letters import columns, harmless, whole_letters
from .text import Text


def short_names(names: Sequence[str], width: int) -> list[str]:
    """Each name in `width` columns, and no two alike: Chri…, or else C…ian, or else Chr…2 for seat 2."""
    names = list(map(harmless, names))
    short = [str(Text(name).cut(width)) for name in names]
    for shorten in _without_middle, _with_seat:
        short = [
            shorten(name, seat, width) if short.count(form) > 1 else form
            for seat, (name, form) in enumerate(zip(names, short, strict=True))
        ]
    return short


def _without_middle(name: str, seat: int, width: int) -> str:
    first, *rest = whole_letters(name)
    end = ""
    while rest and columns(first + rest[-1] + end) < width:
        end = rest.pop() + end
    return str(Text(f"{first}…{end}").cut(width))


def _with_seat(name: str, seat: int, width: int) -> str:
    return f"{Text(name).cut(width - 1)}{seat + 1}"
