"""Put a game's costliest decisions to the player again, one by one."""

from collections.abc import Collection
from contextlib import suppress

from knobeln_cli.strategy.chances.forecast import RankedMove, ranked_moves
from knobeln_cli.strategy.review.decisions import Decision, review_log
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.play.refusal import refusal_text
from knobeln_cli.views.play.retry import answer
from knobeln_cli.views.strategy.advice import find_move
from knobeln_cli.views.strategy.review import unjudged_notes
from knobeln_cli.views.strategy.waiting import wait_for_solver
from knobeln_events import Refusal, decide
from knobeln_events.storage.recorder import Recorder
from knobeln_events.verify.history import History

from .consoles.console import Console
from .exits import Leave
from .seats.requests import parse_or_answer

_MOST_QUESTIONS = 5


def quiz(history: History, seats: Collection[int], console: Console) -> None:
    wait_for_solver(history.game.rules, history.game.start.jokers)
    review = review_log(history)
    players = [review.players[seat] for seat in seats]
    mistakes = [decision for player in players for decision in player.costliest]
    asked = sorted(mistakes, key=lambda decision: (-decision.win_loss, -decision.loss))[:_MOST_QUESTIONS]
    better = []
    with suppress(Leave):
        for number, decision in enumerate(asked, 1):
            title = _("Decision {number} of {count}. What would you do?", number=number, count=len(asked))
            better.append(_ask(history.until(review.steps[decision.step - 1].line), decision, title, console))
    notes = unjudged_notes(players)
    if better:
        score = _(
            "You chose better than in the game {better} of {count} times.",
            better=sum(better),
            count=len(better),
        )
        notes.append(score)
    elif not asked and not all(player.unjudged for player in players):
        notes.append(_("There is no mistake to retry. To play on from any line, add --line."))
    terminal.show(notes)


def _ask(earlier: History, decision: Decision, title: str, console: Console) -> bool:
    """True if the new choice is better than the old."""
    game, line = earlier.game, earlier.lines[-1].number
    moves = ranked_moves(game)
    console.tell(Text(title, "mark"))
    own, played = _choice(earlier, moves, console), find_move(moves, decision.move)
    assert played, "the log is sound"
    heading = _(
        "After line {line}: {player} has {dice} in round {round}, on throw {throw}.",
        line=line, player=game.player, dice=game.dice, round=game.round, throw=game.throws,
    )  # fmt: skip
    choices = [(_("best"), moves[0]), (_("your move"), own), (_("in the game"), played)]
    lines = [
        Text(heading, "bold"),
        *answer(game, choices),
        Text(_("To play on from here, add: --line {line}", line=line), "dim"),
    ]
    console.page(lambda width: lines)
    return (own.win, own.expected) > (played.win, played.expected)


def _choice(earlier: History, moves: list[RankedMove], console: Console) -> RankedMove:
    game, practice = earlier.game, Recorder(earlier)
    while True:
        console.show(
            earlier, [_("Type a hold, a joker or a box."), _("Also: {words}", words="card, help, quit")]
        )
        for move in parse_or_answer(console.read(f"{game.player}> "), practice, console):
            if own := find_move(moves, move):
                return own
            refusal = decide(game, move)
            console.refuse(
                refusal_text(refusal, game, move)
                if isinstance(refusal, Refusal)
                else _("Type a hold, a joker or a box.")
            )
