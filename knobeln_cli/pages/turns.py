"""A game as the page tells it: its turns, its chart and marked moments, and each step of its replay."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise, product

from msgspec import Struct
from msgspec.structs import astuple, replace

from knobeln_cli.coach.review import BIG_LOSS, BIG_WIN_LOSS, SMALL_LOSS, SMALL_WIN_LOSS, Decision, GameReview
from knobeln_cli.coach.text import event_text, swing_text
from knobeln_cli.coach.words import chance_text, move_in_words
from knobeln_cli.disputes.text import fault_text
from knobeln_cli.language import _, decimal
from knobeln_cli.text import escaped
from knobeln_cli.wording.card import bonus_so_far, dice_shown, held_marks
from knobeln_cli.wording.story import box_told, dice_source, line_told, turn_parts
from knobeln_events import (
    Box,
    Corrected,
    DiceNoted,
    Fault,
    Game,
    Held,
    Moved,
    Resigned,
    Rolled,
    Scored,
    Written,
)
from knobeln_events.errors import N_
from knobeln_events.game.events import Correction
from knobeln_events.verify.timeline import Entry, Place, Timeline, Turn

from .render import polyline, spread, unbroken

_MOST_MARKS = 6  # as many as fit a phone's width with room for a finger on each
_WIDE_ROOM = 7  # per cent for a finger, in the narrowest chart that counts as wide
_MISTAKES_SHOWN = 2
_WORTH_A_NOTE = 1  # point


class TurnPart(Struct, frozen=True):
    """A throw, a joker or a resignation."""

    step: int | None
    text: str
    dice: list[tuple[int, bool]]  # each face, and whether it was held


class ListedTurn(Struct):
    round: int
    seat: int
    step: int  # of the replay, which a link to the turn opens
    parts: list[TurnPart] = []
    result: str = ""
    remarks: list[str] = []
    faulty: bool = False

    @property
    def id(self) -> str:
        return f"round-{self.round}-seat-{self.seat + 1}"


class Spot(Struct, frozen=True):
    """Where the page shows a line, for a link to it."""

    turn: ListedTurn
    step: int
    when: str
    text: str  # what the line says, which its turn may no longer


class FaultMark(Struct, frozen=True):
    title: str
    text: str
    step: int  # the replay's last, after all the sound ones
    turn: Place | None
    box: tuple[int, Box] | None  # the seat and box that the faulty line names


def listed_turns(timeline: Timeline, game: Game, fault: FaultMark | None) -> dict[Place, ListedTurn]:
    listed = {(turn.round, turn.seat): _listed(turn, game, len(timeline.standing)) for turn in timeline.turns}
    if fault and fault.turn:
        turn = listed.setdefault(fault.turn, ListedTurn(*fault.turn, fault.step))
        turn.step, turn.faulty = fault.step, True
    return dict(sorted(listed.items()))


def line_links(timeline: Timeline, turns: dict[Place, ListedTurn], game: Game) -> dict[int, Spot]:
    """Each line that belongs to a turn. One that was taken back has no step, and opens its turn."""
    return {
        entry.line: Spot(turn, entry.step or turn.step, _when(entry, game), _line_text(entry))
        for entry in timeline.entries
        if entry.place and (turn := turns[entry.place])
    }


def fault_mark(fault: Fault, game: Game, timeline: Timeline) -> FaultMark:
    """Only the turn and the box of the player whom the line names are marked. Damage names nobody."""
    event, turn, box = fault.event, None, None
    if (player := getattr(event, "player", None)) in game.names:
        seat, named = game.names.index(player), getattr(event, "box", None)
        box = (seat, named) if named else None
        if isinstance(event, Correction):
            turn = timeline.boxes[box].place if box and box in timeline.boxes else None
        elif seat == game.seat and game.order_known and not game.over:
            turn = game.round, seat
    title = _(N_("Damage at line {line}") if fault.damaged else N_("Fault at line {line}"), line=fault.line)
    return FaultMark(title, fault_text(fault), len(timeline.standing) + 1, turn, box)


def _when(entry: Entry, game: Game) -> str:
    """When the line was written. For a correction, that is later than the turn that it changes."""
    if not game.order_known:
        return _("line {line}", line=entry.line)
    if entry.before.over:
        return _("After the last turn")
    round = entry.before.round
    return _("Changed in round {round}", round=round) if entry.corrects else _("Round {round}", round=round)


def _line_text(entry: Entry) -> str:
    match event := entry.event:
        case Scored() | Written():
            return box_told(event.box, event.points, 0, False)
        case Corrected() | Moved():
            return box_told(event.to or event.box, event.points, 0, False)
        case Resigned():
            return _("resigns")
    return _("correction") if entry.corrects else _("line {line}", line=entry.line)


def _listed(turn: Turn, game: Game, last_step: int) -> ListedTurn:
    # A box that was moved here from another card is all that its turn has.
    step = max((entry.step or 0 for entry in turn.played or turn.corrections), default=last_step)
    filled = turn.filled
    result = box_told(filled.box, filled.points, filled.extra, filled.earns_bonus) if filled else ""
    return ListedTurn(turn.round, turn.seat, step, list(_parts(turn)), result, _remarks(turn, game))


def _parts(turn: Turn) -> Iterator[TurnPart]:
    played = turn.played
    for at, entry in enumerate(played):
        games = [each.after for each in played[at : at + 2]]
        held = games[-1].held if isinstance(games[-1].last, Held) else ()
        dice = entry.event.dice if isinstance(entry.event, Rolled | DiceNoted) else ()
        # A hold shows in its throw, and the box beside the player's name.
        if not isinstance(entry.event, Held | Scored | Written):
            yield TurnPart(entry.step, turn_parts(games)[0][0], held_marks(dice, held))


def _remarks(turn: Turn, game: Game) -> list[str]:
    """Take-backs that change no card are only counted."""
    told = [entry for entry in turn.entries if entry.is_change]
    untold = turn.take_backs > sum(entry.takes_back is not None for entry in told)
    remarks = [line_told(entry, game.names) for entry in told]
    return [*remarks, *([_("(take-backs: {count})", count=turn.take_backs)] if untold else [])]


class Mark(Struct, frozen=True):
    """A step that the page tells in words."""

    step: int
    line: int
    event: str
    note: str  # what it cost or gained, and what was better
    decisive: bool


def chart_marks(review: GameReview) -> list[Mark]:
    """The deciding moment, the turning points and, where room is left, big mistakes. In the order of play."""
    decisive, seats = review.deciding_moment, dict[int, int]()
    mistakes = [each for player in review.players for each in player.costliest]
    mistakes.sort(key=lambda each: (-each.win_loss, -each.loss))
    for point in filter(None, [decisive, *review.turning_points]):
        seats.setdefault(point.step, point.seat)
    for each in mistakes:
        if len(seats) < _MOST_MARKS and (each.win_loss >= BIG_WIN_LOSS or each.loss >= BIG_LOSS):
            seats.setdefault(each.step, each.game.seat)
    return [_mark(review, at, seats[at], bool(decisive and decisive.step == at)) for at in sorted(seats)]


def chart(review: GameReview, marks: Sequence[Mark]) -> dict[str, object]:
    """The win chances as bands, in per cent of the chart's size. All rounds are equally wide."""
    steps, places = review.steps, [0.0]
    rounds = max(step.game.round for step in steps[:-1] if not step.game.over)
    for current, group in groupby(min(step.game.round, rounds) for step in steps[:-1]):
        count = len(list(group))
        places += (round(100 * (current - 1 + at / count) / rounds, 1) for at in range(1, count + 1))
    edges = [
        polyline(places, [round(100 * sum(step.chances.win[:seat]), 1) for step in steps])
        for seat in range(len(review.players))
    ]
    # On a phone, a mark's pin may stand well to the side of its step.
    pins, wide = (spread([places[each.step] for each in marks], n) for n in (100 / _MOST_MARKS, _WIDE_ROOM))
    return {"rounds": rounds, "places": places, "edges": edges, "pins": pins, "wide_pins": wide}


