"""A retry beside what really happened."""

from collections.abc import Sequence

from knobeln_cli.strategy.chances.forecast import ranked_moves
from knobeln_cli.strategy.review.drill import Answer, Question
from knobeln_cli.views.base.language import _, decimal
from knobeln_cli.views.base.terminal import View
from knobeln_cli.views.base.text import Text, grid
from knobeln_cli.views.game.scores import outcome, total_text
from knobeln_cli.views.game.story import heading, shown_seed, turn_parts
from knobeln_cli.views.strategy.advice import hint_view
from knobeln_cli.views.strategy.words import move_text
from knobeln_events import Game, Rolled
from knobeln_events.game.decide import attempt
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import Timeline

from .ending import quoted_name


def dice_note(real: Game) -> str:
    if shown_seed(real):
        return _("The dice are those that would really have come.")
    if real.source.seeded:
        return _("The game is not over, so the dice are fresh ones, not those that are still to come.")
    return _("This log has no seed, so the dice are fresh ones, not those that would have come.")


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


def answer_view(question: Question, answer: Answer) -> View:
    """A hint's ranking with the new choice and the old, and what a finished game's seed would throw."""
    real, game, line = question.history.game, question.decision.game, question.before.lines[-1].number
    position = _(
        "After line {line}: {player} has {dice} in round {round}, on throw {throw}.",
        line=line, player=game.player, dice=game.dice, round=game.round, throw=game.throws,
    )  # fmt: skip
    own, played = answer.own.move, answer.played.move
    ranking, best = hint_view(game, own, played), ranked_moves(game)[0].move
    notes = [_("The move in the game was: {move}.", move=move_text(played))]
    for move in dict.fromkeys([best, own, played]):
        if shown_seed(real) and isinstance(last := attempt(game, move).game.last, Rolled):
            notes.append(
                _("After {move}, the dice would have been {dice}.", move=move_text(move), dice=last.dice)
            )
    command = _(
        "To play on from here: {command}", command=f"knobeln retry {quoted_name(question.file)} --line {line}"
    )
    verdict = (
        Text(_("Right."), "good") if answer.right else Text(_("Better: {move}.", move=move_text(best)), "bad")
    )
    return lambda width: [
        heading(real), Text(position), Text(), verdict, *ranking(width), Text(),
        *map(Text, notes), Text(command, "dim"),
    ]  # fmt: skip


def score_lines(answers: Sequence[Answer]) -> list[Text]:
    count = len(answers)
    right, better = sum(each.right for each in answers), sum(each.better for each in answers)
    lost, before = sum(each.own.loss for each in answers), sum(each.played.loss for each in answers)
    return [
        Text(_("Score: {right} of {count} right.", right=right, count=count), "bold"),
        Text(_("You chose better than in the game {better} of {count} times.", better=better, count=count)),
        Text(_("Points lost: {lost} now, and {before} then.", lost=decimal(lost), before=decimal(before))),
    ]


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
