"""All that the replay and the card show at each step. Step 0 is the first line, and the rest all stand."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import astuple, replace

from knobeln_cli.strategy.review.decisions import GameReview
from knobeln_cli.strategy.review.turning_points import Step
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.letters import escaped
from knobeln_cli.views.game.card import bonus_so_far
from knobeln_cli.views.game.dice import dice_shown
from knobeln_cli.views.game.story import dice_source, happened, turn_parts
from knobeln_cli.views.strategy.words import chance_text
from knobeln_events import Box, Game, Resigned, Scored, Written

from .moments import Mark, move_notes
from .render import unbroken
from .turns import FaultMark, Link, ListedTurn


class Frame(Struct, frozen=True):
    """The script unpacks these fields in this order."""

    turn: str
    title: str
    text: str
    note: str
    dice: list[str] | str  # each face followed by its mark or, where there are no dice, a few words
    bonuses: list[str]
    extras: list[int]
    totals: tuple[int, ...]
    chances: list[str]


def frames(review: GameReview, links: Mapping[int, Link], marks: Sequence[Mark], *, cut: bool) -> list[Frame]:
    """A game that is `cut` short by a fault or a dispute has no win chances, and no winner."""
    notes = move_notes(review) | {mark.step: mark.note for mark in marks}
    found = [
        _frame(step, review.game, links.get(step.line), notes.get(at, ""), cut)
        for at, step in enumerate(review.steps)
    ]
    if review.game.finished:
        found[-1] = _closing_frame(found[-1], found[-2])
    return found


def box_changes(game: Game) -> dict[tuple[int, Box], list[tuple[int, int | None]]]:
    """For each seat and box, the steps at which its points changed, and to what."""
    steps = list(enumerate(game.steps(), 1))
    return {
        (seat, box): [
            (at, new.cards[seat][box])
            for at, (old, new) in steps
            if old.cards[seat][box] != new.cards[seat][box]
        ]
        for seat in range(len(game.cards))
        for box in game.rules.boxes
    }


def packed(frames: Sequence[Frame]) -> list[list[object]]:
    """With None for each field that is as in the frame before, which keeps the page small."""
    rows = list(map(astuple, frames))
    changes = (zip(before, after, strict=True) for before, after in pairwise(rows))
    return [list(rows[0]), *([None if old == new else new for old, new in pairs] for pairs in changes)]


def _frame(step: Step, game: Game, link: Link | None, note: str, cut: bool) -> Frame:
    before, after, with_chances = step.game.before or step.game, step.game, game.order_known and not cut
    told = happened(after.last, before, after, game.names)
    return Frame(
        link.turn.id if link else "",
        link.when if link else "",
        _("The log records the end here.") if cut and after.finished else unbroken(told),
        note,
        _dice(before, after),
        [bonus_so_far(card) for card in after.cards],
        [card.extra for card in after.cards],
        after.totals,
        [
            _("resigned")
            if seat in after.resigned
            else chance_text(*step.chance(seat), 0)
            if with_chances
            else ""
            for seat in range(len(after.cards))
        ],
    )


def _dice(before: Game, after: Game) -> list[str] | str:
    # The end of a turn clears the table, but the page still shows the dice that it ended with.
    game = before if isinstance(after.last, Scored | Resigned) else after
    words = [text for text, _style in turn_parts([after])]
    if after.finished:
        return _("The end")
    if not (words or game.source.has_throws):
        return dice_source(game) if after.before is None else _("correction")
    # Dice that are noted on a pad are those of the player who is next, whoever else gets an entry.
    return words[0] if words and (isinstance(after.last, Written) or not game.dice) else _faces(game)


def _faces(game: Game) -> list[str]:
    return [f"{die.face}{die.mark}" for die in dice_shown(game)]


def _closing_frame(frame: Frame, last_turn: Frame) -> Frame:
    """The page opens on this one, so it keeps the last turn's dice, if that had any."""
    if isinstance(last_turn.dice, str):
        return frame
    return replace(frame, turn=last_turn.turn, title=_("The last turn"), dice=last_turn.dice)


def fault_frame(last: Frame, game: Game, turn: ListedTurn | None, fault: FaultMark) -> Frame:
    return replace(
        last,
        turn=turn.id if turn else "",
        title="",
        text=unbroken(escaped(fault.text)),
        note=_("Nothing from this line on counts. The log does not show who caused that."),
        dice=_faces(game) if game.dice and fault.turn == (game.round, game.seat) else fault.title,
    )
