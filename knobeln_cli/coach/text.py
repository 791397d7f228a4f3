"""A review, for people and for programs."""

from collections.abc import Mapping, Sequence
from itertools import chain, compress, islice, takewhile

from knobeln_cli.language import _, decimal, title
from knobeln_cli.solver.waiting import wait_for_solver
from knobeln_cli.text import Style, Text, grid, short_names
from knobeln_cli.wording.story import happened, heading, lead, margin, outcome, total_text
from knobeln_events import Game, Move, Score
from knobeln_events.errors import N_
from knobeln_events.game.dice import spaced
from knobeln_events.game.rules import FEWEST_PLAYERS, MOST_PLAYERS
from knobeln_events.verify.history import History

from .advice import reason_texts
from .review import BIG_WIN_LOSS, SMALL_LOSS, Decision, GameReview, Moment, Review, TurningPoint, review_log
from .words import bars, better_text, chance_text, estimate_note, move_text, place_text

_SHOWN = 3
_COLUMNS, _ROWS = 80, 24  # of the screen that the lead fits, with a row for the pager
_LEVEL = 1  # players closer than this many points are called level
_TENTHS_BELOW = 0.02  # a smaller change would be lost in whole per cent
_LABEL = 7  # columns to the left of the chart


def reviewed(history: History, seats: Sequence[int], *, why: bool = False) -> tuple[GameReview, list[Review]]:
    """A game's review, after any wait for the solver, and the players in these seats or else all."""
    game = history.game
    wait_for_solver(game.rules, game.start.jokers, chances=game.order_known, bonus=why and game.thrown)
    review = review_log(history)
    return review, [review.players[seat] for seat in seats] or review.players


def review_lines(history: History, seats: Sequence[int], width: int, *, all_moves: bool) -> list[Text]:
    """It leads with what a friend would say, on one screen."""
    game, (review, shown) = history.game, reviewed(history, seats, why=True)
    for count in range(_SHOWN, 0, -1):
        lines = [heading(game), *_result(review), *_lessons(game, shown, count)]
        if sum(len(line.wrap(max(width, _COLUMNS))) for line in lines) < _ROWS:
            break
    overall = conclusion(shown) if len(shown) > FEWEST_PLAYERS and why_won(review) else ""
    lines += [Text(), *figures_lines(game, shown), *map(Text, filter(None, [overall]))]
    lines += [Text(explanation(game, shown), "dim"), Text(), *_story(review, shown, width)]
    lines += (line for player in shown for line in _highlights(player))
    return lines + (moves_lines(game, shown) if all_moves else [])


def _result(review: GameReview) -> list[Text]:
    """Who won, and why."""
    game, moment = review.game, review.deciding_moment
    lines = [Text(f"{outcome(game)} {margin(game) if game.over else ''}", "bold")]
    lines += map(Text, filter(None, [why_won(review) or conclusion(review.players)]))
    if moment and moment.after - moment.before >= BIG_WIN_LOSS:
        told = f"{event_text(review, moment.step)} {swing_text(review, moment)}"
        lines.append(Text(f"{_('The deciding moment')} · {_when(review, moment)}: {told}"))
    return lines


def why_won(review: GameReview) -> str:
    """What the margin of a sole winner over the next was made of."""
    game, (ahead, others) = review.game, lead(review.game)
    if len(game.winners) != 1 or not others:
        return ""
    first, second = (review.players[game.names.index(name)] for name in (game.winners[0], others[0]))
    names = {"winner": first.name, "other": second.name}
    if first.unjudged or second.unjudged:
        won, lost = game.card_of(first.name), game.card_of(second.name)
        rows = {title(box): (won[box] or 0, lost[box] or 0) for box in game.rules.boxes}
        rows |= {_("Bonus"): (won.bonus, lost.bonus), _("Extra"): (won.extra, lost.extra)}
        row, (more, less) = max(rows.items(), key=lambda item: item[1][0] - item[1][1])
        why = N_("{winner} gained most on {other} in {row}: {more} to {less}.")
        return _(why, row=row, more=more, less=less, **names)
    skill = round(second.figures(1)[2] - first.figures(1)[2])
    luck = ahead - skill
    if skill < 0:
        why = N_("Luck won it: against {other}, {winner} gained {luck} by the dice and lost {skill} by play.")
    elif luck < 0:
        why = N_("Play won it: against {other}, {winner} gained {skill} by play and lost {luck} by the dice.")
    else:
        why = N_("Against {other}, {winner} gained {luck} by the dice and {skill} by play.")
    return _(why, luck=abs(luck), skill=abs(skill), **names)


