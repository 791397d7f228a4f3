"""Judge what someone says about a game: a receipt that they noted, or a player's points or rank."""

from collections.abc import Iterator, Sequence
from itertools import combinations, dropwhile
from operator import ne
from typing import Literal, assert_never

from msgspec import Struct

from knobeln_events.errors import N_, Sentence
from knobeln_events.game.decide import attempt, legal_moves
from knobeln_events.game.events import Resigned
from knobeln_events.game.names import find_seat, folded, seats_called
from knobeln_events.game.rules import THROWS, UPPER_BOXES, Box, Card, ranks
from knobeln_events.game.state import Game
from knobeln_events.line import receipt

from .history import History
from .timeline import Timeline

Outcome = Literal["holds", "refuted", "undecided"]

_MOST_TYPOS = 4  # of 32 digits; receipts of different lines do not come this close by chance


class Claim(Struct, frozen=True):
    text: str  # as it was typed
    player: str
    about: Box | Literal["bonus", "extra", "total", "rank"]
    value: int


class Ruling(Struct, frozen=True):
    claim: Claim
    outcome: Outcome
    reason: Sentence | None = None  # why it does not hold
    actual: int | None = None
    seat: int | None = None
    lines: tuple[int, ...] = ()  # that the ruling rests on, in order

    @property
    def holds(self) -> bool:
        return self.outcome == "holds"


class ReceiptCheck(Struct, frozen=True):
    code: str
    line: int | None = None  # the sound line that it matches
    names: tuple[str, ...] = ()  # at that line
    totals: tuple[int, ...] = ()  # at that line
    cancelled: tuple[int, ...] = ()  # the lines that stood then, and no longer do
    nearly: int | None = None  # without a match: the line whose receipt differs in a few digits only


class _Shown(Struct, frozen=True):
    """What the log shows about the subject of a claim."""

    actual: int | None
    lines: list[int]
    settled: bool = True  # playing on cannot change it
    incomplete: Sentence | None = None  # why no claim about it can hold
    settled_at: int = 0  # if that was later than its own lines


def answers(
    history: History | None, claims: Sequence[Claim], receipts: Sequence[str]
) -> tuple[list[ReceiptCheck], list[Ruling]]:
    """Claims are judged at the latest line that a receipt matches, whose check comes last."""
    checks = [check_receipt(code, history) if history else ReceiptCheck(code) for code in receipts]
    checks.sort(key=lambda check: (check.line or 0, check.code))
    if history and all(check.line for check in checks):
        return checks, [judge(claim, history, checks[-1].line if checks else None) for claim in claims]
    reason = Sentence("a receipt matches no sound line") if history else Sentence("the log has no sound line")
    return checks, [Ruling(claim, "undecided", reason) for claim in claims]


def check_receipt(code: str, history: History) -> ReceiptCheck:
    if not (line := history.line_with(code)):
        near = (at.number for at in history.lines if sum(map(ne, code, receipt(at.hash))) <= _MOST_TYPOS)
        return ReceiptCheck(code, nearly=next(near, None))
    then = history.until(line.number)
    standing = Timeline(then).standing
    counted = {e.line for e in standing} - {e.replaces.line for e in standing if e.replaces}
    gone = (entry.replaces if entry.stands else entry.takes_back for entry in Timeline(history).entries)
    cancelled = counted & {entry.line for entry in gone if entry}
    return ReceiptCheck(code, line.number, then.game.names, then.game.totals, tuple(sorted(cancelled)))


def judge(claim: Claim, whole: History, line: int | None = None) -> Ruling:
    """Judge a claim as the game stood at a line, by default the last."""
    history = whole if line is None else whole.until(line)
    seat = _seat(claim.player, history, whole, line)
    if isinstance(seat, Sentence):
        return Ruling(claim, "undecided", seat)
    found = _find(claim, seat, history)
    outcome, reason = _weigh(claim, found, whole)
    if reason and len(history.lines) < len(whole.lines):
        reason = Sentence("at the receipt's line {line}, {reason}", line=line, reason=reason)
    return Ruling(claim, outcome, reason, found.actual, seat, tuple(sorted(found.lines)))


def _weigh(claim: Claim, found: _Shown, whole: History) -> tuple[Outcome, Sentence | None]:
    if not found.settled:
        return "undecided", found.incomplete
    # This comes before the comparison: a line that its mover could have rewritten refutes nothing either.
    if doubt := _missing_signatures(whole, max([*found.lines, found.settled_at])):
        return "undecided", doubt
    if found.actual != claim.value:
        return "refuted", found.incomplete or Sentence("the log gives {actual}", actual=found.actual)
    return ("undecided", found.incomplete) if found.incomplete else ("holds", None)


def _missing_signatures(whole: History, line: int) -> Sentence | None:
    """Whoever resigned either signed a later line, or had left before this one."""
    if not whole.game.source.live:
        return None
    signed = whole.last_signed()
    if names := ", ".join(name for name in whole.game.playing if signed[name] < line):
        return Sentence("line {line} still needs a signature from {names}", line=line, names=names)
    return None


