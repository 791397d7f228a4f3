"""A refusal at the prompt: the rulebook's reason, and what would work."""

from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.game.boxes import SHORT_NAMES
from knobeln_events import Game, Refusal, UseJoker, legal_moves
from knobeln_events.game import refusals


def refusal_text(refusal: Refusal, game: Game) -> str:
    return f"{say(refusal.sentence)} {_cure(refusal, game)}".strip()


def _cure(refusal: Refusal, game: Game) -> str:
    boxes = " ".join(SHORT_NAMES[box] for box in game.card.open_boxes)
    match refusal:
        case refusals.ThrowFirst() | refusals.RealDiceNeeded() if game.source.typed:
            return _("Type what they show, as in: dice 1 3 3 5 6.")
        case refusals.ThrowFirst() | refusals.NotRealDice():
            return _("Type roll to throw.")
        case refusals.JokerTooEarly():
            return _("Throw again, or fill a box.")
        case refusals.NoThrowLeft() if any(isinstance(move, UseJoker) for move in legal_moves(game)):
            return _("Use a joker, or fill a box: {boxes}.", boxes=boxes)
        case refusals.NoThrowLeft() | refusals.BoxFilled() | refusals.SecondJoker() | refusals.NoJokerLeft():
            return _("These boxes are open: {boxes}.", boxes=boxes)
        case refusals.HeldDiceLost() | refusals.HoldFirst():
            return _("Type undo to mend a slip.")
        case _:
            return ""
