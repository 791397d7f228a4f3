"""Totals in a line of text. A verdict needs these, and nothing of the card."""

from collections.abc import Sequence

from knobeln_cli.views.base.language import _


def score_line(names: Sequence[str], totals: Sequence[object], resigned: Sequence[str] = ()) -> str:
    scores = zip(names, totals, strict=True)
    return ", ".join(f"{name} {marked(total, resigned=name in resigned)}" for name, total in scores)


def marked(total: object, *, resigned: bool) -> str:
    return _("{total} (resigned)", total=total) if resigned else str(total)
