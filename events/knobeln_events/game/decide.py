"""The rulebook. Playing, resuming, verifying and checking a remote player all ask `decide`."""

from typing import assert_never

from . import refusals
from .dice import holds, missing, throw
from .events import Event, GameEnded, Held, JokerUsed, Rolled, Scored, TakenBack
from .moves import End, EnterDice, Hold, Move, Roll, Score, Undo, UseJoker
from .refusals import Refusal
from .rules import BOXES, DICE, FACES, THROWS, Box, Dice, points
from .shares import follows
from .state import Game


def decide(game: Game, move: Move) -> Event | Refusal:
    """The one event that a move causes, or why the move is not allowed."""
    if game.over:
        closing = isinstance(move, End) and not game.finished
        return GameEnded(game.totals, game.winners) if closing else refusals.GameOver()
    match move:
        case Roll():
            return _throw(game, move.shares) if game.throw_due else _hold(game, ())
        case Hold():
            return _hold(game, move.dice)
        case Score():
            return _score(game, move.box)
        case UseJoker():
            return _use_joker(game, move.face, move.to)
        case EnterDice():
            return _enter_dice(game, move.dice)
        case Undo():
            return _undo(game)
        case End():
            return refusals.GameNotOver()
        case _:
            assert_never(move)


def due(game: Game) -> Move | None:
    """The move that follows by itself: a seed's throw after a hold, or the end after the last box."""
    if isinstance(game.last, Held) and game.start.dice_source == "seed":
        return Roll()
    if game.over and not game.finished:
        return End()
    return None


def allowed(game: Game, move: Move) -> bool:
    return not isinstance(decide(game, move), Refusal)


def legal_moves(game: Game) -> list[Move]:
    """Every way to play on: rolls, holds, jokers and boxes. Real dice and take-backs are not choices."""
    moves: list[Move] = [Roll()]
    moves += [Hold(held) for held in holds(game.dice) if held]
    moves += [UseJoker(face, to) for face in sorted(set(game.dice)) for to in FACES]
    moves += [Score(box) for box in BOXES]
    return [move for move in moves if allowed(game, move)]


def refuse_throw(game: Game, dice: Dice) -> Refusal | None:
    """Why no throw could leave these dice on the table now, wherever the dice come from."""
    if not game.throw_due:
        return refusals.NoThrowLeft() if game.throws == THROWS else refusals.HoldFirst()
    if missing(game.held, dice):
        return refusals.HeldDiceLost(game.held, dice)
    return None


def _throw(game: Game, shares: tuple[str, ...] | None) -> Rolled | Refusal:
    seat, number = game.seat + 1, game.throws + 1
    if game.start.seed is not None:
        return Rolled(game.player, throw(game.held, game.start.seed, seat, game.round, number))
    if game.shares is None:
        return refusals.RealDiceNeeded()
    if shares is None or len(shares) != len(game.shares):
        return refusals.SharesNeeded()
    for player, share, previous in zip(game.start.players, shares, game.shares, strict=True):
        if not follows(share, previous):
            return refusals.WrongShare(player.name)
    return Rolled(game.player, throw(game.held, shares, seat, game.round, number), shares)


def _enter_dice(game: Game, dice: Dice) -> Rolled | Refusal:
    if game.start.dice_source != "table":
        return refusals.NotRealDice()
    if len(dice) != DICE:
        return refusals.NotFiveDice(len(dice))
    return _refuse_faces(dice) or refuse_throw(game, dice) or Rolled(game.player, tuple(sorted(dice)))


def _hold(game: Game, dice: Dice) -> Held | Refusal:
    if game.throw_due:
        return refusals.ThrowFirst()
    if game.throws == THROWS:
        return refusals.NoThrowLeft()
    if len(dice) >= DICE:
        return refusals.NothingToThrow()
    return _refuse_absent(game, dice) or Held(game.player, tuple(sorted(dice)))


def _use_joker(game: Game, face: int, to: int) -> JokerUsed | Refusal:
    if isinstance(game.last, JokerUsed):
        return refusals.SecondJoker()
    if game.card.jokers == 0:
        return refusals.NoJokerLeft(game.player)
    if game.throw_due:
        return refusals.ThrowFirst()
    if game.throws < THROWS:
        return refusals.JokerTooEarly(game.throws)
    if face == to:
        return refusals.JokerChangesNothing()
    return _refuse_absent(game, (face,)) or _refuse_faces((to,)) or JokerUsed(game.player, face, to)


def _score(game: Game, box: Box) -> Scored | Refusal:
    if game.throw_due:
        return refusals.ThrowFirst()
    if (filled := game.card[box]) is not None:
        return refusals.BoxFilled(box, filled)
    return Scored(game.player, box, points(box, game.dice))


def _undo(game: Game) -> TakenBack | Refusal:
    if game.live:
        return refusals.LiveMovesStand()
    if game.before is None:
        return refusals.NothingToTakeBack()
    # Only typed dice can be a slip. Undoing a seed's throw would be choosing with hindsight.
    if game.start.dice_source == "seed" and isinstance(game.last, Rolled | Held):
        return refusals.ThrowStands()
    return TakenBack(game.before.player)


def _refuse_absent(game: Game, wanted: Dice) -> Refusal | None:
    face = missing(wanted, game.dice)
    if face is None:
        return None
    return _refuse_faces(wanted) or refusals.FaceMissing(face, game.dice)


def _refuse_faces(dice: Dice) -> Refusal | None:
    return next((refusals.NoSuchFace(face) for face in dice if face not in FACES), None)
