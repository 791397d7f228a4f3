"""The best moves and their reasons: as a hint, as the coach's question, and for `advise`."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import asdict

from knobeln_cli import terminal
from knobeln_cli.language import _, decimal, say, title
from knobeln_cli.solver.chances import DIGITS, RankedMove, forecast, ranked_moves, win_chances
from knobeln_cli.solver.solve import bonus_chance
from knobeln_cli.solver.turn import Option, advice
from knobeln_cli.solver.waiting import wait_for_solver
from knobeln_cli.terminal import Drawing
from knobeln_cli.text import Style, Text, grid, paragraphs
from knobeln_cli.wording.story import score_line
from knobeln_events import Box, Card, Game, Hold, KnobelnError, Move, Roll, Score
from knobeln_events.errors import N_
from knobeln_events.game.decide import View, card_at_start
from knobeln_events.game.rules import KNOBELN, UPPER_BOXES, Rules
from knobeln_events.verify.history import History

from .review import BIG_LOSS, BIG_WIN_LOSS, SMALL_LOSS
from .words import chance_text, estimate_note, move_text

_HINTED, _ADVISED = 3, 8  # moves
_MOST_BOXES = 3
_WORTH_A_WORD = 0.02  # a change in the chance of the bonus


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
    """True until the bonus is paid or out of reach, if the rules have one."""
    to_come = sum(card.rules.possible_points(box)[-1] for box in card.open_boxes if box in UPPER_BOXES)
    return card.rules.bonus > 0 and card.upper < card.rules.bonus_at <= card.upper + to_come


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
        changed = table.rules.bonus and abs(reason.bonus - reason.bonus_before) >= _WORTH_A_WORD
        return f"{move_text(move)}: {bonus}." if changed else ""
    boxes = [
        f"{title(box) if scores else _('0 in {box}', box=box)} {chance_text(chance, True, 0)}"
        for (box, scores), chance in list(reason.ends.items())[:_MOST_BOXES]
    ]
    aim = _("{move} plays for {boxes}", move=move_text(move), boxes=", ".join(boxes))
    return f"{aim}; {bonus}." if bonus_open(table.card) else f"{aim}."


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


def _ranking(
    moves: Sequence[RankedMove], banked: int, count: int, width: int, marked: dict[RankedMove, str]
) -> list[Text]:
    """A heading and `count` moves. The best for points and the marked ones are always among them."""
    best, for_points = moves[0], min(moves, key=lambda move: move.loss)
    wanted = list(dict.fromkeys([best, for_points, *marked, *moves]))[:count]
    bests = {for_points: _("best for points"), best: _("best for winning")} if _differ(moves) else {}
    labels, rows = marked | bests, []
    for each in (move for move in moves if move in wanted):
        style: Style = "good" if each is best else "mark" if each in marked else ""
        figures = chance_text(each.win, each.exact), decimal(banked + each.expected), decimal(each.loss)
        rows.append([Text(cell, style) for cell in (move_text(each.move), *figures, labels.get(each, ""))])
    if terminal.plain:
        sentence = N_("{move}: the chance to win is {chance}, and the expected total {total}.")
        return [
            Text(_(sentence, move=f"{move} ({label})" if str(label) else move, chance=chance, total=total))
            for move, chance, total, _loss, label in rows
        ]
    wide = {0: _("move"), 1: _("chance to win"), 2: _("expected total"), 3: _("loss")}
    short = {0: _("move"), 1: _("win"), 2: _("total")}
    for columns in wide | {4: ""}, short | {4: ""}, short:  # the labels are the last to go
        heads = [Text(word, "dim") for word in columns.values()]
        sides = "".join("<>>><"[at] for at in columns)
        lines = grid([heads, *([row[at] for at in columns] for row in rows)], sides)
        if lines[0].width <= width:
            break
    return [line.cut(width) for line in lines]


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


def coaching(game: Game, move: Move) -> list[str]:
    """The coach's question about a move, if it has one. It measures against the best move for winning."""
    wait_for_solver(game.rules, game.start.jokers)
    moves = ranked_moves(game)
    best, own, name = moves[0], find_move(moves, move), move_text(moves[0].move)
    if own and own.win_loss >= BIG_WIN_LOSS:
        ours, top = (chance_text(each.win, each.exact, 0) for each in (own, best))
        cost = _(
            "That wins {chance} of the time, and {best} wins {better}.", chance=ours, best=name, better=top
        )
    elif own and (loss := best.expected - own.expected) >= BIG_LOSS:
        cost = _("That costs {loss} points against {best}.", loss=decimal(loss), best=name)
    else:
        return []
    return [cost + " " + _("Play it anyway?")]


