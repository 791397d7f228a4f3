"""The words of the prompt in all three languages, and how typed text is matched to one, or to a box."""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum
from itertools import takewhile

from knobeln_cli import language
from knobeln_cli.wording.card import ALL_NAMES, CARD_NAMES, NAMES, SHORT_NAMES, bare, by_name
from knobeln_events import Box, Game, KnobelnError
from knobeln_events.game.rules import FACES, UPPER_BOXES, Dice


class Word(StrEnum):
    ROLL = "roll"
    REROLL = "reroll"
    HOLD = "hold"
    JOKER = "joker"
    DICE = "dice"
    SCORE = "score"
    STRIKE = "strike"
    UNDO = "undo"
    RESIGN = "resign"
    HINT = "hint"
    CARD = "card"
    RULES = "rules"
    HELP = "help"
    WHO = "who"
    SAVE = "save"
    QUIT = "quit"


class PadWord(StrEnum):
    CORRECT = "correct"
    CLEAR = "clear"
    EXTRA = "extra"
    RENAME = "rename"
    SWAP = "swap"
    CLOSE = "close"


class NotUnderstood(KnobelnError):
    """A line means nothing, or more than one thing."""


# Any start of these will do. Scripts rely on such starts, so a new word belongs in the table below.
_SHORTENED = {word.value: word for word in Word if word not in (Word.REROLL, Word.STRIKE, Word.RESIGN)}
_SHORTENED["exit"] = Word.QUIT
_SAID = {
    Word.ROLL: "r, throw, kast, slå, würfeln, würfle, würfel, werfen, wirf",
    Word.REROLL: "reroll, rethrow, again, om, igen, omkast, omslag, neu, nochmal",
    Word.HOLD: "keep, behold, halten, halte, behalten, behalte",
    Word.DICE: "terninger",
    Word.SCORE: "write, fill, skriv, schreibe, schreib, schreiben, eintragen",
    Word.STRIKE: "strike, scratch, x, streg, stryg, streichen, streiche, streich",
    Word.UNDO: "back, fortryd, tilbage, zurück, rückgängig",
    Word.RESIGN: "resign, give up, giv op, opgiv, aufgeben",
    Word.HINT: "tip, råd, Tipp",
    Word.CARD: "kort, blok, Karte, Block, Zettel",
    Word.RULES: "regler, Regeln",
    Word.HELP: "?, hjælp, Hilfe",
    Word.WHO: "hvem, wer",
    Word.SAVE: "gem, speichern",
    Word.QUIT: "stop, afslut, slut, beenden, Ende",
}
WORDS = _SHORTENED | by_name(_SAID)
PAD_WORDS = by_name({
    PadWord.CORRECT: "correct, move, fix, ret, flyt, korrigiere, korrigieren, verschiebe, verschieben",
    PadWord.CLEAR: "clear, erase, delete, slet, lösche, löschen",
    PadWord.EXTRA: "extra, ekstra, Zusatz",
    PadWord.RENAME: "rename, omdøb, umbenennen",
    PadWord.SWAP: "swap, byt, tausche, tauschen",
    PadWord.CLOSE: "close, luk, schließen, abschließen",
})  # fmt: skip
_COUNTS = by_name({
    1: "1, one, a, en, et, eine, ein", 2: "2, two, to, zwei", 3: "3, three, tre, drei",
    4: "4, four, fire, vier", 5: "5, five, fem, fünf",
})  # fmt: skip
_ARTICLES = ("the", "den", "die", "das")

DIGITS = r"[0-9][0-9\s,]*"


def faces(text: str) -> Dice:
    return tuple(map(int, re.findall("[0-9]", text)))


def word_among(text: str, *among: Word) -> Word | None:
    """The one of these words that the text says, or is the start of."""
    start = bare(text)
    if WORDS.get(start) in among:
        return WORDS[start]
    found = {word for name, word in _SHORTENED.items() if start and word in among and name.startswith(start)}
    return found.pop() if len(found) == 1 else None


def is_quit(line: str) -> bool:
    return word_among(line, Word.QUIT) is not None


def is_yes(line: str) -> bool:
    return line.strip().lower() in ("y", "yes", "j", "ja")


