"""Ask a newcomer what kind of game they want, and who plays."""

from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.base.text import Text, glossary
from knobeln_events import KnobelnError
from knobeln_events.game.events import DiceSource
from knobeln_events.game.names import validate_name
from knobeln_events.game.rules import FEWEST_PLAYERS

from .consoles.console import Console
from .exits import Leave
from .typed.words import is_quit


def ask_source(console: Console) -> DiceSource:
    kinds: dict[str, tuple[DiceSource, str]] = {
        "1": ("seed", _("Here, with dice on the screen: with friends or against the computer")),
        "2": ("pad", _("With real dice and a score pad: one short line a turn")),
        "3": ("table", _("With real dice, typing every throw: for hints and a review")),
        "4": ("shared", _("With friends at other machines")),
    }
    choices = [(Text(number, "mark"), text) for number, (_source, text) in kinds.items()]
    terminal.show([Text(_("How would you like to play?"), "bold"), *glossary(choices, terminal.width())])
    while (answer := console.read(_("Number, or Enter for 1:") + " ").strip(" .") or "1") not in kinds:
        if is_quit(answer):
            raise Leave
        terminal.complain(_("Type one of the numbers above."))
    return kinds[answer][0]


def ask_names(console: Console, seats: int, *, pad: bool) -> tuple[str, ...]:
    alone = [] if pad else [_("Alone, you play the computer.")]
    terminal.show([_("Who is playing? One name a line, then an empty line."), *alone])
    names: list[str] = []
    while len(names) < seats:
        try:
            if line := console.read(_("Player {number}:", number=len(names) + 1) + " ").strip():
                names = _with_names(names, line, seats)
            elif len(names) >= (FEWEST_PLAYERS if pad else 1):
                break
        except KnobelnError as error:
            terminal.complain(say(error.sentence))
    return tuple(names)


def _with_names(earlier: list[str], line: str, seats: int) -> list[str]:
    """People type "Anna, Bo" although they are asked for one name. All of a line's names count, or none."""
    names = list(earlier)
    for text in filter(str.strip, line.split(",")):
        names.append(validate_name(text, names))
    if len(names) > seats:
        raise KnobelnError("This game has room for {seats} players. Type fewer names.", seats=seats)
    return names
