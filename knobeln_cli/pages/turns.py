"""A game's turns on the page, and what its replay shows at each step."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import astuple, replace

from knobeln_cli.coach.review import (
    BIG_LOSS,
    BIG_WIN_LOSS,
    SMALL_LOSS,
    SMALL_WIN_LOSS,
    Decision,
    GameReview,
    Step,
    TurningPoint,
)
from knobeln_cli.coach.text import conclusion, explanation, figures, unjudged_notes
from knobeln_cli.coach.words import chance_text, move_in_words
from knobeln_cli.disputes.text import fault_text
from knobeln_cli.language import _, decimal
from knobeln_cli.text import escaped
from knobeln_cli.wording.card import bonus_so_far, dice_shown, held_marks
from knobeln_cli.wording.story import box_told, dice_source, happened, line_told, turn_parts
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
from knobeln_events.game.events import Correction
from knobeln_events.verify.timeline import Entry, Place, Timeline, Turn

from .render import MOST_MARKS, unbroken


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


class Link(Struct, frozen=True):
    """Where a line is shown."""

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


def line_links(timeline: Timeline, turns: dict[Place, ListedTurn], game: Game) -> dict[int, Link]:
    """Each line that belongs to a turn. One that was taken back has no step, and opens its turn."""
    return {
        entry.line: Link(turn, entry.step or turn.step, _when(entry, game), _line_text(entry))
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
    title = (
        _("Damage at line {line}", line=fault.line)
        if fault.damaged
        else _("Fault at line {line}", line=fault.line)
    )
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


_MISTAKES_SHOWN = 2
_WORTH_A_NOTE = 1  # point
_TENTHS_BELOW = 0.02  # a smaller change would be lost in whole per cent


class Mark(Struct, frozen=True):
    step: int
    line: int
    event: str
    note: str  # what it cost or gained, and what was better
    decisive: bool


class PlayerLuck(Struct, frozen=True):
    seat: int
    figures: list[tuple[str, str]]  # each with its heading
    mistakes: list[Mark]  # the costliest first


class Luck(Struct, frozen=True):
    conclusion: str
    notes: list[str]
    players: list[PlayerLuck]  # only those with throws to judge


def luck(review: GameReview) -> Luck:
    game, players = review.game, review.players
    headings, *rows = figures(game, players)
    judged = [
        PlayerLuck(
            seat,
            list(zip(headings, rows[seat], strict=True))[1:],
            [_mark(review, each.step, seat) for each in player.costliest[:_MISTAKES_SHOWN]],
        )
        for seat, player in enumerate(players)
        if player.judged
    ]
    notes = [*([explanation(game, players)] if judged else []), *unjudged_notes(players)]
    return Luck(conclusion(players), notes, judged)


def chart_marks(review: GameReview) -> list[Mark]:
    """The deciding moment, the turning points and, where room is left, big mistakes. In the order of play."""
    decisive = _deciding_step(review)
    mistakes = [each for player in review.players for each in player.costliest if _is_big(each)]
    mistakes.sort(key=lambda each: (-each.win_loss, -each.loss))
    seats = {} if decisive is None else {decisive: review.game.ranks.index(1)}
    others: list[TurningPoint | Decision] = [*review.turning_points, *mistakes]
    for each in others:
        if len(seats) < MOST_MARKS:
            seats.setdefault(each.step, each.seat)
    return [_mark(review, step, seat, decisive=step == decisive) for step, seat in sorted(seats.items())]


def _mark(review: GameReview, step: int, seat: int, *, decisive: bool = False) -> Mark:
    """What happened at a step, and what that did to one seat's chance."""
    before, after = review.steps[step - 1 : step + 1]
    decision = _decisions(review).get(step)
    win, exact = after.chance(seat)
    if decision and decision.seat == seat:
        win, exact = max(before.chances.win[seat] - decision.win_loss, 0), decision.exact
    changed = decision is None or decision.win_loss >= SMALL_WIN_LOSS
    sentences = [_chance_change(review, step, seat, win, exact)] if changed else []
    sentences += _advice(decision) if decision else []
    event = happened(after.game.last, before.game, after.game, review.game.names)
    return Mark(step, after.line, unbroken(event), unbroken(" ".join(sentences)), decisive)


def move_notes(review: GameReview) -> dict[int, str]:
    """By step, a comment on each move that cost enough to deserve one."""
    return {
        step: unbroken(" ".join(_advice(decision)))
        for step, decision in _decisions(review).items()
        if decision.loss >= _WORTH_A_NOTE or decision.win_loss >= SMALL_WIN_LOSS
    }


def _advice(decision: Decision) -> list[str]:
    points, lost_points = decimal(decision.loss), decision.loss >= SMALL_LOSS
    if not decision.mistake:
        risk = _(
            "A good risk: it gave up {points} points on average for a better chance to win.", points=points
        )
        return [risk] if lost_points else []
    best = decision.best if decision.win_loss >= SMALL_WIN_LOSS else decision.best_for_points
    cost = [_("The move cost {points} points on average.", points=points)] if lost_points else []
    return [*cost, _("With {dice}, it was better to {move}.", dice=decision.dice, move=move_in_words(best))]


