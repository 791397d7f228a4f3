"""The part of `decide` for games with throws: from a seed, from everyone's shares, or as typed."""

from . import refusals
from .dice import missing, throw
from .events import Event, Rolled
from .moves import Choice, EnterDice, PadMove, Roll
from .refusals import Refusal
from .rules import THROWS, Dice
from .shares import follows
from .state import Game
from .turn import choose, refuse_dice


def play(game: Game, move: Choice | EnterDice | PadMove) -> Event | Refusal:
    if type(move) is Roll and game.throw_due:
        return _roll(game, move.shares)
    if type(move) is EnterDice:
        return _enter_dice(game, move.dice)
    return choose(game, game.player, move) if isinstance(move, Choice) else refusals.NotAPad()


def _roll(game: Game, shares: tuple[str, ...] | None) -> Rolled | Refusal:
    seat, number = game.seat + 1, game.throws + 1
    if game.source.seeded:
        return Rolled(game.player, throw(game.held, str(game.start.seed), seat, game.round, number))
    if game.source.typed:
        return refusals.RealDiceNeeded()
    if shares is None or len(shares) != len(game.shares):
        return refusals.SharesNeeded()
    for player, share, previous in zip(game.playing, shares, game.shares, strict=True):
        if not follows(share, previous, game.skipped_links):
            return refusals.WrongShare(player)
    return Rolled(game.player, throw(game.held, shares, seat, game.round, number), shares)


def _enter_dice(game: Game, dice: Dice) -> Rolled | Refusal:
    if not game.source.typed:
        return refusals.NotRealDice()
    return refuse_dice(dice) or refuse_throw(game, dice) or Rolled(game.player, tuple(sorted(dice)))


def refuse_throw(game: Game, dice: Dice) -> Refusal | None:
    """Why no throw could show these dice now, whatever their source."""
    if not game.source.has_throws:
        return refusals.PadHasNoThrows()
    if not game.throw_due:
        return refusals.NoThrowLeft() if game.throws == THROWS else refusals.HoldFirst()
    if missing(game.held, dice):
        return refusals.HeldDiceLost(game.held, dice)
    return None
