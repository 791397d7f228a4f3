"""A review for other programs."""

from itertools import takewhile

from msgspec.structs import replace

from knobeln_cli.strategy.review.decisions import Decision, GameReview, Review
from knobeln_cli.strategy.review.luck import Moment
from knobeln_cli.views.logs.verdict import fault_json
from knobeln_events import Fault

_LISTED = 3


def review_json(review: GameReview, player: str | None, fault: Fault | None) -> dict[str, object]:
    exact = list(takewhile(lambda step: step.chances.exact, reversed(review.steps)))
    return {
        "finished": review.game.finished,
        "rules": review.game.rules.name,
        "players": [_player(each) for each in review.players if player in (None, each.name)],
        "fault": fault_json(fault),
        "chances": [
            {"line": step.line, "win": step.chances.win} for step in review.steps if step.chances.win
        ],
        "exact_from": exact[-1].line if exact else None,
        "turning_points": [
            {
                "line": point.line,
                "player": review.game.names[point.seat],
                "by": point.by,
                "before": point.before,
                "after": point.after,
            }
            for point in review.turning_points
        ],
    }


def _player(review: Review) -> dict[str, object]:
    if review.unjudged:
        review = replace(review, throws=[], moves=[])
    par, luck, mistakes = review.figures(3)
    judged = {"luck": luck, "mistakes": mistakes, "expected": round(review.expected, 3)}
    slips = sorted((each for each in review.moves if each.loss), key=lambda each: -each.loss)
    return {
        "name": review.name,
        "total": review.total,
        "par": par,
        **(dict.fromkeys(judged) if review.unjudged else judged),
        "costliest": [
            _where(slip)
            | {"move": str(slip.move), "best": str(slip.best_for_points), "loss": round(slip.loss, 3)}
            for slip in slips[:_LISTED]
        ],
        "luckiest": list(map(_throw, review.throws[:_LISTED])),
        "unluckiest": list(map(_throw, review.throws[::-1][:_LISTED])),
        "jokers": [
            _where(joker) | {"move": str(joker.move), "gain": round(joker.gain, 3)} for joker in review.jokers
        ],
        "unjudged": review.unjudged,
        "resigned": review.resigned,
        "moves": list(map(_decision, review.decisions)),
    }


def _decision(decision: Decision) -> dict[str, object]:
    return _where(decision) | {
        "move": str(decision.move),
        "best": str(decision.best),
        "best_for_points": str(decision.best_for_points),
        "loss": round(decision.loss, 3),
        "win_loss": decision.win_loss,
        "kind": decision.kind,
    }


def _throw(throw: Moment) -> dict[str, object]:
    return _where(throw) | {"luck": round(throw.change, 3)}


def _where(moment: Moment) -> dict[str, object]:
    return {"round": moment.round, "throw": moment.throws, "dice": moment.dice, "line": moment.line}