def _lessons(game: Game, players: Sequence[Review], count: int) -> list[Text]:
    """For each player, the winner first, up to `count` things to do otherwise."""
    players = sorted(players, key=lambda player: game.ranks[game.names.index(player.name)])
    players = [each for each in players if (each.decisions and not each.unjudged) or _lessons_for(each)]
    lessons = {each.name: _lessons_for(each)[:count] for each in players}
    rows = iter(grid(chain(*lessons.values()), "<<<<") if any(lessons.values()) else ())
    lines = [Text()] if 0 < len(lessons) < MOST_PLAYERS else []
    lines += [Text(_("What to do otherwise, and what it cost:"), "dim")] if lessons else []
    for player in players:
        card = game.card_of(player.name)
        notes = [] if lessons[player.name] else [_("Nothing worth changing.")]
        if card.full and card.jokers and not player.unjudged:
            several = _("{count} jokers went unspent.", count=card.jokers)
            notes.append(several if card.jokers > 1 else _("One joker went unspent."))
        total = total_text(game, game.names.index(player.name))
        lines.append(Text(f"{player.name} {total}", "mark") + "  " + " ".join(notes))
        lines += ("  " + row for row in islice(rows, len(lessons[player.name])))
    return lines


def _lessons_for(player: Review) -> list[list[str]]:
    """The two largest losses of points, then any move that threw away much of a chance, then more points."""

    def row(move: Decision, better: Move, cost: str) -> list[str]:
        when = _("round {round}, throw {throw}", round=move.round, throw=move.throws)
        instead = _("{better}, not {move}", better=move_text(better), move=move_text(move.move))
        return [when, spaced(move.dice), instead, cost]

    slips = [each for each in player.decisions if round(each.loss) and not each.right_risk]
    slips.sort(key=lambda each: -each.loss)
    rows = []
    for slip in slips[:_SHOWN]:
        cost = N_("{points} points") if round(slip.loss) > 1 else N_("{points} point")
        rows.append(row(slip, slip.best_for_points, _(cost, points=f"{round(slip.loss):2}")))
    for worst in player.costliest[:1]:
        if worst.win_loss >= BIG_WIN_LOSS and worst not in slips[:2]:
            chance = _("{chance} win chance", chance=chance_text(worst.win_loss, worst.exact, 0))
            rows[2:] = [row(worst, worst.best, chance)]
    return rows


def figures_lines(game: Game, players: Sequence[Review]) -> list[Text]:
    head, *rows = figures(game, players)
    table = grid([[Text(cell, "dim") for cell in head], *rows], "<" + ">" * (len(head) - 1))
    return [*table, *map(Text, unjudged_notes(players))]


def figures(game: Game, players: Sequence[Review]) -> list[list[str]]:
    """A row for each player, under a heading. Risks have a column only if someone took one."""
    complete = all(player.unjudged or game.card_of(player.name).full for player in players)
    columns = {_("par"): True, _("luck"): True, _("mistakes"): True, _("risks"): _took_risks(players)}
    columns |= {_("expected"): not complete, _("total"): complete or game.over}
    rows = [["", *compress(columns, columns.values())]]
    for player in players:
        (par, luck, lost), risked = player.figures(1), round(player.risked, 1)
        cells = [decimal(luck, signed=True), *map(decimal, (risked - lost, -risked, player.expected))]
        cells = [decimal(par), *(cells if player.throws else "-" * len(cells)), str(player.total)]
        rows.append([player.name, *compress(cells, columns.values())])
    return rows


def explanation(game: Game, players: Sequence[Review]) -> str:
    parts = [_("Par is the mean total under best play.")]
    if any(player.throws for player in players):
        parts.append(_("Luck is what the throws added, mistakes what the moves cost."))
    if _took_risks(players):
        parts.append(_("Risks are points given up for a better chance to win."))
    if any(player.throws and not game.card_of(player.name).full for player in players):
        parts.append(_("On a card that is not full, they add up to an expected total."))
    return " ".join(parts)


def _took_risks(players: Sequence[Review]) -> bool:
    return any(round(player.risked, 1) for player in players)


def unjudged_notes(players: Sequence[Review]) -> list[str]:
    """Why some cards have no luck and no mistakes, and who resigned."""
    notes = []
    if any(player.unjudged == "pad" for player in players):
        notes.append(_("A score pad has no throws to judge, so luck and mistakes cannot be told apart."))
    if names := [player.name for player in players if player.unjudged == "final_dice"]:
        note = _(
            "Cannot be judged: {names}. Nearly every turn shows one throw, so it seems that only the "
            "final dice were typed. A review needs every throw and hold. To keep the score alone, "
            "use: knobeln play --pad",
            names=", ".join(names),
        )
        notes.append(note)
    return notes + [_("{player} resigned.", player=player.name) for player in players if player.resigned]