def _find(claim: Claim, seat: int, history: History) -> _Shown:
    game, timeline = history.game, Timeline(history)
    card, boxes = game.cards[seat], timeline.boxes
    resignations = [entry.line for entry in timeline.standing if isinstance(entry.event, Resigned)]
    left_at = dict(zip(game.resigned, resignations, strict=True))
    # The resignation after which this seat had no more turns, if there is one.
    stopped = [left_at[seat]] if seat in left_at else resignations[-1:] if game.over else []
    own = {box: entry.line for (owner, box), entry in boxes.items() if owner == seat}
    match claim.about:
        case Box() as box:
            if box not in game.rules.boxes:
                return _Shown(None, [], False, Sentence("this game's rules have no {box}", box=box))
            if card[box] is not None:
                return _Shown(card[box], [own[box]])
            if stopped:
                return _Shown(None, stopped, True, Sentence("a resignation left {box} empty", box=box))
            return _Shown(None, [], False, Sentence("{box} is still open", box=box))
        case "bonus" | "extra" | "total":
            upper = [own[box] for box in UPPER_BOXES if box in own]
            extra = [entry.line for entry in timeline.standing if entry.extra_for(seat)]
            actual, lines = {
                "bonus": (card.bonus, upper),
                "extra": (card.extra, extra),
                "total": (card.total, [*{*own.values(), *extra}]),
            }[claim.about]
            if card.full:
                return _Shown(actual, lines, settled_at=max(own.values()))
            if stopped:
                cut = N_("a resignation left the card part-filled, and it shows {actual}")
                return _Shown(actual, lines + stopped, True, Sentence(cut, actual=actual))
            so_far = Sentence("the card is not full, and shows {actual} so far", actual=actual)
            return _Shown(actual, lines, False, so_far)
        case "rank":
            if seat in left_at:
                return _Shown(game.ranks[seat], stopped)
            if not game.over:
                return _Shown(None, [], False, Sentence("the game is not over"))
            scored = [entry.line for entry in boxes.values()] if len(game.playing) > 1 else []
            return _Shown(game.ranks[seat], scored + resignations)
        case _:
            assert_never(claim.about)


def _seat(name: str, history: History, whole: History, line: int | None) -> int | Sentence:
    """The seat that a name means, or why that is unclear. On a pad, any name that a seat has had will do."""
    given = _given(name, whole) if whole.game.source.correctable else []
    moved = [at for at, _seat in dropwhile(lambda each: each[1] == given[0][1], given)]
    if moved and (line is None or moved[0] <= line < moved[-1]):
        return Sentence(
            "the name {player} has stood over more than one card, from line {line} on; "
            "a receipt can show which is meant",
            player=name, line=moved[0],
        )  # fmt: skip
    if not given or seats_called(name, history.game.names):
        return find_seat(name, history.game.names)
    return given[-1 if moved and line and line >= moved[-1] else 0][1]


def _given(name: str, history: History) -> list[tuple[int, int]]:
    """Each line at which a seat came to have this name, with that seat."""
    namings = [(history.lines[0].number, history.game.start.names)]
    namings += [(line.number, new.names) for line, old, new in history.walk() if new.names != old.names]
    given, had = [], set[int]()
    for number, names in namings:
        has = {seat for seat, other in enumerate(names) if folded(other) == folded(name)}
        given += [(number, seat) for seat in sorted(has - had)]
        had = has
    return given


def settled_ranks(game: Game) -> list[int] | None:
    """Each seat's final rank, if no way of playing on can change it, resignations and take-backs aside.

    It errs towards None, except in the last turn once its dice are final. A pad is open until it is closed.
    """
    if game.source.correctable:
        return game.ranks if game.finished else None
    if game.over:
        return game.ranks
    outlooks = [[card] for card in game.cards]
    if game.throws == THROWS:
        outlooks[game.seat] = list(_cards_after_turn(game))
    least = [min(map(_least, cards)) for cards in outlooks]
    most = [max(map(_most, cards)) for cards in outlooks]
    for one, other in combinations(map(game.names.index, game.playing), 2):
        apart = most[one] < least[other] or most[other] < least[one]
        if not (apart or least[one] == most[one] == least[other] == most[other]):
            return None
    return ranks(least, game.resigned)


def _cards_after_turn(game: Game) -> Iterator[Card]:
    """Each card that the last throw can lead to, with or without a joker."""
    for move in legal_moves(game):
        after = attempt(game, move).game
        yield from _cards_after_turn(after) if after.throws else [after.cards[game.seat]]


def _least(card: Card) -> int:
    return card.total + sum(card.rules.possible_points(box)[0] for box in card.open_boxes)


def _most(card: Card) -> int:
    for box in card.open_boxes:
        extra = card.rules.extra if box != Box.YATZY and card[Box.YATZY] != 0 else 0
        card = card.filled(box, card.rules.possible_points(box)[-1], extra)
    return card.total
