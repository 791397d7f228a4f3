"""What the coach knows without the solver and numpy: kinds of decision, final dice, and its words."""

from collections.abc import Sequence
from math import exp, lgamma, log
from typing import Literal, get_args

from knobeln_cli.language import _, decimal, title
from knobeln_events import Game, Hold, JokerUsed, Move, Rolled, Score, UseJoker
from knobeln_events.game.rules import Dice

Kind = Literal["joker", "hold", "box", "stop"]
KINDS: tuple[Kind, ...] = get_args(Kind)

# Good players seldom keep their first throw. This allows for one who does so in every fourth turn.
_KEEPS_FIRST_THROW = 0.25
_FALSE_ALARM = 0.001
_BLOCKS = " ▁▂▃▄▅▆▇█"


def kind_of(move: Move, best: Move) -> Kind:
    """What was at stake between two moves: a joker, which dice, which box, or whether to throw again."""
    if isinstance(move, UseJoker) or isinstance(best, UseJoker):
        return "joker"
    if isinstance(move, Score) != isinstance(best, Score):
        return "stop"
    return "box" if isinstance(move, Score) else "hold"


def chance_of_at_least(hits: int, tries: int, each: float) -> float:
    """The binomial distribution's upper tail."""
    if not 0 < each < 1:
        return float(each >= 1 or not hits)
    ways = {n: lgamma(tries + 1) - lgamma(n + 1) - lgamma(tries - n + 1) for n in range(hits, tries + 1)}
    return sum(exp(ways[n] + n * log(each) + (tries - n) * log(1 - each)) for n in ways)


def only_final_dice(game: Game, seat: int) -> bool:
    """True if too many of a person's turns with real dice show one set of faces to be a full record.

    Turns with a joker are left out, since such a typist has to invent two throws to reach one.
    It takes five other turns to tell.
    """
    if not game.source.typed or game.start.players[seat].bot:
        return False
    rethrown = _rethrown(game, seat)
    filled = game.rules.rounds - len(game.cards[seat].open_boxes)
    ended = [rethrown[round] for round in rethrown if round <= filled]
    return chance_of_at_least(ended.count(False), len(ended), _KEEPS_FIRST_THROW) < _FALSE_ALARM


def rounds_typed_in_full(game: Game, seat: int) -> set[int]:
    """The rounds of such a card that can be judged after all, since their throws differ."""
    return {round for round, rethrown in _rethrown(game, seat).items() if rethrown}


def _rethrown(game: Game, seat: int) -> dict[int, bool]:
    """For each round in which the seat used no joker, whether its throws show more than one set of faces."""
    seen: dict[int, set[Dice]] = {}
    for before, after in game.steps():
        if before.seat == seat and isinstance(after.last, Rolled):
            seen.setdefault(before.round, set()).add(after.dice)
        elif before.seat == seat and isinstance(after.last, JokerUsed):
            del seen[before.round]
    return {round: len(dice) > 1 for round, dice in seen.items()}


def move_text(move: Move) -> str:
    """As it can be typed at the prompt."""
    return title(move.box) if isinstance(move, Score) else str(move)


def move_in_words(move: Move) -> str:
    """For a reader who has never seen the prompt."""
    if isinstance(move, Score):
        return _("fill {box}", box=move.box)
    if isinstance(move, UseJoker):
        return _("turn a {face} into a {to} with a joker", face=move.face, to=move.to)
    held = move.dice if isinstance(move, Hold) else ()
    return _("keep {dice} and throw the rest", dice=held) if held else _("throw all the dice again")


def better_text(move: Move, best: Move) -> str:
    return _("{move} (better: {best})", move=move_text(move), best=move_text(best))


def place_text(line: int, round: int, dice: Dice) -> str:
    return _("line {line}, round {round}, {dice}", line=line, round=round, dice=dice)


def kind_title(kind: Kind) -> str:
    return {
        "joker": _("when to use a joker"),
        "hold": _("which dice to hold"),
        "box": _("which box to fill"),
        "stop": _("when to stop throwing"),
    }[kind]


def chance_text(win: float, exact: bool, digits: int = 1) -> str:
    """A percentage. An estimate has a ~ in front, and only what is certain reads 0% or 100%."""
    least = 10**-digits
    if not exact:
        return f"~{decimal(100 * win, digits=digits)}%"
    if win in (0, 1):
        return f"{win:.0%}"
    if 100 * win < least / 2:
        return f"<{decimal(least, digits=digits)}%"
    if 100 * win >= 100 - least / 2:
        return f">{decimal(100 - least, digits=digits)}%"
    return f"{decimal(100 * win, digits=digits)}%"


def estimate_note() -> str:
    return _("A chance with ~ is an estimate.")


def bars(shares: Sequence[float], height: int) -> list[str]:
    """Columns of blocks, as rows from the top."""
    full = len(_BLOCKS) - 1
    levels = [round(share * height * full) for share in shares]
    rows = reversed(range(height))
    return ["".join(_BLOCKS[min(max(level - row * full, 0), full)] for level in levels) for row in rows]
