"""What can be typed at the prompt, and what would work after a refusal."""

import sys

from knobeln_cli import terminal
from knobeln_cli.language import _, say
from knobeln_cli.text import Text, glossary, paragraphs
from knobeln_cli.wording.card import SHORT_NAMES
from knobeln_cli.wording.rules import other_rules
from knobeln_events import (
    Box,
    Correct,
    EnterDice,
    Game,
    Hold,
    Move,
    NoteJoker,
    Refusal,
    UseJoker,
    Write,
    legal_moves,
)
from knobeln_events.game import refusals
from knobeln_events.game.decide import allowed
from knobeln_events.game.rules import RULES

from .words import PadWord, Word, said

_LINE = 79


def tips(game: Game) -> list[str]:
    """No tip names a move for the dice that are shown, since a player would take it for advice."""
    if not (game.throw_due or game.dice):
        return [_pad_tip(game)]
    if game.throw_due and not game.source.typed:
        return [_("Enter throws the dice.")]
    if game.throw_due and game.held:
        return [_("Throw the rest, and type their faces.")]
    if game.throw_due:
        return [_("Throw, and type the faces: 13356")]
    kinds, found = set(map(type, legal_moves(game))), []
    if Hold in kinds:
        found += [_("Type faces to hold them and throw."), _("roll throws all five again.")]
    if UseJoker in kinds:
        found.append(_("joker OLD NEW turns one die."))
    return [*found, _("A box's short name fills it.")]


def _pad_tip(game: Game) -> str:
    if game.over:
        return _("Type y to close the pad, or correct a box first.")
    boxes = game.card.open_boxes
    if game.start.copied and len(boxes) == game.rules.rounds:
        return _("Type this column's {count} numbers from the top, with - for a strike.", count=len(boxes))
    entry = _example_entry(game, Box.CHANCE if Box.CHANCE in boxes else boxes[-1])
    found = [_("Write the turn, as in {entry}.", entry=entry)]
    if strike := next((box for box in reversed(boxes) if 0 in game.rules.possible_points(box)), None):
        found.append(_("{example} strikes a box.", example=f"x {SHORT_NAMES[strike]}"))
    if allowed(game, NoteJoker()):
        found.append(_("Add j for a joker."))
    return " ".join(found)


def _example_entry(game: Game, box: Box) -> str:
    """A line that writes usual points in a box of a pad."""
    possible = game.rules.possible_points(box)
    return SHORT_NAMES[box] + ("" if game.rules.fixed_points(box) else f" {possible[len(possible) // 2]}")


def refusal_text(refusal: Refusal, game: Game, move: Move | None = None) -> str:
    """On a pad this is one line, so that it covers no totals."""
    further = _is_further_yatzy(refusal, game, move) and not game.source.has_throws
    if further and game.rules.extra:
        return _("For a further Yatzy, write its dice with another box, as in: 44444 4s.")
    if move and (other := other_rules(refusal, game, move)):
        return f"{_in_short(refusal)} {other}"
    if further:
        return _("A further Yatzy goes in another box, and earns no extra points in this game.")
    if isinstance(refusal, refusals.ImpossibleExtra):
        possible = ", ".join(map(str, range(0, refusal.most + 1, refusal.each)))
        return _(
            "Extra points that fit {player}'s boxes: {possible}.", player=refusal.player, possible=possible
        )
    reason = say(refusal.sentence)
    in_full = f"{reason} {_cure(refusal, game, move)}".strip()
    return in_full if game.source.has_throws or len(in_full) <= _LINE else reason


def _cure(refusal: Refusal, game: Game, move: Move | None) -> str:
    retyped, boxes = isinstance(move, EnterDice), " ".join(SHORT_NAMES[box] for box in game.card.open_boxes)
    match refusal:
        case refusals.HeldDiceLost() | refusals.HoldFirst() | refusals.NoThrowLeft() if retyped:
            return _("To fix a typo, type undo first.")
        case refusals.ThrowFirst() | refusals.RealDiceNeeded() if game.source.typed:
            return _("Type what they show, as in: dice 1 3 3 5 6.")
        case refusals.ThrowFirst() | refusals.NotRealDice():
            return _("Type roll to throw.")
        case refusals.JokerTooEarly():
            return _("Throw again, or fill a box.")
        case refusals.NoThrowLeft() if any(isinstance(each, UseJoker) for each in legal_moves(game)):
            return _("Use a joker, or fill a box: {boxes}.", boxes=boxes)
        case refusals.BoxFilled() if isinstance(move, Correct):
            return _("To swap two boxes, correct the points of each.")
        case refusals.BoxFilled(box=box) if isinstance(move, Write):
            line = f"{said(PadWord.CORRECT)} {move.player} {SHORT_NAMES[box]} {move.points}"
            return _("Type: {line}", line=line)
        case refusals.SecondJoker() | refusals.NoJokerLeft() if not game.choosing:
            return ""
        case refusals.NoThrowLeft() | refusals.BoxFilled() | refusals.SecondJoker() | refusals.NoJokerLeft():
            return _("These boxes are open: {boxes}.", boxes=boxes)
        case refusals.PadHasNoThrows():
            return _("Write the box and its points, as in: ch 22.")
        case refusals.PointsNeeded(box=box):
            return _("Add them, as in: {example}.", example=_example_entry(game, box))
        case refusals.NoExtraPoints():
            return _("See --rules {names}.", names=" / ".join(name for name in RULES if RULES[name].extra))
        case refusals.OtherPoints():
            return _("Or type other dice.")
        case refusals.GameOver() if not game.finished:
            return _("Type close, or correct a box.")
        case _:
            return ""


