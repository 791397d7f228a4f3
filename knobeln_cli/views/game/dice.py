"""Dice with pips, and dice as digits."""

from itertools import groupby

from msgspec import Struct

from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text, joined
from knobeln_events import Game, Held, JokerUsed
from knobeln_events.game.dice import spaced, without
from knobeln_events.game.rules import DICE, Dice

# Which of a face's three by three places have a pip. Face 0 is a die not yet thrown.
PIPS = ((), (4,), (2, 6), (2, 4, 6), (0, 2, 6, 8), (0, 2, 4, 6, 8), (0, 2, 3, 5, 6, 8))


class Die(Struct, frozen=True):
    face: int
    mark: str = ""  # why it stands out


def dice_shown(game: Game) -> list[Die]:
    """The five dice, in ascending order. While a throw is due, those not held are blank."""
    if isinstance(game.last, JokerUsed):
        turned = game.dice.index(game.last.to)
        return [Die(face, _("joker") if at == turned else "") for at, face in enumerate(game.dice)]
    waiting = isinstance(game.last, Held) or not game.dice
    others = (0,) * (DICE - len(game.held)) if waiting else without(game.dice, game.held)
    dice = [*(Die(face, _("held")) for face in game.held), *map(Die, others)]
    return dice if waiting else sorted(dice, key=lambda die: die.face)


def drawn(dice: list[Die], width: int) -> list[Text]:
    """The dice side by side, as large as the width allows, with each face and mark below."""
    pictures = [_framed(die, 9 if width >= 9 * DICE else 7) for die in dice]
    return [joined(row) for row in zip(*pictures, strict=True)]


def drawn_small(dice: list[Die]) -> list[Text]:
    """Without tops and bottoms, where rows are scarce."""
    pictures = [_framed(die, 7) for die in dice]
    return [joined(row) for at, row in enumerate(zip(*pictures, strict=True)) if at not in (0, 4)]


def _framed(die: Die, width: int) -> list[Text]:
    pips = ["●" if place in PIPS[die.face] else " " for place in range(9)]
    sides = ["│" + " ".join(pips[at : at + 3]).center(width - 2) + "│" for at in (0, 3, 6)]
    rows = ["╭" + "─" * (width - 2) + "╮", *sides, "╰" + "─" * (width - 2) + "╯"]
    label = f"{die.face} {die.mark}".strip() if die.face else ""
    if len(label) >= width:
        label = die.mark
    lines = [Text(row, "mark" if die.mark else "bold" if die.face else "dim") for row in rows]
    return [*lines, Text(label, "mark" if die.mark else "").cut(width).centre(width)]


def held_marks(dice: Dice, held: Dice) -> list[tuple[int, bool]]:
    """Each face of a throw, and whether it is kept."""
    return [(face, dice[:at].count(face) < held.count(face)) for at, face in enumerate(dice)]


def with_held(dice: Dice, held: Dice) -> str:
    """A throw with the dice kept from it in brackets: 1 [2 2] 4 6."""
    marked = held_marks(dice, held)
    runs = [(kept, tuple(face for face, _kept in run)) for kept, run in groupby(marked, lambda die: die[1])]
    return " ".join(f"[{spaced(faces)}]" if kept else spaced(faces) for kept, faces in runs)