def find_move(moves: Sequence[RankedMove], move: Move) -> RankedMove | None:
    """A move's entry, in whatever order its dice were typed. None if it is not among them."""
    text = str(Hold(tuple(sorted(move.dice))) if isinstance(move, Hold) else move)
    return next((each for each in moves if str(each.move) == text), None)


def show_for_points(view: View, as_json: bool) -> None:
    """The best moves in a position of which only one card is known."""
    wait_for_solver(view.rules, view.card.jokers, chances=False)
    options = advice(view)
    if as_json:
        return terminal.show_json(list(map(_move_json, options)))
    rows = [[Text(word, "dim") for word in (_("move"), _("points to come"), _("loss"))]]
    for option in options[:_ADVISED]:
        cells = move_text(option.move), decimal(option.expected), decimal(option.loss)
        rows.append([Text(cell, "" if option.loss else "good") for cell in cells])
    return terminal.show([*_rules_lines(view.rules), *grid(rows, "<>>")])


def show_in_game(history: History, as_json: bool) -> None:
    """The best moves after the last line. Where there is no move to choose, it raises after the chances."""
    game, refusal = history.game, _no_choice(history)
    if refusal:
        if game.order_known and not (as_json or game.over):
            terminal.show([*_rules_lines(game.rules), _totals(game), chances_line(game)])
        raise refusal
    wait_for_solver(game.rules, game.start.jokers)
    moves = ranked_moves(game)
    if as_json:
        return terminal.show_json(list(map(_move_json, moves)))
    ranking = _ranking(moves, game.card.total, _ADVISED, terminal.width(), {})
    return terminal.show([*position_lines(history), "", *ranking, *_notes(moves)])


def _move_json(move: Option) -> dict[str, object]:
    fields = {"move": str(move.move), "expected": round(move.expected, 3), "loss": round(move.loss, 3)}
    return asdict(move) | fields


def _no_choice(history: History) -> KnobelnError | None:
    game, line = history.game, history.lines[-1].number
    if not game.source.has_throws:
        return KnobelnError("A score pad has no throws, so there is no move to judge. Try: knobeln review")
    if game.choosing:
        return None
    choices = [at.number for at, _before, after in history.walk() if after.choosing]
    if not choices:
        why = N_("No dice have been thrown by line {line}, so there is no move to choose.")
    elif game.over:
        why = N_("The game is over at line {line}. Choose a line with a throw, such as: --line {other}")
    else:
        why = N_("A throw is due after line {line}. Choose a line with a throw, such as: --line {other}")
    return KnobelnError(why, line=line, other=max(choices, default=None))


def position_lines(history: History) -> list[Text]:
    game = history.game
    jokers = Text(" " + _("Jokers left: {jokers}.", jokers=game.card.jokers))
    boxes = Text(_("Open: {boxes}.", boxes=", ".join(map(title, game.card.open_boxes))))
    return [*_rules_lines(game.rules), Text(position_text(history), "bold"), _totals(game) + jokers, boxes]


def position_text(history: History) -> str:
    game, line = history.game, history.lines[-1].number
    return _(
        "Line {line}, round {round}: {player} has {dice} after throw {throw}.",
        line=line, round=game.round, player=game.player, dice=game.dice, throw=game.throws,
    )  # fmt: skip


def _totals(game: Game) -> Text:
    totals = score_line(game.playing, [game.card_of(name).total for name in game.playing])
    return Text(_("Totals: {totals}.", totals=totals))


def _rules_lines(rules: Rules) -> list[Text]:
    return [] if rules == KNOBELN else [Text(say(rules.sentence), "dim")]


def chances_line(game: Game) -> Text:
    wait_for_solver(game.rules, game.start.jokers)
    chances = win_chances(game)
    shown = [chance_text(chances.win[game.names.index(name)], chances.exact, 0) for name in game.playing]
    text = N_("Chances to win: {chances}") if chances.exact else N_("Estimated chances to win: {chances}")
    return Text(_(text, chances=score_line(game.playing, shown)))
