"""The menu: what kind of game, under which rules, and who plays."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from knobeln_cli import terminal
from knobeln_cli.language import _, say
from knobeln_cli.players.bot import LEVELS
from knobeln_cli.userdata import saved_games
from knobeln_cli.wording.card import rules_named
from knobeln_cli.wording.rules import summary
from knobeln_cli.wording.story import score_line
from knobeln_events import Game, KnobelnError, audit
from knobeln_events.game.events import DiceSource
from knobeln_events.game.names import validate_name
from knobeln_events.game.new_game import day_of
from knobeln_events.game.rules import FEWEST_PLAYERS, RULES, Rules
from knobeln_events.game.state import Source
from knobeln_events.text import LONGEST_LINE
from knobeln_events.verify.audit import audit_bytes

from .console import Console

Answer = TypeVar("Answer")
Way = DiceSource | Path | Game  # a new game's dice, a file to go on with, or a game whose table plays again

_MOST_HOUSES = 3  # so that the menu fits the screen


def ask_way(console: Console, unfinished: tuple[Path, Game] | None, again: Game | None) -> Way:
    """What a returning player most likely wants comes first, where Enter takes it."""
    ways: dict[str, Way] = {}
    if unfinished:
        path, game = unfinished
        go_on = _(
            "Go on with the game of {date}, in round {round}: {score}",
            date=day_of(game.start),
            round=min(game.round, game.rules.rounds),
            score=score_line(game.names, game.totals),
        )
        ways[go_on] = path
    if again:
        dice = "" if again.source.throws_itself else _(again.source.title)
        facts = ", ".join(again.names), dice, rules_named(again)
        ways[_("Play again: {table}", table=" · ".join(filter(None, facts)))] = again
    ways |= {
        _("Here, with dice on the screen: with friends or against the computer"): "seed",
        _("With real dice and a score pad: one short line a turn"): "pad",
        _("With real dice, typing every throw: for hints and a review"): "table",
        _("With friends at other machines"): "shared",
    }
    return list(ways.values())[console.choose(_("How would you like to play?"), list(ways))]


def last_table() -> Game | None:
    """The latest saved game that people played at this terminal. A bot file is never run unasked."""
    for path, game in _beginnings():
        bots = {player.bot for player in game.start.players}
        if None in bots and bots <= {None, *LEVELS} and not (game.source.live or game.start.copied):
            with suppress(KnobelnError):
                return history.game if (history := audit(path).history) else game  # names may be corrected
    return None


def ask_rules(console: Console) -> Rules:
    """The house rules of the latest games come first."""
    houses: dict[Rules, str] = {}
    for _path, game in _beginnings():
        if game.rules.house and game.rules not in houses and len(houses) < _MOST_HOUSES:
            rules = game.rules.changed(game.rules.house, game.start.jokers)
            houses[rules] = summary(rules)
    return _ask(
        console, _("Which game do you play?"), houses | {each: summary(each) for each in RULES.values()}
    )


def _beginnings() -> Iterator[tuple[Path, Game]]:
    """Each saved game after its first line, the latest first."""
    for path in saved_games():
        with suppress(OSError, KnobelnError), path.open("rb") as file:
            if begun := audit_bytes(file.readline(LONGEST_LINE)).history:
                yield path, begun.game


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


def ask_names(console: Console, source: Source, bots: int) -> tuple[str, ...]:
    seats, alone = source.most_players - bots, [] if source.pad else [_("Alone, you play the computer.")]
    terminal.show([_("Who is playing? One name a line, then an empty line."), *alone])
    names: list[str] = []
    while len(names) < seats:
        try:
            if line := console.read(_("Player {number}:", number=len(names) + 1) + " ").strip():
                names = _with_names(names, line, seats)
            elif len(names) >= (1 if alone else FEWEST_PLAYERS):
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
