"""What the mover can type now, in a few short lines. Every example is legal as it stands."""

from knobeln_cli.views.base.language import _
from knobeln_cli.views.game.boxes import SHORT_NAMES
from knobeln_events import Box, Card, Game, Hold, NoteJoker, UseJoker, legal_moves
from knobeln_events.game.decide import allowed
from knobeln_events.game.dice import turned
from knobeln_events.game.rules import DICE, Dice


def tips(game: Game) -> list[str]:
    if not game.source.has_throws:
        return _pad_tips(game)
    if game.throw_due:
        if not game.source.typed:
            return [_("Enter throws the dice.")]
        return [
            _("Throw the rest, and type their faces.") if game.held else _("Throw, and type the faces: 13356")
        ]
    card, moves, found = game.card, legal_moves(game), []
    if any(isinstance(move, Hold) for move in moves):
        example = "".join(map(str, _worth_holding(game.dice)))
        found += [
            _("{example} holds those faces and throws.", example=example),
            _("roll throws all five again."),
        ]
    box, points = _best_box(card, game.dice)
    jokers = {
        move: _best_box(card, turned(game.dice, move.face, move.to))[1]
        for move in moves
        if isinstance(move, UseJoker)
    }
    if max(jokers.values(), default=0) > points:
        found.append(_("A joker turns one die: {example}", example=max(jokers, key=jokers.__getitem__)))
    if points:
        return [*found, _("A box's name fills it, as in {example}.", example=SHORT_NAMES[box])]
    return [*found, _("A box's name strikes it, as in {example}.", example=SHORT_NAMES[box])]


def example_entry(game: Game, box: Box) -> str:
    """A line that writes usual points in a box of a pad."""
    possible = game.rules.possible_points(box)
    return SHORT_NAMES[box] + ("" if game.rules.fixed_points(box) else f" {possible[len(possible) // 2]}")


def _pad_tips(game: Game) -> list[str]:
    if game.over:
        return [_("Type y to close the pad, or correct a box first.")]
    if game.dice:
        box, _points = _best_box(game.card, game.dice)
        return [_("A box's name fills it, as in {example}.", example=SHORT_NAMES[box])]
    boxes = game.card.open_boxes
    entry = example_entry(game, boxes[-1] if Box.CHANCE not in boxes else Box.CHANCE)
    if game.start.copied and len(boxes) == game.rules.rounds:
        return [_("Type this column's {count} numbers from the top, with - for a strike.", count=len(boxes))]
    found = [_("Write the turn, as in {entry}.", entry=entry)]
    if strike := next((box for box in reversed(boxes) if 0 in game.rules.possible_points(box)), None):
        found.append(_("{example} strikes a box.", example=f"x {SHORT_NAMES[strike]}"))
    if allowed(game, NoteJoker()):
        found.append(_("Add j for a joker."))
    return [" ".join(found)]


def _best_box(card: Card, dice: Dice) -> tuple[Box, int]:
    """The open box in which the dice score most, and how much."""
    points = {box: card.points_for(box, dice) + card.extra_for(box, dice) for box in card.open_boxes}
    return max(points.items(), key=lambda entry: entry[1])


def _worth_holding(dice: Dice) -> Dice:
    """The most dice alike or, if all differ, the four that are closest together."""
    face = max(reversed(dice), key=dice.count)
    if dice.count(face) > 1:
        return (face,) * min(dice.count(face), DICE - 1)
    return min(dice[1:], dice[:-1], key=lambda four: four[-1] - four[0])
