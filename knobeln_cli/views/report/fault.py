"""Where a log's fault lies in the game, so that the page can mark it."""

from msgspec import Struct

from knobeln_cli.analysis.turns import Place
from knobeln_cli.views.base.letters import escaped
from knobeln_cli.views.logs.verdict import fault_text
from knobeln_events import Audit, Box, Corrected, Game, Scored
from knobeln_events.format.decode import decode
from knobeln_events.format.line import Unreadable, read_line


class FaultMark(Struct, frozen=True):
    line: int
    text: str
    step: int  # the replay's last, after all the sound ones
    turn: Place | None  # that was being played, unless none was left
    box: tuple[int, Box] | None  # the seat and box that the faulty line names


def fault_mark(found: Audit) -> FaultMark | None:
    if not (found.fault and found.history):
        return None
    game, line = found.history.game, found.fault.line
    return FaultMark(
        line,
        escaped(fault_text(found.fault)),
        step=len(game.steps()) + 1,
        turn=None if game.over else (game.round, game.seat),
        box=_box_named(found.data, line, game),
    )


def _box_named(log: bytes, number: int, game: Game) -> tuple[int, Box] | None:
    text = next((text for at, text in decode(log).lines() if at == number), b"")
    try:
        event = read_line(number, text, previous="")[0].event
    except Unreadable:
        return None
    if isinstance(event, Scored | Corrected) and event.player in game.names:
        return game.names.index(event.player), event.box
    return None
