"""Where a game's dice come from: what each source allows, and what its log proves."""

from typing import Literal, get_args

from msgspec import Struct

from knobeln_events.sentence import N_

from .events import (
    DiceSource,
    Event,
    Held,
    JokerUsed,
    PadEvent,
    Resigned,
    Rolled,
    Scored,
)
from .moves import CardMove, Correct, End, Move, Reopen, Undo
from .rules import MOST_ON_A_PAD, MOST_PLAYERS


class Source(Struct, frozen=True, kw_only=True):
    title: str
    proves: str  # what a sound log shows, and what it does not
    can_take_back: tuple[type[Event], ...]
    seeded: bool = False  # throws follow from the seed
    typed: bool = False  # throws are typed in
    live: bool = False  # throws follow from everyone's shares, and lines are signed
    pad: bool = False  # there are no throws: points are written down, and can be corrected
    format: Literal[1, 2] = 1  # of its first line, unless that needs a newer one
    most_players: int = MOST_PLAYERS
    late_moves: tuple[type[Move], ...] = (End,)  # allowed after the last turn

    @property
    def has_throws(self) -> bool:
        return self.seeded or self.typed or self.live

    @property
    def correctable(self) -> bool:
        return Correct in self.late_moves


SOURCES: dict[DiceSource, Source] = {
    "seed": Source(
        title=N_("seed {seed}"),
        proves=N_(
            "This proves that moves, sums and dice follow the rules and the seed. It does not prove that "
            "nobody foresaw the dice, or, without a receipt, that nobody rewrote the log."
        ),
        # Undoing a throw or a hold would let a player choose with the dice already known.
        can_take_back=(JokerUsed, Scored, Resigned),
        seeded=True,
    ),
    "table": Source(
        title=N_("real dice"),
        proves=N_(
            "This proves that moves and sums follow the rules. It does not prove that the real dice fell "
            "as typed, or, without a receipt, that nobody rewrote the log."
        ),
        can_take_back=(Rolled, Held, JokerUsed, Scored, Resigned),
        typed=True,
    ),
    "shared": Source(
        title=N_("live game"),
        proves=N_(
            "This proves that moves, sums and dice follow the rules. Up to a key's last signature, nobody "
            "rewrote the log or foresaw the dice without its owner's help. Names prove nothing: compare "
            "the fingerprints with those seen at the start."
        ),
        can_take_back=(),
        live=True,
    ),
    "pad": Source(
        title=N_("score pad"),
        proves=N_(
            "This proves that each box holds points that five dice can score there, and that the sums are "
            "right. It proves nothing about the dice, or, without a receipt, that nobody rewrote the log."
        ),
        can_take_back=(Scored, Resigned, *get_args(PadEvent)),
        pad=True,
        format=2,
        most_players=MOST_ON_A_PAD,
        late_moves=(End, Undo, Reopen, *get_args(CardMove)),
    ),
}
