"""Find a log's events in a text: among other text, quoted, in an array, or spread over several lines."""

import re
from collections.abc import Iterator

from msgspec import Struct

from knobeln_events.format.decode import LONGEST_LINE, Decoded, line_too_long, refuse_long_lines
from knobeln_events.format.diagnose import diagnosis, starts_game
from knobeln_events.format.line import is_json
from knobeln_events.sentence import Sentence

from .wrapping import unwrapped


def _however_wrapped(text: str) -> bytes:
    return rb"[\s>]*".join(re.escape(letter).encode() for letter in text)


START = re.compile(_however_wrapped('"type":"game_started"'))
FORMAT_FIELD = re.compile(_however_wrapped('"format":') + rb"[\s>]*([0-9]{1,18})[\s>]*[,}]")

_START_TIME = re.compile(_however_wrapped('"started_at":'))
_EVENT_TRACE = re.compile(rb'^[ \t>]*\{|"(?:type|hash|player)"\s*:|[0-9a-f]{64}"', re.MULTILINE)
_TOKEN = re.compile(rb'[{}"]|\\\n*.')
_GAP, _ARRAY_GAP = re.compile(rb"[\s>]*"), re.compile(rb"[\s>,\]]*")
_SHORTEST_EVENT = 64  # its hash alone
_WIDEST_EVENT = 2 * LONGEST_LINE  # with its line breaks and indents


class Layout(Struct):
    passages: list[tuple[int, bytes]]  # each event and its line number; the last may be damaged
    rest: bytes = b""  # what follows a damaged one
    torn: bool = False
    second_game: int | None = None  # its line
    undone: list[Sentence] = []


def find_events(decoded: Decoded, lines_above: int = 0) -> Layout:
    """Raises if no game starts in the text. Nothing is judged here, and no damage is passed over."""
    text, layout = decoded.whole, Layout([])
    if depth := _quote_depth(text):
        text = _unquoted(text, depth)
        layout.undone.append(Sentence("The quote marks of a mail (>) were removed."))
    start = _first_event(text, decoded)
    above = text[:start].strip()
    if in_array := above.endswith(b"["):
        layout.undone.append(Sentence("The events were taken from a JSON array."))
    else:
        refuse_long_lines(text)
    if above.removesuffix(b"["):
        layout.undone.append(Sentence("The text above the log was set aside."))

    numbers, number, previous = {}, lines_above + 1, 0
    for at, passage in _passages(text, start, in_array, layout):
        number += text.count(b"\n", previous, at)
        numbers[at], previous = number, at
        layout.passages.append((number, passage))
    if not layout.passages:
        raise diagnosis(decoded)
    if any(b"\n" in passage for _number, passage in layout.passages):
        layout.undone.append(Sentence("Events that ran over several lines were joined."))
    if len(set(numbers.values())) < len(numbers):
        # Receipts, claims and signatures are compared by line number, so no two events may share one.
        numbers = {at: count for count, at in enumerate(numbers, 1)}
        layout.passages = [(count, passage) for count, (_n, passage) in enumerate(layout.passages, 1)]
        layout.undone.append(Sentence("Several events share a line, so line numbers count events here."))
    after_first = start + len(layout.passages[0][1])
    if (second := START.search(text, after_first)) and _START_TIME.search(text, after_first):
        at = _event_around(text, second.start()) or second.start()
        layout.second_game = numbers.get(at) or lines_above + text.count(b"\n", 0, at) + 1
    return layout


def _passages(text: bytes, at: int, in_array: bool, layout: Layout) -> Iterator[tuple[int, bytes]]:
    """Each event and where it begins, up to the first thing that is none. Notes in `layout` what that is."""
    gap = _ARRAY_GAP if in_array else _GAP
    while at < len(text):
        end = _object_end(text, at, len(text))
        if not (end and _is_event(text[at:end]) and (in_array or text[end : end + 1] in b" \t\n`")):
            break
        yield at, text[at:end]
        at = _end_of(gap, text, end)
    line, line_end, below = text[at:].partition(b"\n")
    if not line:
        return
    if _is_prose(line) and not _EVENT_TRACE.search(text, at) and not line.startswith(b"{"):
        layout.undone.append(Sentence("The text below the log was set aside."))
    elif not (line_end or in_array or is_json(line)) and not text[text.rfind(b"\n") + 1 : at].strip():
        layout.torn = True
    else:
        layout.rest = line_end + below
        yield at, line


def _end_of(pattern: re.Pattern[bytes], text: bytes, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _is_event(passage: bytes) -> bool:
    """By its shape alone."""
    line = unwrapped(passage) if len(passage) <= _WIDEST_EVENT else passage.replace(b"\n", b"")
    if len(line) < _SHORTEST_EVENT or not is_json(line):
        return False
    if len(line) > LONGEST_LINE or len(passage) > _WIDEST_EVENT:
        raise line_too_long()
    return True


def _is_prose(line: bytes) -> bool:
    """False for JSON and for binary junk, which may be what is left of an event."""
    junk = re.search("[\0-\x08\ufffd]", line.decode(errors="replace"))
    return not (junk or is_json(line) or line.startswith((b"[[", b'"\\')))


def _object_end(text: bytes, at: int, limit: int) -> int | None:
    """Where the JSON object that opens at `at` closes."""
    if not text.startswith(b"{", at):
        return None
    depth, in_string = 0, False
    for token in _TOKEN.finditer(text, at, limit):
        if token[0] == b'"':
            in_string = not in_string
        elif not in_string:
            depth += (token[0] == b"{") - (token[0] == b"}")
            if depth == 0:
                return token.end()
    return None


def _first_event(text: bytes, decoded: Decoded) -> int:
    first = _end_of(_GAP, text, 0)
    if starts_game(text[first : first + LONGEST_LINE + 1].partition(b"\n")[0]):
        return first
    mark = START.search(text)
    start = _event_around(text, mark.start()) if mark else None
    if start is None or re.search(rb'^[ \t]*\{.*"hash"', text[:start], re.MULTILINE):
        refuse_long_lines(text)
        raise diagnosis(decoded)
    return start


def _event_around(text: bytes, mark: int) -> int | None:
    """Where the `game_started` with its type at `mark` opens. With sorted keys, the players come between."""
    at = mark
    for _attempt in range(50):
        if (at := text.rfind(b"{", 0, at)) < 0:
            break
        if (end := _object_end(text, at, at + _WIDEST_EVENT)) and starts_game(unwrapped(text[at:end])):
            return at if end > mark else None
    return None


def _quote_depth(text: bytes) -> int:
    """That of the line where the game starts. A > beyond that depth may be part of a name."""
    mark = START.search(text)
    brace = text.rfind(b"{", 0, mark.start()) if mark else -1
    if brace < 0:
        return 0
    line = text[text.rfind(b"\n", 0, brace) + 1 : brace]
    return line[: len(line) - len(line.lstrip(b" \t>"))].count(b">")


def _unquoted(text: bytes, depth: int) -> bytes:
    marks = re.compile(rb"^(?:[ \t]*>){1,%d} ?" % depth, re.MULTILINE)
    # In blocks, since `sub` keeps an object for every match.
    return b"".join(marks.sub(b"", block[0]) for block in re.finditer(rb"(?s:.{1,65536}).*\n?", text))
