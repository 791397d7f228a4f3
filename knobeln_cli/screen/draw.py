"""The picture of a game on one screen, and the things in it that can be clicked.

The card and the dice stay where they are while someone points, so that a second click hits the same thing.
"""

import os
import time
from collections.abc import Sequence
from itertools import groupby
from random import Random
from typing import NamedTuple

from msgspec import Struct

from knobeln_cli.language import _, title
from knobeln_cli.play.console import Notice
from knobeln_cli.text import Style, Text, as_text, beside, joined, paragraphs
from knobeln_cli.wording.card import PIPS, Cell, Die, card
from knobeln_cli.wording.story import happened, outcome, status, turn_parts, turn_told
from knobeln_events import Box, Game, JokerUsed, Rolled, Scored, Written
from knobeln_events.game.rules import DICE, FACES

FRAME = 0.07  # seconds
_TUMBLE = 5  # frames
_SPARKLE = 14  # frames
_GLITTER: tuple[Style, ...] = ("gold", "good", "mark")

_PANEL = 35  # columns, for five dice of the smaller size
_PANEL_ROWS = 18  # at least, also beside a short card
_WIDE = 76  # columns, from which the dice stand beside the card


class DieAt(NamedTuple):
    """A die, by its place from the left."""

    at: int


class Button(NamedTuple):
    label: str
    line: str  # what a click enters; empty for the line that is there


class Points(NamedTuple):
    """One of the scores that a pad's box can have."""

    value: int


class Scene(Struct, kw_only=True):
    game: Game
    dice: Sequence[Die] = ()
    tips: Sequence[str] = ()
    notice: Sequence[Notice] = ()
    buttons: Sequence[Button] = ()

    die: int | None = None  # the place that is pointed at
    cell: Cell | None = None  # the one that is pointed at
    points: Sequence[int] = ()  # on offer for that cell

    preview: Text | None = None  # what the line would do
    after: Game | None = None  # the cards as the line would leave them

    tumble: int | None = None  # the frame, while a throw is in the air
    sparkle: int | None = None  # the frame, while something is celebrated

    @property
    def pointing(self) -> bool:
        return self.preview is not None or self.cell is not None or self.die is not None


def layout(scene: Scene, width: int, height: int) -> list[Text]:
    """The rows above the prompt. The last of them says what Enter would do."""
    arrange = _pad if scene.game.source.pad else _narrow if width < _WIDE else _wide
    rows = arrange(scene, width, height)
    if scene.preview:
        preview = scene.preview.wrap(width)
        rows = [*rows[: min(len(rows) - 1, height - len(preview))], *preview]
    return rows


def wrapped(notice: Sequence[Notice], width: int) -> list[Text]:
    lines = (line for part in notice for line in (part(width) if callable(part) else [part]))
    return [row for line in lines for row in as_text(line).wrap(width)]


def _wide(scene: Scene, width: int, height: int) -> list[Text]:
    left = _card(scene, width - _PANEL - 2, height - 2)
    room = width - left[0].width - 2
    panel = [*_dice(scene, room), *_buttons(scene.buttons, room), Text()]
    below = wrapped(scene.notice, width)
    if len(left) + len(below) > height - 2:
        panel, below = [*panel[:-1], *wrapped(scene.notice, room)], []
    else:
        tips = (Text(tip, "dim" if at else "") for at, tip in enumerate(scene.tips))
        panel += [row for tip in tips for row in tip.wrap(room, 2)]
        panel += _latest_turns(scene.game, room, max(len(left), _PANEL_ROWS) - len(panel))
    rows = beside(left, panel[: height - 2 - len(below)])
    return [status(scene.game), *rows, *below, _cheer(scene, width) or Text()]


def _narrow(scene: Scene, width: int, height: int) -> list[Text]:
    game, rows = scene.game, _card(scene, width, height - 7)
    dice = _dice(scene, width)
    spare = height - len(rows) - 2 - max(len(wrapped(scene.notice, width)) * (not scene.pointing), 1)
    dice = dice if spare > 6 else [*dice[1:4], dice[5]] if spare > 3 else dice[5:]
    middle = [_short_status(game, width), *dice, *_buttons(scene.buttons, width)[:1]]
    news = []
    if not game.throws and game.before and not game.finished:
        news = [Text(f"{game.before.player}: {text}") for text, _style in turn_parts([game])]
    return _stacked(scene, rows, middle, news, width, height)


def _pad(scene: Scene, width: int, height: int) -> list[Text]:
    game = scene.game
    rows = [status(game), *_card(scene, width, height - 4, ranks=True)]
    if scene.points:
        offer = joined((Text(value, "mark", Points(value)) for value in scene.points), " ").wrap(width)
        middle = [*_buttons(scene.buttons, width)[:1], *offer, Text()]
        return [*rows[: height - len(middle)], *middle]
    news = [Text(happened(game.last, game.before, game))] if game.before else []
    return _stacked(scene, rows, _buttons(scene.buttons, width)[:1], news, width, height)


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
    news = [cheer] if (cheer := _cheer(scene, width)) else wrapped(news, width)
    below = [*(notice or news), *paragraphs(scene.tips, width, "dim")][:room]
    return [*top, *middle, *below, *[Text()] * (min(room, 2) - len(below))]


