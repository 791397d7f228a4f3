"""The game on one screen: 80 by 24 with the dice beside the card, or narrower with them below it."""

from collections.abc import Sequence
from itertools import zip_longest

from knobeln_cli.analysis.turns import turns_that_stand
from knobeln_cli.views.base.language import _, title
from knobeln_cli.views.base.text import Text, joined
from knobeln_cli.views.game.boxes import SHORT_NAMES
from knobeln_cli.views.game.card import card, outcome
from knobeln_cli.views.game.dice import dice_shown, drawn, drawn_small, with_held
from knobeln_cli.views.game.story import turn_told
from knobeln_events import Game, Hold, Move, Scored, Undo, UseJoker, legal_moves, points
from knobeln_events.game.decide import allowed
from knobeln_events.game.dice import spaced

_PANEL = 35  # five dice of the smaller size
_WIDE = 76


def screen(game: Game, width: int, tips: Sequence[str] = (), notice: Sequence[Text] = ()) -> list[Text]:
    """Where room is short, a notice takes the place of the tips, and a long one that of the pips too."""
    if width < _WIDE:
        below = notice or [Text(tip, "dim") for tip in tips[:2]]
        if isinstance(game.last, Scored) and not notice:
            below = [Text(f"{game.last.player}: {title(game.last.box)} {game.last.points}"), *below[:1]]
        *pips, faces = drawn_small(dice_shown(game))
        dice = [faces] if len(below) > 2 else [*pips, faces]
        return [*card(game, width, playing=True, short=True), _short_status(game, width), *dice, *below]
    left = card(game, width - _PANEL - 2, playing=True)
    room = width - left[0].width - 2
    panel = [
        *drawn(dice_shown(game), room),
        Text(),
        *(part for tip in tips for part in Text(tip).wrap(room, 2)),
    ]
    panel += _recent(game, room, len(left) - len(panel))
    rows = [
        row.left(left[0].width + 2) + beside for row, beside in zip_longest(left, panel, fillvalue=Text())
    ]
    return [_status(game), *rows, *(notice or [Text()])]


def turn_line(game: Game) -> Text:
    """The turn on one line, for where there is no screen."""
    return _status(game) + (
        f" · {with_held(game.dice, game.held if game.throw_due else ())}" if game.dice else ""
    )


def tips(game: Game) -> list[str]:
    """What the mover can type now."""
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
    box = max(game.card.open_boxes, key=lambda box: points(box, game.dice))
    found.append(_("A box's name fills it, as in {example}.", example=SHORT_NAMES[box]))
    return [*found, _also(game, *words)]


def _also(game: Game, *words: str) -> str:
    undo = ["undo"] if allowed(game, Undo()) else []
    return _("Also: {words}", words=", ".join([*words, *undo, "help", "quit"]))


def _most_alike(game: Game) -> tuple[int, ...]:
    face = max(reversed(game.dice), key=game.dice.count)
    return (face,) * min(game.dice.count(face), 4)


def _joker_example(game: Game, jokers: list[UseJoker]) -> Move:
    return next((joker for joker in jokers if joker.to == _most_alike(game)[0]), jokers[0])


def _throw(game: Game) -> int:
    return game.throws + game.throw_due


def _status(game: Game) -> Text:
    if game.over:
        return Text(outcome(game), "good")
    parts = [_("round {round} of 13", round=game.round), _("throw {throw} of 3", throw=_throw(game))]
    return joined([Text(_("{player} to play", player=game.player), "mark"), *parts], " · ")


def _short_status(game: Game, width: int) -> Text:
    if game.over:
        return _status(game)
    facts = _(
        " round {round} throw {throw} jokers {jokers}",
        round=game.round,
        throw=_throw(game),
        jokers=game.card.jokers,
    )
    return Text(game.player, "mark").cut(max(width - len(facts) - 1, 4)) + ":" + facts


def _recent(game: Game, width: int, height: int) -> list[Text]:
    """As many of the latest whole turns as fit, the newest last."""
    lines: list[Text] = []
    for turn in reversed(turns_that_stand(game)):
        if isinstance(scored := turn[-1].last, Scored):
            told = turn_told(Text(scored.player, "bold") + ":", turn, width, 2)
            if len(told) + len(lines) >= height:
                break
            lines = told + lines
    return [Text(), *lines] if lines else []
