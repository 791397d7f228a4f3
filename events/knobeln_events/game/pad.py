"""The part of `decide` that judges what is written on a score pad."""

from typing import assert_never

import msgspec

from . import refusals
from .canonical import canonical
from .card import Card
from .events import (
    LONGEST_NAME,
    Cleared,
    Corrected,
    DiceNoted,
    ExtraCorrected,
    JokerNoted,
    Moved,
    Name,
    PadEvent,
    Renamed,
    Scored,
    Swapped,
    Written,
)
from .moves import (
    CardMove,
    Choice,
    Clear,
    Correct,
    CorrectExtra,
    EnterDice,
    EnterPoints,
    Hold,
    NoteJoker,
    PadMove,
    Rename,
    Reopen,
    Roll,
    Score,
    Swap,
    UseJoker,
    Write,
)
from .refusals import Refusal
from .rules import Box
from .state import Game
from .turn import refuse_box, refuse_dice, refuse_joker, scored


def write(game: Game, move: Choice | EnterDice | PadMove) -> Scored | PadEvent | Refusal:
    match move:
        case EnterPoints():
            return refuse_box(game.card, move.box) or _enter_points(game, move.box, move.points)
        case Score():
            return refuse_box(game.card, move.box) or _work_out_points(game, move.box)
        case EnterDice():
            return refuse_dice(move.dice) or DiceNoted(game.player, tuple(sorted(move.dice)))
        case NoteJoker():
            player = game.player if move.player is None else move.player
            return _refuse_unknown(game, player) or _note_joker(game, player)
        case Write() | Correct() | CorrectExtra() | Clear() | Rename() | Swap():
            return _refuse_unknown(game, move.player) or _change_card(game, game.card_of(move.player), move)
        case Reopen():
            return refusals.NotClosed()
        case Roll() | Hold() | UseJoker():
            return refusals.PadHasNoThrows()
        case _:
            assert_never(move)


def candidates(game: Game) -> list[PadMove]:
    """Every joker and score that could be legal for the next player."""
    possible = game.rules.possible_points
    return [NoteJoker(), *(EnterPoints(box, n) for box in game.card.open_boxes for n in possible(box))]


def _enter_points(game: Game, box: Box, value: int) -> Scored | Refusal:
    if not game.dice:
        return _refuse_entry(game.card, box, value) or Scored(game.player, box, value)
    due = scored(game, game.player, box)
    return due if value == due.points else refusals.OtherPoints(box, value, game.dice, due.points)


def _work_out_points(game: Game, box: Box) -> Scored | Refusal:
    """Score the noted dice. Without any, a box with fixed points, such as Yatzy, gets those."""
    if game.dice:
        return scored(game, game.player, box)
    score = game.rules.fixed_points(box)
    return refusals.PointsNeeded(box) if score is None else Scored(game.player, box, score)


def _note_joker(game: Game, player: str) -> JokerNoted | Refusal:
    if player == game.player:
        return refuse_joker(game, player) or JokerNoted(player)
    return JokerNoted(player, 3) if game.card_of(player).jokers else refusals.NoJokerLeft(player)


def _change_card(game: Game, card: Card, move: CardMove) -> Scored | PadEvent | Refusal:
    player = move.player
    match move:
        case Write() if player == game.player and not game.over:
            return write(game, EnterPoints(move.box, move.points))  # which older versions can read
        case Write():
            return _refuse_entry(card, move.box, move.points) or Written(3, player, move.box, move.points)
        case Clear():
            return (
                _refuse_open(player, card, move.box)
                or _refuse_left_over(player, card.filled(move.box, None))
                or Cleared(3, player, move.box)
            )
        case Correct() if move.to_player not in (None, player):
            return _refuse_open(player, card, move.box) or _move(game, card, move, str(move.to_player))
        case Correct():
            return _refuse_open(player, card, move.box) or _correct(card, move)
        case CorrectExtra():
            return _refuse_extra(player, card, move.extra) or ExtraCorrected(3, player, move.extra)
        case Rename():
            return _rename(game, move)
        case Swap() if move.other == player:
            return refusals.NothingToCorrect()
        case Swap():
            return _refuse_unknown(game, move.other) or Swapped(3, player, move.other)
        case _:
            assert_never(move)


def _correct(card: Card, move: Correct) -> Corrected | Refusal:
    if move.to is None and card[move.box] == move.points:
        return refusals.NothingToCorrect()
    emptied, to = card.filled(move.box, None), move.to or move.box
    return (
        _refuse_entry(card if move.to else emptied, to, move.points)
        or _refuse_left_over(move.player, emptied.filled(to, move.points))
        or Corrected(move.player, move.box, move.points, move.to)
    )


def _move(game: Game, card: Card, move: Correct, to_player: str) -> Moved | Refusal:
    to = move.to or move.box
    return (
        _refuse_unknown(game, to_player)
        or _refuse_entry(game.card_of(to_player), to, move.points)
        or _refuse_left_over(move.player, card.filled(move.box, None))
        or Moved(3, move.player, move.box, move.points, to_player, to)
    )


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


def _refuse_entry(card: Card, box: Box, value: int) -> Refusal | None:
    """Refuse anything but possible points in an open box."""
    if refusal := refuse_box(card, box):
        return refusal
    possible = card.rules.possible_points(box)
    if value in possible:
        return None
    below, above = [each for each in possible if each < value], [each for each in possible if each > value]
    return refusals.ImpossiblePoints(box, value, (*below[-1:], *above[:1]))


def _refuse_open(player: str, card: Card, box: Box) -> Refusal | None:
    refusal = refuse_box(card, box) or refusals.BoxOpen(player, box)
    return None if isinstance(refusal, refusals.BoxFilled) else refusal


def _refuse_extra(player: str, card: Card, extra: int) -> Refusal | None:
    if extra == card.extra:
        return refusals.NothingToCorrect()
    if not card.rules.extra:
        return refusals.NoExtraPoints(card.rules)
    if extra not in range(0, card.most_extra + 1, card.rules.extra):
        return refusals.ImpossibleExtra(player, extra, card.rules.extra, card.most_extra)
    return None


def _refuse_left_over(player: str, card: Card) -> Refusal | None:
    """Refuse a card that keeps extra points without the boxes that earned them."""
    return (
        refusals.ExtraLeftOver(player, card.extra, card.most_extra) if card.extra > card.most_extra else None
    )


def _refuse_unknown(game: Game, player: str) -> Refusal | None:
    return None if player in game.names else refusals.NoSuchPlayer(player)
