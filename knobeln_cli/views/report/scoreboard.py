"""Who won and by how much, or how far the log goes."""

from msgspec import Struct

from knobeln_cli.views.base.language import _
from knobeln_cli.views.game.card import outcome
from knobeln_events import Game

from .fault import FaultMark


class Ranked(Struct, frozen=True):
    seat: int
    rank: int | None  # None until a sound log shows the game's end
    total: int
    length: float  # of its bar, in per cent


class Scoreboard(Struct, frozen=True):
    headline: str
    margin: str
    ranking: list[Ranked]
    caveat: str  # stands beside the totals, wherever they are, unless they are a sound log's final ones


def scoreboard(game: Game, fault: FaultMark | None) -> Scoreboard:
    if fault and game.over:
        return Scoreboard(_("The totals before the fault"), "", _ranking(game, False), _("before the fault"))
    if fault:
        return Scoreboard(_("Partial totals, up to the fault"), "", _ranking(game, False), _("partial"))
    if not game.over:
        return Scoreboard(outcome(game), "", _ranking(game, False), _("so far"))
    return Scoreboard(outcome(game), _margin(game), _ranking(game, True), "")


def _ranking(game: Game, final: bool) -> list[Ranked]:
    ranks, totals = game.ranks, game.totals
    seats = sorted(range(len(totals)), key=ranks.__getitem__) if final else range(len(totals))
    return [
        Ranked(
            seat, ranks[seat] if final else None, totals[seat], round(100 * totals[seat] / max(*totals, 1))
        )
        for seat in seats
    ]


def _margin(game: Game) -> str:
    """Only among those who played to the end."""
    stayed = {name: game.totals[game.names.index(name)] for name in game.playing}
    first, *others = sorted(set(stayed.values()), reverse=True)
    if not others:
        return ""
    players = ", ".join(name for name, total in stayed.items() if total == others[0])
    if first - others[0] == 1:
        return _("A single point ahead of {players}.", players=players)
    return _("{points} points ahead of {players}.", points=first - others[0], players=players)
