"""Try decisions again, or play on from a line of a log."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from knobeln_cli import terminal
from knobeln_cli.coach.advice import find_move, hint_view, position_lines, position_text
from knobeln_cli.coach.review import SMALL_LOSS, Decision, Review, is_mistake, line_hash
from knobeln_cli.coach.text import reviewed, unjudged_notes
from knobeln_cli.coach.words import Kind, move_text
from knobeln_cli.language import _, decimal
from knobeln_cli.players.bot import LEVELS, load_bot
from knobeln_cli.solver.chances import RankedMove, ranked_moves
from knobeln_cli.terminal import Drawing
from knobeln_cli.text import Text, grid
from knobeln_cli.wording.story import heading, outcome, shown_seed, total_text, turn_parts
from knobeln_events import Game, Move, Refusal, Rolled, decide, evolve
from knobeln_events.game.decide import attempt
from knobeln_events.game.moves import Choice
from knobeln_events.game.state import SOURCES, begin
from knobeln_events.log import Recorder, new_draw
from knobeln_events.verify.history import History
from knobeln_events.verify.timeline import Timeline

from .console import Console, Leave
from .loop import quoted_name
from .parser import requested
from .seats import LocalSeats, parse_or_answer
from .tips import refusal_text, tips
from .words import Word

_OF_ONE_GAME, _OF_MANY = 5, 10  # questions


class Question(Struct, frozen=True):
    file: Path
    history: History  # of the whole game
    decision: Decision


def quiz(file: Path, history: History, seats: Sequence[int], console: Console) -> None:
    """Ask one game's worst mistakes again, by the chance to win that they lost."""
    players = _players(history, seats)
    mistakes = [each for player in players for each in player.costliest]
    mistakes.sort(key=lambda each: (-each.win_loss, -each.loss))
    _ask_all([Question(file, history, each) for each in mistakes[:_OF_ONE_GAME]], console)
    terminal.show(unjudged_notes(players))
    if not mistakes and not all(player.unjudged for player in players):
        terminal.show([_("There is no mistake to retry. To play on from any line, add --line.")])


def drill(mistakes: Iterable[Question], console: Console) -> None:
    """Ask the worst mistakes of many games again."""
    _ask_all(questions := worst_kinds_first(mistakes), console)
    if not questions:
        terminal.show([_("These games show no mistake to retry.")])


def mistakes_in(file: Path, history: History, seats: Sequence[int]) -> list[Question]:
    players = _players(history, seats) if history.game.thrown else []
    return [Question(file, history, each) for player in players for each in player.costliest]


def _players(history: History, seats: Sequence[int]) -> list[Review]:
    """Those in these seats, or else the people, or else the computer players."""
    people = [seat for seat, player in enumerate(history.game.start.players) if not player.bot]
    return reviewed(history, seats or people)[1]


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


def turn_by_turn(questions: Sequence[Question]) -> list[Question]:
    """One turn's moves come together and in the order of play, so that none gives an earlier one away."""
    turns = defaultdict(list)
    for each in questions:
        turns[each.file, each.decision.game.seat, each.decision.round].append(each)
    return [each for turn in turns.values() for each in sorted(turn, key=lambda each: each.decision.line)]


def _ask_all(questions: Sequence[Question], console: Console) -> None:
    answers: list[tuple[RankedMove, RankedMove, bool]] = []  # the new move, the old, and whether it is right
    with suppress(Leave):
        for number, question in enumerate(turn_by_turn(questions), 1):
            # The title does not name the kind of decision, which would give the answer away.
            title = _("Decision {number} of {count}. What would you do?", number=number, count=len(questions))
            before = question.history.until(question.decision.line - 1)
            card_in_view = console.interactive and not terminal.plain
            console.tell(Text(title, "mark"), *([] if card_in_view else position_lines(before)))
            moves = ranked_moves(before.game)
            own, played = _choice(before, moves, console), find_move(moves, question.decision.move)
            assert played, "the log is sound"
            right = not is_mistake(own.win_loss, own.loss, own.win > min(moves, key=lambda m: m.loss).win)
            answers.append((own, played, right))
            console.page(_answer(question, before, own.move, right))
    if count := len(answers):
        right_ones = sum(right for _own, _old, right in answers)
        better = sum((own.win, own.expected) > (old.win, old.expected) for own, old, _right in answers)
        now, then = sum(each[0].loss for each in answers), sum(each[1].loss for each in answers)
        lines: list[Text | str] = [
            Text(_("Score: {right} of {count} right.", right=right_ones, count=count), "bold"),
            _("You chose better than in the game {better} of {count} times.", better=better, count=count),
            _("Points lost: {lost} now, and {before} then.", lost=decimal(now), before=decimal(then)),
        ]
        terminal.show(lines)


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


