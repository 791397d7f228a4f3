"""Where a game stands and what a move would do, in words."""

from knobeln_cli.views.base.language import _, title
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.card import would_score
from knobeln_cli.views.game.dice import with_held
from knobeln_cli.views.game.scores import outcome
from knobeln_cli.views.game.story import happened
from knobeln_events import Event, Game, GameEnded, Held, Scored, evolve
from knobeln_events.game.rules import THROWS

from .layout import status


def turn_line(game: Game) -> Text:
    """The turn on one line, for a script."""
    dice = f" · {with_held(game.dice, game.held if game.throw_due else ())}" if game.dice else ""
    return status(game) + dice


def situation(game: Game) -> list[str]:
    """What the mover needs to know, for someone who cannot see a screen."""
    if game.over:
        return [outcome(game)]
    if not game.dice:
        turn = _(
            "It is {player}'s turn, in round {round} of {rounds}.",
            player=game.player, round=game.round, rounds=game.rules.rounds,
        )  # fmt: skip
        lines = [f"{turn} {_('{player} has {total} points.', player=game.player, total=game.card.total)}"]
        boxes = _("These boxes are open: {boxes}.", boxes=", ".join(map(title, game.card.open_boxes)))
        return lines if game.source.has_throws else [*lines, boxes]
    if game.throw_due:
        return []
    lines = [_("The dice show {faces}.", faces=", ".join(map(str, game.dice)))]
    if game.throws:
        lines[0] += " " + _("That was throw {throw} of {throws}.", throw=game.throws, throws=THROWS)
    scores = _scores(game)
    if gains := [f"{title(scored.box)} {_worth(scored)}" for scored in scores if _worth(scored)]:
        lines.append(_("They would score: {boxes}.", boxes=", ".join(gains)))
    if zeros := [title(scored.box) for scored in scores if not _worth(scored)]:
        lines.append(_("They would score nothing in: {boxes}.", boxes=", ".join(zeros)))
    if game.throws == THROWS and game.card.jokers and not game.joker_used:
        lines.append(_("Jokers left: {jokers}.", jokers=game.card.jokers))
    return lines


def foreseen(event: Event, game: Game) -> Text:
    """An event that has not happened yet."""
    if isinstance(event, Held):
        if not event.dice:
            return Text(_("Enter throws all five dice again."))
        return Text(_("Enter keeps {dice}, throws the rest.", dice=event.dice))
    if isinstance(event, GameEnded):
        return Text(_("Enter closes the pad."))
    if isinstance(event, Scored) and not event.points:
        best = max(_scores(game), key=_worth, default=event)
        if _worth(best) <= _worth(event):
            return Text(_("Enter strikes {box}.", box=event.box), "bad") + _extra(event)
        warning = _(
            "Enter strikes {box}, though {other} would score {points}.",
            box=event.box, other=best.box, points=_worth(best),
        )  # fmt: skip
        return Text(warning, "bad") + _extra(event)
    return Text(_("Enter: {event}", event=happened(event, game, evolve(game, event))))


def _extra(scored: Scored) -> str:
    return f" {_('Extra points')}: {scored.extra}." if scored.extra else ""


def _scores(game: Game) -> list[Scored]:
    return [scored for box in game.card.open_boxes if (scored := would_score(game, box))]


def _worth(scored: Scored) -> int:
    return scored.points + (scored.extra or 0)
