"""The part of `decide` that judges a choice after a throw: a hold, a joker or a box."""

from typing import Protocol, assert_never

from . import refusals
from .card import Card
from .dice import holds, missing
from .events import Held, JokerUsed, Scored
from .moves import Choice, Hold, Roll, Score, UseJoker
from .refusals import Refusal
from .rules import DICE, FACES, THROWS, Box, Dice


class TurnState(Protocol):
    """What a choice depends on. A `Game` has it, and so has a position that is described without a log."""

    @property
    def card(self) -> Card: ...

    @property
    def dice(self) -> Dice: ...

    @property
    def throws(self) -> int: ...

    @property
    def throw_due(self) -> bool: ...

    @property
    def joker_used(self) -> bool: ...


def choose(turn: TurnState, player: str, move: Choice) -> Held | JokerUsed | Scored | Refusal:
    match move:
        case Hold():
            return _hold(turn, player, move.dice)
        case Score():
            return _score(turn, player, move.box)
        case Roll():
            return _hold(turn, player, ())
        case UseJoker():
            return _use_joker(turn, player, move.face, move.to)
        case _:
            assert_never(move)


def choices(turn: TurnState) -> list[Choice]:
    """The legal moves after a throw or a joker."""
    return [move for move in candidates(turn) if not isinstance(choose(turn, "", move), Refusal)]


def candidates(turn: TurnState) -> list[Choice]:
    """Every choice that could be legal with the dice on the table."""
    kept = [Hold(held) for held in holds(turn.dice) if held]
    jokers = [UseJoker(face, to) for face in sorted(set(turn.dice)) for to in FACES]
    return [Roll(), *kept, *jokers, *map(Score, turn.card.open_boxes)]


def refuse_joker(turn: TurnState, player: str) -> Refusal | None:
    if turn.joker_used:
        return refusals.SecondJoker()
    return None if turn.card.jokers else refusals.NoJokerLeft(player)


def refuse_box(card: Card, box: Box) -> Refusal | None:
    if (place := card.rules.places.get(box)) is None:
        return refusals.NoSuchBox(box, card.rules)
    return None if (filled := card.boxes[place]) is None else refusals.BoxFilled(box, filled)


def refuse_dice(dice: Dice) -> Refusal | None:
    """Refuse anything but five faces from 1 to 6."""
    return _refuse_faces(dice) if len(dice) == DICE else refusals.NotFiveDice(len(dice))


def scored(turn: TurnState, player: str, box: Box) -> Scored:
    """What the dice on the table earn in an open box."""
    card, dice = turn.card, turn.dice
    return Scored(player, box, card.points_for(box, dice), card.extra_for(box, dice) or None)


def _hold(turn: TurnState, player: str, dice: Dice) -> Held | Refusal:
    if turn.throw_due:
        return refusals.ThrowFirst()
    if turn.throws == THROWS:
        return refusals.NoThrowLeft()
    if len(dice) >= DICE:
        return refusals.NothingToThrow()
    return _refuse_missing(dice, turn.dice) or Held(player, tuple(sorted(dice)))


def _use_joker(turn: TurnState, player: str, face: int, to: int) -> JokerUsed | Refusal:
    if refusal := refuse_joker(turn, player):
        return refusal
    if turn.throw_due:
        return refusals.ThrowFirst()
    if turn.throws < THROWS:
        return refusals.JokerTooEarly(turn.throws)
    if face == to:
        return refusals.JokerChangesNothing()
    return _refuse_missing((face,), turn.dice) or _refuse_faces((to,)) or JokerUsed(player, face, to)


def _score(turn: TurnState, player: str, box: Box) -> Scored | Refusal:
    if turn.throw_due:
        return refusals.ThrowFirst()
    return refuse_box(turn.card, box) or scored(turn, player, box)


def _refuse_missing(wanted: Dice, dice: Dice) -> Refusal | None:
    face = missing(wanted, dice)
    if face is None:
        return None
    return _refuse_faces(wanted) or refusals.FaceMissing(face, dice)


def _refuse_faces(dice: Dice) -> Refusal | None:
    return next((refusals.NoSuchFace(face) for face in dice if face not in FACES), None)
