"""Find where copies of one game diverge."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct

from knobeln_events.format.line import Line
from knobeln_events.verify.copies import first_difference, signed_both


class Divergence(Struct, frozen=True):
    line: int
    file: Path  # the other copy
    blamed: list[str]
    signed_by: list[str]  # who signed this copy at that line or later


def divergences(
    copies: Sequence[Path], longest: Path, lines_of: Callable[[Path], list[Line]]
) -> dict[Path, Divergence]:
    """Compare each copy with the longest, and then with the one that parts from the longest first.

    A copy that differs from any other differs from one of these two, so the work stays linear.
    """
    found: dict[Path, Divergence] = {}

    def compare_with(model: Path) -> dict[Path, int]:
        theirs, parted = lines_of(model), {}
        for copy in copies:
            ours = lines_of(copy)
            if (at := first_difference(ours, theirs)) is not None:
                signed_by = list(dict.fromkeys(name for line in ours[at:] for name in line.signatures or ()))
                blamed = signed_both(ours[at], theirs[at])
                found.setdefault(copy, Divergence(ours[at].number, model, blamed, signed_by))
                parted[copy] = at
        return parted

    if parted := compare_with(longest):
        compare_with(min(parted, key=parted.__getitem__))
    return found
