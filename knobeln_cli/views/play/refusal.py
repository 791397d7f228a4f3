"""A refusal at the prompt: the rulebook's reason, and what would work."""

from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.game.boxes import SHORT_NAMES
from knobeln_events import Correct, EnterDice, Game, Move, Refusal, UseJoker, legal_moves
from knobeln_events.game import refusals


def refusal_text(refusal: Refusal, game: Game, move: Move | None = None) -> str:
    return f"{say(refusal.sentence)} {_cure(refusal, game, move)}".strip()


def _cure(refusal: Refusal, game: Game, move: Move | None) -> str:
    match refusal:
        case refusals.HeldDiceLost() | refusals.HoldFirst() | refusals.NoThrowLeft() if isinstance(
            move, EnterDice
        ):
            return _("To fix a typo, type undo first.")
        case refusals.ThrowFirst() | refusals.RealDiceNeeded() if game.source.typed:
            return _("Type what they show, as in: dice 1 3 3 5 6.")
        case refusals.ThrowFirst() | refusals.NotRealDice():
            return _("Type roll to throw.")
        case refusals.JokerTooEarly():
            return _("Throw again, or fill a box.")
        case refusals.NoThrowLeft() if any(isinstance(each, UseJoker) for each in legal_moves(game)):
            return _("Use a joker, or fill a box: {boxes}.", boxes=_open_boxes(game))
        case refusals.BoxFilled() if isinstance(move, Correct):
            return _("To swap two boxes, correct the points of each.")
        case refusals.SecondJoker() | refusals.NoJokerLeft() if not game.source.has_throws:
            return ""
        case refusals.NoThrowLeft() | refusals.BoxFilled() | refusals.SecondJoker() | refusals.NoJokerLeft():
            return _("These boxes are open: {boxes}.", boxes=_open_boxes(game))
        case refusals.PadHasNoThrows():
            return _("Write the box and its points, as in: ch 22.")
        case refusals.PointsNeeded(box=box):
            example = f"{SHORT_NAMES[box]} {game.rules.possible_points(box)[3]}"
            return _("Add them, as in: {example}.", example=example)
        case refusals.OtherPoints():
            return _("If the dice are wrong, type them again or undo.")
        case refusals.GameOver() if game.source.correctable:
            return _("Type close, or correct a box.")
        case _:
            return ""


def _open_boxes(game: Game) -> str:
    return " ".join(SHORT_NAMES[box] for box in game.card.open_boxes)
