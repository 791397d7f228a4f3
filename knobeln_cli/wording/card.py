"""The boxes, the dice and everyone's card, as people read them."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from msgspec import Struct

from knobeln_cli import terminal
from knobeln_cli.language import _, say, title
from knobeln_cli.text import Style, Text, joined, short_names
from knobeln_events import Box, Card, Game, KnobelnError, Score, decide
from knobeln_events.game.dice import spaced, without
from knobeln_events.game.events import Event, Held, JokerUsed, Rolled, Scored
from knobeln_events.game.names import near_misses
from knobeln_events.game.rules import DICE, KNOBELN, UPPER_BOXES, Dice

Named = TypeVar("Named")

# Each box's short name, and its names on a Danish and on a German card.
_ON_THE_CARD = {
    Box.ONES: ("1s", "enere, 1ere, ettere", "Einser, 1er"),
    Box.TWOS: ("2s", "toere, 2ere", "Zweier, 2er"),
    Box.THREES: ("3s", "treere, 3ere", "Dreier, 3er"),
    Box.FOURS: ("4s", "firere, 4ere", "Vierer, 4er"),
    Box.FIVES: ("5s", "femmere, 5ere", "Fünfer, 5er"),
    Box.SIXES: ("6s", "seksere, 6ere", "Sechser, 6er"),
    Box.ONE_PAIR: ("1p", "et par", "ein Paar"),
    Box.TWO_PAIRS: ("2p", "to par", "zwei Paare"),
    Box.THREE_OF_A_KIND: ("3k", "tre ens, treer-pasch, 3 ens", "Dreierpasch"),
    Box.FOUR_OF_A_KIND: ("4k", "fire ens, firer-pasch, 4 ens", "Viererpasch"),
    Box.FULL_HOUSE: ("fh", "fuldt hus", "Full House"),
    Box.SMALL_STRAIGHT: ("ss", "lille straight", "kleine Straße"),
    Box.LARGE_STRAIGHT: ("ls", "stor straight", "große Straße"),
    Box.YATZY: ("ya", "Yatzy", "Kniffel"),
    Box.CHANCE: ("ch", "Chance", "Chance"),
}
_ALSO_SAID = {
    Box.ONES: "aces, enerne, etterne, ener, etter, Einsen, Eins",
    Box.TWOS: "deuces, toerne, toer, Zweien",
    Box.THREES: "treerne, Dreien",
    Box.FOURS: "firerne, Vieren",
    Box.FIVES: "femmerne, femmer, Fünfen",
    Box.SIXES: "sekserne, sekser, Sechsen, Sechs",
    Box.ONE_PAIR: "pair, a pair, 1 pair, two of a kind, par, 1 par, to ens, 2 ens, Paar, 1 Paar",
    Box.TWO_PAIRS: "two pair, 2 pair, 2 pairs, 2 par, zwei Paar, 2 Paar, 2 Paare, Doppelpaar",
    Box.THREE_OF_A_KIND: "3 of a kind, three alike, 3er Pasch, Drilling, drei Gleiche, 3 Gleiche",
    Box.FOUR_OF_A_KIND: "4 of a kind, four alike, 4er Pasch, Vierling, vier Gleiche, 4 Gleiche",
    Box.FULL_HOUSE: "house, hus, fuld hus, Haus, volles Haus",
    Box.SMALL_STRAIGHT: "sm straight, low straight, lav, lav straight, lille række, kl Straße",
    Box.LARGE_STRAIGHT: "lg straight, high straight, høj, høj straight, stor række, gr Straße",
    Box.YATZY: "Yahtzee, five of a kind, 5 of a kind, 5k, fem ens, 5 ens, Fünferpasch, 5er Pasch",
    Box.CHANCE: "chancen",
}
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "æ": "ae", "ø": "oe", "å": "aa"})
_LEFT_OUT = dict.fromkeys([*map(ord, "_.'-\u2019"), *range(0x2010, 0x2016), *range(0x300, 0x370)])


def bare(text: str) -> str:
    """A word without case, accents, spaces, hyphens, dots or quotes."""
    return "".join(unicodedata.normalize("NFD", text.casefold()).translate(_LEFT_OUT).split())


def by_name(table: Mapping[Named, str]) -> dict[str, Named]:
    """An index of the bare names in a table of lists with commas. ü may be typed as ue, æ as ae and so on."""
    return {
        spelling: named
        for named, names in table.items()
        for spelling in bare(f"{names},{names.lower().translate(_SPELLED_OUT)}").split(",")
    }


SHORT_NAMES = {box: names[0] for box, names in _ON_THE_CARD.items()}
NAMES = {
    "en": by_name({box: f"{box}, {short}" for box, short in SHORT_NAMES.items()}),
    "da": by_name({box: names[1] for box, names in _ON_THE_CARD.items()}),
    "de": by_name({box: names[2] for box, names in _ON_THE_CARD.items()}),
}
ALL_NAMES = NAMES["en"] | NAMES["da"] | NAMES["de"] | by_name(_ALSO_SAID)


def named_box(text: str) -> Box:
    """The box with this whole name, in any of the languages and under any rules."""
    if box := ALL_NAMES.get(bare(text)):
        return box
    if near := near_misses(bare(text), ALL_NAMES):
        raise KnobelnError(
            'No box is called "{name}". Did you mean {box}?', name=text[:40], box=ALL_NAMES[near[0]]
        )
    raise KnobelnError(
        'No box is called "{name}". The boxes are: {boxes}.', name=text[:40], boxes=", ".join(SHORT_NAMES)
    )


# Which of a face's three by three places have a pip. Face 0 is a die not yet thrown.
PIPS = ((), (4,), (2, 6), (2, 4, 6), (0, 2, 6, 8), (0, 2, 4, 6, 8), (0, 2, 3, 5, 6, 8))

# A log knows faces only. Which of two sixes a person pointed at is kept apart, for each `moment`.
Pointed = Mapping[object, Sequence[int]]


class Die(Struct, frozen=True):
    face: int
    mark: str = ""  # why it stands out


def moment(game: Game) -> object:
    return game.round, game.seat, game.throws, game.throw_due, game.joker_used


def dice_shown(game: Game, pointed: Pointed | None = None) -> list[Die]:
    """Held dice keep their places through a turn, and new ones fill the gaps. Those to throw are blank."""
    if game.before is None or not isinstance(game.last, Rolled | Held | JokerUsed):
        return list(map(Die, game.dice or (0,) * DICE))
    dice = dice_shown(game.before, pointed)
    if isinstance(game.last, Rolled):
        thrown = iter(without(game.dice, game.held))
        return [die if die.face else Die(next(thrown)) for die in dice]
    dice = with_choice(dice, game.last, (pointed or {}).get(moment(game.before), ()))
    return [die if die.mark or not game.throw_due else Die(0) for die in dice]


def with_choice(dice: Sequence[Die], event: Event, pointed: Sequence[int]) -> list[Die]:
    """The dice with a hold or a joker marked. Of equal faces it takes those pointed at, then those held."""
    shown = [Die(die.face) for die in dice]
    places = sorted(range(DICE), key=lambda at: (at not in pointed, not dice[at].mark))

    def mark(face: int, die: Die) -> None:
        shown[next(at for at in places if shown[at] == Die(face))] = die

    if isinstance(event, JokerUsed):
        mark(event.face, Die(event.to, _("joker")))
    elif isinstance(event, Held):
        for face in event.dice:
            mark(face, Die(face, _("held")))
    return shown


def held_marks(dice: Dice, held: Dice) -> list[tuple[int, bool]]:
    """Each face of a throw, and whether it is kept."""
    return [(face, dice[:at].count(face) < held.count(face)) for at, face in enumerate(dice)]


def with_held(dice: Dice, held: Dice) -> str:
    """A throw with the dice kept from it in brackets: 1 [2 2] 4 6."""
    marked = held_marks(dice, held)
    runs = [(kept, tuple(face for face, _kept in run)) for kept, run in groupby(marked, lambda die: die[1])]
    return " ".join(f"[{spaced(faces)}]" if kept else spaced(faces) for kept, faces in runs)


_OPEN = "·"


class Cell(NamedTuple):
    seat: int
    box: Box


def card(
    game: Game,
    width: int,
    *,
    playing: bool = False,
    ranks: bool = False,
    height: int = 99,
    chosen: Box | None = None,
    cells: Mapping[Cell, Text] = {},
) -> list[Text]:
    """While `playing`, the mover's open boxes show in brackets what the dice would score there.

    Rows that can be worked out from the others give way to a small `height`. `cells` replace those shown.
    """
    if terminal.plain:
        return _in_sentences(game)
    mover, seats = game.seat if playing and not game.over else None, range(len(game.cards))
    corner = Text((game.rules.house or {}).get("name") or rules_named(game), "dim")
    label, column = _widths(game, width, corner.width)

    def box_row(box: Box) -> Text:
        name = Text(f"▸{title(box)}", "chosen") if box == chosen else Text(f" {title(box)}")
        row = (Text(SHORT_NAMES[box], "mark") + name).cut(label).left(label).clickable(Cell(game.seat, box))
        for cell in (Cell(seat, box) for seat in seats):
            shown = cells.get(cell) or _cell(game, cell, moving=cell.seat == mover)
            row += shown.right(column).clickable(cell)
        return row

    def sum_row(name: str, sums: Iterable[object], style: Style = "") -> Text:
        numbers = (Text(each, style).right(column) for each in sums)
        return Text("   " + name, style).cut(label).left(label) + joined(numbers)

    head = corner.cut(label).left(label)
    for seat, name in enumerate(short_names(game.names, column - 1)):
        style: Style = "mark" if seat == mover else "dim" if seat in game.resigned else "bold"
        head += Text(name, style).right(column)

    cards, spare = game.cards, height - game.rules.rounds - 3
    extra = [sum_row(_("Extra points"), (card.extra for card in cards))] * any(card.extra for card in cards)
    facts = [sum_row(_("rank"), game.ranks)] if ranks else []
    if not game.over and game.start.jokers:
        facts.append(sum_row(_("jokers left"), (card.jokers for card in cards), "dim"))
    bonus = [sum_row(_("Bonus"), map(bonus_so_far, cards))] if game.rules.bonus else []
    if bonus and not game.over:
        if spare > len(extra) + len(facts):
            bonus.insert(0, sum_row(_("to the bonus"), map(_missing, cards), "dim"))
        else:
            missing = (f"+{card.bonus}" if card.bonus else _missing(card) for card in cards)
            bonus = [sum_row(_("to the bonus"), missing, "dim")]
    del facts[: max(len(extra) + len(facts) - spare, 0)]

    boxes, upper = list(map(box_row, game.rules.boxes)), len(UPPER_BOXES)
    total = sum_row(_("Total"), game.totals, "bold")
    return [head, *boxes[:upper], *bonus, *boxes[upper:], *extra, total, *facts]


def rules_named(game: Game) -> str:
    """Empty for the default rules, which need no mention."""
    return "" if game.rules == KNOBELN else say(game.rules.sentence)


def worth_of_boxes(game: Game) -> dict[Box, int]:
    """What the dice would give the mover in each box that may be filled, with any extra points."""
    scores = filter(None, (_would_score(game, box) for box in game.card.open_boxes))
    return {scored.box: scored.points + (scored.extra or 0) for scored in scores}


def _would_score(game: Game, box: Box) -> Scored | None:
    event = decide(game, Score(box)) if game.dice else None
    return event if isinstance(event, Scored) else None


def bonus_so_far(card: Card) -> str:
    undecided = card.bonus < card.rules.bonus and any(card[box] is None for box in UPPER_BOXES)
    return _OPEN if undecided else str(card.bonus)


def _missing(card: Card) -> str:
    return str(card.rules.bonus_at - card.upper) if bonus_so_far(card) == _OPEN else "-"


def _cell(game: Game, cell: Cell, *, moving: bool) -> Text:
    if (filled := game.cards[cell.seat][cell.box]) is not None:
        return Text(filled)
    if cell.seat in game.resigned:
        return Text("/", "dim")
    if moving and (scored := _would_score(game, cell.box)):
        return Text(f"({scored.points})", "good") if scored.points else Text("(-)", "dim")
    return Text(_OPEN, "dim")


def _widths(game: Game, width: int, corner: int) -> tuple[int, int]:
    """Of the labels, and of each player's column. The corner is cut first, then names, then labels."""
    labels, seats = [*map(title, game.rules.boxes), _("to the bonus"), _("jokers left")], len(game.names)
    label = max(min(max(Text(label).width + 3 for label in labels), width - 5 * seats), 2)
    column = min(max(6, *(Text(name).width + 2 for name in game.names)), max((width - label) // seats, 5))
    return max(label, min(corner, width - column * seats)), column


def _in_sentences(game: Game) -> list[Text]:
    lines = []
    for name, card in zip(game.names, game.cards, strict=True):
        filled = [f"{title(box)} {card[box]}" for box in card.rules.boxes if card[box] is not None]
        filled += [f"{_('Bonus')} {card.bonus}"] if card.bonus else []
        filled += [f"{_('Extra points')} {card.extra}"] if card.extra else []
        total = _("{player} has {total} points.", player=name, total=card.total)
        lines.append(Text(f"{total} {', '.join(filled)}." if filled else total))
    return lines
