"""A refusal at the prompt: the rulebook's reason, and what would work."""

from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.game.boxes import SHORT_NAMES
from knobeln_events import Box, Correct, EnterDice, Game, Move, Refusal, UseJoker, Write, legal_moves
from knobeln_events.game import refusals
from knobeln_events.game.rules import RULES, Rules

from .tips import example_entry


def refusal_text(refusal: Refusal, game: Game, move: Move | None = None) -> str:
    parts = say(refusal.sentence), _cure(refusal, game, move), _other_rules(refusal, game, move)
    return " ".join(filter(None, parts))


def _cure(refusal: Refusal, game: Game, move: Move | None) -> str:
    if game.rules.extra and _is_further_yatzy(refusal, game, move):
        if game.source.has_throws:
            return _("A further Yatzy goes in another box: {boxes}.", boxes=_open_boxes(game))
        return _("For a further Yatzy, write its dice with another box, as in: 44444 4s.")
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
        case refusals.OtherPoints():
            return _("If the dice are wrong, type them again or undo.")
        case refusals.GameOver() if game.source.correctable:
            return _("Type close, or correct a box.")
        case _:
            return ""


def _other_rules(refusal: Refusal, game: Game, move: Move | None) -> str:
    """A family that writes what its own rules allow has not added up wrongly."""
    fitting = [
        rules for rules in RULES.values() if rules is not game.rules and _fits(rules, refusal, game, move)
    ]
    if not fitting:
        return ""
    kind = "host NAME" if game.source.live else "play" if game.source.has_throws else "play --pad"
    return _(
        "That fits other rules: {rules}. To start such a game: {command}",
        rules=", ".join(say(rules.sentence) for rules in fitting),
        command=f"knobeln {kind} " + " / ".join(f"--rules {rules.name}" for rules in fitting),
    )


def _fits(rules: Rules, refusal: Refusal, game: Game, move: Move | None) -> bool:
    if _is_further_yatzy(refusal, game, move) or isinstance(refusal, refusals.NoExtraPoints):
        return bool(rules.extra and not game.rules.extra)
    match refusal:
        case refusals.NoSuchBox(box=box):
            return box in rules.boxes
        case refusals.ImpossiblePoints(box=box, points=points) if box in rules.boxes:
            return points in rules.possible_points(box)
        case refusals.OtherPoints(box=box, points=points, dice=dice) if box in rules.boxes:
            further = game.card[Box.YATZY] is not None and len(set(dice)) == 1 and not game.rules.wild_boxes
            if further and box in rules.wild_boxes:
                return points == rules.fixed_points(box)
            return points == rules.points(box, dice) != game.rules.points(box, dice)
        case refusals.ImpossibleExtra(extra=extra, each=each):
            return bool(rules.extra and extra % each and not extra % rules.extra)
        case _:
            return False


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
