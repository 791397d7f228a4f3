"""The rulebook. Playing, resuming, verifying and checking a remote player all ask `decide`."""

from typing import assert_never

from . import pad, refusals, throws
from .events import Event, GameEnded, GameStarted, Held, Resigned, TakenBack
from .moves import (
    Correct,
    End,
    EnterDice,
    EnterPoints,
    Hold,
    Move,
    NoteJoker,
    Rename,
    Resign,
    Roll,
    Score,
    Undo,
    UseJoker,
)
from .refusals import Refusal
from .state import Game
from .turn import candidates, choose


def decide(game: Game, move: Move) -> Event | Refusal:
    """The one event that a move causes, or why the move is not allowed."""
    if game.over and not _may_follow_last_turn(game, move):
        return refusals.GameOver()
    match move:
        case Roll() if game.throw_due:
            return throws.roll(game, move.shares)
        case Hold() | Score() | Roll() | UseJoker():
            return pad.write(game, move) if game.source.pad else choose(game, game.player, move)
        case EnterDice():
            return pad.write(game, move) if game.source.pad else throws.enter_dice(game, move.dice)
        case EnterPoints() | NoteJoker() | Correct() | Rename():
            return pad.write(game, move) if game.source.pad else refusals.NotAPad()
        case Resign():
            return refusals.ThrowFirst() if isinstance(game.last, Held) else Resigned(2, game.player)
        case Undo():
            return _undo(game)
        case End():
            return GameEnded(game.totals, game.winners) if game.over else refusals.GameNotOver()
        case _:
            assert_never(move)


def due(game: Game) -> Move | None:
    """The move that follows by itself: a seeded throw after a hold, or the end after the last turn.

    A pad's end is never due, so that its last box can still be corrected.
    """
    if isinstance(game.last, Held) and game.source.seeded:
        return Roll()
    if game.over and not game.finished and not game.source.pad:
        return End()
    return None


def allowed(game: Game, move: Move) -> bool:
    return not isinstance(decide(game, move), Refusal)


def legal_moves(game: Game) -> list[Move]:
    """The rolls, holds, jokers and boxes that are allowed. Typed dice, undo and the like are left out."""
    moves = pad.candidates() if game.source.pad else candidates(game.dice)
    return [move for move in moves if allowed(game, move)]


def _may_follow_last_turn(game: Game, move: Move) -> bool:
    correcting = game.source.pad and isinstance(move, Correct | Rename | Undo)
    return not game.finished and (isinstance(move, End) or correcting)


def _undo(game: Game) -> TakenBack | Refusal:
    if not game.source.can_take_back:
        return refusals.LiveMovesStand()
    if isinstance(game.last, GameStarted | GameEnded):
        return refusals.NothingToTakeBack()
    if not isinstance(game.last, game.source.can_take_back):
        return refusals.ThrowStands()
    return TakenBack(game.last.player)
