"""Dice with pips, buttons and stars."""

from collections.abc import Sequence
from random import Random

from knobeln_cli.views.base.language import _, title
from knobeln_cli.views.base.text import Style, Text, joined
from knobeln_cli.views.game.dice import PIPS, Die
from knobeln_cli.views.game.scores import outcome
from knobeln_events import Box, Game, JokerUsed, Rolled, Scored, Written
from knobeln_events.game.rules import DICE, FACES

from .scene import Button, Place, Scene

_GLITTER: tuple[Style, ...] = ("gold", "good", "mark")


def dice(scene: Scene, width: int) -> list[Text]:
    """Six rows: the dice side by side, as large as the width allows, with each face and mark below."""
    size = 9 if width >= 9 * DICE else 7
    pictures = [
        [row.clickable(Place(at)) for row in _die(scene, at, die, size)] for at, die in enumerate(scene.dice)
    ]
    return [joined(row) for row in zip(*pictures, strict=True)]


def buttons(offered: Sequence[Button], width: int) -> list[Text]:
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


def cheer(scene: Scene, width: int) -> Text | None:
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
