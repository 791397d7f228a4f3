"""What an honest client never does. Any of it ends the game, unless the culprit has resigned."""

from collections.abc import Sequence
from typing import Literal

from knobeln_events.sentence import N_, Sentence

OffenceKind = Literal[
    "unreadable", "hash", "signature", "rule", "dice", "points",  # a line with a fault of that kind
    "two_lines", "wrong_share", "early_share", "other_game",
]  # fmt: skip

_TEXTS: dict[OffenceKind, str] = {
    "unreadable": N_("{player} sent a line that is not an event."),
    "hash": N_("{player} sent something from a different history of this game."),
    "signature": N_("{player} sent a line without the right signatures."),
    "rule": N_("{player} sent a move that breaks the rules."),
    "dice": N_("{player} sent a throw that does not follow from everyone's shares."),
    "points": N_("{player} sent a wrong score."),
    "two_lines": N_("{player} signed two different moves at one point of the game."),
    "wrong_share": N_("{player} sent a wrong share, which would have chosen the dice."),
    "early_share": N_("{player} sent a share before a throw was due."),
    "other_game": N_("{player} offered the start of a different game."),
}


class Offence(Exception):
    def __init__(
        self, kind: OffenceKind, culprit: str, detail: Sentence | None = None, evidence: Sequence[bytes] = ()
    ) -> None:
        self.kind = kind
        self.culprit = culprit
        self.evidence = evidence  # the culprit's version of the log
        self.sentence = Sentence(_TEXTS[kind], player=culprit)
        if detail:
            self.sentence = Sentence("{offence} At {fault}", offence=self.sentence, fault=detail)
