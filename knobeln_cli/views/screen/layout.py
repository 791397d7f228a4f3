"""The game on one screen: the dice beside the card, or below it where columns are few, or a pad alone.

The card and the dice stay where they are while someone points, so that a second click hits the same thing.
"""

from collections.abc import Sequence
from itertools import groupby

from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text, as_text, beside, joined, paragraphs
from knobeln_cli.views.game.card import Cell, card
from knobeln_cli.views.game.scores import outcome
from knobeln_cli.views.game.story import happened, turn_parts, turn_told
from knobeln_events import Game, Scored
from knobeln_events.game.rules import THROWS

from . import pictures
from .scene import Notice, Points, Scene

_PANEL = 35  # five dice of the smaller size
_WIDE = 76


def layout(scene: Scene, width: int, height: int) -> list[Text]:
    """The rows above the prompt. The last of them says what Enter would do."""
    arrange = _pad if not scene.game.source.has_throws else _narrow if width < _WIDE else _wide
    rows = arrange(scene, width, height)
    if scene.preview:
        preview = scene.preview.wrap(width)
        rows = [*rows[: min(len(rows) - 1, height - len(preview))], *preview]
    return rows


def status(game: Game) -> Text:
    if game.over:
        return Text(outcome(game), "good")
    parts = [_("round {round} of {rounds}", round=game.round, rounds=game.rules.rounds)]
    if game.source.has_throws:
        parts.append(_("throw {throw} of {throws}", throw=game.throws + game.throw_due, throws=THROWS))
    return joined([Text(_("{player} to play", player=game.player), "mark"), *parts], " · ")


def wrapped(notice: Sequence[Notice], width: int) -> list[Text]:
    lines = (line for part in notice for line in (part(width) if callable(part) else [part]))
    return [row for line in lines for row in as_text(line).wrap(width)]


def _wide(scene: Scene, width: int, height: int) -> list[Text]:
    left = _card(scene, width - _PANEL - 2, height - 2)
    room = width - left[0].width - 2
    panel = [*pictures.dice(scene, room), *pictures.buttons(scene.buttons, room), Text()]
    below = wrapped(scene.notice, width)
    if len(left) + len(below) > height - 2:
        panel, below = [*panel[:-1], *wrapped(scene.notice, room)], []
    else:
        tips = (Text(tip, "dim" if at else "") for at, tip in enumerate(scene.tips))
        panel += [row for tip in tips for row in tip.wrap(room, 2)]
        panel += _latest_turns(scene.game, room, len(left) - len(panel))
    rows = beside(left, panel[: height - 2 - len(below)])
    return [status(scene.game), *rows, *below, pictures.cheer(scene, width) or Text()]


def _narrow(scene: Scene, width: int, height: int) -> list[Text]:
    game, rows = scene.game, _card(scene, width, height - 7)
    dice = pictures.dice(scene, width)
    spare = height - len(rows) - 2 - max(len(wrapped(scene.notice, width)) * (not scene.pointing), 1)
    dice = dice if spare > 6 else [*dice[1:4], dice[5]] if spare > 3 else dice[5:]
    middle = [_short_status(game, width), *dice, *pictures.buttons(scene.buttons, width)[:1]]
    news = []
    if not game.throws and game.before and not game.finished:
        news = [Text(f"{game.before.player}: {text}") for text, _style in turn_parts([game])]
    return _stacked(scene, rows, middle, news, width, height)


def _pad(scene: Scene, width: int, height: int) -> list[Text]:
    game = scene.game
    rows = [status(game), *_card(scene, width, height - 4)]
    if scene.points:
        offer = joined((Text(value, "mark", Points(value)) for value in scene.points), " ").wrap(width)
        middle = [*pictures.buttons(scene.buttons, width)[:1], *offer, Text()]
        return [*rows[: height - len(middle)], *middle]
    news = [Text(happened(game.last, game.before, game))] if game.before else []
    return _stacked(scene, rows, pictures.buttons(scene.buttons, width)[:1], news, width, height)


def _stacked(
    scene: Scene, top: list[Text], middle: list[Text], news: list[Text], width: int, height: int
) -> list[Text]:
    """Messages go last. A notice too long for that lies over the card's end, until someone points."""
    room, notice = max(height - len(top) - len(middle), 1), wrapped(scene.notice, width)
    if len(notice) > room:
        if not scene.pointing:
            above, room = len(top) + room - 1, 1
            top = [*top[: max(above - len(notice), 1)], *notice][:above]
        notice = []
    news = [cheer] if (cheer := pictures.cheer(scene, width)) else wrapped(news, width)
    below = [*(notice or news), *paragraphs(scene.tips, width, "dim")][:room]
    return [*top, *middle, *below, *[Text()] * (min(room, 2) - len(below))]


def _card(scene: Scene, width: int, height: int) -> list[Text]:
    game, marked = scene.game, {}
    if isinstance(game.last, Scored) and game.before:
        marked[Cell(game.before.seat, game.last.box)] = Text(game.last.points, "mark")
    if scene.tumble is not None:
        marked = {Cell(game.seat, box): Text("·", "dim") for box in game.card.open_boxes}
    chosen = scene.cell
    if chosen:
        marked[chosen] = _boxed(game.cards[chosen.seat][chosen.box])
    for seat, after in enumerate(scene.after.cards if scene.after else ()):
        for box in game.rules.boxes:
            if (points := after[box]) != game.cards[seat][box]:
                chosen = Cell(seat, box)
                marked[chosen] = _boxed(points)
    return card(game, width, playing=True, height=height, chosen=chosen and chosen.box, cells=marked)


def _boxed(points: int | None) -> Text:
    return Text("[  ]" if points is None else f"[{points}]", "bad" if points == 0 else "chosen")


def _short_status(game: Game, width: int) -> Text:
    if game.over:
        return status(game)
    facts = _(
        "round {round} throw {throw} jokers {jokers}",
        round=game.round, throw=game.throws + game.throw_due, jokers=game.card.jokers,
    )  # fmt: skip
    return Text(game.player, "mark").cut(max(width - len(facts) - 2, 4)) + ": " + facts


def _latest_turns(game: Game, width: int, height: int) -> list[Text]:
    """As many whole turns as fit, the newest last."""
    lines: list[Text] = []
    for (round, seat), steps in groupby(reversed(game.steps()), lambda step: (step[0].round, step[0].seat)):
        if (round, seat) == (game.round, game.seat):
            continue
        games = [after for _before, after in steps][::-1]
        told = turn_told(Text(game.names[seat], "bold") + ":", games, width, 2)
        if len(told) + len(lines) >= height:
            break
        lines = told + lines
    return [Text(), *lines] if lines else []
