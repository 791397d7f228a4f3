"""What every command that reads one log does first and last."""

from pathlib import Path

from knobeln_cli.analysis.reading import read_log
from knobeln_cli.views.base.language import say
from knobeln_cli.views.base.terminal import complain, show_json
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.logs.verdict import fault_json
from knobeln_events import Audit, Game, KnobelnError
from knobeln_events.game.names import find_seat
from knobeln_events.verify.audit import fault_error
from knobeln_events.verify.history import History


def read(file: Path) -> Audit:
    try:
        return read_log(file)
    except KnobelnError as error:
        raise KnobelnError("{file}: {reason}", file=file, reason=error.sentence) from None


def sound_part(found: Audit, as_json: bool = False) -> History:
    if found.history is None:
        if as_json:
            show_json({"players": [], "fault": fault_json(found.fault)})
        raise fault_error(found)
    return found.history


def named_player(name: str | None, game: Game) -> str | None:
    if name is None:
        return None
    if isinstance(seat := find_seat(name, game.names), int):
        return game.names[seat]
    raise KnobelnError(seat.template, **seat.values)


def print_fault(found: Audit) -> int:
    """Say what was undone to read the file, and what ended its sound part. Returns the exit code."""
    complain(*map(say, found.warnings))
    if found.fault:
        complain(Text(say(fault_error(found).sentence), "bad"))
    return 1 if found.fault else 0
