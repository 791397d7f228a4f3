"""What the mover can type now, in a few short lines."""

from knobeln_cli.views.base.language import _
from knobeln_cli.views.game.boxes import SHORT_NAMES
from knobeln_events import Game, Hold, Move, Undo, UseJoker, legal_moves
from knobeln_events.game.decide import allowed
from knobeln_events.game.dice import spaced
from knobeln_events.game.rules import DICE


def tips(game: Game) -> list[str]:
    if not game.source.has_throws:
        return _pad_tips(game)
    if game.throw_due:
        if not game.source.typed:
            return [_("Enter throws the dice."), _also(game)]
        if game.held:
            return [_("Throw the rest, and type their faces."), _also(game)]
        return [_("Throw, and type the faces: 13356"), _also(game)]
    moves = legal_moves(game)
    found, words = [], [] if game.source.live else ["hint"]
    if any(isinstance(move, Hold) for move in moves):
        words.insert(0, "roll")
        example = spaced(_most_alike(game)).replace(" ", "")
        found.append(_("{example} holds those faces and throws.", example=example))
    if jokers := [move for move in moves if isinstance(move, UseJoker)]:
        found.append(_("A joker turns one die: {example}", example=_joker_example(game, jokers)))
    box = max(game.card.open_boxes, key=lambda box: game.card.points_for(box, game.dice))
    found.append(_("A box's name fills it, as in {example}.", example=SHORT_NAMES[box]))
    return [*found, _also(game, *words)]


def _pad_tips(game: Game) -> list[str]:
    if game.over:
        return [_("Type y to close the pad for good, or correct a box first."), _also(game, "correct")]
    return [_("Write the turn: ch 22, fh, 22256 3k, or x ya to strike."), _also(game, "joker", "correct")]


def _also(game: Game, *words: str) -> str:
    undo = ["undo"] if allowed(game, Undo()) else []
    return _("Also: {words}", words=", ".join([*words, *undo, "help", "quit"]))


def _most_alike(game: Game) -> tuple[int, ...]:
    face = max(reversed(game.dice), key=game.dice.count)
    return (face,) * min(game.dice.count(face), DICE - 1)


def _joker_example(game: Game, jokers: list[UseJoker]) -> Move:
    return next((joker for joker in jokers if joker.to == _most_alike(game)[0]), jokers[0])
