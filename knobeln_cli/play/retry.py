"""Try decisions again, or play on from a line of a log."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from knobeln_cli import terminal
from knobeln_cli.coach.advice import find_move, hint_view, position_lines
from knobeln_cli.coach.review import SMALL_LOSS, Decision, Review, is_mistake, line_hash, review_log
from knobeln_cli.coach.text import unjudged_notes
from knobeln_cli.coach.words import Kind, move_text
from knobeln_cli.language import _, decimal
from knobeln_cli.players.bot import load_bot
from knobeln_cli.players.levels import LEVELS
from knobeln_cli.solver.chances import RankedMove, ranked_moves
from knobeln_cli.solver.waiting import wait_for_solver
from knobeln_cli.terminal import Drawing
from knobeln_cli.text import Text, grid
from knobeln_cli.wording.story import heading, outcome, shown_seed, total_text, turn_parts
from knobeln_events import Game, Refusal, Rolled, decide
from knobeln_events.game.decide import attempt
from knobeln_events.game.moves import Choice
from knobeln_events.game.state import SOURCES
from knobeln_events.log import Recorder
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import Timeline

from .console import Console
from .ending import quoted_name
from .exits import Leave
from .parser import requested
from .seats import local_seats, parse_or_answer
from .tips import refusal_text, tips
from .words import Word

_OF_ONE_GAME = 5
_OF_MANY = 10


class Question(Struct, frozen=True):
    file: Path
    history: History  # of the whole game
    decision: Decision

    @property
    def before(self) -> History:
        return self.history.until(self.decision.line - 1)


class Answer(Struct, frozen=True):
    own: RankedMove
    played: RankedMove  # in the game
    for_points: RankedMove

    @property
    def right(self) -> bool:
        """True for a move that a review would not call a mistake."""
        return not is_mistake(self.own.win_loss, self.own.loss, self.own.win > self.for_points.win)

    @property
    def better(self) -> bool:
        return (self.own.win, self.own.expected) > (self.played.win, self.played.expected)


def costliest(mistakes: Iterable[Question]) -> list[Question]:
    """One game's worst mistakes, by the chance to win that they lost."""
    return sorted(mistakes, key=lambda each: (-each.decision.win_loss, -each.decision.loss))[:_OF_ONE_GAME]


def worst_kinds_first(mistakes: Iterable[Question]) -> list[Question]:
    """Many games' worst mistakes in points. Each kind gets questions in proportion to what it cost."""
    lost: dict[Kind, float] = defaultdict(float)
    worst: dict[Kind, list[Question]] = defaultdict(list)
    seen = set()
    for each in mistakes:
        line = line_hash(each.history, each.decision)
        if each.decision.loss >= SMALL_LOSS and line not in seen:
            seen.add(line)
            kind = each.decision.kind
            lost[kind] += each.decision.loss
            worst[kind] = sorted([*worst[kind], each], key=lambda kept: -kept.decision.loss)[:_OF_MANY]
    # As seats are shared among parties: a kind's nth question has the weight of its loss divided by n.
    weights = [(lost[kind] / nth, kind) for kind in worst for nth in range(1, len(worst[kind]) + 1)]
    counts = Counter(kind for _weight, kind in sorted(weights, reverse=True)[:_OF_MANY])
    return [each for kind, count in counts.items() for each in worst[kind][:count]]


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


def answer_view(question: Question, answer: Answer) -> Drawing:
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


def retry(real: History, earlier: History, seat: int, console: Console) -> None:
    """A computer player keeps its level, and the champion stands in for everyone else."""
    practice, since = Recorder(earlier.copy()), earlier.game
    if not shown_seed(real.game):
        practice.history.game = _with_new_seed(since)
    practice.play()  # a hold may be waiting for its throw
    levels = [player.bot if player.bot in LEVELS else "champion" for player in since.start.players]
    bots = [None if each == seat else load_bot(str(level)) for each, level in enumerate(levels)]
    act = local_seats(practice, console, bots, levels)
    where = _("You are {player}, after line {line}.", player=since.names[seat], line=earlier.lines[-1].number)
    console.tell(f"{where} {dice_note(real.game)}")

    def compared(width: int) -> list[Text]:
        return [
            *comparison(practice.history, real, since, seat),
            Text(dice_note(real.game), "dim"),
        ]

    try:
        while not practice.game.finished:
            act()
    except Leave:
        terminal.show(compared(terminal.width()))
    else:
        console.finish(practice.history, compared)


def _with_new_seed(game: Game) -> Game:
    """The same game with a random seed. Its earlier steps change too, as an undo returns to them."""
    start = replace(game.start, dice_source="seed", seed=os.urandom(16).hex())
    steps, earlier = [*(before for before, _after in game.steps()), game], None
    for step in steps:
        earlier = replace(step, start=start, source=SOURCES["seed"], before=earlier)
    assert earlier
    return earlier
