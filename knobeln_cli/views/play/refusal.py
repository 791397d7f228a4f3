"""A refusal at the prompt: the rulebook's reason, and what would work."""

from msgspec.structs import replace

from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.game.boxes import SHORT_NAMES
from knobeln_events import Box, Card, Correct, EnterDice, Game, Move, Refusal, UseJoker, Write, legal_moves
from knobeln_events.game import refusals
from knobeln_events.game.decide import allowed
from knobeln_events.game.rules import RULES, Rules

from .tips import example_entry


def refusal_text(refusal: Refusal, game: Game, move: Move | None = None) -> str:
    """On a pad this is one line, so that it covers no totals."""
    if fitting := " / ".join(rules.name for rules in _fitting_rules(refusal, game, move)):
        reason = say(refusal.sentence)
        if isinstance(refusal, refusals.ImpossiblePoints):
            reason = _("No dice score {points} in {box}.", points=refusal.points, box=refusal.box)
        return reason + " " + _("That fits --rules {names}.", names=fitting)
    if _is_further_yatzy(refusal, game, move) and not game.source.has_throws:
        if game.rules.extra:
            return _("For a further Yatzy, write its dice with another box, as in: 44444 4s.")
        return _("A further Yatzy goes in another box, and earns no extra points in this game.")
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
        case refusals.BoxFilled(box=box) if isinstance(move, Write):
            return _(
                "To change it, type: {line}", line=f"correct {move.player} {SHORT_NAMES[box]} {move.points}"
            )
        case refusals.SecondJoker() | refusals.NoJokerLeft() if not game.source.has_throws:
            return ""
        case refusals.NoThrowLeft() | refusals.BoxFilled() | refusals.SecondJoker() | refusals.NoJokerLeft():
            return _("These boxes are open: {boxes}.", boxes=_open_boxes(game))
        case refusals.PadHasNoThrows():
            return _("Write the box and its points, as in: ch 22.")
        case refusals.PointsNeeded(box=box):
            return _("Add them, as in: {example}.", example=example_entry(game, box))
        case refusals.NoExtraPoints():
            return _("See --rules {names}.", names=" / ".join(name for name in RULES if RULES[name].extra))
        case refusals.OtherPoints():
            return _("If the dice are wrong, type them again or undo.")
        case refusals.GameOver() if game.source.correctable:
            return _("Type close, or correct a box.")
        case _:
            return ""


def _fitting_rules(refusal: Refusal, game: Game, move: Move | None) -> list[Rules]:
    """The other rule sets that would allow the very same move on these cards."""
    if move is None or not isinstance(refusal, refusals.WrongPoints | refusals.NoSuchBox):
        return []
    return [rules for rules in RULES.values() if allowed(_under(rules, game), move)]


def _under(rules: Rules, game: Game) -> Game:
    def converted(card: Card) -> Card:
        filled = dict(zip(card.rules.boxes, card.boxes, strict=True))
        return replace(card, rules=rules, boxes=tuple(map(filled.get, rules.boxes)))

    return replace(game, rules=rules, cards=tuple(map(converted, game.cards)))


def _is_further_yatzy(refusal: Refusal, game: Game, move: Move | None) -> bool:
    """True if the Yatzy box is asked to take a second one."""
    match refusal:
        case refusals.BoxFilled(box=Box.YATZY, points=points) if points and not isinstance(move, Correct):
            return len(set(game.dice)) <= 1 and getattr(move, "points", points) > 0
        case refusals.ImpossiblePoints(box=Box.YATZY, points=points, nearest=(most,)):
            return most > 0 and points % most == 0
        case _:
            return False


def _open_boxes(game: Game) -> str:
    return " ".join(SHORT_NAMES[box] for box in game.card.open_boxes)
