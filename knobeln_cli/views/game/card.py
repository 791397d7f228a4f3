"""Everyone's card, side by side."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _, say, title
from knobeln_cli.views.base.names import short_names
from knobeln_cli.views.base.text import Style, Text, joined
from knobeln_events import Box, Card, Game, Score, Scored, decide
from knobeln_events.game.rules import KNOBELN, UPPER_BOXES

from .boxes import SHORT_NAMES

_OPEN = "·"


class Cell(NamedTuple):
    seat: int
    box: Box


def card(
    game: Game,
    width: int,
    *,
    playing: bool = False,
    height: int = 99,
    chosen: Box | None = None,
    cells: Mapping[Cell, Text] = {},
) -> list[Text]:
    """While `playing`, the mover's open boxes show in brackets what the dice would score there.

    Rows that can be worked out from the others give way to a small `height`. `cells` replace those shown.
    """
    if terminal.plain:
        return _in_sentences(game)
    mover, seats = game.seat if playing and not game.over else None, range(len(game.cards))
    label, column = _widths(game, width)

    def box_row(box: Box) -> Text:
        name = Text(f"▸{title(box)}", "chosen") if box == chosen else Text(f" {title(box)}")
        row = (Text(SHORT_NAMES[box], "mark") + name).cut(label).left(label).clickable(Cell(game.seat, box))
        for cell in (Cell(seat, box) for seat in seats):
            shown = cells.get(cell) or _cell(game, cell, moving=cell.seat == mover)
            row += shown.right(column).clickable(cell)
        return row

    def sum_row(name: str, sums: Iterable[object], style: Style = "") -> Text:
        numbers = (Text(each, style).right(column) for each in sums)
        return Text("   " + name, style).cut(label).left(label) + joined(numbers)

    head = Text(rules_named(game), "dim").cut(label).left(label)
    for seat, name in enumerate(short_names(game.names, column - 1)):
        style: Style = "mark" if seat == mover else "dim" if seat in game.resigned else "bold"
        head += Text(name, style).right(column)

    cards, spare = game.cards, height - game.rules.rounds - 3
    extra = [sum_row(_("Extra points"), (card.extra for card in cards))] * any(card.extra for card in cards)
    facts = []
    if playing and not game.source.has_throws:
        facts.append(sum_row(_("rank"), game.ranks))
    if not game.over and game.start.jokers:
        facts.append(sum_row(_("jokers left"), (card.jokers for card in cards), "dim"))
    bonus = [sum_row(_("Bonus"), map(bonus_so_far, cards))]
    if not game.over and spare > len(extra) + len(facts):
        bonus.insert(0, sum_row(_("to the bonus"), map(_missing, cards), "dim"))
    elif not game.over:
        missing = (f"+{card.bonus}" if card.bonus else _missing(card) for card in cards)
        bonus = [sum_row(_("to the bonus"), missing, "dim")]
    del facts[: max(len(extra) + len(facts) - spare, 0)]

    boxes, upper = list(map(box_row, game.rules.boxes)), len(UPPER_BOXES)
    total = sum_row(_("Total"), game.totals, "bold")
    return [head, *boxes[:upper], *bonus, *boxes[upper:], *extra, total, *facts]


def rules_named(game: Game) -> str:
    """Empty for the default rules, which need no mention."""
    return "" if game.rules is KNOBELN else say(game.rules.sentence)


def would_score(game: Game, box: Box) -> Scored | None:
    """What filling a box with the dice on the table would give the mover, if it is allowed."""
    event = decide(game, Score(box)) if game.dice else None
    return event if isinstance(event, Scored) else None


def bonus_so_far(card: Card) -> str:
    undecided = not card.bonus and any(card[box] is None for box in UPPER_BOXES)
    return _OPEN if undecided else str(card.bonus)


def _missing(card: Card) -> str:
    return str(card.rules.bonus_at - card.upper) if bonus_so_far(card) == _OPEN else "-"


def _cell(game: Game, cell: Cell, *, moving: bool) -> Text:
    if (filled := game.cards[cell.seat][cell.box]) is not None:
        return Text(filled)
    if cell.seat in game.resigned:
        return Text("/", "dim")
    if moving and (scored := would_score(game, cell.box)):
        return Text(f"({scored.points})", "good") if scored.points else Text("(-)", "dim")
    return Text(_OPEN, "dim")


def _widths(game: Game, width: int) -> tuple[int, int]:
    """Of the labels, and of each player's column. Names are cut before the labels are, and numbers never."""
    labels = [*map(title, game.rules.boxes), _("to the bonus"), _("jokers left")]
    longest = max(Text(rules_named(game)).width, *(Text(label).width + 3 for label in labels))
    label = max(min(longest, width - 5 * len(game.names)), 2)
    room = max((width - label) // len(game.names), 5)
    return label, min(max(6, *(Text(name).width + 2 for name in game.names)), room)


def _in_sentences(game: Game) -> list[Text]:
    lines = []
    for name, card in zip(game.names, game.cards, strict=True):
        filled = [f"{title(box)} {card[box]}" for box in card.rules.boxes if card[box] is not None]
        filled += [f"{_('Bonus')} {card.bonus}"] if card.bonus else []
        filled += [f"{_('Extra points')} {card.extra}"] if card.extra else []
        total = _("{player} has {total} points.", player=name, total=card.total)
        lines.append(Text(f"{total} {', '.join(filled)}." if filled else total))
    return lines
