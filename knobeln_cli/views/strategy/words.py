"""Moves and chances in words. This file needs no numpy."""

from knobeln_cli.strategy.review.kinds import Kind
from knobeln_cli.views.base.language import _, decimal, title
from knobeln_events import Hold, Move, Roll, Score, UseJoker
from knobeln_events.game.rules import Dice


def move_text(move: Move) -> str:
    """As it can be typed at the prompt."""
    return title(move.box) if isinstance(move, Score) else str(move)


def move_in_words(move: Move) -> str:
    """For a reader who has never seen the prompt."""
    if isinstance(move, Score):
        return _("fill {box}", box=move.box)
    if isinstance(move, UseJoker):
        return _("turn a {face} into a {to} with a joker", face=move.face, to=move.to)
    if isinstance(move, Hold) and move.dice:
        return _("keep {dice} and throw the rest", dice=move.dice)
    return _("throw all the dice again") if isinstance(move, Hold | Roll) else str(move)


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
