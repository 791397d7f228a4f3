"""The game on one screen: 80 by 24 with the dice beside the card, or narrower with them below it."""

from collections.abc import Sequence
from itertools import groupby, zip_longest

from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text, joined, paragraphs
from knobeln_cli.views.game.card import card, outcome
from knobeln_cli.views.game.dice import dice_shown, drawn, drawn_small, with_held
from knobeln_cli.views.game.story import happened, turn_parts, turn_told
from knobeln_events import Game
from knobeln_events.game.rules import THROWS

_PANEL = 35  # five dice of the smaller size
_WIDE = 76
_ROWS = 23  # above the prompt


def screen(game: Game, width: int, tips: Sequence[str] = (), notice: Sequence[Text] = ()) -> list[Text]:
    """Where room is short, a notice takes the place of the tips, and a long one that of other details."""
    notice = [part for line in notice for part in line.wrap(width)]
    layout = _pad if game.source.pad else _narrow if width < _WIDE else _wide
    return layout(game, width, tips, notice)


def turn_line(game: Game) -> Text:
    """The turn on one line, for where there is no screen."""
    dice = f" · {with_held(game.dice, game.held if game.throw_due else ())}" if game.dice else ""
    return _status(game) + dice


def _wide(game: Game, width: int, tips: Sequence[str], notice: Sequence[Text]) -> list[Text]:
    left = card(game, width - _PANEL - 2, playing=True, short=len(notice) > 4)
    room = width - left[0].width - 2
    panel = [
        *drawn(dice_shown(game), room),
        Text(),
        *(part for tip in tips for part in Text(tip).wrap(room, 2)),
    ]
    panel += _recent(game, room, len(left) - len(panel))
    rows = [
        row.left(left[0].width + 2) + beside for row, beside in zip_longest(left, panel, fillvalue=Text())
    ]
    return [_status(game), *rows, *(notice or [Text()])]


def _narrow(game: Game, width: int, tips: Sequence[str], notice: Sequence[Text]) -> list[Text]:
    below = notice or [*_last_turn(game, width), *(Text(tip, "dim").cut(width) for tip in tips)][:2]
    *pips, faces = drawn_small(dice_shown(game))
    dice = [faces] if len(below) > 2 else [*pips, faces]
    return [*card(game, width, playing=True, short=True), _short_status(game, width), *dice, *below]


def _pad(game: Game, width: int, tips: Sequence[str], notice: Sequence[Text]) -> list[Text]:
    latest = [happened(game.last, game.before, game)] if game.before else []
    below = notice or [*paragraphs(latest, width), *paragraphs(tips, width, "dim")]
    rows = card(game, width, playing=True)
    if len(rows) + len(below) >= _ROWS:
        rows = card(game, width, playing=True, short=True)
    lines = [_status(game).cut(width), *rows, *below]
    return lines if notice else lines[:_ROWS]


def _throw(game: Game) -> int:
    return game.throws + game.throw_due


def _status(game: Game) -> Text:
    if game.over:
        return Text(outcome(game), "good")
    parts = [_("round {round} of {rounds}", round=game.round, rounds=game.rules.rounds)]
    if game.source.has_throws:
        parts.append(_("throw {throw} of {throws}", throw=_throw(game), throws=THROWS))
    return joined([Text(_("{player} to play", player=game.player), "mark"), *parts], " · ")


def _short_status(game: Game, width: int) -> Text:
    if game.over:
        return _status(game)
    facts = _(
        "round {round} throw {throw} jokers {jokers}",
        round=game.round,
        throw=_throw(game),
        jokers=game.card.jokers,
    )
    return Text(game.player, "mark").cut(max(width - len(facts) - 2, 4)) + ": " + facts


def _last_turn(game: Game, width: int) -> list[Text]:
    """How the previous turn ended, until the next one's first throw."""
    if game.throws or not game.before or game.finished:
        return []
    return [Text(f"{game.before.player}: {text}").cut(width) for text, _style in turn_parts([game])]


def _recent(game: Game, width: int, height: int) -> list[Text]:
    """As many of the latest whole turns as fit, the newest last."""
    lines: list[Text] = []
    turns = groupby(reversed(game.steps()), lambda step: (step[0].round, step[0].seat))
    for (round, seat), steps in turns:
        if (round, seat) == (game.round, game.seat):
            continue
        games = [after for _before, after in steps][::-1]
        told = turn_told(Text(game.names[seat], "bold") + ":", games, width, 2)
        if len(told) + len(lines) >= height:
            break
        lines = told + lines
    return [Text(), *lines] if lines else []
