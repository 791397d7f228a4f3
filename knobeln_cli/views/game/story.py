"""Events and turns in words."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import assert_never

from knobeln_cli.views.base.language import _, local_time, title
from knobeln_cli.views.base.text import Style, Text
from knobeln_events import (
    Corrected,
    DiceNoted,
    Event,
    Game,
    GameEnded,
    GameStarted,
    Held,
    JokerNoted,
    JokerUsed,
    Renamed,
    Resigned,
    Rolled,
    Scored,
    TakenBack,
)
from knobeln_events.game.dice import spaced
from knobeln_events.game.sources import SOURCES
from knobeln_events.verify.timeline import Entry, Turn

from .card import outcome
from .dice import with_held


def happened(event: Event, before: Game, after: Game) -> str:
    match event:
        case GameStarted():
            return _("The game begins.")
        case Rolled():
            return _("{player} throws {dice}.", player=event.player, dice=event.dice)
        case Held(dice=()):
            return _("{player} holds nothing.", player=event.player)
        case Held():
            return _("{player} holds {dice}.", player=event.player, dice=event.dice)
        case JokerUsed():
            return _(
                "{player} turns a {face} into a {to} with a joker: {dice}.",
                player=event.player, face=event.face, to=event.to, dice=after.dice,
            )  # fmt: skip
        case Scored():
            text = _(
                "{player} scores {points} in {box}.", player=event.player, points=event.points, box=event.box
            )
            return f"{text} {_('That earns the bonus.')}" if earns_bonus(after) else text
        case DiceNoted():
            return _("{player}'s final dice are {dice}.", player=event.player, dice=event.dice)
        case JokerNoted():
            return _("{player} uses a joker.", player=event.player)
        case Corrected():
            return _correction(event, before)
        case Renamed():
            return _("{player}'s name is corrected to {name}.", player=event.player, name=event.to)
        case Resigned():
            return _("{player} resigns.", player=event.player)
        case TakenBack():
            return _("Taken back: {event}", event=happened(before.last, after, before))
        case GameEnded():
            return outcome(after)
        case _:
            assert_never(event)


def line_told(entry: Entry) -> str:
    event = TakenBack(entry.after.player) if entry.takes_back else entry.after.last
    return _("line {line}: {reason}", line=entry.line, reason=happened(event, entry.before, entry.after))


def _correction(event: Corrected, before: Game) -> str:
    old = before.cards[before.names.index(event.player)][event.box]
    if event.to is None:
        return _(
            "{player}'s {box} is corrected from {old} to {points}.",
            player=event.player, box=event.box, old=old, points=event.points,
        )  # fmt: skip
    return _(
        "{player}'s {old} in {box} is corrected to {points} in {to}.",
        player=event.player, box=event.box, old=old, points=event.points, to=event.to,
    )  # fmt: skip


def earns_bonus(game: Game) -> bool:
    """True if the latest event earned its player the bonus."""
    return game.before is not None and game.cards[game.before.seat].bonus > game.before.card.bonus


def turn_told(lead: Text, games: Sequence[Game], width: int, indent: int) -> list[Text]:
    """A turn in words, given the game after each of its events. Lines break only between throws."""
    lines = [lead]
    for at, (text, style) in enumerate(turn_parts(games)):
        part = Text("→ " if at else "", "dim") + Text(text, style)
        if lines[-1].width + part.width < width:
            lines[-1] += " " + part
        else:
            lines.append(" " * indent + part)
    return [line.cut(width) for line in lines]


def turn_parts(games: Sequence[Game]) -> list[tuple[str, Style]]:
    """A few words for each event of a turn."""
    parts = (_part(game, following) for game, following in zip_longest(games, games[1:]))
    return [part for part in parts if part]


def _part(game: Game, following: Game | None) -> tuple[str, Style] | None:
    match event := game.last:
        case Rolled():
            holds = following and isinstance(following.last, Held)
            return with_held(event.dice, following.held if following and holds else ()), ""
        case DiceNoted():
            return spaced(event.dice), ""
        case JokerUsed():
            return _("joker {face} to {to}", face=event.face, to=event.to), "mark"
        case JokerNoted():
            return _("joker"), "mark"
        case Scored():
            bonus = f" + {_('Bonus')}" if earns_bonus(game) else ""
            return f"{title(event.box)} {event.points}{bonus}", "bold"
        case Resigned():
            return _("resigns"), "bad"
        case Held() | Corrected() | Renamed() | TakenBack() | GameStarted() | GameEnded():
            return None  # a hold shows in its throw, and the others are no part of a turn
        case _:
            assert_never(event)


def heading(start: GameStarted) -> Text:
    names = ", ".join(start.names)
    return Text(names, "bold") + f" · {local_time(start.started_at)} · {dice_source(start)}"


def dice_source(start: GameStarted) -> str:
    return _(SOURCES[start.dice_source].title, seed=start.seed)


def story(turns: Sequence[Turn], width: int) -> list[Text]:
    thrown = all(turn.entries[0].after.source.has_throws for turn in turns)
    lines, round = [Text(_("Held dice are in [brackets]."), "dim")] if thrown else [], 0
    column = min(max((Text(turn.player).width for turn in turns), default=0), width // 4)
    for turn in turns:
        if turn.round != round:
            round = turn.round
            lines += [Text(), Text(_("Round {round}", round=round), "bold")]
        lines += turn_told("  " + Text(turn.player).left(column + 1), turn.games, width, column + 4)
        for entry in turn.corrections:
            lines += (" " * (column + 4) + Text(line_told(entry), "mark")).wrap(width, column + 4)
        if turn.take_backs:
            lines.append(" " * (column + 4) + Text(_("(take-backs: {count})", count=turn.take_backs), "dim"))
    return lines
