"""A whole game judged: each decision, everyone's chances line by line, and where it turned."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import asdict

from knobeln_cli.strategy.chances.forecast import DIGITS, Forecast, forecasts
from knobeln_cli.strategy.chances.race import race_in
from knobeln_cli.strategy.chances.win import Chances, chances_in
from knobeln_events import Game, Move
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import Timeline

from .final_dice import rounds_typed_in_full
from .kinds import Kind
from .luck import Played, Split, split_totals
from .turning_points import Step, TurningPoint, turning_points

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
