"""Judge what someone says a player scored."""

from typing import Literal

from msgspec import Struct

from knobeln_events.game.events import Scored
from knobeln_events.game.names import same_name
from knobeln_events.game.rules import Box
from knobeln_events.sentence import Sentence

from .history import History


class Claim(Struct, frozen=True):
    text: str  # as it was typed
    player: str
    about: Box | Literal["bonus", "total"]
    points: int


class Ruling(Struct, frozen=True):
    claim: Claim
    actual: int | None
    objection: Sentence | None  # None if the claim holds


def judge(claim: Claim, history: History, last_signed: dict[str, int]) -> Ruling:
    """`last_signed` is the whole log's, even where `history` stops at a receipt's line."""
    game = history.game
    player = same_name(claim.player, game.names)
    if player is None:
        return Ruling(claim, None, Sentence("nobody in this game is called {player}", player=claim.player))
    card = game.cards[game.names.index(player)]
    if isinstance(claim.about, Box):
        actual = card[claim.about]
        if actual is None:
            return Ruling(claim, None, Sentence("{box} is still open", box=claim.about))
    else:
        actual = card.bonus if claim.about == "bonus" else card.total
        if not card.full:
            return Ruling(
                claim, actual, Sentence("the card is not full, and shows {actual} so far", actual=actual)
            )
    if actual != claim.points:
        return Ruling(claim, actual, Sentence("the log gives {actual}", actual=actual))
    line = _deciding_line(claim, player, history)
    if unconfirmed := [name for name, signed in last_signed.items() if name != player and signed < line]:
        doubt = Sentence(
            "line {line} still needs a signature from {names}", line=line, names=", ".join(unconfirmed)
        )
        return Ruling(claim, actual, doubt)
    return Ruling(claim, actual, None)


def _deciding_line(claim: Claim, player: str, history: History) -> int:
    return max(
        line.number
        for line in history.lines
        if isinstance(line.event, Scored)
        and line.event.player == player
        and claim.about in (line.event.box, "bonus", "total")
    )
