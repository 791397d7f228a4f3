"""A whole game judged: each throw and decision, everyone's chances line by line, and where it turned."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from knobeln_cli.solver.chances import DIGITS, Chances, Forecast, chances_in, forecasts, race_in
from knobeln_cli.solver.solve import expected_points
from knobeln_cli.solver.turn import move_values
from knobeln_events import Card, Game, Hold, Move, Resigned, Roll, Rolled, Score, Scored, UseJoker
from knobeln_events.game.decide import card_at_start
from knobeln_events.game.moves import Choice
from knobeln_events.game.rules import Dice
from knobeln_events.verify.history import History
from knobeln_events.verify.referee import move_behind
from knobeln_events.verify.timeline import Timeline

from .words import KINDS, Kind, kind_of, only_final_dice, rounds_typed_in_full

# Smaller losses, in points and in chance to win, are not worth a word. From the big ones on, the coach asks.
SMALL_LOSS, SMALL_WIN_LOSS = 0.05, 0.005
BIG_LOSS, BIG_WIN_LOSS = 4, 0.05
_MOST_TURNING_POINTS = 4

Unjudged = Literal["pad", "final_dice"] | None  # why a card has no throws to judge
# "turn" is for a card whose throws are not known, so that nobody can tell luck from choice.
Cause = Literal["throw", "choice", "turn", "correction", "resignation"]
_CAUSES: dict[type, Cause] = {Rolled: "throw", Scored: "turn", Resigned: "resignation"}


class Moment(Struct, frozen=True):
    """A throw or a move, and what it did to the mover's expected total."""

    step: int  # its place among the events that stand, the first line being 0
    line: int
    game: Game  # after a throw, or before a move
    round: int
    throws: int
    dice: Dice
    change: float


class Decision(Moment, frozen=True):
    move: Move
    gain: float  # of a joker, against the best box without it
    best_for_points: Move
    best: Move  # for winning
    win_loss: float = 0
    exact: bool = False  # otherwise `win_loss` is an estimate
    right_risk: bool = False  # it gave up points for a better chance to win

    @property
    def loss(self) -> float:
        return abs(self.change)

    @property
    def kind(self) -> Kind:
        return kind_of(self.move, self.best_for_points)

    @property
    def mistake(self) -> bool:
        return is_mistake(self.win_loss, self.loss, self.right_risk)


class Review(Struct):
    """One player's total, as par, luck and mistakes."""

    name: str
    total: int
    resigned: bool
    unjudged: Unjudged
    par: float
    expected: float  # the total itself, once the card is full
    throws: list[Moment] = []  # the luckiest first
    decisions: list[Decision] = []  # of final dice, only in the turns that were typed in full

    @property
    def jokers(self) -> list[Decision]:
        return [each for each in self.decisions if isinstance(each.move, UseJoker)]

    @property
    def costliest(self) -> list[Decision]:
        """The mistakes, by the chance and then by the points that they lost."""
        mistakes = (each for each in self.decisions if each.mistake)
        return sorted(mistakes, key=lambda each: (-round(each.win_loss, 3), -each.loss))

    @property
    def risks(self) -> list[Decision]:
        """The moves that gave up points and were right to, the dearest first."""
        risks = (each for each in self.decisions if each.right_risk and not each.mistake)
        return sorted(risks, key=lambda each: -each.loss)

    @property
    def risked(self) -> float:
        return sum(risk.loss for risk in self.risks)

    @property
    def lost_by_kind(self) -> dict[Kind, float]:
        return {kind: sum((each.loss for each in self.decisions if each.kind == kind), 0.0) for kind in KINDS}

    def figures(self, digits: int) -> tuple[float, float, float]:
        """Par, luck and mistakes, rounded so that they still add up."""
        par, mistakes = round(self.par, digits), round(sum(each.loss for each in self.decisions), digits)
        luck = round(round(self.expected, digits) - par + mistakes, digits)
        return par, luck + 0.0, float(mistakes)


class Step(Struct, frozen=True):
    """A line that stands, with the game and everyone's chances after it."""

    line: int
    game: Game
    chances: Chances  # for no seat, where the order of play is not known
    decision: Decision | None

    def chance(self, seat: int) -> tuple[float, bool]:
        """A seat's chance to win, and whether it is exact, as it is for someone who has resigned."""
        return self.chances.win[seat], self.chances.exact or seat in self.game.resigned


class TurningPoint(Struct, frozen=True):
    """What one line did to one seat's chance to win."""

    step: int
    line: int
    seat: int
    by: Cause
    before: float
    after: float
    exact_before: bool
    exact_after: bool


