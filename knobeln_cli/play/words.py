"""The words of the prompt in all three languages, and how typed text is matched to one, or to a box."""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Self

from knobeln_cli import language
from knobeln_cli.sheets.card import points_of
from knobeln_cli.wording.card import ALL_NAMES, NAMES, SHORT_NAMES, bare, by_name
from knobeln_events import Box, Game, KnobelnError
from knobeln_events.game.names import near_misses
from knobeln_events.game.rules import FACES, UPPER_BOXES, Dice


class _Said(StrEnum):
    """A word, with its ways to be said in English, Danish and German. Help and errors show the first."""

    ways: tuple[str, ...]

    def __new__(cls, *ways: str) -> Self:
        word = str.__new__(cls, value := ways[0].partition(",")[0])
        word._value_, word.ways = value, ways
        return word


class Word(_Said):
    ROLL = "roll, r, throw", "kast, slå", "würfeln, würfle, würfel, werfen, wirf"
    REROLL = "reroll, rethrow, again", "omkast, om, igen, omslag", "neu, nochmal"
    HOLD = "hold, keep", "behold", "halte, halten, behalten, behalte"
    JOKER = "joker", "joker", "Joker"
    DICE = "dice", "terninger", "Augen"
    SCORE = "score, write, fill", "skriv", "schreibe, schreib, schreiben, eintragen"
    STRIKE = "strike, scratch, x", "streg, stryg", "streiche, streichen, streich"
    UNDO = "undo, back", "fortryd, tilbage", "zurück, rückgängig"
    RESIGN = "resign, give up", "giv op, opgiv", "aufgeben"
    HINT = "hint, tip", "råd", "Tipp"
    CARD = "card", "kort, blok", "Karte, Block, Zettel"
    RULES = "rules", "regler", "Regeln"
    HELP = "help, ?", "hjælp", "Hilfe"
    WHO = "who", "hvem", "wer"
    SAVE = "save", "gem", "speichern"
    QUIT = "quit, exit, stop", "afslut, slut", "beenden, Ende"


class PadWord(_Said):
    CORRECT = "correct, fix", "ret", "korrigiere, korrigieren"
    MOVE = "move", "flyt", "verschiebe, verschieben"
    CLEAR = "clear, erase, delete", "slet", "lösche, löschen"
    EXTRA = "extra", "ekstra", "Zusatz"
    RENAME = "rename", "omdøb", "umbenennen"
    SWAP = "swap", "byt", "tausche, tauschen"
    CLOSE = "close", "luk", "schließen, abschließen"


class NotUnderstood(KnobelnError):
    """A line means nothing, or more than one thing."""


WORDS = by_name({word: ",".join(word.ways) for word in Word})
PAD_WORDS = by_name({word: ",".join(word.ways) for word in PadWord})
_COUNTS = by_name({
    1: "1, one, a, en, et, eine, ein", 2: "2, two, to, zwei", 3: "3, three, tre, drei",
    4: "4, four, fire, vier", 5: "5, five, fem, fünf",
})  # fmt: skip
_ARTICLES = ("the", "den", "die", "das")

DIGITS = r"[0-9][0-9\s,]*"


def faces(text: str) -> Dice:
    return tuple(map(int, re.findall("[0-9]", text)))


def said(word: Word | PadWord) -> str:
    """The word in the player's language."""
    return word.ways[language.LANGUAGES.index(language.current())].partition(",")[0]


def word_among(text: str, *among: Word) -> Word | None:
    """The one of these words that the text says, or starts in English."""
    if WORDS.get(start := bare(text)) in among:
        return WORDS[start]
    found = [word for word in among if start and word.startswith(start)]
    return found[0] if len(found) == 1 else None


def is_quit(line: str) -> bool:
    return word_among(line, Word.QUIT) is not None


def is_yes(line: str) -> bool:
    return line.strip().lower() in ("y", "yes", "j", "ja")


def completions(game: Game) -> list[str]:
    """What Tab offers."""
    on_pad = [] if game.source.has_throws else [*map(said, PadWord), *game.names]
    return [*map(said, Word), *on_pad, *game.rules.boxes]


def points_in(word: str) -> int | None:
    """A number, or 0 for any way to write a strike."""
    return 0 if WORDS.get(bare(word)) is Word.STRIKE else points_of(word)


