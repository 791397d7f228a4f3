"""Luck and skill, told apart."""

from collections.abc import Sequence

from knobeln_cli.strategy.review import Moment, Review
from knobeln_cli.views.base.language import _, decimal
from knobeln_cli.views.base.text import Text, grid
from knobeln_events import Game

from .words import move_text

_SHOWN = 3
_LEVEL = 1  # players closer than this many points are called level


def review_lines(game: Game, reviews: Sequence[Review]) -> list[Text]:
    head, *rows = figures(game, reviews)
    lines = [*grid([[Text(cell, "dim") for cell in head], *rows], "<" + ">" * (len(head) - 1))]
    lines += [Text(explanation(game), "dim"), Text(), Text(conclusion(reviews), "bold")]
    for review in reviews:
        if found := highlights(review):
            lines += [Text(), Text(review.name, "mark")]
        for heading, items in found.items():
            lines += [Text(f"  {heading}"), *(Text(f"    {item}") for item in items)]
    return lines


def figures(game: Game, reviews: Sequence[Review]) -> list[list[str]]:
    """A table with its heading."""
    rows = [["", _("par"), _("luck"), _("mistakes"), _("total") if game.over else _("expected")]]
    for review in reviews:
        par, luck, mistakes = review.figures(1)
        result = str(review.total) if game.over else decimal(review.expected)
        rows.append([review.name, decimal(par), decimal(luck, signed=True), decimal(-mistakes), result])
    return rows


def explanation(game: Game) -> str:
    text = _(
        "Par is the mean total under best play. Luck is what the throws added, mistakes what the moves cost."
    )
    return (
        text if game.over else f"{text} {_('The game is unfinished, so they add up to an expected total.')}"
    )


def conclusion(reviews: Sequence[Review]) -> str:
    better = _leader({review.name: -review.figures(3)[2] for review in reviews})
    luckier = _leader({review.name: review.figures(3)[1] for review in reviews})
    if better and luckier:
        if better == luckier:
            return _("{player} played best, and had the most luck too.", player=better)
        return _("{better} played best, and {luckier} had the most luck.", better=better, luckier=luckier)
    if better:
        return _("{player} played best, and nobody was clearly the luckiest.", player=better)
    if luckier:
        return _("Nobody clearly played best, and {player} had the most luck.", player=luckier)
    return _("Nobody clearly played best, or was clearly the luckiest.")


def highlights(review: Review) -> dict[str, list[str]]:
    throws = review.throws
    found = {
        _("Costliest mistakes"): [
            moment_text(slip) for slip in review.slips[:_SHOWN] if slip.change <= -0.05
        ],
        _("Luckiest throws"): [moment_text(throw) for throw in throws[:2] if throw.change > 0],
        _("Unluckiest throws"): [moment_text(throw) for throw in throws[::-1][:2] if throw.change < 0],
        _("Jokers, against the best box without one"): [
            f"{_change(joker.gain)}  {_place(joker.moment)}: {joker.moment.move}" for joker in review.jokers
        ],
    }
    return {heading: items for heading, items in found.items() if items}


def moment_text(moment: Moment) -> str:
    text = f"{_change(moment.change)}  {_place(moment)}"
    if moment.move is None or moment.best is None:
        return text
    return f"{text}: " + _(
        "{move} (better: {best})", move=move_text(moment.move), best=move_text(moment.best)
    )


def review_json(review: Review) -> dict[str, object]:
    par, luck, mistakes = review.figures(3)
    return {
        "name": review.name,
        "total": review.total,
        "par": par,
        "luck": luck,
        "mistakes": mistakes,
        "expected": round(review.expected, 3),
        "costliest": [
            _where(slip) | {"move": str(slip.move), "best": str(slip.best), "loss": round(-slip.change, 3)}
            for slip in review.slips[:_SHOWN]
        ],
        "luckiest": [_where(throw) | {"luck": round(throw.change, 3)} for throw in review.throws[:_SHOWN]],
        "unluckiest": [
            _where(throw) | {"luck": round(throw.change, 3)} for throw in review.throws[::-1][:_SHOWN]
        ],
        "jokers": [
            _where(joker.moment) | {"move": str(joker.moment.move), "gain": round(joker.gain, 3)}
            for joker in review.jokers
        ],
    }


def _where(moment: Moment) -> dict[str, object]:
    return {"round": moment.round, "throw": moment.throws, "dice": moment.dice}


def _place(moment: Moment) -> str:
    return _(
        "round {round}, throw {throw}, {dice}", round=moment.round, throw=moment.throws, dice=moment.dice
    )


def _change(points: float) -> str:
    return decimal(points, signed=True).rjust(5)


def _leader(scores: dict[str, float]) -> str | None:
    first, second, *_others = sorted(scores, key=lambda name: -scores[name])
    return first if scores[first] - scores[second] >= _LEVEL else None
