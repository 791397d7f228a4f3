"""What can be typed at the prompt."""

import sys

from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text, glossary, paragraphs
from knobeln_events import Game


def prompt_help(game: Game, width: int, *, saved: bool) -> list[Text]:
    words = _dice_moves(game) if game.source.has_throws else _pad_moves(game)
    words |= {
        "card": _("show the card in full"),
        "rules": _("show the rules"),
        **({"save": _("say where the game is saved; save FILE makes a copy")} if saved else {}),
        "resign": _("give up; the others play on"),
        "quit": _("leave; every move is saved already") if saved else _("leave; a retry is never saved"),
    }
    everyday = (
        _("Everyday words work too: keep 66, keep the sixes, strike yatzy, back.")
        if game.source.has_throws
        else _("Everyday words work too: three fours, strike yatzy, back.")
    )
    entries = [(Text(word, "mark"), meaning) for word, meaning in words.items()]
    return [*glossary(entries, width), Text(), *paragraphs([everyday, *_screen_notes(game)], width)]


def _screen_notes(game: Game) -> list[str]:
    if not terminal.is_screen(sys.stdout):
        return []
    pointing = (
        _(
            "Or point: ← → choose a die, Space holds or turns it, ↑ ↓ choose a box, Tab a button, "
            "and Esc drops the choice. The mouse works too."
        )
        if game.source.has_throws
        else _("Or point at a cell, with the arrow keys or the mouse.")
    )
    legend = _(
        "On the card, (12) is what the dice would score now, (-) that they would score 0, "
        "· an open box, and / a box of someone who resigned."
    )
    return [pointing, legend]


def _dice_moves(game: Game) -> dict[str, str]:
    if game.source.typed:
        moves = {"13356": _("say what a throw shows")}
    else:
        moves = {"Enter": _("make the first throw of a turn")}
    moves |= {
        "665": _("hold a 6, a 6 and a 5, and throw the rest"),
        "reroll 12": _("throw a 1 and a 2 again, and hold the rest"),
        "roll": _("throw all the dice again"),
        "fh": _("fill a box, by its short name or the start of its full name"),
    }
    if game.start.jokers:
        moves["joker 2 6"] = _("turn a 2 into a 6, after the last throw")
    if game.source.live:
        return moves | {"who": _("show the players' fingerprints")}
    return moves | {
        "undo": _("take back the last move") if game.source.typed else _("take back a box or a joker"),
        "hint": _("show the best moves"),
        "hint 66": _("judge your own idea"),
    }


def _pad_moves(game: Game) -> dict[str, str]:
    extra = {"extra Bo 100": _("set a card's extra points; five dice with a box earn them by themselves")}
    return {
        "ch 22": _("write 22 in Chance"),
        "ss": _("fill a box that has fixed points"),
        "22256 3k": _("have the points worked out from the dice"),
        "x ya": _("strike a box; ya - and ya 0 do the same"),
        **({"ya j": _("fill a box, and count a joker")} if game.start.jokers else {}),
        "Bo ch 22": _("write on any card, whoever is next"),
        "Bo 3 6 9 ...": _("write a whole column, from top to bottom"),
        "undo": _("take back the last entry"),
        "correct Bo ch 19": _("change any filled box"),
        "clear Bo ch": _("open a box again"),
        "move Bo 3k 4k": _("move points to the box that was meant; new points may follow"),
        "move Bo ch Anna": _("move them to another card"),
        **(extra if game.rules.extra else {}),
        "rename Bo=Bob": _("correct a name"),
        "swap Anna Bo": _("exchange two names"),
    }