def conclusion(players: Sequence[Review]) -> str:
    """Who played best and who was luckiest, over the rounds that all have played. Empty if that is unfair."""
    rounds = min(sum(isinstance(each.move, Score) for each in player.decisions) for player in players)
    if not rounds or any(player.unjudged or player.resigned for player in players):
        return ""

    def leader(moments: Mapping[str, Sequence[Moment]]) -> str | None:
        sums = {name: sum(each.change for each in moments[name] if each.round <= rounds) for name in moments}
        first, second, *_others = sorted(sums, key=lambda name: -sums[name])
        return first if sums[first] - sums[second] >= _LEVEL else None

    better = leader({p.name: [d for d in p.decisions if d.mistake or not d.right_risk] for p in players})
    luckier = leader({player.name: player.throws for player in players})
    skill = _("{player} played best.", player=better) if better else _("Nobody clearly played best.")
    luck = _("{player} had the most luck.", player=luckier) if luckier else _("Nobody was clearly luckiest.")
    verdict = f"{skill} {luck}"
    whole = rounds == players[0].decisions[0].game.rules.rounds
    return verdict if whole else _("Up to round {round}: {verdict}", round=rounds, verdict=verdict)


def event_text(review: GameReview, at: int) -> str:
    before, after = review.steps[max(at - 1, 0)].game, review.steps[at].game
    return happened(after.last, before, after, review.game.names)


def swing_text(review: GameReview, swing: TurningPoint) -> str:
    (old, new), player = _old_and_new(swing), review.game.names[swing.seat]
    return _("{player}'s chance to win went from {old} to {new}.", player=player, old=old, new=new)


def _old_and_new(swing: TurningPoint) -> tuple[str, str]:
    digits = int(abs(swing.after - swing.before) < _TENTHS_BELOW)
    old = chance_text(swing.before, swing.exact_before, digits)
    return old, chance_text(swing.after, swing.exact_after, digits)


def _when(review: GameReview, swing: TurningPoint) -> str:
    before = review.steps[swing.step - 1].game
    return _("After the last turn") if before.over else _("Round {round}", round=before.round)


def _story(review: GameReview, shown: Sequence[Review], width: int) -> list[Text]:
    if not review.game.order_known:
        return [Text(_("The order of play is not known, so there are no win chances or turning points."))]
    points = dict(zip("ABCDE", review.turning_points, strict=False))
    head = Text(_("Where it turned") if points else _("No single line changed a chance by much."), "bold")
    lines = [*_chart(review, shown, {point.step: letter for letter, point in points.items()}, width), head]
    for letter, point in points.items():
        told = _("line {line}: {reason}", line=point.line, reason=event_text(review, point.step))
        chances = f"{review.game.names[point.seat]} {' → '.join(_old_and_new(point))}"
        lines += (f"  {letter}  {_when(review, point)}, {told} " + Text(chances, "dim")).wrap(width, 5)
    return [*lines, Text(estimate_note(), "dim")]


