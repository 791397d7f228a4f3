"""Totals, ranks and who won, in words."""

from collections.abc import Sequence

from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text, joined
from knobeln_events import Game


def score_line(names: Sequence[str], totals: Sequence[object], resigned: Sequence[str] = ()) -> str:
    scores = zip(names, totals, strict=True)
    return ", ".join(f"{name} {marked(total, resigned=name in resigned)}" for name, total in scores)


def marked(total: object, *, resigned: bool) -> str:
    return _("{total} (resigned)", total=total) if resigned else str(total)


def ranking(game: Game) -> Text:
    seats = sorted(range(len(game.cards)), key=game.ranks.__getitem__)
    places = (f"{game.ranks[seat]}. {game.names[seat]} {total_text(game, seat)}" for seat in seats)
    return joined(places, "   ")


def total_text(game: Game, seat: int) -> str:
    return marked(game.totals[seat], resigned=seat in game.resigned)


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
