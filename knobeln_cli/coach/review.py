"""A whole game judged: each decision, everyone's chances line by line, and where it turned."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from knobeln_cli.solver.chances import DIGITS, Chances, Forecast, chances_in, forecasts, race_in
from knobeln_cli.solver.solve import expected_points
from knobeln_cli.solver.turn import move_values
from knobeln_cli.solver.view import card_at_start
from knobeln_events import (
    Card,
    Game,
    Held,
    Hold,
    JokerUsed,
    Move,
    Resigned,
    Roll,
    Rolled,
    Score,
    Scored,
    UseJoker,
)
from knobeln_events.game.rules import Dice
from knobeln_events.verify.history import History
from knobeln_events.verify.referee import move_behind
from knobeln_events.verify.timeline import Timeline

from .words import KINDS, Kind, kind_of, only_final_dice, rounds_typed_in_full

Unjudged = Literal["pad", "final_dice"]  # why a card has no throws to judge


class Moment(Struct, frozen=True):
    """A throw or a move, and what it did to the mover's expected total."""

    step: int  # its place among the events that stand, the first line being 0
    line: int
    game: Game  # after a throw, or before a move
    change: float

    @property
    def seat(self) -> int:
        return self.game.seat

    @property
    def round(self) -> int:
        return self.game.round

    @property
    def throws(self) -> int:
        return self.game.throws

    @property
    def dice(self) -> Dice:
        return self.game.dice


class Played(Moment, frozen=True):
    move: Move
    best_for_points: Move
    gain: float  # of a joker, against the best box without it

    @property
    def loss(self) -> float:
        return abs(self.change)

    @property
    def kind(self) -> Kind:
        return kind_of(self.move, self.best_for_points)


class Split(Struct):
    """One player's total, as par, luck and mistakes. It takes an unjudged card's throws at their word."""

    name: str
    total: int
    par: float
    expected: float  # the total itself, once the card is full
    unjudged: Unjudged | None
    throws: list[Moment] = []  # the luckiest first
    moves: list[Played] = []

    @property
    def judged(self) -> bool:
        return bool(self.throws) and not self.unjudged

    @property
    def jokers(self) -> list[Played]:
        return [each for each in self.moves if isinstance(each.move, UseJoker)]

    @property
    def lost_by_kind(self) -> dict[Kind, float]:
        return {kind: sum((each.loss for each in self.moves if each.kind == kind), 0.0) for kind in KINDS}

    def figures(self, digits: int) -> tuple[float, float, float]:
        """Par, luck and mistakes, rounded so that they still add up."""
        par, mistakes = round(self.par, digits), round(sum(each.loss for each in self.moves), digits)
        luck = round(round(self.expected, digits) - par + mistakes, digits)
        return par, luck + 0.0, float(mistakes)


def split_totals(game: Game, lines: Sequence[int]) -> list[Split]:
    """`lines` has the number of each line that stands."""
    par = expected_points(Card.blank(game.rules, game.start.jokers))
    splits = [
        Split(name, game.totals[seat], par, par, _unjudged(game, seat))
        for seat, name in enumerate(game.names)
    ]
    steps = game.steps() if game.source.has_throws else []
    cards = list(dict.fromkeys(card_at_start(after) for _before, after in steps if after.throws))
    turns = dict(zip(cards, move_values(cards), strict=True))
    for step, (before, after) in enumerate(steps, 1):
        if not isinstance(after.last, Rolled | Held | JokerUsed | Scored):
            continue
        move = None if isinstance(after.last, Rolled) else move_behind(before, after.last)
        seen = before if move else after
        mover, values = splits[seen.seat], turns[card_at_start(seen)]
        best = values.best(seen)
        worth = values.worth(seen, move or best)
        change = seen.card.total + worth - mover.expected
        mover.expected += change
        if move:
            boxes = seen.card.open_boxes if isinstance(move, UseJoker) else ()
            gain = worth - max((values.worth(seen, Score(box)) for box in boxes), default=worth)
            move = Roll() if move == Hold(()) else move
            mover.moves.append(Played(step, lines[step], seen, change, move, best, gain))
        else:
            mover.throws.append(Moment(step, lines[step], seen, change))
    for split in splits:
        split.throws.sort(key=lambda throw: -throw.change)
    return splits


def _unjudged(game: Game, seat: int) -> Unjudged | None:
    return "final_dice" if only_final_dice(game, seat) else None if game.source.has_throws else "pad"


# "turn" is for a card whose throws are not known, so that nobody can tell luck from choice.
Cause = Literal["throw", "choice", "turn", "correction", "resignation"]

_CAUSES: dict[type, Cause] = {Rolled: "throw", Scored: "turn", Resigned: "resignation"}
_SMALLEST = 0.05
_MOST = 4


class Step(Struct, frozen=True):
    """A line that stands, with the game and everyone's chances after it."""

    line: int
    game: Game
    chances: Chances  # for no seat, where the order of play is not known

    def chance(self, seat: int) -> tuple[float, bool]:
        """A seat's chance to win, and whether it is exact, as it is for someone who has resigned."""
        return self.chances.win[seat], self.chances.exact or seat in self.game.resigned


class TurningPoint(Struct, frozen=True):
    """A line that changed one seat's chance to win by much."""

    step: int  # its place among the steps
    line: int
    round: int | None  # None after the last turn
    seat: int
    by: Cause
    before: float
    after: float
    exact: bool


