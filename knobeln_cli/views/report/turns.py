"""Each turn as the page lists it. A step is a line that stands, counted from 0 at the first line."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from knobeln_cli.analysis.turns import Turn, turns
from knobeln_cli.views.base.language import _, title
from knobeln_cli.views.game.story import line_told, turn_parts
from knobeln_events import Box, DiceNoted, Held, Resigned, Rolled, Scored
from knobeln_events.verify.history import History
from knobeln_events.verify.standing import standing_lines

from .fault import FaultMark


class TurnPart(Struct, frozen=True):
    """A throw, a joker or a resignation."""

    step: int
    text: str
    dice: list[tuple[str, bool]]  # each face, and whether it was held


class ListedTurn(Struct):
    round: int
    seat: int
    step: int  # that a link to the turn opens
    lines: list[int] = []  # with those taken back, and later corrections
    parts: list[TurnPart] = []
    box: Box | None = None
    result: str = ""
    remarks: list[str] = []
    faulty: bool = False

    @property
    def id(self) -> str:
        return f"round-{self.round}-seat-{self.seat + 1}"


def listed_turns(history: History, fault: FaultMark | None) -> list[ListedTurn]:
    steps = {line.number: step for step, line in enumerate(standing_lines(history), 1)}
    listed = {(turn.round, turn.seat): _listed(turn, steps) for turn in turns(history)}
    if fault and fault.turn:
        turn = listed.setdefault(fault.turn, ListedTurn(*fault.turn, fault.step))
        turn.step, turn.faulty = fault.step, True
    return [turn for _place, turn in sorted(listed.items())]


def turns_by_line(listed: list[ListedTurn]) -> dict[int, ListedTurn]:
    return {line: turn for turn in listed for line in turn.lines}


def box_text(box: Box, points: int) -> str:
    return f"{title(box)}\xa0{points}"


def _listed(turn: Turn, steps: Mapping[int, int]) -> ListedTurn:
    own = [steps[entry.line] for entry in turn.entries if entry.stands and not entry.corrects]
    listed = ListedTurn(
        turn.round,
        turn.seat,
        step=max(own, default=len(steps)),
        lines=[entry.line for entry in turn.entries],
        parts=list(_parts(turn, own)),
        remarks=_remarks(turn),
    )
    if filled := turn.filled:
        bonus = f" +\xa0{_('Bonus')}" if filled.earns_bonus else ""
        listed.box, listed.result = filled.box, box_text(filled.box, filled.points) + bonus
    return listed


def _parts(turn: Turn, steps: list[int]) -> Iterator[TurnPart]:
    games = turn.games
    for at, (step, game) in enumerate(zip(steps, games, strict=True)):
        # A hold shows in its throw, and the box beside the player's name.
        if not isinstance(game.last, Held | Scored):
            text, _style = turn_parts(games[at : at + 2])[0]
            yield TurnPart(step, text, _dice_in(text) if isinstance(game.last, Rolled | DiceNoted) else [])


def _dice_in(throw: str) -> list[tuple[str, bool]]:
    """From a throw with its held dice in brackets."""
    runs = throw.replace("]", "[").split("[")
    return [(face, at % 2 == 1) for at, run in enumerate(runs) for face in run.split()]


def _remarks(turn: Turn) -> list[str]:
    """Corrections, and boxes and resignations that were taken back. Other take-backs are only counted."""
    told = [
        entry
        for entry in turn.entries
        if entry.corrects or (entry.takes_back and isinstance(entry.before.last, Scored | Resigned))
    ]
    untold = turn.take_backs > sum(entry.takes_back is not None for entry in told)
    return [*map(line_told, told), *([_("(take-backs: {count})", count=turn.take_backs)] if untold else [])]
