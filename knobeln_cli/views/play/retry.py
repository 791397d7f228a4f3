"""A retry beside what really happened."""

from collections.abc import Sequence

from knobeln_cli.strategy.chances.forecast import RankedMove
from knobeln_cli.views.base.language import _, decimal
from knobeln_cli.views.base.text import Text, grid
from knobeln_cli.views.game.card import outcome, total_text
from knobeln_cli.views.game.story import turn_parts
from knobeln_cli.views.strategy.words import chance_text, estimate_note, move_text
from knobeln_events import Game, Move, Rolled
from knobeln_events.game.decide import attempt
from knobeln_events.game.dice import spaced
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import Timeline


def dice_note(fresh: bool) -> str:
    if fresh:
        return _("This log has no seed, so the dice are fresh ones, not those that would have come.")
    return _("The dice are those that would really have come.")


def comparison(retry: History, history: History, since: Game, seat: int) -> list[Text]:
    """The player's turns from `since` on, and then everyone's totals at the same point of both games."""
    mine, theirs = _endings(retry, since, seat), _endings(history, since, seat)
    retried, real = retry.game, history.game
    then = real if retried.over else _at_same_turn(real, retried)
    rows = [[Text(word, "dim") for word in (real.names[seat], _("in the retry"), _("in the game"))]]
    rows += [
        [Text(_("Round {round}", round=round)), Text(mine[round]), Text(theirs.get(round, "-"))]
        for round in mine
    ]
    for each, name in enumerate(real.names):
        total = _("Total of {player}", player=name)
        rows.append(
            [Text(cell, "bold") for cell in (total, total_text(retried, each), total_text(then, each))]
        )
    return [
        *grid(rows, "<<<"),
        Text(_("In the retry: {outcome}", outcome=outcome(retried)), "good"),
        Text(_("In the game: {outcome}", outcome=outcome(real))),
        Text(_("Computer players made the others' moves in the retry. Nothing was saved."), "dim"),
    ]


def answer(game: Game, choices: Sequence[tuple[str, RankedMove]]) -> list[Text]:
    """What each labelled choice was worth and, with a seed, the throw that would have followed it."""
    head = [
        "",
        _("move"),
        _("chance to win"),
        _("expected total"),
        _("next throw") if game.source.seeded else "",
    ]
    rows = [[Text(word, "dim") for word in head]]
    for label, choice in choices:
        worth = chance_text(choice.win, choice.exact), decimal(game.card.total + choice.expected)
        rows.append(
            [Text(cell) for cell in (label, move_text(choice.move), *worth, _next_throw(game, choice.move))]
        )
    return [*grid(rows, "<<>><"), *([] if choices[0][1].exact else [Text(estimate_note(), "dim")])]


def _next_throw(game: Game, move: Move) -> str:
    last = attempt(game, move).game.last
    return spaced(last.dice) if isinstance(last, Rolled) else ""


def _endings(history: History, since: Game, seat: int) -> dict[int, str]:
    """How each of a seat's turns ended, by round."""
    return {
        turn.round: turn_parts(turn.games[-1:])[0][0]
        for turn in Timeline(history).turns
        if turn.ended and turn.seat == seat and (turn.round, seat) >= _turn(since)
    }


def _at_same_turn(game: Game, other: Game) -> Game:
    return next((after for _before, after in game.steps() if _turn(after) >= _turn(other)), game)


def _turn(game: Game) -> tuple[int, int]:
    return game.round, game.seat
