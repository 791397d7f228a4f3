"""A family's records across many games."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct, field

from knobeln_events import Box, Game, KnobelnError, Rolled, audit
from knobeln_events.game.names import folded
from knobeln_events.game.rules import FACES
from knobeln_events.sentence import Sentence
from knobeln_events.verify.audit import fault_error

# A chi-square test needs about five of each face to mean anything.
FEWEST_DICE = 5 * len(FACES)


class PlayerStats(Struct):
    name: str  # as it was first spelled
    games: int = 0
    wins: int = 0  # shared ones too
    points: int = 0
    best: int = 0
    bonuses: int = 0
    yatzys: int = 0
    # For each opponent: how often this player's total was higher (1), equal (0) and lower (-1).
    meetings: defaultdict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    faces: list[int] = field(default_factory=lambda: [0] * len(FACES))

    @property
    def chi_square(self) -> float | None:
        if sum(self.faces) < FEWEST_DICE:
            return None
        fair = sum(self.faces) / len(FACES)
        return sum((count - fair) ** 2 / fair for count in self.faces)

    @property
    def p_value(self) -> float | None:
        """How often fair dice fall at least this unevenly."""
        return None if self.chi_square is None else chi_square_tail(self.chi_square)


class Stats(Struct):
    games: int
    players: list[PlayerStats]  # the most wins first
    left_out: list[tuple[Path, Sentence]]


def chi_square_tail(x: float) -> float:
    """The closed form for five degrees of freedom."""
    return math.erfc(math.sqrt(x / 2)) + math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * (1 + x / 3)


def stats(files: Sequence[Path], report: Callable[[int, int], None]) -> Stats:
    players: dict[str, PlayerStats] = {}
    counted: dict[str, tuple[Path, str]] = {}
    left_out = []
    for done, file in enumerate(files, 1):
        if reason := _count(file, players, counted):
            left_out.append((file, reason))
        report(done, len(files))
    return Stats(
        len(counted), sorted(players.values(), key=lambda record: (-record.wins, record.name)), left_out
    )


def _count(
    file: Path, players: dict[str, PlayerStats], counted: dict[str, tuple[Path, str]]
) -> Sentence | None:
    """Add a game to the records, or say why not."""
    try:
        found = audit(file)
    except KnobelnError as error:
        return error.sentence
    if found.fault or not found.history:
        return fault_error(found).sentence
    game, first_hash = found.history.game, found.history.lines[0].hash
    if not game.finished:
        return Sentence("The game is unfinished.")
    if first_hash in counted:
        first, receipt = counted[first_hash]
        if receipt != found.history.receipt:
            return Sentence("It diverges from {file}, another copy of the same game.", file=first)
        return Sentence("It is a copy of {file}.", file=first)
    counted[first_hash] = file, found.history.receipt
    seated = [players.setdefault(folded(name), PlayerStats(name)) for name in game.names]
    _add_cards(game, seated)
    _add_dice(game, seated)
    return None


def _add_cards(game: Game, seated: list[PlayerStats]) -> None:
    totals = game.totals
    for record, name, card, total in zip(seated, game.names, game.cards, totals, strict=True):
        record.games += 1
        record.wins += name in game.winners
        record.points += total
        record.best = max(record.best, total)
        record.bonuses += card.bonus > 0
        record.yatzys += bool(card[Box.YATZY])
        for other, theirs in zip(seated, totals, strict=True):
            if other is not record:
                record.meetings[other.name][(total > theirs) - (total < theirs)] += 1


def _add_dice(game: Game, seated: list[PlayerStats]) -> None:
    """Thrown dice only: a held die fell once, and a joker's did not fall at all."""
    shown: list[list[int]] = [[] for _record in seated]
    held: list[list[int]] = [[] for _record in seated]
    for _before, after in game.steps():
        if isinstance(after.last, Rolled):
            shown[after.seat] += after.dice
            held[after.seat] += after.held
    for record, dice, kept in zip(seated, shown, held, strict=True):
        for face in FACES:
            record.faces[face - 1] += dice.count(face) - kept.count(face)
