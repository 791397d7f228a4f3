"""Everyone's card, side by side."""

from collections.abc import Iterable, Sequence

from knobeln_cli.views.base.language import _, title
from knobeln_cli.views.base.names import short_names
from knobeln_cli.views.base.text import Style, Text, joined
from knobeln_events import Box, Card, Game, Score, Scored, decide
from knobeln_events.game.rules import UPPER_BOXES

from .boxes import SHORT_NAMES

_OPEN = "·"


def card(game: Game, width: int, *, playing: bool = False, short: bool = False) -> list[Text]:
    """While `playing`, the mover's open boxes show in brackets what the dice would score there."""
    mover = game.seat if playing and not game.over else None

    def box_row(box: Box) -> list[Text]:
        cells = [_cell(game, box, seat, seat == mover) for seat in range(len(game.cards))]
        return [Text(SHORT_NAMES[box], "mark") + " " + title(box), *cells]

    def sum_row(label: str, cells: Iterable[object], style: Style) -> list[Text]:
        return [Text("   " + label, style), *(Text(cell, style) for cell in cells)]

    rows = list(map(box_row, UPPER_BOXES))
    if short:
        cells = (f"+{card.bonus}" if card.bonus else _missing(card) for card in game.cards)
        rows.append(sum_row(_("to the bonus"), cells, "dim"))
    else:
        if not game.over:
            rows.append(sum_row(_("to the bonus"), map(_missing, game.cards), "dim"))
        rows.append(sum_row(_("Bonus"), map(bonus_so_far, game.cards), ""))
    rows += map(box_row, game.rules.boxes[len(UPPER_BOXES) :])
    rows.append(sum_row(_("Total"), game.totals, "bold"))
    if playing and not game.source.has_throws:
        rows.append(sum_row(_("rank"), game.ranks, ""))
    if not short and not game.over and game.start.jokers:
        rows.append(sum_row(_("jokers left"), (card.jokers for card in game.cards), "dim"))
    styles: list[Style] = [
        "mark" if seat == mover else "dim" if seat in game.resigned else "bold"
        for seat in range(len(game.cards))
    ]
    return _columns(game.names, styles, rows, width)


def bonus_so_far(card: Card) -> str:
    undecided = not card.bonus and any(card[box] is None for box in UPPER_BOXES)
    return _OPEN if undecided else str(card.bonus)


def ranking(game: Game) -> Text:
    seats = sorted(range(len(game.cards)), key=game.ranks.__getitem__)
    places = (f"{game.ranks[seat]}. {game.names[seat]} {total_text(game, seat)}" for seat in seats)
    return joined(places, "   ")


def total_text(game: Game, seat: int) -> str:
    return _marked(game.totals[seat], resigned=seat in game.resigned)


def outcome(game: Game) -> str:
    """Who won, or how far the game has come."""
    if not game.over:
        return _("Unfinished, in round {round} of {rounds}.", round=game.round, rounds=game.rules.rounds)
    winner = game.winners[0]
    if len(game.playing) == 1:
        if len(game.resigned) > 1:
            return _("{player} wins, because the others resigned.", player=winner)
        return _(
            "{player} wins, because {other} resigned.", player=winner, other=game.names[game.resigned[0]]
        )
    total = game.totals[game.names.index(winner)]
    if len(game.winners) > 1:
        return _("{players} share the win with {total}.", players=", ".join(game.winners), total=total)
    return _("{player} wins with {total}.", player=winner, total=total)


def score_line(names: Sequence[str], totals: Sequence[object], resigned: Sequence[str] = ()) -> str:
    scores = zip(names, totals, strict=True)
    return ", ".join(f"{name} {_marked(total, resigned=name in resigned)}" for name, total in scores)


def _marked(total: object, *, resigned: bool) -> str:
    return _("{total} (resigned)", total=total) if resigned else str(total)


def _missing(card: Card) -> str:
    return str(card.rules.bonus_at - card.upper) if bonus_so_far(card) == _OPEN else "-"


def _cell(game: Game, box: Box, seat: int, moving: bool) -> Text:
    if (filled := game.cards[seat][box]) is not None:
        return Text(filled)
    if seat in game.resigned:
        return Text("/", "dim")
    if moving and game.dice and isinstance(scored := decide(game, Score(box)), Scored):
        return Text(f"({scored.points})", "good") if scored.points else Text("(-)", "dim")
    return Text(_OPEN, "dim")


def _columns(names: Sequence[str], styles: Sequence[Style], rows: list[list[Text]], width: int) -> list[Text]:
    """Names are cut before the boxes' titles are, and numbers never."""
    label = max(min(max(row[0].width for row in rows), width - 5 * len(names)), 2)
    room = max((width - label) // len(names), 5)
    column = min(max(6, *(Text(name).width + 2 for name in names)), room)
    head = [Text(), *map(Text, short_names(names, column - 1), styles)]
    return [
        first.cut(label).left(label) + joined(cell.right(column) for cell in cells)
        for first, *cells in [head, *rows]
    ]
