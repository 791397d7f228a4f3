"""Why a move is good, in the same words for a hint, a review and a retry."""

from knobeln_cli.strategy.review.reasons import bonus_open, reason_for
from knobeln_cli.strategy.view import View
from knobeln_cli.views.base.language import _, title
from knobeln_events import Game, Hold, Move, Roll, Score

from .words import chance_text, move_text

_MOST_BOXES = 3
_WORTH_A_WORD = 0.02


def reason_texts(table: Game | View, *moves: Move) -> list[str]:
    """What each hold plays for. A box gets a word only if it changes the bonus chance, and a joker none."""
    texts = [_reason(table, move) for move in dict.fromkeys(moves) if isinstance(move, Hold | Roll | Score)]
    return list(filter(None, texts))


def _reason(table: Game | View, move: Hold | Roll | Score) -> str:
    reason = reason_for(table, move)
    bonus = _(
        "bonus chance {after} (was {before})",
        after=chance_text(reason.bonus, reason.bonus_settled, 0),
        before=chance_text(reason.bonus_before, False, 0),
    )
    if isinstance(move, Score):
        changed = abs(reason.bonus - reason.bonus_before) >= _WORTH_A_WORD
        return f"{move_text(move)}: {bonus}." if changed else ""
    boxes = [
        f"{title(box) if scores else _('0 in {box}', box=box)} {chance_text(chance, True, 0)}"
        for (box, scores), chance in list(reason.ends.items())[:_MOST_BOXES]
    ]
    aim = _("{move} plays for {boxes}", move=move_text(move), boxes=", ".join(boxes))
    return f"{aim}; {bonus}." if bonus_open(table.card) else f"{aim}."