def turning_points(steps: Sequence[Step], win_losses: Mapping[int, float]) -> list[TurningPoint]:
    """The largest swings and the costliest choice, in the order of play. `win_losses` is by step."""
    swings = [swing for at in range(1, len(steps)) if (swing := _swing(steps, at, win_losses.get(at)))]
    swings.sort(key=lambda swing: -abs(swing.after - swing.before))
    choice = [swing for swing in swings if swing.by == "choice"][:1]
    return sorted({*swings[:_MOST], *choice}, key=lambda swing: swing.step)


def _swing(steps: Sequence[Step], at: int, win_loss: float | None) -> TurningPoint | None:
    earlier, later = steps[at - 1], steps[at]
    seats = [earlier.game.seat]
    by = _CAUSES.get(type(later.game.last)) if win_loss is None else "choice"
    if by is None:
        cards = zip(earlier.game.cards, later.game.cards, strict=True)
        seats, by = [seat for seat, (old, new) in enumerate(cards) if old.total != new.total], "correction"
    if not seats:
        return None
    seat = max(seats, key=lambda seat: abs(later.chances.win[seat] - earlier.chances.win[seat]))
    before, exact = earlier.chance(seat)
    after = later.chances.win[seat] if win_loss is None else max(round(before - win_loss, DIGITS), 0)
    if abs(after - before) < _SMALLEST:
        return None
    round_ = None if earlier.game.over else earlier.game.round
    return TurningPoint(at, later.line, round_, seat, by, before, after, exact)


# From these losses on, the coach asks and the report marks the move.
BIG_LOSS = 4
BIG_WIN_LOSS = 0.05

# Smaller losses than these are not worth a word.
SMALL_LOSS = 0.05
SMALL_WIN_LOSS = 0.005


class Decision(Played, frozen=True):
    """A move, judged as a way to win too."""

    best: Move  # for winning
    win_loss: float
    exact: bool  # otherwise `win_loss` is an estimate
    right_risk: bool  # it gave up points for a better chance to win

    @property
    def mistake(self) -> bool:
        return is_mistake(self.win_loss, self.loss, self.right_risk)


class Review(Split, kw_only=True):
    """One player's game. An unjudged card has decisions only in the turns that were typed in full."""

    resigned: bool
    decisions: list[Decision]

    @property
    def costliest(self) -> list[Decision]:
        """The mistakes, by the chance and then by the points that they lost."""
        mistakes = (decision for decision in self.decisions if decision.mistake)
        return sorted(mistakes, key=lambda decision: (-round(decision.win_loss, 3), -decision.loss))

    @property
    def risks(self) -> list[Decision]:
        """The moves that gave up points and were right to, the dearest first."""
        risks = (decision for decision in self.decisions if decision.right_risk and not decision.mistake)
        return sorted(risks, key=lambda decision: -decision.loss)

    @property
    def risked(self) -> float:
        return sum(risk.loss for risk in self.risks)


class GameReview(Struct, frozen=True):
    players: list[Review]  # in seat order
    steps: list[Step]  # the first line is step 0
    turning_points: list[TurningPoint]

    @property
    def game(self) -> Game:
        return self.steps[-1].game


def line_hash(history: History, decision: Decision) -> str:
    """Copies of a game share it, so it tells one decision from another."""
    return next(line.hash for line in history.lines if line.number == decision.line)


def is_mistake(win_loss: float, loss: float, right_risk: bool) -> bool:
    return win_loss >= SMALL_WIN_LOSS or (loss >= SMALL_LOSS and not right_risk)


def review_log(history: History) -> GameReview:
    standing = [entry.line for entry in Timeline(history).standing]
    return review_game(history.game, [history.lines[0].number, *standing])


def review_game(game: Game, lines: Sequence[int] | None = None) -> GameReview:
    """`lines` numbers the events that stand. By default they count from 1."""
    games = [*(before for before, _ in game.steps()), game]
    lines = lines or range(1, len(games) + 1)
    turns = forecasts(race_in(each) for each in games if game.order_known and not each.over)
    chances = chances_in(games, turns) if game.order_known else [Chances((), exact=False)] * len(games)
    players = []
    for seat, split in enumerate(split_totals(game, lines)):
        rounds = rounds_typed_in_full(game, seat) if split.unjudged else range(game.rules.rounds + 1)
        for at, each in enumerate(games):
            if each.throws and each.seat == seat and each.round not in rounds:
                # These dice may be a turn's last and not its first, so they tell nothing yet.
                chances[at] = Chances(chances[at - 1].win, exact=False)
        decisions = [
            _decision(each, turns[race_in(each.game)]) for each in split.moves if each.round in rounds
        ]
        players.append(Review(**asdict(split), resigned=seat in game.resigned, decisions=decisions))
    steps = list(map(Step, lines, games, chances))
    win_losses = {each.step: each.win_loss for player in players for each in player.decisions}
    return GameReview(players, steps, turning_points(steps, win_losses) if game.order_known else [])


def mistakes_by(game: Game) -> list[dict[Kind, float] | None]:
    """The points that each seat lost by kind of decision, or None where there are no throws to judge."""
    splits = split_totals(game, range(len(game.steps()) + 1))
    return [None if split.unjudged else split.lost_by_kind for split in splits]


def _decision(played: Played, turn: Forecast) -> Decision:
    game = played.game
    best, win = turn.best(game), turn.win(game, played.move)
    return Decision(
        **asdict(played),
        best=best,
        win_loss=round(turn.win(game, best) - win, DIGITS),
        exact=turn.race.exact,
        right_risk=played.loss > 0 and win > turn.win(game, played.best_for_points),
    )
