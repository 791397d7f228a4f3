"""What every command that reads one log does first and last."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from knobeln_cli.analysis.reading import read_log
from knobeln_cli.analysis.verdicts import no_verdict
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import say
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.story import heading
from knobeln_cli.views.logs.verdict import fault_json
from knobeln_events import Audit, Game, KnobelnError
from knobeln_events.errors import FaultyLog
from knobeln_events.game.names import find_seat
from knobeln_events.verify.history import History


def read(file: Path) -> Audit:
    try:
        return read_log(file)
    except KnobelnError as error:
        raise KnobelnError("{file}: {reason}", file=file, reason=no_verdict(file, error).problem) from None


def sound_part(found: Audit, as_json: bool = False) -> History:
    if found.history is None:
        if as_json:
            terminal.show_json({"players": [], "fault": fault_json(found.fault)})
        assert found.fault
        raise FaultyLog.saying(found.fault.complaint)
    return found.history


def named_player(name: str | None, game: Game) -> str | None:
    if name is None:
        return None
    if isinstance(seat := find_seat(name, game.names), int):
        return game.names[seat]
    raise KnobelnError.saying(seat)


def show_game(found: Audit, game: Game, parts: Sequence[Sequence[Text | str]]) -> int:
    """The parts lead up to a conclusion. A pager opens at the top, so there they come the other way round."""
    lines = [heading(game), *chain(*parts)]
    if terminal.needs_pager(lines):
        lines = [heading(game), *_fault_lines(found), *chain(*reversed(parts))]
    terminal.page(lines)
    return print_fault(found)


def print_fault(found: Audit) -> int:
    """Say what was undone to read the file, and what ended its sound part. Returns the exit code."""
    terminal.complain(*map(say, found.warnings), *_fault_lines(found))
    return 1 if found.fault else 0


def _fault_lines(found: Audit) -> list[Text]:
    return [Text(say(found.fault.complaint), "bad")] if found.fault else []
