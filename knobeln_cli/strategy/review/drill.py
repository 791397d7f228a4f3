"""Choose the decisions that a player should try again, and mark the answers."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from knobeln_cli.strategy.chances.forecast import RankedMove
from knobeln_events.verify.history import History

from .decisions import SMALL_LOSS, Decision, is_mistake, line_hash
from .kinds import Kind

_OF_ONE_GAME = 5
_OF_MANY = 10


class Question(Struct, frozen=True):
    file: Path
    history: History  # of the whole game
    decision: Decision

    @property
    def before(self) -> History:
        return self.history.until(self.decision.line - 1)


class Answer(Struct, frozen=True):
    own: RankedMove
    played: RankedMove  # in the game
    for_points: RankedMove

    @property
    def right(self) -> bool:
        """True for a move that a review would not call a mistake."""
        return not is_mistake(self.own.win_loss, self.own.loss, self.own.win > self.for_points.win)

    @property
    def better(self) -> bool:
        return (self.own.win, self.own.expected) > (self.played.win, self.played.expected)


def costliest(mistakes: Iterable[Question]) -> list[Question]:
    """One game's worst mistakes, by the chance to win that they lost."""
    return sorted(mistakes, key=lambda each: (-each.decision.win_loss, -each.decision.loss))[:_OF_ONE_GAME]


def worst_kinds_first(mistakes: Iterable[Question]) -> list[Question]:
    """Many games' worst mistakes in points. Each kind gets questions in proportion to what it cost."""
    lost: dict[Kind, float] = defaultdict(float)
    worst: dict[Kind, list[Question]] = defaultdict(list)
    seen = set()
    for each in mistakes:
        line = line_hash(each.history, each.decision)
        if each.decision.loss >= SMALL_LOSS and line not in seen:
            seen.add(line)
            kind = each.decision.kind
            lost[kind] += each.decision.loss
            worst[kind] = sorted([*worst[kind], each], key=lambda kept: -kept.decision.loss)[:_OF_MANY]
    # As seats are shared among parties: a kind's nth question has the weight of its loss divided by n.
    weights = [(lost[kind] / nth, kind) for kind in worst for nth in range(1, len(worst[kind]) + 1)]
    counts = Counter(kind for _weight, kind in sorted(weights, reverse=True)[:_OF_MANY])
    return [each for kind, count in counts.items() for each in worst[kind][:count]]
