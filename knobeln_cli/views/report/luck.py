"""Each player's luck and skill."""

from msgspec import Struct

from knobeln_cli.strategy.review.decisions import GameReview
from knobeln_cli.views.strategy.review import conclusion, explanation, figures, unjudged_notes

from .moments import Mark, mark_at

_MISTAKES_SHOWN = 2


class Judged(Struct, frozen=True):
    seat: int
    figures: list[tuple[str, str]]  # each with its heading
    mistakes: list[Mark]  # the costliest first


class Luck(Struct, frozen=True):
    conclusion: str
    notes: list[str]
    players: list[Judged]  # only those with throws to judge

    @property
    def mistakes(self) -> list[Mark]:
        return [mistake for player in self.players for mistake in player.mistakes]


def luck(review: GameReview) -> Luck:
    game, players = review.game, review.players
    headings, *rows = figures(game, players)
    judged = [
        Judged(
            seat,
            list(zip(headings, rows[seat], strict=True))[1:],
            [mark_at(review, each.step, seat) for each in player.costliest[:_MISTAKES_SHOWN]],
        )
        for seat, player in enumerate(players)
        if player.moments
    ]
    notes = [*([explanation(game, players)] if judged else []), *unjudged_notes(players)]
    return Luck(conclusion(players), notes, judged)
