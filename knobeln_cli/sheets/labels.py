"""What one cell of a sheet says: a label, points or a day."""

import re
from contextlib import suppress
from datetime import date
from enum import Enum
from functools import lru_cache

from knobeln_cli.wording.card import ALL_NAMES, bare, by_name
from knobeln_events import Box

Sum = Enum("Sum", "UPPER LOWER PART TOTAL BONUS EXTRA")  # a part is any sum that does not say which it is
Field = Enum("Field", "PLAYER GAME DATE RULES HOUSE JOKERS")
Label = Box | Sum | Field

# Names that would be unclear at the prompt, and are not among the other boxes of a sheet.
_BOXES = by_name({
    Box.ONES: "one, Einer", Box.TWOS: "two", Box.THREES: "three", Box.FOURS: "four", Box.FIVES: "five",
    Box.SIXES: "six", Box.YATZY: "Yatzee, Yahtzy, Yatzi",
    Box.THREE_OF_A_KIND: "3 of kind, 3 kind, three of kind, three kind, 3oak",
    Box.FOUR_OF_A_KIND: "4 of kind, 4 kind, four of kind, four kind, 4oak",
    Box.SMALL_STRAIGHT: "small, lille, sm str, small str, s straight, short straight, little straight",
    Box.LARGE_STRAIGHT: "large, stor, lg str, large str, l straight, long straight, big straight",
})  # fmt: skip
_FIELDS = by_name({
    Field.PLAYER: "player, players, name, names, player name, who, spiller, navn, Spieler, Spielerin",
    Field.GAME: "game, game id, game no, game nr, game number, match, round, spil, spil nr, Spiel, Spiel Nr, "
    "Partie, Runde",
    Field.DATE: "date, day, played, dato, dag, Datum, Tag",
    Field.RULES: "rules, regler, Regeln",
    Field.HOUSE: "house rules",
    Field.JOKERS: "jokers each",
})  # fmt: skip
_YATZY = "yahtzee|yatzy|kniffel"
_EXTRA = "extra|ekstra|zusatz|weiterer?"
_SUM = "total|summe|sum|ialt|gesamt|ergebnis|resultat|result|score|punkte|points|point|stand"
_SIDE = {
    Sum.UPPER: "upper|top|obere[rn]?|oben|øverste?|øvre",
    Sum.LOWER: "lower|bottom|untere[rn]?|unten|nederste?|nedre",
}
_ANY = "sub|zwischen|mellem|grand|final|end|slut|samlet|of|the|section|half|teil|del|bonus"
_ANY += "|with|without|before|incl|mit|ohne|med|uden|før"
_MONTHS = "(jan)|(feb)|(mar|mär|mrz)|(apr)|(ma[yij])|(jun)|(jul)|(aug)|(sep)|(o[ck]t)|(nov)|(de[cz])"


@lru_cache(2**12)
def label_of(text: str) -> Label | None:
    """A remark may follow, as in "Full House (25)" or "Bonus: 35 points"."""
    label = re.sub(r"(?i)[(\[:=,].*| [-\u2013] .*|\s[0-9]{2,3}\s*(p\w*)?$", "", text[:80], flags=re.S)
    name = re.sub(r"\W", "", bare(label))
    if known := ALL_NAMES.get(name) or _BOXES.get(name) or _FIELDS.get(name):
        return known
    if re.fullmatch(f"({_YATZY}|bonus|{_EXTRA}){{2}}s?|({_EXTRA})({_SUM})?", name):
        return Sum.EXTRA
    if re.fullmatch(f"({_SIDE[Sum.UPPER]}|section)*bonus(?!.*({_YATZY})).*", name):
        return Sum.BONUS
    if re.fullmatch(f"({_SUM}|{_ANY}|{'|'.join(_SIDE.values())})+", name):
        side = next((side for side, words in _SIDE.items() if re.search(words, bare(text))), None)
        return side or (Sum.PART if re.search(_SUM, name) else None)
    return None


def points_of(text: str) -> int | None:
    """A number, or 0 for a strike."""
    if number := re.fullmatch(r"'?([0-9]{1,9})([.,]00?)?", text):
        return int(number[1])
    return 0 if re.fullmatch(r"'?([-\u2010-\u2015\u2212]+|[xX/\u00d7\u2717])", text) else None


def days_in(text: str) -> list[date | None]:
    """A date in the text, read with the day first and with the month first. Empty if there is none."""
    text = text[:200].lower()
    if found := re.search(r"\b([0-9]{4})[-./]([0-9]{1,2})[-./]([0-9]{1,2})(?![0-9])", text):
        return [_day(*found.groups())] * 2
    if found := re.search(r"\b([0-9]{1,2})([-/]|\. ?)([0-9]{1,2})\2([0-9]{4}|[0-9]{2})\b", text):
        first, mark, second, year = found.groups()
        return [_day(year, second, first), _day(year, *((second, first) if "." in mark else (first, second)))]
    day, month = r"(?P<day>[0-9]{1,2})[a-z.]{0,2}", r"(?P<month>[^\W\d]{3,9})\.?"
    for form in f"{day}[ -]{month}", f"{month} {day}":
        found = re.search(rf"\b{form},?[ -](?P<year>[0-9]{{4}}|[0-9]{{2}})\b", text)
        if found and (named := re.match(_MONTHS, found["month"])):
            return [_day(found["year"], str(named.lastindex), found["day"])] * 2
    return []


def _day(year: str, month: str, day: str) -> date | None:
    with suppress(ValueError):
        century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900  # as strptime has it
        return date(century + int(year), int(month), int(day))
    return None
