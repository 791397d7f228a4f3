"""Put a player's costliest decisions to them again, one by one, and give a score."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from knobeln_cli.strategy.chances.forecast import RankedMove, ranked_moves
from knobeln_cli.strategy.review.decisions import Review, review_log
from knobeln_cli.strategy.review.drill import Answer, Question, costliest, worst_kinds_first
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.play.refusal import refusal_text
from knobeln_cli.views.play.retry import answer_view, score_lines
from knobeln_cli.views.play.tips import tips
from knobeln_cli.views.strategy.advice import find_move
from knobeln_cli.views.strategy.position import position_lines
from knobeln_cli.views.strategy.review import unjudged_notes
from knobeln_cli.views.strategy.waiting import wait_for_solver
from knobeln_events import Refusal, decide
from knobeln_events.game.moves import Choice
from knobeln_events.storage.recorder import Recorder
from knobeln_events.verify.history import History

from .consoles.console import Console
from .exits import Leave
from .seats.requests import parse_or_answer
from .typed.parser import requested
from .typed.words import Word


def quiz(file: Path, history: History, seats: Sequence[int], console: Console) -> None:
    """The decisions of one game."""
    players = _reviews(history, seats)
    questions = costliest(Question(file, history, each) for player in players for each in player.costliest)
    _ask_all(questions, console)
    notes = unjudged_notes(players)
    if not questions and not all(player.unjudged for player in players):
        notes.append(_("There is no mistake to retry. To play on from any line, add --line."))
    terminal.show(notes)


def drill(games: Iterable[tuple[Path, History, Sequence[int]]], console: Console) -> None:
    """The decisions of many games, each given with the seats to ask about."""
    questions = worst_kinds_first(
        Question(file, history, each)
        for file, history, seats in games
        for player in _reviews(history, seats)
        for each in player.costliest
    )
    _ask_all(questions, console)
    if not questions:
        terminal.show([_("These games show no mistake to retry.")])


def _reviews(history: History, seats: Sequence[int]) -> list[Review]:
    wait_for_solver(history.game.rules, history.game.start.jokers)
    players = review_log(history).players
    return [players[seat] for seat in seats]


def _ask_all(questions: Sequence[Question], console: Console) -> None:
    answers = []
    with suppress(Leave):
        for number, question in enumerate(questions, 1):
            # The title does not name the kind of decision, which would give the answer away.
            title = _("Decision {number} of {count}. What would you do?", number=number, count=len(questions))
            history, moves = question.before, ranked_moves(question.decision.game)
            played = find_move(moves, question.decision.move)
            assert played, "the log is sound"
            card_in_view = console.interactive and not console.plain
            console.tell(Text(title, "mark"), *([] if card_in_view else position_lines(history)))
            for_points = min(moves, key=lambda move: move.loss)
            answers.append(Answer(_choice(history, moves, console), played, for_points))
            console.page(answer_view(question, answers[-1]))
    terminal.show(score_lines(answers) if answers else [])


def _choice(history: History, moves: Sequence[RankedMove], console: Console) -> RankedMove:
    game = history.game
    while True:
        console.show(history, tips(game), offers=("card", "help", "quit"))
        line = console.read(f"{game.player}> ")
        if requested(line, game) == Word.HINT:
            console.refuse(_("The best moves are shown after your answer."))
            continue
        for move in parse_or_answer(line, Recorder(history), console)[:1]:
            if own := find_move(moves, move):
                return own
            if isinstance(move, Choice) and isinstance(refusal := decide(game, move), Refusal):
                console.refuse(refusal_text(refusal, game, move))
            else:
                console.refuse(_("The question is what to do with these dice. To leave, type quit."))
