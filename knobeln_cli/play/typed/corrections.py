"""The lines that change what a score pad says."""

import re
from contextlib import suppress
from typing import Literal, assert_never

from knobeln_cli.views.game.boxes import ALL_NAMES, bare
from knobeln_events import Box, Clear, Correct, CorrectExtra, Game, KnobelnError, Move, Rename, Swap
from knobeln_events.game.names import find_seat, folded, same_name, validate_name

from .words import PAD_WORDS, NotUnderstood, PadWord, box_and_points, box_meant, points_in, split_points

Change = Literal[PadWord.CORRECT, PadWord.CLEAR, PadWord.EXTRA, PadWord.RENAME, PadWord.SWAP]

_LINKS = ("to", "and", "with", "til", "og", "med", "nach", "zu", "und", "mit")
_MOST_WORDS = 12  # in a player's name


def correction(word: Change, text: str, game: Game) -> Move:
    """The move that a word means, with the text after it."""
    if len(re.split(r"[\s:=]+", text)) < (1 if word is PadWord.EXTRA else 2) or not text:
        raise _usage(word)
    if word in (PadWord.CORRECT, PadWord.CLEAR) and bare(split_points(text)[0]) in ALL_NAMES:
        raise _usage(word)
    player, rest = split_player(text, game, "=" if word in (PadWord.RENAME, PadWord.SWAP) else ":")
    if not rest.strip() and word is not PadWord.EXTRA:
        raise _usage(word)
    match word:
        case PadWord.CORRECT:
            return _correct(player, rest, game)
        case PadWord.CLEAR:
            return Clear(player, box_meant(rest.strip(), game))
        case PadWord.EXTRA:
            if (points := points_in(rest.strip())) is None and rest.strip():
                raise _usage(word)
            return extra_points(player, points, game)
        case PadWord.RENAME:
            return _rename(player, rest, game)
        case PadWord.SWAP:
            return Swap(player, same_name(rest.strip(), game.names) or _player(_unlinked(rest), game))
        case _:
            assert_never(word)


def extra_points(player: str, points: int | None, game: Game) -> CorrectExtra:
    """Without points, those for one more Yatzy are added. Rules that give none will refuse any."""
    one_more = game.card_of(player).extra + (game.rules.extra or 1)
    return CorrectExtra(player, one_more if points is None else points)


def split_player(text: str, game: Game, mark: str = ":") -> tuple[str, str]:
    """The player that the text starts with, and the rest. Without the mark, the longest name that fits."""
    if mark in text:
        typed, _, rest = text.partition(mark)
        return _player(typed.strip(), game), rest
    words = text.split()
    for count in range(min(len(words), _MOST_WORDS), 0, -1):
        if player := same_name(" ".join(words[:count]), game.names):
            return player, " ".join(words[count:])
    return _player(words[0], game), " ".join(words[1:])


def _player(typed: str, game: Game) -> str:
    if isinstance(seat := find_seat(typed, game.names, by_start=True), int):
        return game.names[seat]
    raise NotUnderstood.saying(seat)


def _correct(player: str, text: str, game: Game) -> Move:
    text = re.sub("-?>", " ", text, count=1)
    names, points = box_and_points(text, game) if len(text.split()) == 2 else split_points(text)
    if PAD_WORDS.get(bare(names)) is PadWord.EXTRA and points is not None:
        return CorrectExtra(player, points)
    box, to_player, to = _from_and_to(names, game) if names else (None, None, None)
    if box is None or (points is None and not (to or to_player)):
        raise _usage(PadWord.CORRECT)
    if points is None:
        old = game.card_of(player)[box] if {box, to or box} <= set(game.rules.boxes) else 0
        points = (game.rules.fixed_points(to or box) or old) if old else 0
    return Correct(player, box, points, (to or box) if to_player else to, to_player)


def _from_and_to(text: str, game: Game) -> tuple[Box, str | None, Box | None]:
    """A box, and the card and the box to which it is moved, if any."""
    with suppress(NotUnderstood):
        return box_meant(text, game), None, None
    words = text.split()
    for at in range(1, min(len(words), 5)):  # no box's name has more than four words
        with suppress(NotUnderstood):
            return box_meant(" ".join(words[:at]), game), *_target(" ".join(words[at:]), game)
    return box_meant(text, game), None, None


def _target(text: str, game: Game) -> tuple[str | None, Box | None]:
    if bare(text) in ALL_NAMES and ":" not in text:
        return None, ALL_NAMES[bare(text)]
    text = text if ":" in text else _unlinked(text)
    if not same_name(text, game.names):
        with suppress(NotUnderstood):
            return None, box_meant(text, game)
    player, box = split_player(text, game)
    return player, box_meant(box.strip(), game) if box.strip() else None


def _rename(player: str, text: str, game: Game) -> Rename:
    """The log tells bo from Bo, and claims do not. So a name that another seat has had is refused here."""
    seat, games = game.names.index(player), [game, *(before for before, _after in game.steps())]
    taken = {name for each in games for other, name in enumerate(each.names) if other != seat}
    try:
        name = validate_name(text, [name for name in game.names if name != player])
    except KnobelnError as error:
        raise NotUnderstood.saying(error.sentence) from None
    if folded(name) != folded(player) and (earlier := same_name(name, sorted(taken))):
        raise NotUnderstood(
            "Another player was called {name} earlier. Choose another name, or use swap.", name=earlier
        )
    return Rename(player, name)


def _unlinked(text: str) -> str:
    first, _space, rest = text.strip().partition(" ")
    return rest if rest and first.lower() in _LINKS else text.strip()


def _usage(word: Change) -> NotUnderstood:
    match word:
        case PadWord.CORRECT:
            return NotUnderstood(
                "Name the player, the box and its points, as in: correct Bo ch 19, or move Bo 3k 4k."
            )
        case PadWord.CLEAR:
            return NotUnderstood("Name the player and the box, as in: clear Bo ch.")
        case PadWord.EXTRA:
            return NotUnderstood("Name the player and all their extra points, as in: extra Bo 100.")
        case PadWord.RENAME:
            return NotUnderstood("Give the old name and the new one, as in: rename Bo=Bob.")
        case PadWord.SWAP:
            return NotUnderstood("Name two players, as in: swap Anna Bo.")
        case _:
            assert_never(word)