def _chance_change(review: GameReview, step: int, seat: int, new: float, exact: bool) -> str:
    old, old_exact = review.steps[step - 1].chance(seat)
    digits = int(abs(new - old) < _TENTHS_BELOW)
    return _(
        "{player}'s chance to win went from {old} to {new}.",
        player=review.game.names[seat],
        old=chance_text(old, old_exact, digits),
        new=chance_text(new, exact, digits),
    )


def _deciding_step(review: GameReview) -> int | None:
    """The sole winner's largest gain since becoming the favourite for good. Earlier gains were lost again."""
    game, decisions = review.game, _decisions(review)
    if len(game.winners) != 1:
        return None
    seat, wins = game.ranks.index(1), [step.chances.win for step in review.steps]
    last_behind = max((at for at, win in enumerate(wins) if win[seat] < max(win)), default=0)
    gains = {at: wins[at][seat] - wins[at - 1][seat] for at in range(last_behind + 1, len(wins))}
    for at in gains.keys() & decisions.keys():
        # A move gives the winner what it costs a rival, at most. Any other gain is only a fresh estimate.
        gains[at] = min(gains[at], 0 if decisions[at].seat == seat else decisions[at].win_loss)
    step = max(gains, key=gains.__getitem__)
    return step if gains[step] >= SMALL_WIN_LOSS else None


def _decisions(review: GameReview) -> dict[int, Decision]:
    return {decision.step: decision for player in review.players for decision in player.decisions}


def _is_big(mistake: Decision) -> bool:
    return mistake.win_loss >= BIG_WIN_LOSS or mistake.loss >= BIG_LOSS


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


def frames(review: GameReview, links: Mapping[int, Link], marks: Sequence[Mark], *, cut: bool) -> list[Frame]:
    """A game that is `cut` short by a fault or a dispute has no win chances, and no winner."""
    notes = move_notes(review) | {mark.step: mark.note for mark in marks}
    found = [
        _frame(step, review.game, links.get(step.line), notes.get(at, ""), cut)
        for at, step in enumerate(review.steps)
    ]
    if review.game.finished:
        found[-1] = _closing_frame(found[-1], found[-2])
    return found


def box_changes(game: Game) -> dict[tuple[int, Box], list[tuple[int, int | None]]]:
    """For each seat and box, the steps at which its points changed, and to what."""
    steps = list(enumerate(game.steps(), 1))
    return {
        (seat, box): [
            (at, new.cards[seat][box])
            for at, (old, new) in steps
            if old.cards[seat][box] != new.cards[seat][box]
        ]
        for seat in range(len(game.cards))
        for box in game.rules.boxes
    }


def packed(frames: Sequence[Frame]) -> list[list[object]]:
    """With None for each field that is as in the frame before, which keeps the page small."""
    rows = list(map(astuple, frames))
    changes = (zip(before, after, strict=True) for before, after in pairwise(rows))
    return [list(rows[0]), *([None if old == new else new for old, new in pairs] for pairs in changes)]


def _frame(step: Step, game: Game, link: Link | None, note: str, cut: bool) -> Frame:
    before, after, with_chances = step.game.before or step.game, step.game, game.order_known and not cut
    told = happened(after.last, before, after, game.names)
    return Frame(
        link.turn.id if link else "",
        link.when if link else "",
        _("The log records the end here.") if cut and after.finished else unbroken(told),
        note,
        _dice(before, after),
        [bonus_so_far(card) for card in after.cards],
        [card.extra for card in after.cards],
        after.totals,
        [
            _("resigned")
            if seat in after.resigned
            else chance_text(*step.chance(seat), 0)
            if with_chances
            else ""
            for seat in range(len(after.cards))
        ],
    )


def _dice(before: Game, after: Game) -> list[str] | str:
    # The end of a turn clears the table, but the page still shows the dice that it ended with.
    game = before if isinstance(after.last, Scored | Resigned) else after
    words = [text for text, _style in turn_parts([after])]
    if after.finished:
        return _("The end")
    if not (words or game.source.has_throws):
        return dice_source(game) if after.before is None else _("correction")
    # Dice that are noted on a pad are those of the player who is next, whoever else gets an entry.
    return words[0] if words and (isinstance(after.last, Written) or not game.dice) else _faces(game)


def _faces(game: Game) -> list[str]:
    return [f"{die.face}{die.mark}" for die in dice_shown(game)]


def _closing_frame(frame: Frame, last_turn: Frame) -> Frame:
    """The page opens on this one, so it keeps the last turn's dice, if that had any."""
    if isinstance(last_turn.dice, str):
        return frame
    return replace(frame, turn=last_turn.turn, title=_("The last turn"), dice=last_turn.dice)


def fault_frame(last: Frame, game: Game, turn: ListedTurn | None, fault: FaultMark) -> Frame:
    return replace(
        last,
        turn=turn.id if turn else "",
        title="",
        text=unbroken(escaped(fault.text)),
        note=_("Nothing from this line on counts. The log does not show who caused that."),
        dice=_faces(game) if game.dice and fault.turn == (game.round, game.seat) else fault.title,
    )
