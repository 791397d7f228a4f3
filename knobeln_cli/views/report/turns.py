"""Each turn as the page lists it, and where a fault lies among them."""

from collections.abc import Iterator

from msgspec import Struct

from knobeln_cli.views.base.language import _, title
from knobeln_cli.views.game.dice import held_marks
from knobeln_cli.views.game.story import line_told, turn_parts
from knobeln_cli.views.logs.verdict import fault_text
from knobeln_events import Box, Corrected, DiceNoted, Fault, Game, Held, Resigned, Rolled, Scored
from knobeln_events.verify.timeline import Place, Timeline, Turn


class TurnPart(Struct, frozen=True):
    """A throw, a joker or a resignation."""

    step: int | None
    text: str
    dice: list[tuple[int, bool]]  # each face, and whether it was held


class ListedTurn(Struct):
    round: int
    seat: int
    step: int  # of the replay, which a link to the turn opens
    lines: list[int] = []  # with those taken back, and later corrections
    parts: list[TurnPart] = []
    result: str = ""
    remarks: list[str] = []
    faulty: bool = False

    @property
    def id(self) -> str:
        return f"round-{self.round}-seat-{self.seat + 1}"


class FaultMark(Struct, frozen=True):
    line: int
    text: str
    step: int  # the replay's last, after all the sound ones
    turn: Place | None  # that was being played, unless none was left
    box: tuple[int, Box] | None  # the seat and box that the faulty line names


def listed_turns(timeline: Timeline, fault: FaultMark | None) -> list[ListedTurn]:
    listed = {(turn.round, turn.seat): _listed(turn, len(timeline.standing)) for turn in timeline.turns}
    if fault and fault.turn:
        turn = listed.setdefault(fault.turn, ListedTurn(*fault.turn, fault.step))
        turn.step, turn.faulty = fault.step, True
    return [turn for _place, turn in sorted(listed.items())]


def fault_mark(fault: Fault, game: Game) -> FaultMark:
    event, turn, box = fault.event, None if game.over else (game.round, game.seat), None
    if isinstance(event, Scored | Corrected) and event.player in game.names:
        box = game.names.index(event.player), event.box
    return FaultMark(fault.line, fault_text(fault), len(game.steps()) + 1, turn, box)


def box_text(box: Box, points: int) -> str:
    return f"{title(box)}\xa0{points}"


def _listed(turn: Turn, last_step: int) -> ListedTurn:
    step = max((entry.step or 0 for entry in turn.played), default=last_step)
    lines, result = [entry.line for entry in turn.entries], ""
    if filled := turn.filled:
        result = box_text(filled.box, filled.points) + (f" +\xa0{_('Bonus')}" if filled.earns_bonus else "")
    return ListedTurn(turn.round, turn.seat, step, lines, list(_parts(turn)), result, _remarks(turn))


def _parts(turn: Turn) -> Iterator[TurnPart]:
    for at, entry in enumerate(turn.played):
        games = turn.games[at : at + 2]
        held = games[-1].held if isinstance(games[-1].last, Held) else ()
        dice = entry.event.dice if isinstance(entry.event, Rolled | DiceNoted) else ()
        # A hold shows in its throw, and the box beside the player's name.
        if not isinstance(entry.event, Held | Scored):
            yield TurnPart(entry.step, turn_parts(games)[0][0], held_marks(dice, held))


def _remarks(turn: Turn) -> list[str]:
    """Corrections, and boxes and resignations that were taken back. Other take-backs are only counted."""
    told = [
        entry
        for entry in turn.entries
        if entry.corrects or (entry.takes_back and isinstance(entry.takes_back.event, Scored | Resigned))
    ]
    untold = turn.take_backs > sum(entry.takes_back is not None for entry in told)
    return [*map(line_told, told), *([_("(take-backs: {count})", count=turn.take_backs)] if untold else [])]