def _card(scene: Scene, width: int, height: int, *, ranks: bool = False) -> list[Text]:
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
    return card(
        game, width, playing=True, ranks=ranks, height=height, chosen=chosen and chosen.box, cells=marked
    )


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


def _dice(scene: Scene, width: int) -> list[Text]:
    """Six rows: the dice side by side, as large as the width allows, with each face and mark below."""
    size = 9 if width >= 9 * DICE else 7
    pictures = [
        [row.clickable(DieAt(at)) for row in _die(scene, at, die, size)] for at, die in enumerate(scene.dice)
    ]
    return [joined(row) for row in zip(*pictures, strict=True)]


def _buttons(offered: Sequence[Button], width: int) -> list[Text]:
    rows = [Text()]
    for button in offered:
        text = Text(f"[{button.label}]", "bold" if button.line else "mark", button) + " "
        if rows[-1].width + text.width > width + 1:
            rows.append(Text())
        rows[-1] += text
    return rows


def feat(game: Game) -> str:
    """What the latest event did that deserves a cheer, if anything."""
    last = game.last
    if game.finished:
        return outcome(game)
    if isinstance(last, Rolled | JokerUsed) and len(set(game.dice)) == 1:
        return f"{title(Box.YATZY)}!"
    if not isinstance(last, Scored | Written) or not game.before:
        return ""
    old, new = game.before.card_of(last.player), game.card_of(last.player)
    if new.bonus > old.bonus:
        return _("Bonus for {player}: {points} points!", player=last.player, points=new.bonus)
    if new.extra > old.extra:
        return _("{points} extra points for {player}!", player=last.player, points=new.extra - old.extra)
    if last.box == Box.YATZY and last.points:
        return _("{box} for {player}!", player=last.player, box=last.box)
    return ""


def _cheer(scene: Scene, width: int) -> Text | None:
    """The feat between stars, which spread out and glitter while it is celebrated."""
    if scene.tumble is not None or not (words := feat(scene.game)):
        return None
    text, frame = Text(f" {words} ", "gold"), scene.sparkle or 0
    count = max(min(2 * frame + 1, (width - text.width) // 2), 1)
    stars = [Text("★", _GLITTER[(at - frame) % len(_GLITTER)]) for at in range(count)]
    return Text("★", "gold") + text + joined(stars, " ")


def _die(scene: Scene, at: int, die: Die, width: int) -> list[Text]:
    face, label = die.face, f"{die.face} {die.mark}".strip() if die.face else ""
    style: Style = "mark" if die.mark else "bold" if die.face else "dim"
    if scene.tumble is not None and not die.mark:
        face, label, style = Random(scene.tumble * DICE + at).choice(FACES), "", ""
    elif scene.sparkle is not None and die.face:
        style = _GLITTER[(at + scene.sparkle) % len(_GLITTER)]

    top, side, bottom = ("╔═╗", "║", "╚═╝") if die.mark else ("╭─╮", "│", "╰─╯")
    pips = ["●" if place in PIPS[face] else " " for place in range(9)]
    rows = [side + " ".join(pips[row : row + 3]).center(width - 2) + side for row in (0, 3, 6)]
    first, last = (edge[0] + edge[1] * (width - 2) + edge[2] for edge in (top, bottom))

    label = label if len(label) < width else die.mark
    below = Text(f"▸{label}", "chosen") if at == scene.die else Text(f" {label}", "mark" if die.mark else "")
    return [*(Text(row, style) for row in (first, *rows, last)), below.cut(width).centre(width)]


class Animation:
    def __init__(self) -> None:
        self._steps: int | None = None  # of the game that was shown last
        self._began = 0.0
        self._tumble = self._sparkle = 0  # frames

    def follow(self, game: Game) -> None:
        """Start if the game has gone forward. An undo or a resumed game is shown at rest."""
        earlier, self._steps = self._steps, len(game.steps())
        if self._steps == earlier:
            return
        self.stop()
        if earlier is not None and self._steps > earlier and not os.environ.get("KNOBELN_NO_MOTION"):
            self._began = time.monotonic()
            self._tumble = _TUMBLE if isinstance(game.last, Rolled) and not game.source.typed else 0
            self._sparkle = _SPARKLE if feat(game) else 0

    def stop(self) -> None:
        self._tumble = self._sparkle = 0

    @property
    def seconds_left(self) -> float:
        return max(self._began + (self._tumble + self._sparkle) * FRAME - time.monotonic(), 0)

    @property
    def running(self) -> bool:
        return self.seconds_left > 0

    def frames(self) -> tuple[int | None, int | None]:
        """Of the tumble and of the sparkle after it. None for what is not under way."""
        frame = int((time.monotonic() - self._began) / FRAME)
        later = frame - self._tumble
        return frame if later < 0 else None, later if 0 <= later < self._sparkle else None