def mistake_marks(review: GameReview) -> dict[int, list[Mark]]:
    """The costliest mistakes of each seat that has throws to judge."""
    return {
        seat: [_mark(review, each.step, seat, False) for each in player.costliest[:_MISTAKES_SHOWN]]
        for seat, player in enumerate(review.players)
        if player.throws
    }


def _mark(review: GameReview, at: int, seat: int, decisive: bool) -> Mark:
    step = review.steps[at]
    changed = step.decision is None or step.decision.win_loss >= SMALL_WIN_LOSS
    note = f"{swing_text(review, review.swing(at, seat)) if changed else ''} {_advice(step.decision)}"
    return Mark(at, step.line, unbroken(event_text(review, at)), unbroken(note.strip()), decisive)


def _advice(decision: Decision | None) -> str:
    if decision is None or not (decision.mistake or decision.loss >= SMALL_LOSS):
        return ""
    loss = decimal(decision.loss)
    if not decision.mistake:
        risk = N_("A good risk: it gave up {points} points on average for a better chance to win.")
        return _(risk, points=loss)
    best = decision.best if decision.win_loss >= SMALL_WIN_LOSS else decision.best_for_points
    cost = _("The move cost {points} points on average.", points=loss) if decision.loss >= SMALL_LOSS else ""
    better = _("With {dice}, it was better to {move}.", dice=decision.dice, move=move_in_words(best))
    return f"{cost} {better}".strip()