def split_points(text: str) -> tuple[str, int | None]:
    """The text without its points, which stand last or first."""
    words = re.sub(r"^-|-$", " - ", text.strip()).replace("=", " ").split()
    if words and (bare(text) not in ALL_NAMES or "-" in (words[0], words[-1])):
        for word, rest in (words[-1], words[:-1]), (words[0], words[1:]):
            if (points := points_in(word)) is not None:
                return " ".join(rest), points
    return " ".join(words), None


def counted_face(text: str) -> tuple[int, int] | None:
    """The count and the face in "three fours". "The fours" has the count 0."""
    first, _space, rest = _without_article(text).partition(" ")
    count = _COUNTS.get(bare(first), 0) if rest else 0
    box = ALL_NAMES.get(bare(rest if count else first + rest))
    return (count, FACES[UPPER_BOXES.index(box)]) if box and box in UPPER_BOXES else None


def box_and_points(text: str, game: Game) -> tuple[str, int | None]:
    """Like `split_points`, but "three fours" and "3 fours" are 12 in Fours. "3 threes" is refused."""
    name, points = split_points(text)
    count, face = counted_face(name) or (0, 0)
    if count:
        box, readings = UPPER_BOXES[face - 1], {count * face, count * face if points is None else points}
    elif name and points and points in _COUNTS.values() and text.split()[0] == str(points):
        if (box := box_meant(name, game)) not in UPPER_BOXES:
            return name, points
        face = UPPER_BOXES.index(box) + 1
        readings = {points, points * face} & set(game.rules.possible_points(box))
    else:
        return name, points
    if len(readings) > 1:
        raise ambiguous(text, [f"{SHORT_NAMES[box]} {each}" for each in sorted(readings)])
    return box, readings.pop()


def box_meant(text: str, game: Game) -> Box:
    if re.fullmatch(DIGITS, text):
        raise NotUnderstood("Digits never mean a box. The sixes, for one, are 6s.")
    box = meaning(_without_article(text), game, words={})
    assert isinstance(box, Box)
    return box


def meaning(text: str, game: Game, words: Mapping[str, Word] = WORDS) -> Word | Box:
    """A whole name wins. A start is looked up in English and on the player's card first, then everywhere."""
    start = bare(text)
    if whole := words.get(start) or ALL_NAMES.get(start):
        return whole
    known: dict[str, Word | Box] = {name: box for name, box in ALL_NAMES.items() if box in game.rules.boxes}
    known |= words
    for names in [*Word, *NAMES["en"], *NAMES[language.current()]], list(known):
        fitting = {known[name]: None for name in names if name in known and name.startswith(start)}
        fitting.pop(Word.RESIGN, None)  # a script is never asked, so only the whole word resigns
        if fitting and start and not start.isdigit():
            if len(fitting) > 1:
                raise ambiguous(text, fitting)
            return next(iter(fitting))
    raise _unknown(text, {**known, **(PAD_WORDS if words and not game.source.has_throws else {})})


def ambiguous(text: str, choices: Iterable[str]) -> NotUnderstood:
    return NotUnderstood(
        '"{text}" could be: {choices}.', text=text[:30], choices=", ".join(map(_shown, choices))
    )


def _unknown(text: str, known: Mapping[str, Word | PadWord | Box]) -> NotUnderstood:
    """A suggestion must account for the whole line, or it could be another move than the one meant."""
    typed, first, text = bare(text), bare(text.partition(" ")[0]), text[:30]
    verbs = Word.HOLD, Word.REROLL, Word.JOKER, Word.DICE, Word.SCORE, Word.STRIKE, Word.HINT, *PadWord
    near = near_misses(typed, known) or near_misses(first, (name for name in known if known[name] in verbs))
    meant = {known[name] for name in near}
    ending = {known[name] for name in known if len(typed) > 4 and name.endswith(typed)}  # as with "straight"
    if len(meant) > 1 or len(ending) > 1:
        return ambiguous(text, (named for named in (*Word, *PadWord, *Box) if named in meant | ending))
    if meant:
        word = _shown(meant.pop())
        return NotUnderstood('Unknown move or box: "{text}". Did you mean {word}?', text=text, word=word)
    return NotUnderstood('Unknown move or box: "{text}". Type help to see them.', text=text)


def _shown(named: str) -> str:
    if isinstance(named, Box):
        return f"{language.title(named)} ({SHORT_NAMES[named]})"
    return said(named) if isinstance(named, Word | PadWord) else named


def _without_article(text: str) -> str:
    first, _space, rest = text.partition(" ")
    return rest if rest and first.lower() in _ARTICLES else text
