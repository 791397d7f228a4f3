"""A whole game judged: each decision, everyone's chances line by line, and where it turned."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import asdict, replace

from knobeln_cli.strategy.chances.forecast import DIGITS, Forecast, forecasts
from knobeln_cli.strategy.chances.race import race_in
from knobeln_cli.strategy.chances.win import Chances, chances_in
from knobeln_cli.strategy.solver.position import Position
from knobeln_events import Game, Move
from knobeln_events.game.rules import Dice
from knobeln_events.verify.history import History
from knobeln_events.verify.standing import standing_lines

from .final_dice import rounds_typed_in_full
from .luck import Split, choice_made, split_totals
from .turning_points import Step, TurningPoint, turning_points

# From these losses on, the coach asks and the report marks the move.
BIG_LOSS = 4
BIG_WIN_LOSS = 0.05

# Smaller losses than these are not worth a word.
SMALL_LOSS = 0.05
SMALL_WIN_LOSS = 0.005


class Decision(Struct, frozen=True):
    """A move that a player chose, and what it cost."""

    step: int  # its place among the steps; the step before holds the game that it was made in
    line: int  # that records the move
    seat: int
    round: int
    throws: int
    dice: Dice
    move: Move
    best: Move  # for winning
    best_for_points: Move
    loss: float  # in expected points
    win_loss: float
    exact: bool  # otherwise `win_loss` is an estimate
    right_risk: bool  # it gave up points for a better chance to win

    @property
    def mistake(self) -> bool:
        return self.win_loss >= SMALL_WIN_LOSS or (self.loss >= SMALL_LOSS and not self.right_risk)


class Review(Split, frozen=True):
    """One player's game. An unjudged card has no moments, and decisions only in turns typed in full."""

    as_written: Split  # takes every logged throw at its word, even on an unjudged card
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


class GameReview(Struct, frozen=True):
    players: list[Review]  # in seat order
    steps: list[Step]  # the first line is step 0
    turning_points: list[TurningPoint]

    @property
    def game(self) -> Game:
        return self.steps[-1].game


def review_log(history: History) -> GameReview:
    lines = history.lines[0], *standing_lines(history)
    return review_game(history.game, [line.number for line in lines])


def review_game(game: Game, lines: Sequence[int] | None = None) -> GameReview:
    """`lines` numbers the events that stand. By default they count from 1."""
    games = [*(before for before, _ in game.steps()), game]
    lines = lines or range(1, len(games) + 1)
    splits = split_totals(game, lines)
    turns = forecasts(race_in(each) for each in games if not each.over)
    in_full = {seat: rounds_typed_in_full(game, seat) for seat, split in enumerate(splits) if split.unjudged}
    chances, decisions = chances_in(games, turns), []
    for at, each in enumerate(games):
        if not each.throws:
            continue
        if each.seat in in_full and each.round not in in_full[each.seat]:
            # These dice may be a turn's last and not its first, so they tell nothing until they are scored.
            chances[at] = Chances(chances[at - 1].win, exact=False)
        elif each is not game and (move := choice_made(games[at + 1])):
            decisions.append(_decision(at + 1, lines[at + 1], each, move, turns[race_in(each)]))
    players = [
        Review(
            **asdict(replace(split, moments=[], jokers=[]) if split.unjudged else split),
            as_written=split,
            resigned=seat in game.resigned,
            decisions=[d for d in decisions if d.seat == seat],
        )
        for seat, split in enumerate(splits)
    ]
    steps = list(map(Step, lines, games, chances))
    return GameReview(players, steps, turning_points(steps, {d.step: d.win_loss for d in decisions}))


def mistakes(game: Game) -> list[float | None]:
    """The points that each seat's moves lost, or None where there are no throws to judge."""
    splits = split_totals(game, range(len(game.steps()) + 1))
    return [None if split.unjudged else split.figures(3)[2] for split in splits]


def _decision(step: int, line: int, game: Game, move: Move, turn: Forecast) -> Decision:
    position = Position.of(game)
    best, for_points = turn.best(position), turn.points.best(position)
    win = turn.win(position, move)
    loss = turn.points.worth(position, for_points) - turn.points.worth(position, move)
    return Decision(
        step, line, game.seat, game.round, game.throws, game.dice, move, best, for_points,
        loss=loss,
        win_loss=round(turn.win(position, best) - win, DIGITS),
        exact=turn.race.exact,
        right_risk=loss > 0 and win > turn.win(position, for_points),
    )  # fmt: skip
