"""Events, turns and results in words."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, assert_never

from msgspec.structs import replace

from knobeln_cli.language import _, local_time, title
from knobeln_cli.text import Style, Text, joined
from knobeln_events import Box, Event, Game, GameStarted, Player
from knobeln_events.errors import N_
from knobeln_events.game import events
from knobeln_events.game.dice import spaced
from knobeln_events.game.new_game import day_of
from knobeln_events.game.rules import THROWS
from knobeln_events.line import fingerprint

from .card import rules_named, with_held

if TYPE_CHECKING:
    from knobeln_events.verify.timeline import Entry, Turn


def score_line(names: Sequence[str], totals: Sequence[object], resigned: Sequence[str] = ()) -> str:
    scores = zip(names, totals, strict=True)
    return ", ".join(f"{name} {marked(total, resigned=name in resigned)}" for name, total in scores)


def marked(total: object, *, resigned: bool) -> str:
    return _("{total} (resigned)", total=total) if resigned else str(total)


def ranking(game: Game) -> Text:
    seats = sorted(range(len(game.cards)), key=game.ranks.__getitem__)
    places = (f"{game.ranks[seat]}. {game.names[seat]} {total_text(game, seat)}" for seat in seats)
    return joined(places, "   ")


def total_text(game: Game, seat: int) -> str:
    return marked(game.totals[seat], resigned=seat in game.resigned)


def outcome(game: Game) -> str:
    """Who won, or how far the game has come."""
    if not game.over:
        return _("Unfinished, in round {round} of {rounds}.", round=game.round, rounds=game.rules.rounds)
    winner = game.winners[0]
    if len(game.playing) == 1:
        first, *more = (game.names[seat] for seat in game.resigned)
        if more:
            return _("{player} wins, because the others resigned.", player=winner)
        return _("{player} wins, because {other} resigned.", player=winner, other=first)
    total = game.card_of(winner).total
    if len(game.winners) > 1:
        return _("{players} share the win with {total}.", players=", ".join(game.winners), total=total)
    return _("{player} wins with {total}.", player=winner, total=total)


def status(game: Game) -> Text:
    if game.over:
        return Text(outcome(game), "good")
    parts = [_("round {round} of {rounds}", round=game.round, rounds=game.rules.rounds)]
    if throw := game.throws + game.throw_due:
        parts.append(_("throw {throw} of {throws}", throw=throw, throws=THROWS))
    return joined([Text(_("{player} to play", player=game.player), "mark"), *parts], " · ")


def lead(game: Game) -> tuple[int, list[str]]:
    """How far the winners are ahead, and of whom. Only those who played to the end count."""
    totals = {name: game.card_of(name).total for name in game.playing}
    first, *others = sorted(set(totals.values()), reverse=True)
    return (first - others[0], [name for name in totals if totals[name] == others[0]]) if others else (0, [])


def margin(game: Game) -> str:
    points, players = lead(game)
    behind = ", ".join(players)
    if points == 1:
        return _("A single point ahead of {players}.", players=behind)
    return _("{points} points ahead of {players}.", points=points, players=behind) if points else ""


def happened(event: Event, before: Game, after: Game, names: tuple[str, ...] = ()) -> str:
    """With `names`, each seat goes by those, as it does on a card whose names were corrected later."""
    renamed = names and names != before.names
    if renamed and not isinstance(event, events.Renamed | events.Swapped | events.TakenBack):
        if isinstance(event, events.GameEnded):
            return _("The pad is closed.")  # the winner that it named is called something else now
        now = dict(zip(before.names, names, strict=True))
        fields = {key: now[name] for key in ("player", "to_player") if (name := getattr(event, key, None))}
        return happened(replace(event, **fields), replace(before, names=names), replace(after, names=names))
    match event:
        case GameStarted():
            return _("The game begins.")
        case events.Rolled():
            return _("{player} throws {dice}.", player=event.player, dice=event.dice)
        case events.Held(dice=()):
            return _("{player} holds nothing.", player=event.player)
        case events.Held():
            return _("{player} holds {dice}.", player=event.player, dice=event.dice)
        case events.JokerUsed():
            return _(
                "{player} turns a {face} into a {to} with a joker: {dice}.",
                player=event.player, face=event.face, to=event.to, dice=after.dice,
            )  # fmt: skip
        case events.Scored() | events.Written():
            return _box_filled(event, before, after)
        case events.DiceNoted():
            return _("{player}'s final dice are {dice}.", player=event.player, dice=event.dice)
        case events.JokerNoted():
            return _("{player} uses a joker.", player=event.player)
        case events.Corrected() | events.Cleared() | events.Moved():
            return _correction(event, before)
        case events.Renamed():
            return _("{player}'s name is corrected to {name}.", player=event.player, name=event.to)
        case events.ExtraCorrected():
            return _(
                "{player}'s extra points are corrected from {old} to {points}.",
                player=event.player, old=before.card_of(event.player).extra, points=event.extra,
            )  # fmt: skip
        case events.Swapped():
            return _("The names {player} and {other} are swapped.", player=event.player, other=event.other)
        case events.Reopened():
            return _("The closed pad is reopened.")
        case events.Resigned():
            return _("{player} resigns.", player=event.player)
        case events.TakenBack():
            return _("Taken back: {event}", event=happened(before.last, after, before, names))
        case events.GameEnded():
            return outcome(after)
        case _:
            assert_never(event)


def line_told(entry: "Entry", names: tuple[str, ...] = ()) -> str:
    told = happened(entry.event, entry.before, entry.after, names)
    return _("line {line}: {reason}", line=entry.line, reason=told)


def _box_filled(event: events.Scored | events.Written, before: Game, after: Game) -> str:
    template = (
        N_("{player} scores {points} in {box}.")
        if isinstance(event, events.Scored) or before.start.copied
        else N_("{player} gets {points} in {box}, written out of turn.")
    )
    extra, bonus = _gains(event.player, before, after)
    told = _(template, player=event.player, points=event.points, box=event.box)
    told += " " + _("That earns {extra} extra points.", extra=extra) if extra else ""
    return f"{told} {_('That earns the bonus.')}" if bonus else told


def _gains(player: str, before: Game, after: Game) -> tuple[int, bool]:
    """The extra points that a box earned, and whether it earned the bonus."""
    old, new = before.card_of(player), after.card_of(player)
    return new.extra - old.extra, new.bonus > old.bonus


def _correction(event: events.Corrected | events.Cleared | events.Moved, before: Game) -> str:
    old = before.card_of(event.player)[event.box]
    if isinstance(event, events.Cleared):
        return _("{player}'s {old} in {box} is cleared.", player=event.player, box=event.box, old=old)
    if isinstance(event, events.Moved):
        return _(
            "{player}'s {old} in {box} is moved to {other}, as {points} in {to}.",
            player=event.player, box=event.box, old=old,
            other=event.to_player, points=event.points, to=event.to,
        )  # fmt: skip
    if event.to is None:
        return _(
            "{player}'s {box} is corrected from {old} to {points}.",
            player=event.player, box=event.box, old=old, points=event.points,
        )  # fmt: skip
    return _(
        "{player}'s {old} in {box} is corrected to {points} in {to}.",
        player=event.player, box=event.box, old=old, points=event.points, to=event.to,
    )  # fmt: skip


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
        case events.Rolled():
            holds = following and isinstance(following.last, events.Held)
            return with_held(event.dice, following.held if following and holds else ()), ""
        case events.DiceNoted():
            return spaced(event.dice), ""
        case events.JokerUsed():
            return _("joker {face} to {to}", face=event.face, to=event.to), "mark"
        case events.JokerNoted():
            return _("joker"), "mark"
        case events.Scored() | events.Written():
            return box_told(event.box, event.points, *_gains(event.player, game.before or game, game)), "bold"
        case events.Resigned():
            return _("resigns"), "bad"
    return None  # a hold shows in its throw, and the other events are no part of a turn


def box_told(box: Box, points: int, extra: int, bonus: bool) -> str:
    gains = [*([_("{extra} extra", extra=extra)] if extra else []), *([_("Bonus")] if bonus else [])]
    return " + ".join([f"{title(box)} {points}", *gains])


def heading(game: Game) -> Text:
    parts = filter(None, [started(game.start), dice_source(game), rules_named(game)])
    return Text(", ".join(game.names), "bold") + "".join(f" · {part}" for part in parts)


def started(start: GameStarted) -> str:
    """A pad that was copied from paper has a day, and no time."""
    return str(day_of(start)) if start.copied else local_time(start.started_at)


def dice_source(game: Game) -> str:
    seed = shown_seed(game)
    return _("dice from a seed") if game.start.seed and not seed else _(game.source.title, seed=seed)


def shown_seed(game: Game) -> str | None:
    """None until the game is over, since the seed gives every throw to come."""
    return game.start.seed if game.over else None


def story(turns: Sequence["Turn"], names: tuple[str, ...], width: int) -> list[Text]:
    thrown = any(turn.entries[-1].after.thrown for turn in turns)
    lines, round = [Text(_("Held dice are in [brackets]."), "dim")] if thrown else [], 0
    column = min(max((Text(turn.player).width for turn in turns), default=0), width // 4)
    for turn in turns:
        if turn.round != round:
            round = turn.round
            lines += [Text(), Text(_("Round {round}", round=round), "bold")]
        lead, games = "  " + Text(turn.player).left(column + 1), turn.games
        if any(isinstance(entry.event, events.Cleared | events.Moved) for entry in turn.corrections):
            # Its first entry left it, so its own lines would tell of another box.
            games, filled = [], turn.filled
            if filled:
                lead += Text(f" {box_told(filled.box, filled.points, filled.extra, False)}", "bold")
        lines += turn_told(lead, games, width, column + 4)
        for entry in turn.corrections:
            lines += (" " * (column + 4) + Text(line_told(entry, names), "mark")).wrap(width, column + 4)
        if turn.take_backs:
            lines.append(" " * (column + 4) + Text(_("(take-backs: {count})", count=turn.take_backs), "dim"))
    return lines


def fingerprints(players: Sequence[Player]) -> str:
    return _("Fingerprints, to note down: {players}", players=named_keys(players))


def named_keys(players: Sequence[Player]) -> str:
    return ", ".join(f"{player.name} {fingerprint(player.key)}" for player in players if player.key)
