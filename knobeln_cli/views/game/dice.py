"""The five dice in their places, and dice as digits."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from msgspec import Struct

from knobeln_cli.views.base.language import _
from knobeln_events import Event, Game, Held, JokerUsed, Rolled
from knobeln_events.game.dice import spaced, without
from knobeln_events.game.rules import DICE, Dice

# Which of a face's three by three places have a pip. Face 0 is a die not yet thrown.
PIPS = ((), (4,), (2, 6), (2, 4, 6), (0, 2, 6, 8), (0, 2, 4, 6, 8), (0, 2, 3, 5, 6, 8))

# A log knows faces only. Which of two sixes a person pointed at is kept apart, for each `moment`.
Pointed = Mapping[object, Sequence[int]]


class Die(Struct, frozen=True):
    face: int
    mark: str = ""  # why it stands out


def moment(game: Game) -> object:
    return game.round, game.seat, game.throws, game.throw_due, game.joker_used


def dice_shown(game: Game, pointed: Pointed | None = None) -> list[Die]:
    """Held dice keep their places through a turn, and new ones fill the gaps. Those to throw are blank."""
    if game.before is None or not isinstance(game.last, Rolled | Held | JokerUsed):
        return list(map(Die, game.dice or (0,) * DICE))
    dice = dice_shown(game.before, pointed)
    if isinstance(game.last, Rolled):
        thrown = iter(without(game.dice, game.held))
        return [die if die.face else Die(next(thrown)) for die in dice]
    dice = with_choice(dice, game.last, (pointed or {}).get(moment(game.before), ()))
    return [die if die.mark or not game.throw_due else Die(0) for die in dice]


def with_choice(dice: Sequence[Die], event: Event, pointed: Sequence[int]) -> list[Die]:
    """The dice with a hold or a joker marked. Of equal faces it takes those pointed at, then those held."""
    shown = [Die(die.face) for die in dice]
    places = sorted(range(DICE), key=lambda at: (at not in pointed, not dice[at].mark))

    def mark(face: int, die: Die) -> None:
        shown[next(at for at in places if shown[at] == Die(face))] = die

    if isinstance(event, JokerUsed):
        mark(event.face, Die(event.to, _("joker")))
    elif isinstance(event, Held):
        for face in event.dice:
            mark(face, Die(face, _("held")))
    return shown


def held_marks(dice: Dice, held: Dice) -> list[tuple[int, bool]]:
    """Each face of a throw, and whether it is kept."""
    return [(face, dice[:at].count(face) < held.count(face)) for at, face in enumerate(dice)]


def with_held(dice: Dice, held: Dice) -> str:
    """A throw with the dice kept from it in brackets: 1 [2 2] 4 6."""
    marked = held_marks(dice, held)
    runs = [(kept, tuple(face for face, _kept in run)) for kept, run in groupby(marked, lambda die: die[1])]
    return " ".join(f"[{spaced(faces)}]" if kept else spaced(faces) for kept, faces in runs)
