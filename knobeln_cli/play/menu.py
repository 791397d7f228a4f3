"""Ask a newcomer what kind of game they want, and who plays."""

from pathlib import Path
from typing import TypeVar

from knobeln_cli import terminal
from knobeln_cli.language import _, say
from knobeln_cli.wording.rules import summary
from knobeln_cli.wording.story import score_line
from knobeln_events import Game, KnobelnError
from knobeln_events.game.events import DiceSource
from knobeln_events.game.names import validate_name
from knobeln_events.game.new_game import day_of
from knobeln_events.game.rules import FEWEST_PLAYERS, RULES, Rules

from .console import Console

Answer = TypeVar("Answer")


def ask_kind(console: Console, unfinished: tuple[Path, Game] | None) -> DiceSource | Path:
    """Where a new game's dice come from, or else the file to go on with."""
    kinds: dict[DiceSource | Path, str] = {
        "seed": _("Here, with dice on the screen: with friends or against the computer"),
        "pad": _("With real dice and a score pad: one short line a turn"),
        "table": _("With real dice, typing every throw: for hints and a review"),
        "shared": _("With friends at other machines"),
    }
    if unfinished:
        path, game = unfinished
        kinds[path] = _(
            "Go on with the game of {date}, in round {round}: {score}",
            date=day_of(game.start),
            round=min(game.round, game.rules.rounds),
            score=score_line(game.names, game.totals),
        )
    return _ask(console, _("How would you like to play?"), kinds)


def ask_rules(console: Console) -> Rules:
    return _ask(console, _("Which game do you play?"), {rules: summary(rules) for rules in RULES.values()})


def ask_level(console: Console) -> str:
    levels = {
        "beginner": _("Beginner: takes the points that it sees"),
        "club": _("Club player: steady, but does not plan far ahead"),
        "expert": _("Expert: always plays for the most points"),
        "champion": _("Champion: watches your score, and plays to win"),
    }
    return _ask(console, _("How strong should the computer be?"), levels)


def _ask(console: Console, question: str, answers: dict[Answer, str]) -> Answer:
    return list(answers)[console.choose(question, list(answers.values()))]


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
            console.refuse(say(error.sentence))
    return tuple(names)


def _with_names(earlier: list[str], line: str, seats: int) -> list[str]:
    """People type "Anna, Bo" although they are asked for one name. All of a line's names count, or none."""
    names = list(earlier)
    for text in filter(str.strip, line.split(",")):
        names.append(validate_name(text, names))
    if len(names) > seats:
        raise KnobelnError("This game has room for {seats} players. Type fewer names.", seats=seats)
    return names
