"""Each turn as the page lists it, a link to each line, and where a fault lies among them."""

from collections.abc import Iterator

from msgspec import Struct

from knobeln_cli.views.base.language import _
from knobeln_cli.views.game.dice import held_marks
from knobeln_cli.views.game.story import box_told, line_told, turn_parts
from knobeln_cli.views.logs.verdict import fault_text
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
