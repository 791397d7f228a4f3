"""The part of `decide` that judges what is written on a score pad."""

from typing import assert_never

import msgspec

from . import refusals
from .canonical import canonical
from .events import LONGEST_NAME, Corrected, DiceNoted, JokerNoted, Name, PadEvent, Renamed, Scored
from .moves import (
    Choice,
    Correct,
    EnterDice,
    EnterPoints,
    Hold,
    NoteJoker,
    PadMove,
    Rename,
    Roll,
    Score,
    UseJoker,
)
from .refusals import Refusal
from .rules import Box
from .state import Game
from .turn import refuse_box, refuse_dice, refuse_joker


def write(game: Game, move: Choice | EnterDice | PadMove) -> Scored | PadEvent | Refusal:
    match move:
        case EnterPoints():
            return refuse_box(game.card, move.box) or _enter_points(game, move.box, move.points)
        case Score():
            return refuse_box(game.card, move.box) or _work_out_points(game, move.box)
        case EnterDice():
            return refuse_dice(move.dice) or DiceNoted(game.player, tuple(sorted(move.dice)))
        case NoteJoker():
            return refuse_joker(game, game.player) or JokerNoted(game.player)
        case Correct():
            return _refuse_unknown(game, move.player) or _correct(game, move)
        case Rename():
            return _refuse_unknown(game, move.player) or _rename(game, move)
        case Roll() | Hold() | UseJoker():
            return refusals.PadHasNoThrows()
        case _:
            assert_never(move)


def candidates(game: Game) -> list[PadMove]:
    """Every joker and score that could be legal on a pad."""
    possible = game.rules.possible_points
    return [
        NoteJoker(),
        *(EnterPoints(box, value) for box in game.card.open_boxes for value in possible(box)),
    ]


def _enter_points(game: Game, box: Box, value: int) -> Scored | Refusal:
    if game.dice and value != (due := game.card.points_for(box, game.dice)):
        return refusals.OtherPoints(box, value, game.dice, due)
    return _refuse_points(game, box, value) or Scored(game.player, box, value)


def _work_out_points(game: Game, box: Box) -> Scored | Refusal:
    """Score the noted dice. Without any, a box with fixed points, such as Full house, gets those."""
    if game.dice:
        return Scored(game.player, box, game.card.points_for(box, game.dice))
    score = game.rules.fixed_points(box)
    return refusals.PointsNeeded(box) if score is None else Scored(game.player, box, score)


def _correct(game: Game, move: Correct) -> Corrected | Refusal:
    card = game.cards[game.names.index(move.player)]
    if card[move.box] is None:
        return refusals.BoxOpen(move.player, move.box)
    if move.to is None and card[move.box] == move.points:
        return refusals.NothingToCorrect()
    if move.to is not None and (refusal := refuse_box(card, move.to)):
        return refusal
    corrected = Corrected(move.player, move.box, move.points, move.to)
    return _refuse_points(game, move.to or move.box, move.points) or corrected


def _rename(game: Game, move: Rename) -> Renamed | Refusal:
    if move.to == move.player:
        return refusals.NothingToCorrect()
    if not _is_name(move.to):
        return refusals.NotAName(LONGEST_NAME)
    # A name on the first line stays reserved for its seat, so that it never points to another card.
    for names in game.start.names, game.names:
        if move.to in names and names.index(move.to) != game.names.index(move.player):
            return refusals.NameTaken(move.to)
    return Renamed(move.player, move.to)


def _is_name(text: str) -> bool:
    """Whether a log can hold this name."""
    try:
        msgspec.json.decode(canonical(text), type=Name)
    except ValueError:
        return False
    return True


def _refuse_points(game: Game, box: Box, value: int) -> Refusal | None:
    possible = game.rules.possible_points(box)
    if value in possible:
        return None
    below, above = [each for each in possible if each < value], [each for each in possible if each > value]
    return refusals.ImpossiblePoints(box, value, (*below[-1:], *above[:1]))


def _refuse_unknown(game: Game, player: str) -> Refusal | None:
    return None if player in game.names else refusals.NoSuchPlayer(player)
