"""The rules, and the help at the prompt."""

from knobeln_cli.views.base.language import _, title
from knobeln_cli.views.base.text import Text, grid
from knobeln_events import Box

from .boxes import RULES, SHORT_NAMES


def rules(width: int) -> list[Text]:
    before = [
        _("Two to four players take turns for 13 rounds. Each turn fills one open box."),
        _(
            "Throw five dice. Up to twice, hold any 0 to 4 of them and throw the rest. "
            "You may fill a box after any throw. Dice that do not fit it score 0."
        ),
        _(
            "You have three jokers for the whole game. A joker turns one die to any other face: "
            "only after the third throw, and only once in a turn."
        ),
    ]
    after = [
        _("Reach 63 in the first six boxes for a bonus of 35. A second Yatzy earns nothing extra."),
        _("The highest total wins. Equal totals share their rank."),
    ]
    boxes = _pairs([(Text(SHORT_NAMES[box], "mark") + " " + title(box), _(RULES[box])) for box in Box], width)
    return [*_wrapped(before, width), Text(), *boxes, Text(), *_wrapped(after, width)]


def prompt_help(width: int) -> list[Text]:
    moves = {
        "Enter": _("make the first throw of a turn"),
        "665": _("hold a 6, a 6 and a 5, and throw the rest"),
        "roll": _("throw all five dice again"),
        "fh": _("fill a box, by its short name or the start of its full name"),
        "joker 2 6": _("turn a 2 into a 6, after the third throw"),
        "13356": _("with real dice: say what a throw shows"),
        "undo": _("take back a box or a joker; with real dice, anything"),
        "hint": _("show the best moves"),
        "card": _("show the card in full"),
        "rules": _("show the rules"),
        "save": _("say where the game is saved; save FILE makes a copy"),
        "quit": _("leave; every move is saved already"),
    }
    legend = _(
        "On the card, (12) is what the dice would score now, (-) that they would score 0, and · an open box."
    )
    return [
        *_pairs([(Text(move, "mark"), what) for move, what in moves.items()], width),
        Text(),
        *_wrapped([legend], width),
    ]


def _wrapped(paragraphs: list[str], width: int) -> list[Text]:
    return [line for paragraph in paragraphs for line in Text(paragraph).wrap(width)]


def _pairs(pairs: list[tuple[Text, str]], width: int) -> list[Text]:
    indent = max(term.width for term, _meaning in pairs) + 2
    return [line for row in grid(pairs, "<<") for line in row.wrap(width, indent)]