class Frame(Struct, frozen=True):
    """The script unpacks these fields in this order."""

    turn: str
    title: str
    text: str
    note: str
    dice: list[str] | str  # each face followed by its mark or, where there are no dice, a few words
    bonuses: list[str]
    extras: list[int]
    totals: tuple[int, ...]
    chances: list[str]


def frames(review: GameReview, links: Mapping[int, Spot], marks: Sequence[Mark], *, cut: bool) -> list[Frame]:
    """One for each step. A game that is `cut` short by a fault or a dispute has no chances and no winner."""
    found, notes, last = list[Frame](), {mark.step: mark.note for mark in marks}, review.game
    unknown = cut or not last.order_known
    for at, step in enumerate(review.steps):
        game, move, link = step.game, step.decision, links.get(step.line)
        costly = move and (move.loss >= _WORTH_A_NOTE or move.win_loss >= SMALL_WIN_LOSS)
        chances = [
            _("resigned") if seat in game.resigned else "" if unknown else chance_text(*step.chance(seat), 0)
            for seat in range(len(game.cards))
        ]
        turn, title, dice = link.turn.id if link else "", link.when if link else "", _dice(game, last)
        if game.finished and step is review.steps[-1] and isinstance(found[-1].dice, list):
            turn, title, dice = found[-1].turn, _("The last turn"), found[-1].dice  # the page opens on this
        text = _("The log records the end here.") if cut and game.finished else event_text(review, at)
        note = notes.get(at, unbroken(_advice(move)) if costly else "")
        sums = list(map(bonus_so_far, game.cards)), [card.extra for card in game.cards], game.totals
        found.append(Frame(turn, title, unbroken(text), note, dice, *sums, chances))
    return found


def box_changes(game: Game) -> dict[tuple[int, Box], list[tuple[int, int | None]]]:
    """For each seat and box, the steps at which its points changed, and to what."""
    changes = defaultdict(list)
    for at, (old, new) in enumerate(game.steps(), 1):
        for seat, box in product(range(len(game.cards)), game.rules.boxes):
            if old.cards[seat][box] != new.cards[seat][box]:
                changes[seat, box].append((at, new.cards[seat][box]))
    return changes


def packed(frames: Sequence[Frame]) -> list[list[object]]:
    """With None for each field that is as in the frame before, which keeps the page small."""
    rows = list(map(astuple, frames))
    changes = (zip(before, after, strict=True) for before, after in pairwise(rows))
    return [list(rows[0]), *([None if old == new else new for old, new in pairs] for pairs in changes)]


def _dice(after: Game, last: Game) -> list[str] | str:
    # The end of a turn clears the table, but the page still shows the dice that it ended with.
    game = after.before if after.before and isinstance(after.last, Scored | Resigned) else after
    words = [text for text, _style in turn_parts([after])]
    if after.finished:
        return _("The end")
    if not (words or last.thrown):
        return dice_source(last) if after.before is None else _("correction")
    # Dice that are noted on a pad are those of the player who is next, whoever else gets an entry.
    return words[0] if words and (isinstance(after.last, Written) or not game.dice) else _faces(game)


def _faces(game: Game) -> list[str]:
    return [f"{die.face}{die.mark}" for die in dice_shown(game)]


def fault_frame(last: Frame, game: Game, turn: ListedTurn | None, fault: FaultMark) -> Frame:
    return replace(
        last,
        turn=turn.id if turn else "",
        title="",
        text=unbroken(escaped(fault.text)),
        note=_("Nothing from this line on counts. The log does not show who caused that."),
        dice=_faces(game) if game.dice and fault.turn == (game.round, game.seat) else fault.title,
    )
