"""One written card: what its labels mean, and whether its entries are possible and its sums right."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from knobeln_cli.language import _, say
from knobeln_cli.wording.card import ALL_NAMES, bare, by_name
from knobeln_cli.wording.rules import house_rule, other_rules
from knobeln_events import Box, Card, CorrectExtra, Game, Move, Refusal, Write, decide, evolve, fold, new_game
from knobeln_events.errors import N_
from knobeln_events.game.rules import UPPER_BOXES, Rules

Sum = Enum("Sum", "UPPER LOWER PART TOTAL BONUS EXTRA")  # a part is any sum that does not say which it is
Field = Enum("Field", "PLAYER GAME ROUND TABLE DATE RULES HOUSE JOKERS")
Label = Box | Sum | Field

# Names that would be unclear at the prompt, and are not among the other boxes of a sheet.
_BOXES = by_name({
    Box.ONES: "one, Einer", Box.TWOS: "two", Box.THREES: "three", Box.FOURS: "four", Box.FIVES: "five",
    Box.SIXES: "six", Box.YATZY: "Yatzee, Yahtzy, Yatzi",
    Box.THREE_OF_A_KIND: "3 of kind, 3 kind, three of kind, three kind, 3oak, 3x",
    Box.FOUR_OF_A_KIND: "4 of kind, 4 kind, four of kind, four kind, 4oak, 4x",
    Box.SMALL_STRAIGHT: "small, lille, sm str, small str, s straight, short straight, little straight",
    Box.LARGE_STRAIGHT: "large, stor, lg str, large str, l straight, long straight, big straight",
})  # fmt: skip
_FIELDS = by_name({
    Field.PLAYER: "player, players, name, names, player name, who, person, spiller, navn, hvem, deltager, "
    "Spieler, Spielerin, Spielername, Teilnehmer, wer",
    Field.GAME: "game, game id, game no, game nr, game number, match, spil, spil nr, spilnummer, Spiel, "
    "Spiel Nr, Spielnummer, Partie",
    Field.ROUND: "round, Runde",
    Field.TABLE: "table, bord, Tisch",
    Field.DATE: "date, day, played, date played, played on, when, dato, dag, Datum, Tag, Spieltag",
    Field.RULES: "rules, regler, Regeln",
    Field.HOUSE: "house rules",
    Field.JOKERS: "jokers each",
})  # fmt: skip
_YATZY = "yahtzee|yatzy|kniffel"
_EXTRA = "extra|ekstra|zusatz|weiterer?|zweiter|second|2nd"
_SUM = "total[st]?|summe|sum|ialt|(ins)?gesamt|ergebnis|resultat|result|score|punkte|punktzahl|points?|stand"
_SIDE = {
    Sum.UPPER: "upper|top|obere[rn]?|oben|øverste?|øvre",
    Sum.LOWER: "lower|bottom|untere[rn]?|unten|nederste?|nedre",
}
_FILLER = "sub|zwischen|mellem|grand|final|end|slut|samlet|of|the|section|half|teil|del|bonus"
_FILLER += "|with|without|before|incl|mit|ohne|med|uden|før"
_REMARK = re.compile(
    r"(?is)[(\[:=,].*| [-\u2013/] .*|\s[0-9]{2,3}\s*(p\w*)?$|^nur | zählen$|\ssequence.*|(?<=zee)\s5 of.*"
)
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


class Cell(NamedTuple):
    row: int
    column: int
    text: str

    @property
    def place(self) -> str:
        """As a spreadsheet has it: C17."""
        letters, column = "", self.column + 1
        while column:
            column, letter = divmod(column - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.row + 1}" if letters else self.text


class Wrong(NamedTuple):
    label: Box | Sum
    cell: Cell
    right: int | None  # None for an entry that no dice give
    why: str


class Checked(NamedTuple):
    name: str
    card: Card  # with the entries that are possible
    wrong: Sequence[Wrong] = ()

    @property
    def possible(self) -> bool:
        return all(wrong.right is not None for wrong in self.wrong)

    def moves(self) -> list[Move]:
        """Those that write the full card on a pad."""
        extra = [CorrectExtra(self.name, self.card.extra)] if self.card.extra else []
        return [*(Write(self.name, box, self.card[box] or 0) for box in self.card.rules.boxes), *extra]


@lru_cache(2**12)
def label_of(text: str) -> Label | None:
    """A remark may follow, as in "Full House (25)" or "Bonus: 35 points", or on a second line."""
    name = re.sub(r"\W", "", bare(_REMARK.sub("", text[:80])))
    if known := ALL_NAMES.get(name) or _BOXES.get(name) or _FIELDS.get(name):
        return known
    if re.fullmatch(f"(({_YATZY}|bonus|{_EXTRA}){{2}}s?|2({_YATZY})|{_EXTRA})({_SUM})?", name):
        return Sum.EXTRA
    if re.fullmatch(f"({_SIDE[Sum.UPPER]}|section)*bonus(?!.*({_YATZY})).*", name):
        return Sum.BONUS
    if re.fullmatch(f"({_SUM}|{_FILLER}|{'|'.join(_SIDE.values())})+", name):
        side = next((side for side, words in _SIDE.items() if re.search(words, bare(text))), None)
        return side or (Sum.PART if re.search(_SUM, name) else None)
    return label_of(text[:80].partition("\n")[0]) if "\n" in text[:80] else None


def points_of(text: str) -> int | None:
    """A number, or 0 for a strike."""
    if number := re.fullmatch(r"'?([0-9]{1,9})([.,]00?)?", text):
        return int(number[1])
    return 0 if re.fullmatch(r"'?([-\u2010-\u2015\u2212]+|[xX/%\u00d7\u00f7\u2717])", text) else None


def check(name: str, cells: Iterable[tuple[Box | Sum, Cell]], rules: Rules) -> Checked:
    """The sums of a card that is not full are not compared, since nobody can tell what is right."""
    cells = sorted((each for each in cells if each[1].text), key=lambda each: each[0] is Sum.EXTRA)
    game, wrong = _blank_pad(rules), []
    for label, cell in cells:
        points, is_extra = points_of(cell.text), label is Sum.EXTRA and game.card_of("1").full
        if not (isinstance(label, Box) or is_extra) or (points == 0 and label not in rules.boxes):
            continue
        why = _('"{text}" is neither points nor a strike.', text=cell.text[:20])
        if points is not None:
            move = Write("1", label, points) if isinstance(label, Box) else CorrectExtra("1", points)
            if not isinstance(event := decide(game, move), Refusal):
                game = evolve(game, event)
                continue
            (reason := event.sentence).values |= {"player": name}
            why = f"{say(reason)} {other_rules(event, game, move)}".strip()
        wrong.append(Wrong(label, cell, None, f"{name}: {why}"))
    card = game.card_of("1")
    return Checked(name, card, wrong or list(_wrong_sums(name, card, cells if card.full else [])))


def typed_column(name: str, points: Sequence[int | None], rules: Rules) -> Checked | None:
    """A column without labels, which may have the usual sums. None unless exactly one card fits it best."""
    cells, fitting = [Cell(row, 0, str(each)) for row, each in enumerate(points)], []
    for between, extra, end in product(_BETWEEN, [(), (Sum.EXTRA,)] if rules.extra else [()], _AT_THE_END):
        labels: tuple[Box | Sum, ...] = (*UPPER_BOXES, *between, *rules.lower_boxes, *extra, *end)
        if len(labels) == len(cells):
            checked = check(name, zip(labels, cells, strict=True), rules)
            fitting += [checked] if all(_is_slip(wrong, rules) for wrong in checked.wrong) else []
    fewest = min((len(checked.wrong) for checked in fitting), default=0)
    best = {checked.card: checked for checked in fitting if len(checked.wrong) == fewest}
    return best.popitem()[1] if len(best) == 1 else None


def _is_slip(wrong: Wrong, rules: Rules) -> bool:
    """In adding up. A number that is nowhere near its sum is more likely a box that was typed twice."""
    written, right = int(wrong.cell.text), wrong.right or 0
    return written in (0, rules.bonus) if wrong.label is Sum.BONUS else right < 2 * written < 4 * right


def _wrong_sums(name: str, card: Card, cells: Iterable[tuple[Box | Sum, Cell]]) -> Iterator[Wrong]:
    """People add up in several ways, so a sum may have any of a few right values."""
    lower = card.total - card.upper - card.bonus
    sums = {Sum.UPPER: [card.upper, card.upper + card.bonus], Sum.LOWER: [lower - card.extra, lower]}
    sums |= {Sum.PART: [card.total, *sums[Sum.LOWER], *sums[Sum.UPPER]]}
    sums |= {Sum.TOTAL: [card.total], Sum.BONUS: [card.bonus]}
    for label, cell in cells:
        # A tick says nothing about the points of a bonus.
        has_points = any(map(str.isdigit, cell.text)) or (label is Sum.BONUS and cell.text == "-")
        written = points_of(cell.text)
        if has_points and isinstance(label, Sum) and label in sums and written not in sums[label]:
            right = min(sums[label], key=lambda each: abs(each - (written or 0)))
            why = _(_WRONG_SUMS[label], player=name, written=cell.text[:20], right=right)
            hint = house_rule(f"bonus = {written}") if label is Sum.BONUS and right and written else ""
            yield Wrong(label, cell, right, f"{why} {hint}".strip())


@cache
def _blank_pad(rules: Rules) -> Game:
    return fold([new_game("12", pad=True, rules=rules)])