class GameReview(Struct, frozen=True):
    game: Game
    players: list[Review]  # in seat order
    steps: list[Step]  # the first line is step 0

    def swing(self, at: int, seat: int) -> TurningPoint:
        step = self.steps[at]
        (before, was_exact), (after, exact) = self.steps[at - 1].chance(seat), step.chance(seat)
        if step.decision and step.decision.game.seat == seat:
            after, exact = max(round(before - step.decision.win_loss, DIGITS), 0), step.decision.exact
        by = "choice" if step.decision else _CAUSES.get(type(step.game.last), "correction")
        return TurningPoint(at, step.line, seat, by, before, after, was_exact, exact)

    @property
    def turning_points(self) -> list[TurningPoint]:
        """The largest swings and the costliest choice, in the order of play."""
        swings = []
        for at in range(1, len(self.steps)) if self.game.order_known else ():
            old, step = self.steps[at - 1].game, self.steps[at]
            changed = [seat for seat, total in enumerate(old.totals) if total != step.game.totals[seat]]
            seats = [old.seat] if step.decision or type(step.game.last) in _CAUSES else changed
            swings += sorted((self.swing(at, seat) for seat in seats), key=_size, reverse=True)[:1]
        swings = sorted((swing for swing in swings if _size(swing) >= BIG_WIN_LOSS), key=_size, reverse=True)
        choice = [swing for swing in swings if swing.by == "choice"][:1]
        return sorted({*swings[:_MOST_TURNING_POINTS], *choice}, key=lambda swing: swing.step)

    @property
    def deciding_moment(self) -> TurningPoint | None:
        """A sole winner's largest gain since becoming the favourite for good."""
        if len(self.game.winners) != 1 or not self.game.order_known:
            return None
        seat, wins = self.game.ranks.index(1), [step.chances.win for step in self.steps]
        last_behind = max((at for at, win in enumerate(wins) if win[seat] < max(win)), default=0)
        gains = {at: wins[at][seat] - wins[at - 1][seat] for at in range(last_behind + 1, len(wins))}
        for at in gains:
            if move := self.steps[at].decision:
                # It gives the winner at most what it costs a rival. Any other gain is only a new estimate.
                gains[at] = min(gains[at], 0 if move.game.seat == seat else move.win_loss)
        at = max(gains, key=gains.__getitem__)
        return self.swing(at, seat) if gains[at] >= SMALL_WIN_LOSS else None


def is_mistake(win_loss: float, loss: float, right_risk: bool) -> bool:
    return win_loss >= SMALL_WIN_LOSS or (loss >= SMALL_LOSS and not right_risk)


def line_hash(history: History, decision: Decision) -> str:
    """Copies of a game share it, so it tells one decision from another."""
    return next(line.hash for line in history.lines if line.number == decision.line)


def review_log(history: History) -> GameReview:
    standing = [entry.line for entry in Timeline(history).standing]
    return review_game(history.game, [history.lines[0].number, *standing])


def review_game(game: Game, lines: Sequence[int] | None = None) -> GameReview:
    """`lines` numbers the events that stand. By default they count from 1."""
    games = [*(before for before, _ in game.steps()), game]
    lines = lines or range(1, len(games) + 1)
    turns = forecasts(race_in(each) for each in games if game.order_known and not each.over)
    chances = chances_in(games, turns) if game.order_known else [Chances((), exact=False)] * len(games)
    players = _judged_for_points(game, lines)
    for seat, player in enumerate(players):
        if player.unjudged == "final_dice":
            rounds = rounds_typed_in_full(game, seat)
            player.throws, player.decisions = [], [each for each in player.decisions if each.round in rounds]
            for at, each in enumerate(games):
                if each.throws and each.seat == seat and each.round not in rounds:
                    # These dice may be a turn's last and not its first, so they tell nothing yet.
                    chances[at] = Chances(chances[at - 1].win, exact=False)
        player.decisions = [_judged_for_winning(each, turns[race_in(each.game)]) for each in player.decisions]
    made = {each.step: each for player in players for each in player.decisions}
    return GameReview(game, players, list(map(Step, lines, games, chances, map(made.get, range(len(games))))))


def mistakes_by(game: Game) -> list[dict[Kind, float] | None]:
    """The points that each seat lost by kind of decision, or None where there are no throws to judge."""
    players = _judged_for_points(game, range(len(game.steps()) + 1))
    return [None if player.unjudged else player.lost_by_kind for player in players]


def _judged_for_points(game: Game, lines: Sequence[int]) -> list[Review]:
    """Follow each expected total event by event. This takes final dice at their word."""
    par, thrown = expected_points(Card.blank(game.rules, game.start.jokers)), game.source.has_throws
    players = []
    for seat, name in enumerate(game.names):
        unjudged: Unjudged = "final_dice" if only_final_dice(game, seat) else None if thrown else "pad"
        players.append(Review(name, game.totals[seat], seat in game.resigned, unjudged, par, par))
    steps = game.steps() if thrown else []
    cards = list(dict.fromkeys(card_at_start(after) for _before, after in steps if after.throws))
    turns = dict(zip(cards, move_values(cards), strict=True))
    for step, (before, after) in enumerate(steps, 1):
        move = None if isinstance(after.last, Rolled) else move_behind(before, after.last)
        if move and not isinstance(move, Choice):
            continue
        seen = before if move else after
        mover, values = players[seen.seat], turns[card_at_start(seen)]
        best = values.best(seen)
        worth = values.worth(seen, move or best)
        change = seen.card.total + worth - mover.expected
        mover.expected += change
        moment = step, lines[step], seen, seen.round, seen.throws, seen.dice, change
        if move:
            boxes = seen.card.open_boxes if isinstance(move, UseJoker) else ()
            gain = worth - max((values.worth(seen, Score(box)) for box in boxes), default=worth)
            mover.decisions.append(Decision(*moment, Roll() if move == Hold(()) else move, gain, best, best))
        else:
            mover.throws.append(Moment(*moment))
    for player in players:
        player.throws.sort(key=lambda throw: -throw.change)
    return players


def _judged_for_winning(decision: Decision, turn: Forecast) -> Decision:
    game = decision.game
    best, win = turn.best(game), turn.win(game, decision.move)
    win_loss = round(turn.win(game, best) - win, DIGITS)
    right_risk = decision.loss > 0 and win > turn.win(game, decision.best_for_points)
    return replace(decision, best=best, win_loss=win_loss, exact=turn.race.exact, right_risk=right_risk)


def _size(swing: TurningPoint) -> float:
    return abs(swing.after - swing.before)
