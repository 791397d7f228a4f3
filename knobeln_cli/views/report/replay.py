"""All that the replay shows at each step."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import astuple, replace

from knobeln_cli.strategy.review.decisions import GameReview
from knobeln_cli.strategy.review.turning_points import Step
from knobeln_cli.views.base.language import _
from knobeln_cli.views.game.card import bonus_so_far
from knobeln_cli.views.game.dice import dice_shown
from knobeln_cli.views.game.story import dice_source, happened, turn_parts
from knobeln_cli.views.strategy.words import chance_text
from knobeln_events import Game, Resigned, Scored

from .fault import FaultMark
from .moments import Mark, move_notes, unbroken
from .turns import ListedTurn, turns_by_line


class ReplayFrame(Struct, frozen=True):
    """The script unpacks these fields in this order."""

    turn: str
    title: str
    text: str
    note: str
    dice: list[str] | str  # each face followed by its mark or, where there are no dice, a few words
    bonuses: list[str]
    totals: tuple[int, ...]
    chances: list[str]


def frames(
    review: GameReview, turns: list[ListedTurn], marks: Sequence[Mark], fault: FaultMark | None
) -> list[ReplayFrame]:
    notes = move_notes(review) | {mark.step: mark.note for mark in marks}
    by_line, found = turns_by_line(turns), list[ReplayFrame]()
    for at, step in enumerate(review.steps):
        frame = _frame(step, by_line, notes.get(at, ""))
        found.append(_closing_frame(frame, found[-1]) if step.game.finished else frame)
    if fault:
        found.append(_fault_frame(found[-1], review.game, turns, fault))
    return found


def packed(frames: Sequence[ReplayFrame]) -> list[list[object]]:
    """With None for each field that is as in the frame before, which keeps the page small."""
    rows = list(map(astuple, frames))
    changes = (zip(before, after, strict=True) for before, after in pairwise(rows))
    return [list(rows[0]), *([None if old == new else new for old, new in pairs] for pairs in changes)]


def _frame(step: Step, turns: Mapping[int, ListedTurn], note: str) -> ReplayFrame:
    after, turn = step.game, turns.get(step.line)
    before = after.before or after
    return ReplayFrame(
        turn.id if turn else "",
        _("Round {round}", round=turn.round) if turn else "",
        unbroken(happened(after.last, before, after)),
        note,
        _dice(before, after),
        [bonus_so_far(card) for card in after.cards],
        after.totals,
        [chance_text(win, step.chances.exact, 0) for win in step.chances.win],
    )


def _dice(before: Game, after: Game) -> list[str] | str:
    # The end of a turn clears the table, but the page still shows the dice that it ended with.
    game = before if isinstance(after.last, Scored | Resigned) else after
    words = [text for text, _style in turn_parts([after])]
    if game.source.pad and not words:
        return dice_source(game.start) if after.before is None else _("correction")
    return words[0] if words and not game.dice else _faces(game)


def _faces(game: Game) -> list[str]:
    return [f"{die.face}{die.mark}" for die in dice_shown(game)]


def _closing_frame(frame: ReplayFrame, last_turn: ReplayFrame) -> ReplayFrame:
    """The page opens on this one, so it keeps the last turn's dice, if that had any."""
    if isinstance(last_turn.dice, str):
        return replace(frame, dice=_("The end"))
    return replace(frame, turn=last_turn.turn, title=_("The last turn"), dice=last_turn.dice)


def _fault_frame(last: ReplayFrame, game: Game, turns: Sequence[ListedTurn], fault: FaultMark) -> ReplayFrame:
    turn = next((turn for turn in turns if turn.faulty), None)
    return replace(
        last,
        turn=turn.id if turn else "",
        title=_("Round {round}", round=turn.round) if turn else "",
        text=unbroken(fault.text),
        note=_("Nothing from this line on counts. The log does not show who caused the fault."),
        dice=_faces(game) if game.dice else _("Fault at line {line}", line=fault.line),
    )
