"""The rulebook. Playing, resuming, verifying and checking a remote player all ask `decide`."""

from typing import assert_never

from . import refusals
from .dice import holds, missing, throw
from .events import Event, GameEnded, GameStarted, Held, JokerUsed, Rolled, Scored, TakenBack
from .moves import Choice, End, EnterDice, Hold, Move, Roll, Score, Undo, UseJoker
from .refusals import Refusal
from .rules import BOXES, DICE, FACES, THROWS, Box, Dice, points
from .shares import follows
from .state import Game
from .turn import TurnState


def decide(game: Game, move: Move) -> Event | Refusal:
    """The one event that a move causes, or why the move is not allowed."""
    if game.over:
        closing = isinstance(move, End) and not game.finished
        return GameEnded(game.totals, game.winners) if closing else refusals.GameOver()
    match move:
        case Roll() if game.throw_due:
            return _throw(game, move.shares)
        case Roll() | Hold() | UseJoker() | Score():
            return _choose(game, game.player, move)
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
    if isinstance(game.last, Held) and game.source.seeded:
        return Roll()
    if game.over and not game.finished:
        return End()
    return None


def allowed(game: Game, move: Move) -> bool:
    return not isinstance(decide(game, move), Refusal)


def legal_moves(game: Game) -> list[Move]:
    """Every way to play on: rolls, holds, jokers and boxes. Real dice and take-backs are not choices."""
    return [move for move in _candidates(game.dice) if allowed(game, move)]


def choices(turn: TurnState) -> list[Choice]:
    """The legal moves after a throw or a joker, by the same checks that `decide` makes."""
    return [move for move in _candidates(turn.dice) if not isinstance(_choose(turn, "", move), Refusal)]


def _candidates(dice: Dice) -> list[Choice]:
    kept = [Hold(held) for held in holds(dice) if held]
    jokers = [UseJoker(face, to) for face in sorted(set(dice)) for to in FACES]
    return [Roll(), *kept, *jokers, *map(Score, BOXES)]


def refuse_throw(game: Game, dice: Dice) -> Refusal | None:
    """Why no throw could leave these dice on the table now, wherever the dice come from."""
    if not game.throw_due:
        return refusals.NoThrowLeft() if game.throws == THROWS else refusals.HoldFirst()
    if missing(game.held, dice):
        return refusals.HeldDiceLost(game.held, dice)
    return None


def _throw(game: Game, shares: tuple[str, ...] | None) -> Rolled | Refusal:
    seat, number = game.seat + 1, game.throws + 1
    if game.source.typed:
        return refusals.RealDiceNeeded()
    if game.source.seeded:
        return Rolled(game.player, throw(game.held, str(game.start.seed), seat, game.round, number))
    if shares is None or len(shares) != len(game.shares):
        return refusals.SharesNeeded()
    for player, share, previous in zip(game.start.players, shares, game.shares, strict=True):
        if not follows(share, previous):
            return refusals.WrongShare(player.name)
    return Rolled(game.player, throw(game.held, shares, seat, game.round, number), shares)


def _enter_dice(game: Game, dice: Dice) -> Rolled | Refusal:
    if not game.source.typed:
        return refusals.NotRealDice()
    if len(dice) != DICE:
        return refusals.NotFiveDice(len(dice))
    return _refuse_faces(dice) or refuse_throw(game, dice) or Rolled(game.player, tuple(sorted(dice)))


def _choose(turn: TurnState, player: str, move: Choice) -> Held | JokerUsed | Scored | Refusal:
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


def _hold(turn: TurnState, player: str, dice: Dice) -> Held | Refusal:
    if turn.throw_due:
        return refusals.ThrowFirst()
    if turn.throws == THROWS:
        return refusals.NoThrowLeft()
    if len(dice) >= DICE:
        return refusals.NothingToThrow()
    return _refuse_absent(dice, turn.dice) or Held(player, tuple(sorted(dice)))


def _use_joker(turn: TurnState, player: str, face: int, to: int) -> JokerUsed | Refusal:
    if turn.joker_used:
        return refusals.SecondJoker()
    if turn.card.jokers == 0:
        return refusals.NoJokerLeft(player)
    if turn.throw_due:
        return refusals.ThrowFirst()
    if turn.throws < THROWS:
        return refusals.JokerTooEarly(turn.throws)
    if face == to:
        return refusals.JokerChangesNothing()
    return _refuse_absent((face,), turn.dice) or _refuse_faces((to,)) or JokerUsed(player, face, to)


def _score(turn: TurnState, player: str, box: Box) -> Scored | Refusal:
    if turn.throw_due:
        return refusals.ThrowFirst()
    if (filled := turn.card[box]) is not None:
        return refusals.BoxFilled(box, filled)
    return Scored(player, box, points(box, turn.dice))


def _undo(game: Game) -> TakenBack | Refusal:
    if not game.source.can_take_back:
        return refusals.LiveMovesStand()
    if isinstance(game.last, GameStarted | GameEnded):
        return refusals.NothingToTakeBack()
    if not isinstance(game.last, game.source.can_take_back):
        return refusals.ThrowStands()
    return TakenBack(game.last.player)


def _refuse_absent(wanted: Dice, dice: Dice) -> Refusal | None:
    face = missing(wanted, dice)
    if face is None:
        return None
    return _refuse_faces(wanted) or refusals.FaceMissing(face, dice)


def _refuse_faces(dice: Dice) -> Refusal | None:
    return next((refusals.NoSuchFace(face) for face in dice if face not in FACES), None)