def _in_short(refusal: Refusal) -> str:
    match refusal:
        case refusals.ImpossiblePoints() | refusals.OtherPoints():
            return _("{box} cannot be {points}.", box=refusal.box, points=refusal.points)
        case refusals.NoSuchBox():
            return _("There is no {box}.", box=refusal.box)
    return _("No such extra points.")


def _is_further_yatzy(refusal: Refusal, game: Game, move: Move | None) -> bool:
    """True if the Yatzy box is asked to take a second one."""
    match refusal:
        case refusals.BoxFilled(box=Box.YATZY, points=points) if points and not isinstance(move, Correct):
            return len(set(game.dice)) <= 1 and getattr(move, "points", points) > 0
        case refusals.ImpossiblePoints(box=Box.YATZY, points=points, nearest=(most,)):
            return most > 0 and points % most == 0
        case _:
            return False


def prompt_help(game: Game, width: int, *, saved: bool) -> list[Text]:
    always = {
        said(Word.CARD): _("show the card in full"),
        said(Word.RULES): _("show the rules"),
        **({said(Word.SAVE): _("say where the game is saved; save FILE makes a copy")} if saved else {}),
        said(Word.RESIGN): _("give up; the others play on"),
        said(Word.QUIT): _("leave; every move is saved already")
        if saved
        else _("leave; a retry is never saved"),
    }
    if game.source.has_throws:
        words = _dice_moves(game)
        everyday = _("Everyday words work too: keep 66, keep the sixes, strike yatzy, back.")
        pointing = _(
            "Or point: ← → choose a die, Space holds or turns it, ↑ ↓ choose a box, Tab a button, "
            "and Esc drops the choice. The mouse works too."
        )
    else:
        words = _pad_moves(game)
        everyday = _("Everyday words work too: three fours, strike yatzy, back.")
        pointing = _("Or point at a cell, with the arrow keys or the mouse.")
    legend = _(
        "On the card, (12) is what the dice would score now, (-) that they would score 0, "
        "· an open box, and / a box of someone who resigned."
    )
    notes = [everyday, pointing, legend] if terminal.is_screen(sys.stdout) else [everyday]
    entries = [(Text(word, "mark"), meaning) for word, meaning in (words | always).items()]
    return [*glossary(entries, width), Text(), *paragraphs(notes, width)]


def _dice_moves(game: Game) -> dict[str, str]:
    if game.source.typed:
        moves = {"13356": _("say what a throw shows")}
    else:
        moves = {"Enter": _("make the first throw of a turn")}
    moves |= {
        "665": _("hold a 6, a 6 and a 5, and throw the rest"),
        f"{said(Word.REROLL)} 12": _("throw a 1 and a 2 again, and hold the rest"),
        said(Word.ROLL): _("throw all the dice again"),
        "fh": _("fill a box, by its short name or the start of its full name"),
    }
    if game.start.jokers:
        moves["joker 2 6"] = _("turn a 2 into a 6, after the last throw")
    if game.source.live:
        return moves | {said(Word.WHO): _("show the players' fingerprints")}
    return moves | {
        said(Word.UNDO): _("take back the last move")
        if game.source.typed
        else _("take back a box or a joker"),
        said(Word.HINT): _("show the best moves"),
        f"{said(Word.HINT)} 66": _("judge your own idea"),
    }


def _pad_moves(game: Game) -> dict[str, str]:
    extra = {
        f"{said(PadWord.EXTRA)} Bo 100": _(
            "set a card's extra points; five dice with a box earn them by themselves"
        )
    }
    return {
        "ch 22": _("write 22 in Chance"),
        "ss": _("fill a box that has fixed points"),
        "22256 3k": _("have the points worked out from the dice"),
        "x ya": _("strike a box; ya - and ya 0 do the same"),
        **({"ya j": _("fill a box, and count a joker")} if game.start.jokers else {}),
        "Bo ch 22": _("write on any card, whoever is next"),
        "Bo 3 6 9 ...": _("write a whole column, from top to bottom"),
        said(Word.UNDO): _("take back the last entry"),
        f"{said(PadWord.CORRECT)} Bo ch 19": _("change any filled box"),
        f"{said(PadWord.CLEAR)} Bo ch": _("open a box again"),
        f"{said(PadWord.MOVE)} Bo 3k 4k": _("move points to the box that was meant; new points may follow"),
        f"{said(PadWord.MOVE)} Bo ch Anna": _("move them to another card"),
        **(extra if game.rules.extra else {}),
        f"{said(PadWord.RENAME)} Bo=Bob": _("correct a name"),
        f"{said(PadWord.SWAP)} Anna Bo": _("exchange two names"),
    }
