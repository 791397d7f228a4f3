"""The points of a verdict or a ruling, for a terminal or a page."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from msgspec import Struct

from knobeln_cli.views.base.text import Style, Text
from knobeln_events.verify.claims import Outcome

_STYLES: dict[Outcome | None, Style] = {"holds": "good", "refuted": "bad", "undecided": "mark", None: ""}


class Finding(Struct, frozen=True):
    """One point of a verdict or a ruling."""

    text: str
    outcome: Outcome | None = None  # for its colour
    notes: list[str] = []
    lines: list[int] = []  # of the log, that it is about


def finding_lines(findings: Iterable[Finding]) -> list[Text]:
    lines = []
    for finding in findings:
        lines += [
            Text(finding.text, _STYLES[finding.outcome]),
            *(Text(f"  {note}") for note in finding.notes),
        ]
    return lines


def spans(numbers: Sequence[int]) -> str:
    """As in 3, 48-51."""
    runs = (
        [number for _at, number in run]
        for _key, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    )
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
