"""The best moves: as a grid, as a hint and as the coach's question."""

from collections.abc import Sequence

from knobeln_cli.strategy.chances.forecast import RankedMove, ranked_moves
from knobeln_cli.strategy.review.decisions import BIG_LOSS, BIG_WIN_LOSS, SMALL_LOSS
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _, decimal
from knobeln_cli.views.base.terminal import View
from knobeln_cli.views.base.text import Text, grid, paragraphs
from knobeln_events import Game, Hold, Move

from .options import option_json
from .reasons import reason_texts
from .waiting import wait_for_solver
from .words import chance_text, estimate_note, move_text

_HINTED = 3


def hint_view(game: Game, idea: Move | None = None, played: Move | None = None) -> View:
    """The best moves after a throw and why, with one's own idea and what was played, which must be legal."""
    wait_for_solver(game.rules, game.start.jokers, bonus=True)
    moves = ranked_moves(game)
    own, real = (move and find_move(moves, move) for move in (idea, played))
    labels = {each: label for each, label in [(real, _("in the game")), (own, _("your move"))] if each}
    verdict = [_verdict(own, moves[0])] if own else []
    reasons = reason_texts(game, moves[0].move, *([own.move] if own else []))

    def view(width: int) -> list[Text]:
        lines = _ranking(moves, game.card.total, _HINTED + bool(real), width, labels)
        return [*lines, *paragraphs([*verdict, *reasons], width), *paragraphs(_notes(moves), width, "dim")]

    return view


def advice_lines(moves: Sequence[RankedMove], banked: int, count: int, width: int) -> list[Text]:
    return [*_ranking(moves, banked, count, width, {}), *map(Text, _notes(moves))]


def _ranking(
    moves: Sequence[RankedMove], banked: int, count: int, width: int, marked: dict[RankedMove, str]
) -> list[Text]:
    """A heading and `count` moves. The best for points and the marked ones are always among them."""
    best, for_points = moves[0], min(moves, key=lambda move: move.loss)
    wanted = list(dict.fromkeys([best, for_points, *marked, *moves]))[:count]
    labels = marked | (
        {for_points: _("best for points"), best: _("best for winning")} if _differ(moves) else {}
    )
    rows = [
        [
            Text(cell, "good" if move is best else "mark" if move in marked else "")
            for cell in (
                move_text(move.move),
                chance_text(move.win, move.exact),
                decimal(banked + move.expected),
                decimal(move.loss),
                labels.get(move, ""),
            )
        ]
        for move in moves
        if move in wanted
    ]
    if terminal.plain:
        return [
            Text(
                _(
                    "{move}: the chance to win is {chance}, and the expected total {total}.",
                    move=f"{move} ({label})" if str(label) else move, chance=chance, total=total,
                )
            )
            for move, chance, total, _loss, label in rows
        ]  # fmt: skip
    wide = {0: _("move"), 1: _("chance to win"), 2: _("expected total"), 3: _("loss")}
    short = {0: _("move"), 1: _("win"), 2: _("total")}
    for columns in wide | {4: ""}, short | {4: ""}, short:  # the labels are the last to go
        heads = [Text(word, "dim") for word in columns.values()]
        sides = "".join("<>>><"[at] for at in columns)
        lines = grid([heads, *([row[at] for at in columns] for row in rows)], sides)
        if lines[0].width <= width:
            break
    return [line.cut(width) for line in lines]


def move_json(move: RankedMove) -> dict[str, object]:
    return option_json(move) | {"win": move.win, "win_loss": move.win_loss, "exact": move.exact}


def coaching(game: Game, move: Move) -> list[str]:
    """The coach's question about a move, if it has one. It measures against the best move for winning."""
    if not game.throws or game.throw_due:
        return []
    wait_for_solver(game.rules, game.start.jokers)
    moves = ranked_moves(game)
    best, own = moves[0], find_move(moves, move)
    if own is None:
        return []
    name = move_text(best.move)
    if own.win_loss >= BIG_WIN_LOSS:
        chance, better = (chance_text(each.win, each.exact, 0) for each in (own, best))
        cost = _(
            "That wins {chance} of the time, and {best} wins {better}.",
            chance=chance,
            best=name,
            better=better,
        )
    elif (loss := best.expected - own.expected) >= BIG_LOSS:
        cost = _("That costs {loss} points against {best}.", loss=decimal(loss), best=name)
    else:
        return []
    return [cost + " " + _("Play it anyway?")]


def find_move(moves: Sequence[RankedMove], move: Move) -> RankedMove | None:
    """A move's entry, in whatever order its dice were typed. None if it is not among them."""
    text = str(Hold(tuple(sorted(move.dice))) if isinstance(move, Hold) else move)
    return next((each for each in moves if str(each.move) == text), None)


def _differ(moves: Sequence[RankedMove]) -> bool:
    return moves[0].loss >= SMALL_LOSS


def _notes(moves: Sequence[RankedMove]) -> list[str]:
    notes = [_("Playing to win and playing for points differ here.")] if _differ(moves) else []
    return notes if moves[0].exact else [*notes, estimate_note()]


def _verdict(own: RankedMove, best: RankedMove) -> str:
    if not own.win_loss and own.expected >= best.expected:
        return _("No move is better than yours.")
    if own.win_loss < 0.0005 and own.expected < best.expected:
        return _("Your move costs {loss} points.", loss=decimal(best.expected - own.expected))
    return _("Your chance falls by {loss}.", loss=chance_text(own.win_loss, own.exact))
