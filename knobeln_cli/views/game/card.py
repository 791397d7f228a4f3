"""Everyone's card, side by side."""

from knobeln_cli.views.base.language import _, title
from knobeln_cli.views.base.text import Style, Text, joined
from knobeln_events import Box, Card, Game, Score, Scored, decide
from knobeln_events.game.rules import BONUS_AT, BOXES, UPPER_BOXES

from .boxes import SHORT_NAMES

_OPEN = "·"


def card(game: Game, width: int, *, playing: bool = False, short: bool = False) -> list[Text]:
    """While `playing`, the mover's open boxes show in brackets what the dice would score there."""
    mover = game.seat if playing and not game.over else None

    def box_row(box: Box) -> list[Text]:
        cells = [_cell(game, box, seat, seat == mover) for seat in range(len(game.cards))]
        return [Text(SHORT_NAMES[box], "mark") + " " + title(box), *cells]

    def sum_row(label: str, cells: list[object], style: Style) -> list[Text]:
        return [Text("   " + label, style), *(Text(cell, style) for cell in cells)]

    names = [Text(name, "mark" if seat == mover else "bold") for seat, name in enumerate(game.names)]
    rows = [[Text(), *names], *map(box_row, UPPER_BOXES)]
    if short:
        cells: list[object] = [f"+{card.bonus}" if card.bonus else _missing(card) for card in game.cards]
        rows.append(sum_row(_("to the bonus"), cells, "dim"))
    else:
        if not game.over:
            rows.append(sum_row(_("to the bonus"), [_missing(card) for card in game.cards], "dim"))
        rows.append(sum_row(_("Bonus"), [bonus_so_far(card) for card in game.cards], ""))
    rows += map(box_row, BOXES[len(UPPER_BOXES) :])
    rows.append(sum_row(_("Total"), list(game.totals), "bold"))
    if not short and not game.over:
        rows.append(sum_row(_("jokers left"), [card.jokers for card in game.cards], "dim"))
    return _columns(rows, width)


def bonus_so_far(card: Card) -> str:
    undecided = not card.bonus and any(card[box] is None for box in UPPER_BOXES)
    return _OPEN if undecided else str(card.bonus)


def ranking(game: Game) -> Text:
    places = sorted(zip(game.ranks, game.names, game.totals, strict=True), key=lambda place: place[0])
    return joined((f"{rank}. {name} {total}" for rank, name, total in places), "   ")


def outcome(game: Game) -> str:
    """Who won, or how far the game has come."""
    if not game.over:
        return _("Unfinished, in round {round} of 13.", round=game.round)
    if len(game.winners) > 1:
        return _(
            "{players} share the win with {total}.", players=", ".join(game.winners), total=max(game.totals)
        )
    return _("{player} wins with {total}.", player=game.winners[0], total=max(game.totals))


def score_line(names: tuple[str, ...], totals: tuple[int, ...]) -> str:
    return ", ".join(f"{name} {total}" for name, total in zip(names, totals, strict=True))


def _missing(card: Card) -> str:
    return str(BONUS_AT - card.upper) if bonus_so_far(card) == _OPEN else "-"


def _cell(game: Game, box: Box, seat: int, moving: bool) -> Text:
    if (filled := game.cards[seat][box]) is not None:
        return Text(filled)
    if moving and isinstance(scored := decide(game, Score(box)), Scored):
        return Text(f"({scored.points})", "good") if scored.points else Text("(-)", "dim")
    return Text(_OPEN, "dim")


def _columns(rows: list[list[Text]], width: int) -> list[Text]:
    """Names are cut before the boxes' titles are, and numbers never."""
    names = rows[0][1:]
    label = max(min(max(row[0].width for row in rows), width - 5 * len(names)), 2)
    room = max((width - label) // len(names), 5)
    column = min(max(6, *(name.width + 2 for name in names)), room)
    return [
        first.cut(label).left(label) + joined(cell.cut(column - 1).right(column) for cell in cells)
        for first, *cells in rows
    ]