def completions(game: Game) -> list[str]:
    """What Tab offers."""
    on_pad = [] if game.source.has_throws else [*PadWord, "move", *game.names]
    return [*Word, *on_pad, *game.rules.boxes]


def points_in(word: str) -> int | None:
    """A number, or 0 for any way to write a strike."""
    if word in ("-", "/", "\u2013") or WORDS.get(bare(word)) is Word.STRIKE:
        return 0
    return int(word) if re.fullmatch("[0-9]{1,9}", word) else None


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
    box = meaning(_without_article(text), game, or_word=False)
    assert isinstance(box, Box)
    return box


def meaning(text: str, game: Game, *, or_word: bool = True) -> Word | Box:
    """A whole name wins. A start is looked up in English and the player's language first, then in all."""
    start = bare(text)
    words, shortened = (WORDS, _SHORTENED) if or_word else ({}, {})
    known: dict[str, Word | Box] = {**ALL_NAMES, **words}
    if start in known:
        return known[start]
    known = {
        name: named for name, named in known.items() if isinstance(named, Word) or named in game.rules.boxes
    }
    pools: list[Iterable[str]] = [
        [*shortened, *NAMES["en"], *NAMES[language.current()]],
        CARD_NAMES,
        # A script is never asked, so only the whole word resigns.
        [name for name in known if known[name] is not Word.RESIGN and len(start) > 2],
    ]
    for pool in pools if start and not start.isdigit() else ():
        fitting = {known[name]: None for name in pool if name.startswith(start) and name in known}
        if len(fitting) == 1:
            return next(iter(fitting))
        if fitting:
            raise ambiguous(text, fitting)
    raise _unknown(text, {**known, **(PAD_WORDS if or_word and not game.source.has_throws else {})})


def is_slip(typed: str, meant: str) -> bool:
    """True if one letter is wrong, missing or surplus, or two are swapped. A long word may have more."""
    if len(typed) < 3 or len(meant) < 4 or faces(typed) != faces(meant):
        return False
    head = len(common_prefix(typed, meant))
    tail = len(common_prefix(typed[head:][::-1], meant[head:][::-1]))
    wrong, right = typed[head : len(typed) - tail], meant[head : len(meant) - tail]
    return max(len(wrong), len(right)) <= (2 if len(meant) > 11 or wrong == right[::-1] else 1)


def common_prefix(*words: str) -> str:
    columns = map(set, zip(*words, strict=False))
    return "".join(letters.pop() for letters in takewhile(lambda letters: len(letters) == 1, columns))


def described(named: str) -> str:
    return f"{language.title(named)} ({SHORT_NAMES[named]})" if isinstance(named, Box) else named


def _unknown(text: str, known: Mapping[str, Word | PadWord | Box]) -> NotUnderstood:
    """A suggestion must account for the whole line, or it could be another move than the one meant."""
    typed, first = bare(text), bare("".join(text.split()[:1]))
    near = {named: None for name, named in known.items() if is_slip(typed, name)}
    if not near and first != typed:
        verbs = Word.HOLD, Word.REROLL, Word.JOKER, Word.DICE, Word.SCORE, Word.STRIKE, Word.HINT, *PadWord
        near = {named: None for name, named in known.items() if named in verbs and is_slip(first, name)}
    if len(near) == 1:
        meant = described(next(iter(near)))
        return NotUnderstood(
            'Unknown move or box: "{text}". Did you mean {word}?', text=text[:30], word=meant
        )
    ending = {named: None for name, named in known.items() if len(typed) > 4 and name.endswith(typed)}
    if near or len(ending) > 1:  # such as "straight"
        return ambiguous(text, near or ending)
    return NotUnderstood('Unknown move or box: "{text}". Type help to see them.', text=text[:30])


def ambiguous(text: str, choices: Iterable[str]) -> NotUnderstood:
    named = ", ".join(map(described, choices))
    return NotUnderstood(
        '"{text}" could be: {choices}. Type the one that you mean.', text=text[:30], choices=named
    )


def _without_article(text: str) -> str:
    first, _space, rest = text.partition(" ")
    return rest if rest and first.lower() in _ARTICLES else text
