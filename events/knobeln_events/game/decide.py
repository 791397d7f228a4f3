"""The rulebook. Playing, resuming, verifying and checking a remote player all ask `decide`."""

from msgspec import Struct

from . import pad, refusals, throws, turn
from .events import Event, GameEnded, GameStarted, Held, Reopened, Resigned, TakenBack
from .moves import End, Move, Reopen, Resign, Roll, Undo
from .refusals import Refusal
from .state import Game, evolve


def decide(game: Game, move: Move) -> Event | Refusal:
    """The one event that a move causes, or why the move is not allowed."""
    if game.over and (game.finished or not isinstance(move, game.source.late_moves)):
        return Reopened(3) if isinstance(move, Reopen) and game.source.correctable else refusals.GameOver()
    # Every line of every log passes here, and an `isinstance` that fails is slow on a Struct.
    if type(move) is Resign:
        return refusals.ThrowFirst() if isinstance(game.last, Held) else Resigned(2, game.player)
    if type(move) is Undo:
        return _undo(game)
    if type(move) is End:
        return GameEnded(game.totals, game.winners) if game.over else refusals.GameNotOver()
    return pad.write(game, move) if game.source.pad else throws.play(game, move)


def due(game: Game) -> Move | None:
    """The move that follows by itself: a seeded throw after a hold, or the end after the last turn.

    A pad's end is never due, so that its last box can still be corrected.
    """
    if type(game.last) is Held and game.source.seeded:
        return Roll()
    if game.over and not game.finished and not game.source.correctable:
        return End()
    return None


class Attempt(Struct, frozen=True):
    """What some moves would do. With a refusal, `events` and `game` reach up to the refused move."""

    events: list[Event]
    game: Game
    refusal: Refusal | None = None
    refused: Move | None = None


def attempt(game: Game, *moves: Move) -> Attempt:
    """Play moves in thought, each with what falls due after it. Without any, play what is due."""
    events: list[Event] = []
    for move in moves or [due(game)]:
        while move is not None:
            event = decide(game, move)
            if isinstance(event, Refusal):
                return Attempt(events, game, event, move)
            events.append(event)
            game = evolve(game, event)
            move = due(game)
    return Attempt(events, game)


def allowed(game: Game, move: Move) -> bool:
    return not isinstance(decide(game, move), Refusal)


def legal_moves(game: Game) -> list[Move]:
    """The rolls, holds, jokers and boxes that are allowed. Typed dice, undo and the like are left out."""
    moves = turn.candidates(game) if game.source.has_throws else pad.candidates(game)
    return [move for move in moves if allowed(game, move)]


def _undo(game: Game) -> TakenBack | Refusal:
    if not game.source.can_take_back:
        return refusals.LiveMovesStand()
    if isinstance(game.last, GameStarted | GameEnded | Reopened):
        return refusals.NothingToTakeBack()
    if not isinstance(game.last, game.source.can_take_back):
        return refusals.ThrowStands()
    return TakenBack(game.last.player)