def _answer(question: Question, before: History, own: Move, right: bool) -> Drawing:
    """A hint's ranking with the new choice and the old, and the throws that are known to follow."""
    real, played, best = question.history.game, question.decision.move, question.decision.best
    ranking, notes = hint_view(before.game, own, played), []
    game, draw = _with_fresh_dice(before.game), _known_draws(real)(before.game)
    for move in dict.fromkeys([best, own, played]):
        if draw and isinstance(last := attempt(game, move, draw=lambda _: draw).game.last, Rolled):
            name = move_text(move)
            notes.append(_("After {move}, the dice would have been {dice}.", move=name, dice=last.dice))
    command = f"knobeln retry {quoted_name(question.file)} --line {before.lines[-1].number}"
    verdict = Text(_("Right."), "good") if right else Text(_("Better: {move}.", move=move_text(best)), "bad")
    return lambda width: [
        heading(real), position_text(before), "", verdict, *ranking(width), "",
        _("The move in the game was: {move}.", move=move_text(played)), *notes,
        Text(_("To play on from here: {command}", command=command), "dim"),
    ]  # fmt: skip


def play_on(real: History, earlier: History, seat: int, console: Console) -> None:
    """A computer player keeps its level, and the champion stands in for everyone else."""
    since, known, dice = earlier.game, _known_draws(real.game), _dice_note(real.game)
    practice = Recorder(earlier.copy(), draw=lambda game: known(game) or new_draw(game))
    practice.history.game = _with_fresh_dice(since)
    practice.play()  # a hold may be waiting for its throw
    levels = [player.bot if player.bot in LEVELS else "champion" for player in since.start.players]
    bots = [None if each == seat else load_bot(str(level)) for each, level in enumerate(levels)]
    seats = LocalSeats(practice, console, bots, levels)
    where = _("You are {player}, after line {line}.", player=since.names[seat], line=earlier.lines[-1].number)
    console.tell(f"{where} {dice}")

    def compared(width: int) -> list[Text]:
        return [*_comparison(practice.history, real, since, seat), Text(dice, "dim")]

    try:
        while not practice.game.finished:
            seats.act()
    except Leave:
        terminal.show(compared(terminal.width()))
    else:
        console.finish(practice.history, compared)


def _known_draws(real: Game) -> Callable[[Game], str | None]:
    """What a position's next throw follows from, if it was really made or the seed may be shown."""
    made = {
        (before.seat, before.round, before.throws): after.last.draw or real.start.seed
        for before, after in real.steps()
        if isinstance(after.last, Rolled)
    }
    return lambda game: made.get((game.seat, game.round, game.throws)) or shown_seed(real)


def _with_fresh_dice(game: Game) -> Game:
    """It takes any draw, and a seed is one. Its earlier steps change too, as an undo returns to them."""
    start = replace(begin(game.start), source=SOURCES["fresh"])
    return reduce(evolve, (after.last for _before, after in game.steps()), start)


def _dice_note(real: Game) -> str:
    if shown_seed(real):
        return _("The dice are those that would really have come.")
    if real.source.throws_itself:
        return _("A throw that was made in the game has the same luck here. Any other is new.")
    return _("This log cannot tell what would have come, so the dice are new ones.")


def _comparison(retry: History, real: History, since: Game, seat: int) -> list[Text]:
    """The player's turns from `since` on, and then everyone's totals at the same point of both games."""
    mine, theirs = (
        {
            turn.round: turn_parts(turn.games[-1:])[0][0]
            for turn in Timeline(history).turns
            if turn.ended and turn.seat == seat and (turn.round, seat) >= (since.round, since.seat)
        }
        for history in (retry, real)
    )
    now, later = retry.game, [after for _before, after in real.game.steps() if not retry.game.over]
    then = next((game for game in later if (game.round, game.seat) >= (now.round, now.seat)), real.game)
    rows = [[Text(word, "dim") for word in (now.names[seat], _("in the retry"), _("in the game"))]]
    rows += ([Text(_("Round {round}", round=at)), Text(mine[at]), Text(theirs.get(at, "-"))] for at in mine)
    for each, name in enumerate(now.names):
        cells = _("Total of {player}", player=name), total_text(now, each), total_text(then, each)
        rows.append([Text(cell, "bold") for cell in cells])
    return [
        *grid(rows, "<<<"),
        Text(_("In the retry: {outcome}", outcome=outcome(now)), "good"),
        Text(_("In the game: {outcome}", outcome=outcome(real.game))),
        Text(_("Computer players made the others' moves in the retry. Nothing was saved."), "dim"),
    ]
