"""The best moves and their reasons: as a grid, as a hint and as the coach's question."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from knobeln_cli import terminal
from knobeln_cli.language import _, decimal, say, title
from knobeln_cli.solver.chances import DIGITS, Chances, RankedMove, forecast, ranked_moves, win_chances
from knobeln_cli.solver.solve import bonus_chance
from knobeln_cli.solver.turn import Option
from knobeln_cli.solver.view import View, card_at_start
from knobeln_cli.solver.waiting import wait_for_solver
from knobeln_cli.terminal import Drawing
from knobeln_cli.text import Text, grid, paragraphs
from knobeln_cli.wording.story import score_line
from knobeln_events import Box, Card, Game, Hold, KnobelnError, Move, Roll, Score
from knobeln_events.game.rules import KNOBELN, UPPER_BOXES, Rules
from knobeln_events.verify.history import History

from .review import BIG_LOSS, BIG_WIN_LOSS, SMALL_LOSS
from .words import chance_text, estimate_note, move_text


class Reason(Struct, frozen=True):
    ends: dict[tuple[Box, bool], float]  # the chance of each box, with points or struck; the likeliest first
    bonus_before: float  # the chance of the bonus when the turn began
    bonus: float
    bonus_settled: bool  # it is paid or out of reach, however the turn ends


def reason_for(table: Game | View, move: Hold | Roll | Score) -> Reason:
    """The rest of this turn is played to win, as a hint would advise. Later turns are played for points."""
    if isinstance(move, Score):
        cards = {table.card.filled(move.box, table.card.points_for(move.box, table.dice)): 1.0}
    else:
        cards = forecast(table).ends(table, move)
    ends: dict[tuple[Box, bool], float] = defaultdict(float)
    for card, chance in cards.items():
        (box,) = set(table.card.open_boxes) - set(card.open_boxes)
        ends[box, bool(card[box])] += chance
    return Reason(
        {end: round(ends[end], DIGITS) for end in sorted(ends, key=lambda end: -ends[end])},
        bonus_chance(card_at_start(table)),
        round(sum(chance * bonus_chance(card) for card, chance in cards.items()), DIGITS),
        not any(map(bonus_open, cards)),
    )


def bonus_open(card: Card) -> bool:
    """True until the bonus is paid or out of reach."""
    to_come = sum(card.rules.possible_points(box)[-1] for box in card.open_boxes if box in UPPER_BOXES)
    return card.upper < card.rules.bonus_at <= card.upper + to_come


_MOST_BOXES = 3
_WORTH_A_WORD = 0.02


def reason_texts(table: Game | View, *moves: Move) -> list[str]:
    """What each hold plays for. A box gets a word only if it changes the bonus chance, and a joker none."""
    texts = [_reason(table, move) for move in dict.fromkeys(moves) if isinstance(move, Hold | Roll | Score)]
    return list(filter(None, texts))


def _reason(table: Game | View, move: Hold | Roll | Score) -> str:
    reason = reason_for(table, move)
    bonus = _(
        "bonus chance {after} (was {before})",
        after=chance_text(reason.bonus, reason.bonus_settled, 0),
        before=chance_text(reason.bonus_before, False, 0),
    )
    if isinstance(move, Score):
        changed = abs(reason.bonus - reason.bonus_before) >= _WORTH_A_WORD
        return f"{move_text(move)}: {bonus}." if changed else ""
    boxes = [
        f"{title(box) if scores else _('0 in {box}', box=box)} {chance_text(chance, True, 0)}"
        for (box, scores), chance in list(reason.ends.items())[:_MOST_BOXES]
    ]
    aim = _("{move} plays for {boxes}", move=move_text(move), boxes=", ".join(boxes))
    return f"{aim}; {bonus}." if bonus_open(table.card) else f"{aim}."


def rules_lines(rules: Rules) -> list[Text]:
    return [] if rules is KNOBELN else [Text(say(rules.sentence), "dim")]


def options_grid(options: Sequence[Option]) -> list[Text]:
    rows = [[Text(word, "dim") for word in (_("move"), _("points to come"), _("loss"))]]
    for option in options:
        cells = move_text(option.move), decimal(option.expected), decimal(option.loss)
        rows.append([Text(cell, "" if option.loss else "good") for cell in cells])
    return grid(rows, "<>>")


def option_json(option: Option) -> dict[str, object]:
    return {"move": str(option.move), "expected": round(option.expected, 3), "loss": round(option.loss, 3)}


_HINTED = 3


def hint_view(game: Game, idea: Move | None = None, played: Move | None = None) -> Drawing:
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


def position_lines(history: History) -> list[Text]:
    game = history.game
    where = _(
        "Line {line}, round {round}: {player} has {dice} after throw {throw}.",
        line=history.lines[-1].number,
        round=game.round,
        player=game.player,
        dice=game.dice,
        throw=game.throws,
    )
    totals = score_line(game.playing, [game.totals[game.names.index(name)] for name in game.playing])
    return [
        *rules_lines(game.rules),
        Text(where, "bold"),
        Text(_("Totals: {totals}. Jokers left: {jokers}.", totals=totals, jokers=game.card.jokers)),
        Text(_("Open: {boxes}.", boxes=", ".join(map(title, game.card.open_boxes)))),
    ]


def chances_lines(game: Game, chances: Chances) -> list[Text]:
    head = [Text(word, "dim") for word in ("", _("total"), _("chance to win"))]
    rows = [
        [name, str(total), _("resigned") if seat in game.resigned else chance_text(win, chances.exact)]
        for seat, (name, total, win) in enumerate(zip(game.names, game.totals, chances.win, strict=True))
    ]
    note = [] if chances.exact else [Text(estimate_note(), "dim")]
    return [*rules_lines(game.rules), *grid([head, *rows], "<>>"), *note]


def no_choice(history: History) -> KnobelnError | None:
    """Why there is no move to advise on after the last of these lines."""
    game, line = history.game, history.lines[-1].number
    if not game.order_known:
        return KnobelnError("This pad has no throws to judge, and no order of play to give chances for.")
    if not game.source.has_throws:
        return KnobelnError(
            "A score pad has no throws, so there is no move to judge. For the chances turn by turn, "
            "use: knobeln review"
        )
    if not (game.over or game.throw_due):
        return None
    choices = [at.number for at, _before, after in history.walk() if after.throws and not after.throw_due]
    if not choices:
        return KnobelnError(
            "No dice have been thrown by line {line}, so there is no move to choose.", line=line
        )
    if game.over:
        return KnobelnError(
            "The game is over at line {line}. Choose a line with a throw, such as: --line {other}",
            line=line,
            other=choices[-1],
        )
    return KnobelnError(
        "A throw is due after line {line}. Choose a line with a throw, such as: --line {other}",
        line=line,
        other=choices[-1],
    )


def chances_line(game: Game) -> Text:
    wait_for_solver(game.rules, game.start.jokers)
    win, exact = (chances := win_chances(game)).win, chances.exact
    shown = [chance_text(win[game.names.index(name)], exact, 0) for name in game.playing]
    line = score_line(game.playing, shown)
    return Text(
        _("Chances to win: {chances}", chances=line)
        if exact
        else _("Estimated chances to win: {chances}", chances=line)
    )
