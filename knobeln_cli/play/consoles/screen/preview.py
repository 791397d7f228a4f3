"""What a line would do, found by the parser and the rulebook that will judge it at Enter."""

from knobeln_cli.play.typed.parser import Request, parse
from knobeln_cli.play.typed.words import NotUnderstood
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.dice import Pointed, dice_shown, moment, with_choice
from knobeln_cli.views.play.refusal import refusal_text
from knobeln_cli.views.screen.scene import Scene
from knobeln_cli.views.screen.sentences import foreseen
from knobeln_events import Held, JokerUsed, Rolled, evolve
from knobeln_events.game.decide import attempt
from knobeln_events.game.refusals import SharesNeeded


def preview(line: str, scene: Scene, pointed: Pointed) -> None:
    """Add to the scene what Enter would do. It never shows dice that are still to be thrown."""
    game = scene.game
    try:
        moves = parse(line, game)
    except NotUnderstood as error:
        scene.preview = Text(say(error.sentence), "dim")  # the word may not be finished yet
        return
    if isinstance(moves, Request):
        return
    tried = attempt(game, *moves)
    if tried.refusal and not isinstance(tried.refusal, SharesNeeded):
        scene.preview = Text(refusal_text(tried.refusal, tried.game, tried.refused), "bad")
        return
    words = Text(_("Enter throws the dice."))
    for event in tried.events[: len(moves)]:  # the rest falls due by itself
        if isinstance(event, Rolled) and not game.source.typed:
            break
        words, after = foreseen(event, game), evolve(game, event)
        if isinstance(event, Held | JokerUsed):
            scene.dice = with_choice(scene.dice, event, pointed.get(moment(game), ()))
        if isinstance(event, JokerUsed | Rolled):
            scene.game, scene.dice = after, dice_shown(after, pointed)  # with what the new dice would score
        scene.after = game = after
    scene.preview = words
