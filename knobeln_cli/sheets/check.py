"""Check one written card: its entries by the rulebook, and its sums against them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from knobeln_cli.language import _, say
from knobeln_cli.wording.fitting import house_rule, other_rules
from knobeln_events import Box, Card, CorrectExtra, Game, Move, Refusal, Write, decide, evolve, fold, new_game
from knobeln_events.errors import N_
from knobeln_events.game.rules import UPPER_BOXES, Rules

from .labels import Sum, points_of

_WRONG_SUMS = {
    Sum.TOTAL: N_("{player}'s total is written as {written}, but the boxes add up to {right}."),
    Sum.BONUS: N_("{player}'s bonus is written as {written}, but the upper boxes earn {right}."),
    Sum.UPPER: N_("{player}'s upper sum is written as {written}, but those boxes add up to {right}."),
    Sum.LOWER: N_("{player}'s lower sum is written as {written}, but those boxes add up to {right}."),
    Sum.PART: N_("A sum of {player}'s is written as {written}, but the boxes add up to {right}."),
}
# The sums that a typed column may have between its halves, and at its end.
_BETWEEN = (), (Sum.BONUS,), (Sum.UPPER,), (Sum.UPPER, Sum.BONUS), (Sum.UPPER, Sum.BONUS, Sum.UPPER)
_AT_THE_END = (), (Sum.TOTAL,), (Sum.PART, Sum.TOTAL), (Sum.PART, Sum.PART, Sum.TOTAL)


class Entry(NamedTuple):
    label: Box | Sum
    text: str
    place: str = ""


class Wrong(NamedTuple):
    entry: Entry
    right: int | None  # None for an entry that no dice give
    why: str


class Checked(NamedTuple):
    name: str
    card: Card  # with the entries that are possible
    wrong: list[Wrong]

    @property
    def possible(self) -> bool:
        return all(wrong.right is not None for wrong in self.wrong)

    @property
    def written_total(self) -> int:
        totals = (points_of(wrong.entry.text) for wrong in self.wrong if wrong.entry.label is Sum.TOTAL)
        return next(totals, None) or self.card.total


def writing(name: str, card: Card) -> list[Move]:
    """The moves that write a full card on a pad."""
    extra = [CorrectExtra(name, card.extra)] if card.extra else []
    return [*(Write(name, box, card[box] or 0) for box in card.rules.boxes), *extra]


def check(name: str, entries: Iterable[Entry], rules: Rules) -> Checked:
    """The sums of a card that is not full are not compared, since nobody can tell what is right."""
    entries = [entry for entry in entries if entry.text]
    game, wrong = _blank_pad(rules), []
    for entry in sorted(entries, key=lambda entry: entry.label is Sum.EXTRA):
        label, points = entry.label, points_of(entry.text)
        is_extra = label is Sum.EXTRA and game.cards[0].full
        if not (isinstance(label, Box) or is_extra) or (points == 0 and label not in rules.boxes):
            continue
        if points is None:
            why = _('"{text}" is neither points nor a strike.', text=entry.text[:20])
        else:
            move = Write("1", label, points) if isinstance(label, Box) else CorrectExtra("1", points)
            if not isinstance(event := decide(game, move), Refusal):
                game = evolve(game, event)
                continue
            reason = event.sentence
            reason.values |= {"player": name}
            why = f"{say(reason)} {other_rules(event, game, move)}".strip()
        wrong.append(Wrong(entry, None, f"{name}: {why}"))
    card = game.cards[0]
    return Checked(name, card, wrong or list(_wrong_sums(name, card, entries if card.full else [])))


def typed_column(name: str, cells: Sequence[str], rules: Rules) -> Checked | None:
    """A column without labels, which may have the usual sums. None unless exactly one card fits it."""
    extras = [(), (Sum.EXTRA,)] if rules.extra else [()]
    fitting = []
    for between, extra, end in product(_BETWEEN, extras, _AT_THE_END):
        labels: tuple[Box | Sum, ...] = (*UPPER_BOXES, *between, *rules.lower_boxes, *extra, *end)
        if len(labels) == len(cells):
            checked = check(name, map(Entry, labels, cells), rules)
            # A number that is nowhere near its sum is more likely a box that was typed twice.
            sums = ((points_of(wrong.entry.text) or 0, wrong) for wrong in checked.wrong)
            if checked.possible and all(_near(written, wrong, rules) for written, wrong in sums):
                fitting.append(checked)
    fewest = min((len(checked.wrong) for checked in fitting), default=0)
    best = {checked.card: checked for checked in fitting if len(checked.wrong) == fewest}
    return best.popitem()[1] if len(best) == 1 else None


def _near(written: int, wrong: Wrong, rules: Rules) -> bool:
    right = wrong.right or 0
    return written in (0, rules.bonus) if wrong.entry.label is Sum.BONUS else right < 2 * written < 4 * right


def _wrong_sums(name: str, card: Card, entries: Iterable[Entry]) -> Iterator[Wrong]:
    lower = card.total - card.upper - card.bonus
    upper_sums, lower_sums = (card.upper, card.upper + card.bonus), (lower - card.extra, lower)
    allowed: dict[Box | Sum, Sequence[int]] = {
        Sum.TOTAL: [card.total],
        Sum.BONUS: [card.bonus],
        Sum.UPPER: upper_sums,
        Sum.LOWER: lower_sums,
        Sum.PART: [card.total, *lower_sums, *upper_sums],
    }
    for entry in entries:
        label, written = entry.label, points_of(entry.text)
        # A tick says nothing about the points of a bonus.
        if not any(map(str.isdigit, entry.text)) and not (label is Sum.BONUS and entry.text == "-"):
            continue
        if isinstance(label, Sum) and label in allowed and written not in allowed[label]:
            right = min(allowed[label], key=lambda each: abs(each - (written or 0)))
            why = _(_WRONG_SUMS[label], player=name, written=entry.text[:20], right=right)
            other_bonus = label is Sum.BONUS and right and written
            yield Wrong(entry, right, f"{why} {house_rule(f'bonus = {written}')}" if other_bonus else why)


@cache
def _blank_pad(rules: Rules) -> Game:
    return fold([new_game("12", pad=True, rules=rules)])