def _chart(review: GameReview, shown: Sequence[Review], marks: Mapping[int, str], width: int) -> list[Text]:
    """Of one player's chance if one is shown or two play, and otherwise of everyone's."""
    steps, names = review.steps, review.game.names
    count = max(min(width - _LABEL - 2, 3 * len(steps)), 2)
    columns = [((column + 1) * len(steps) - 1) // count for column in range(count)]  # the last step in each
    if len(shown) <= 2:
        head = _("{player}'s chance to win", player=shown[0].name)
        charts = {names.index(shown[0].name): ["100%", "", "", "0%"]}
    else:
        head = _("Chances to win, from 0% to 100%")
        charts = {seat: ["", name] for seat, name in enumerate(short_names(names, _LABEL))}
    rows: list[tuple[str, Text]] = []
    for seat, labels in charts.items():
        style: Style = "" if seat % 2 and len(charts) > 1 else "mark"
        chart = bars([steps[step].chances.win[seat] for step in columns], len(labels))
        rows += zip(labels, (Text("│", "dim") + Text(bar, style) for bar in chart), strict=True)
    starts = {step.game.round: at for at, step in reversed(list(enumerate(steps))) if not step.game.over}
    rounds = _axis({at: f"{round} " for round, at in starts.items()}, columns, crowd=False)
    rows += [(_("round"), Text(f" {rounds}", "dim")), ("", Text(f" {_axis(marks, columns)}", "bold"))]
    return [Text(head, "bold"), *(Text(label, "dim").cut(_LABEL).right(_LABEL) + row for label, row in rows)]


def _axis(labels: Mapping[int, str], columns: Sequence[int], *, crowd: bool = True) -> str:
    """Each step's label under its column. One without room goes to the right if `crowd`, or is left out."""
    axis = ""
    for step, label in sorted(labels.items()):
        column = next(column for column, shown in enumerate(columns) if shown >= step)
        if column >= len(axis) or crowd:
            axis = axis.ljust(column) + label
    return axis


def _highlights(player: Review) -> list[Text]:
    throws, risks = player.throws, [risk for risk in player.risks if risk.loss >= SMALL_LOSS]
    found = {
        _("Costliest mistakes, in chance to win and in points"): [
            line for each in player.costliest[:_SHOWN] for line in _mistake(each)
        ],
        _("Risks that were right for winning"): list(map(_risk, risks[:_SHOWN])),
        _("Luckiest throws"): [_moment(throw) for throw in throws[:2] if throw.change > 0],
        _("Unluckiest throws"): [_moment(throw) for throw in throws[::-1][:2] if throw.change < 0],
        _("Jokers, against the best box without one"): [
            _moment(joker, move_text(joker.move), joker.gain) for joker in player.jokers
        ],
    }
    lines = []
    for head, items in found.items():
        lines += [Text(f"  {head}"), *("    " + item for item in items)] if items else []
    return [Text(), Text(player.name, "mark"), *lines] if lines else []


def _mistake(decision: Decision) -> list[Text]:
    moves = better_text(decision.move, decision.best)
    chance = chance_text(decision.win_loss, decision.exact).rjust(6)
    reasons = reason_texts(decision.game, decision.best, decision.move)
    return [f"{chance}  " + _moment(decision, moves), *(Text(f"        {each}", "dim") for each in reasons)]


def _risk(decision: Decision) -> Text:
    move, best = move_text(decision.move), move_text(decision.best_for_points)
    return _moment(decision, _("{move} (for points: {best})", move=move, best=best))


def _moment(moment: Moment, move: str = "", points: float | None = None) -> Text:
    change = decimal(moment.change if points is None else points, signed=True).rjust(5)
    return Text(f"{change}  {place_text(moment.line, moment.round, moment.dice)}{move and ': '}{move}")


def moves_lines(game: Game, players: Sequence[Review]) -> list[Text]:
    decisions = sorted((each for player in players for each in player.decisions), key=lambda each: each.step)
    head = _("line"), "", _("dice"), _("move"), _("loss"), _("chance lost"), _("better")
    rows = [
        (
            str(each.line),
            Text(game.names[each.game.seat]).cut(8),
            "".join(map(str, each.dice)),
            move_text(each.move),
            decimal(each.loss) if each.loss else "",
            chance_text(each.win_loss, each.exact) if each.win_loss else "",
            move_text(each.best) if each.mistake else _("right risk") if each.right_risk else "",
        )
        for each in decisions
    ]
    return [Text(), *grid([[Text(word, "dim") for word in head], *rows], "><<<>><")] if rows else []


def review_json(history: History, seats: Sequence[int]) -> dict[str, object]:
    game, (review, shown) = history.game, reviewed(history, seats)
    steps = review.steps if game.order_known else []
    exact = list(takewhile(lambda step: step.chances.exact, reversed(steps)))
    return {
        "finished": game.finished,
        **game.rules.as_json,
        "players": list(map(_player_json, shown)),
        "chances": [{"line": step.line, "win": step.chances.win} for step in steps],
        "exact_from": exact[-1].line if exact else None,
        "turning_points": [
            {"line": p.line, "player": game.names[p.seat], "by": p.by, "before": p.before, "after": p.after}
            for p in review.turning_points
        ],
    }


def _player_json(player: Review) -> dict[str, object]:
    par, luck, mistakes = player.figures(3)
    judged = {"luck": luck, "mistakes": mistakes, "expected": round(player.expected, 3)}
    slips = sorted((each for each in player.decisions if each.loss), key=lambda each: -each.loss)
    slips, jokers = ([], []) if player.unjudged else (slips[:_SHOWN], player.jokers)
    throws = [_json(throw, luck=round(throw.change, 3)) for throw in player.throws]
    return {
        "name": player.name,
        "total": player.total,
        "par": par,
        **(dict.fromkeys(judged) if player.unjudged else judged),
        "costliest": [_json(at, best=str(at.best_for_points), loss=round(at.loss, 3)) for at in slips],
        "luckiest": throws[:_SHOWN],
        "unluckiest": throws[::-1][:_SHOWN],
        "jokers": [_json(joker, gain=round(joker.gain, 3)) for joker in jokers],
        "unjudged": player.unjudged,
        "resigned": player.resigned,
        "moves": [
            _json(each, best=str(each.best), best_for_points=str(each.best_for_points), kind=each.kind)
            | {"loss": round(each.loss, 3), "win_loss": each.win_loss}
            for each in player.decisions
        ],
    }


def _json(moment: Moment, **fields: object) -> dict[str, object]:
    move = {"move": str(moment.move)} if isinstance(moment, Decision) else {}
    where = {"round": moment.round, "throw": moment.throws, "dice": moment.dice, "line": moment.line}
    return {**where, **move, **fields}
