"""Find a log in what it arrives in: an archive, a mail, a report, or other text.

Hashes cover a line's content and not its bytes, so a wrong guess here cannot make a forged log sound.
"""

import base64
import gzip
import html
import json
import quopri
import re
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from email import message_from_bytes
from email.message import Message
from functools import cached_property
from io import BytesIO
from itertools import accumulate, combinations, islice, product
from typing import Any

import msgspec
from msgspec import Struct

from .errors import KnobelnError, Sentence
from .text import BYTE_ORDERS, LARGEST_FILE, LONGEST_LINE, decode

# The parsers keep an object for each part and line, and slow down sharply on a long header.
_DEEPEST, _MOST_PARTS, _MOST_LINES = 5, 1000, 500_000
_LONG_HEADER = re.compile(rb"(?im)^content-[\w-]+:(?:.|\n[ \t]){2000}")
# Without a MIME header, a mail is plain text with some lines above the log.
_MAIL = re.compile(rb"(?i)(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-(?:type|transfer-encoding):")
_CUT_LETTER = re.compile(rb"([\xc2-\xf4][\x80-\xbf]{0,2})(\r?\n[> ]*)([\x80-\xbf]{1,3})")
_LAST_LETTER = re.compile(rb"[\xc2-\xf4][\x80-\xbf]{0,2}(?=\0*\Z)")
_PAGE = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|!--)")
# A name or a seed on the page cannot pass for the link, since its quotes are escaped there.
_LINK = re.compile(rb'href="data:application/(?:jsonl|gzip);base64,([^"]*)"(?:\s+download="([^"]*)")?')

_HASH = 64  # digits
_BREAK = re.compile(r"(?<![^\S\n])([^\S\n]*\n[\s>\ufeff]*)")  # with its spaces and quote marks
_HEX = re.compile(r'([0-9a-f]{64,4096})|(?:://|mailto:|\.[a-z]{2,9}[/?])[^\s"“”<>{}]*')  # or a link's token
_TRACE = re.compile(r'\{(?:\s*["“”„]|[^{}]*$)|"(?:type|hash|player)"\s*:|\0')  # of a damaged event
# Group 1 is a name or a seed: the only places where a space or a > at a line break can matter.
_STRING = re.compile(
    r'"(?:type|box|dice_source|started_at)": *"[^"]*"|"[0-9a-f]{32,}"|"\w+":(?! *"[0-9a-f]{128})'
    r'|"((?:[^"\\]|\\.)*)"?'
)
# An event in any quotes, with no room for a sentence in it.
_TOKEN = r'["“”„](?:[0-9a-f]{32,128}|(?:\\u....|\\.|[^"“”„\\]){0,24})["“”]|[\s0-9:,.\[\]-]'
_EVENT = re.compile(rf"\{{(?:{_TOKEN}|\{{(?:{_TOKEN})*+\}})++\}}")
_LEFT_OUT = b'{"type": text that is no event was left out here}'
_raw_decode = json.JSONDecoder().raw_decode

Span = tuple[int, int]  # in the joined text


class Part(Struct, frozen=True):
    """A file, or one of the things in it."""

    data: bytes
    undone: tuple[Sentence, ...] = ()  # one for each container around it
    lines_above: int = 0  # in the mail whose lines it shares
    name: str = ""  # of a copy in a report that carries several
    aside: bool = False  # people see it, but it is never taken for the log
    sound: int = 0  # how many of its first bytes are sound lines, and so UTF-8

    def holding(self, data: bytes, how: Sentence, lines_above: int = 0, name: str = "") -> "Part":
        return Part(data, (*self.undone, how), lines_above, name or self.name)


def log_link(log: bytes, *, gzipped: bool = False) -> str:
    """The address for `<a href="..." download="NAME">`, which is how a report carries a log."""
    kind, data = ("gzip", gzip.compress(log, mtime=0)) if gzipped else ("jsonl", log)
    return f"data:application/{kind};base64,{base64.b64encode(data).decode()}"


def is_page(data: bytes) -> bool:
    return _PAGE.match(data) is not None


def unpack(data: bytes) -> list[Part]:
    """The innermost parts. A file that is no container is its own part."""
    room = LARGEST_FILE  # for all archives together, so that nesting them gains nothing

    def parts_of(outer: Part) -> Iterator[Part]:
        nonlocal room
        if len(outer.undone) > _DEEPEST:
            raise KnobelnError("The file is packed too many times over. Unpack it, and name the log.")
        if outer.data.startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06")):
            inside = _in_archive(outer, room)
            if (room := room - sum(len(part.data) for part in inside)) < 0:
                raise KnobelnError(
                    "Unpacked, the file is over {limit} MiB, the limit for a log. Check its name.",
                    limit=LARGEST_FILE >> 20,
                )
        else:
            inside = [] if outer.aside else _in_report(outer) or _in_mail(outer)
        if not inside:
            yield outer
        for inner in inside:
            yield from parts_of(inner)

    return list(parts_of(Part(data)))


def _in_archive(outer: Part, room: int) -> list[Part]:
    """Stops one byte past `room`."""
    parts = []
    with suppress(Exception):  # damaged archives raise errors of a dozen kinds
        if not outer.data.startswith(b"PK"):
            data = gzip.GzipFile(fileobj=BytesIO(outer.data)).read(room + 1)
            return [outer.holding(data, Sentence("The log was unpacked from gzip."))]
        if outer.data.count(b"PK\x01\x02") <= _MOST_PARTS:
            archive = zipfile.ZipFile(BytesIO(outer.data))
            # `zipfile` unpacks the other methods without a bound on their size.
            if all(member.compress_type <= zipfile.ZIP_DEFLATED for member in archive.infolist()):
                for member in archive.infolist():
                    data = archive.open(member).read(room + 1)
                    room -= len(data)
                    how = Sentence("The log is {name} in a zip file.", name=member.filename[-80:])
                    parts.append(outer.holding(data, how))
                return parts
    raise KnobelnError(
        "The archive is damaged, or has a password, an unusual method or too many files. "
        "Unpack it and name the log, or ask for another copy."
    )


def _in_report(outer: Part) -> list[Part]:
    links = _LINK.findall(outer.data)[:_MOST_PARTS] if is_page(outer.data) else []
    how = Sentence("Only the log that this report carries was checked. The page's own text proves nothing.")
    parts: list[Part] = []
    for number, (link, name) in enumerate(links, 1):
        try:
            log = base64.b64decode(b"".join(link.split()), validate=True)
        except ValueError:
            raise KnobelnError(
                "The log that the page carries is damaged. Ask for the log file itself."
            ) from None
        title = re.sub(r"[#/\\]", "_", html.unescape(decode(name)))[-80:]
        if not title or any(part.name == title for part in parts):
            title += f"({number})"
        parts.append(outer.holding(log, how, name=title if len(links) > 1 else ""))
    return parts and [*parts, Part(_LINK.sub(b"", outer.data), aside=True)]


def _in_mail(outer: Part) -> list[Part]:
    mail = outer.data.removeprefix(b"\xef\xbb\xbf")
    if not _MAIL.match(mail[: 2**16]):
        return []
    lines = max(mail.count(b"\n"), mail.count(b"\r"))
    if mail.count(b"\n--") <= _MOST_PARTS and lines <= _MOST_LINES and not _LONG_HEADER.search(mail):
        with suppress(Exception):  # odd headers raise errors of many kinds
            pieces = list(message_from_bytes(mail).walk())
            around = repr([(piece["subject"], piece.preamble, piece.epilogue) for piece in pieces])
            bodies = [_body(piece, outer) for piece in pieces if not piece.is_multipart()]
            return [*bodies, Part(around.replace("\\n", "\n").encode(), aside=True)]
    raise KnobelnError("The mail cannot be taken apart. Save the log from it, and name that file.")


def _body(piece: Message, mail: Part) -> Part:
    transfer = str(piece.get("content-transfer-encoding", "")).strip().lower()
    data = _payload(piece)
    del piece["content-transfer-encoding"]
    written = _payload(piece)
    visible = written == data
    if transfer == "quoted-printable" and not re.search(rb"=0[0aA]", written):
        # Each soft line break becomes a blank line further down, so that line numbers stay the mail's.
        lines = re.split(rb"(?<!=)\n", written.replace(b"\r\n", b"\n"))
        data = b"\n".join(quopri.decodestring(line) + b"\n" * line.count(b"\n") for line in lines)
        visible = True
    if piece.get_content_type() == "text/html":
        text = re.sub(r"<[^<>]*>", "", re.sub(r"(?i)<(?:br|/?div|/?p)\b[^<>]*>", "\n", decode(data)))
        data, visible = html.unescape(text).replace("\xa0", " ").encode(), False
    if visible:
        above = mail.lines_above + mail.data.count(b"\n", 0, mail.data.find(written))
        return mail.holding(data, Sentence("The log was taken from a mail."), above)
    how = Sentence("The log was decoded from a mail. Line numbers count in the decoded text.")
    return mail.holding(data, how)


def _payload(piece: Message) -> bytes:
    payload = piece.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


class Joined:
    """A part as text with its lines joined, and where the log lies in it. Nothing is judged here."""

    def __init__(self, part: Part) -> None:
        self.part = part
        # A line break inside a letter, as `fold` leaves it, moves to the letter's end.
        whole = _CUT_LETTER.sub(rb"\1\3\2", part.data[part.sound :])
        # A crash can leave half a letter at the end, which would fit no encoding.
        whole = whole[: len(whole) // 2 * 2] if whole[:2] in BYTE_ORDERS else _LAST_LETTER.sub(b"?", whole)
        text = part.data[: part.sound].decode() + decode(whole)
        self._unmarked = b"\0" not in whole and not part.data.endswith(text.encode())  # nor UTF-8
        cut = _BREAK.split("\n" + text.replace("\r\n", "\n").replace("\r", "\n"), _MOST_LINES)
        self._breaks, lines = cut[1::2], cut[2::2]  # each line follows its break
        if len(lines) == _MOST_LINES:
            raise KnobelnError("The file has too many lines for a log. Check that it is the right file.")
        self.text = "".join(lines)
        self._starts = [0, *accumulate(map(len, lines))]
        line_ends = (gap.count("\n") for gap in self._breaks)
        self._numbers = list(accumulate(line_ends, initial=part.lines_above))[1:]
        self.spans: list[Span] = []  # each event; the last may be a damaged one
        self.hashes: set[str] = set()  # all that belong to the log
        self.damage: int | None = None  # where the events can no longer be followed
        self.torn = False
        self.undone: list[Sentence] = []
        for brace in islice(re.finditer(r'\{\s*"', self.text), 1000):
            if (first := self._object(brace.start()))[0].get("type") == "game_started":
                self._find_events(brace.start(), first[1], lines)
                break

    def number(self, at: int) -> int:
        """The number of the line that holds a place."""
        return self._numbers[self._line(at)]

    def has_stray_hash(self, known: set[str], start: int = 0) -> bool:
        for found in _HEX.finditer(self.text, start):
            run = found[1] or ""
            # Joining lines can make a column of numbers look like a hash, and can lengthen a known one.
            if sum(map(run.count, "abcdef")) >= 5 or self.text[found.start() - 1] == '"':
                hashes = sum(run[at : at + _HASH] in known for at in range(len(run) - _HASH + 1))
                if len(run) >= _HASH * (hashes + 1):
                    return True
        return False

    def has_lost_letters(self, line: bytes, names: Iterable[str]) -> bool:
        """Whether a line may fail only because its letters were read in another encoding than their own."""
        strange = {letter for letter in line.decode() if not letter.isascii()} - set("".join(names))
        return "\ufffd" in strange or bool(strange and self._unmarked)

    def readings(self, span: Span) -> Iterator[bytes]:
        """The lines that may have been wrapped into a span, the likeliest first. There can be very many."""
        start, end = span
        if not self._is_wrapped(span):
            yield self.text[start:end].encode()
            return
        quotes = self._quote_marks(start)
        marks = re.compile(rf"\n(?:[^\S\n]*>){{0,{quotes}}}" + " ?" * bool(quotes))
        options: list[list[str]] = []  # for each stretch of the line
        for string in _STRING.finditer(self.text, start, end):
            for line in range(bisect_left(self._starts, string.start(1)), self._line(string.end(1)) + 1):
                kept, at = marks.sub("\n", self._breaks[line]), self._starts[line]
                as_is = kept.replace("\n", "")
                guesses = as_is, re.sub(r"\s+", " ", kept), f" {as_is}", f"{as_is} ", "", " ", "  "
                options += [self.text[start:at]], list(dict.fromkeys(guesses))
                start = at
        options.append([self.text[start:end]])
        in_doubt = range(1, len(options), 2)
        for count in range(len(in_doubt) + 1):
            for places in combinations(in_doubt, count):
                # Later choices, such as a doubled space, are too rare to come up often in one line.
                others = slice(1, None if count < 3 else 2)
                for reading in product(
                    *(each[others] if at in places else each[:1] for at, each in enumerate(options))
                ):
                    yield "".join(reading).encode()

    def only_event(self, span: Span, reading: bytes) -> bytes:
        """What may be passed on of an unreadable span. Other words than an event's may be private."""
        is_event = {"type", "hash"} <= self._object(span[0])[0].keys() and span[0] != self.damage
        return reading if is_event or span in self.events_below[:1] else _LEFT_OUT

    @cached_property
    def events_below(self) -> list[Span]:
        """All that has the shape of an event, from the damage on."""
        found = () if self.damage is None else _EVENT.finditer(self.text, self.damage)
        return [event.span() for event in found if "hash" in event[0]]

    def _find_events(self, first: int, end: int, lines: list[str]) -> None:
        above, at = self.text[:first].strip(), first
        in_array = above.endswith("[")
        if not in_array and max(map(len, lines)) > LONGEST_LINE:
            raise KnobelnError(
                "The file has a line over {limit} KiB, the limit for a log. Check that it is the right file.",
                limit=LONGEST_LINE >> 10,
            )
        between = re.compile(r"[\s,\]]*" if in_array else r"\s*").match
        while end > at and len(self.spans) < _MOST_LINES // 2:
            self.spans.append((at, end))
            at = gap.end() if (gap := between(self.text, end)) else end
            end = self._object(at)[1]
        self.hashes = _hashes(self.text[first:at])
        below, line = self.text[at:], self._line(at)
        starts_line = at == self._starts[line]
        self.torn = starts_line and line == len(lines) - 1 and not in_array and _is_cut_short(below)
        if self.torn or _TRACE.search(below) or self.has_stray_hash(self.hashes, at):
            self.hashes |= _hashes(below)
            if not self.torn:
                start = at if starts_line or in_array else self.spans.pop()[0]
                self.spans.append((start, min(self._starts[line + 1], start + LONGEST_LINE)))
                self.damage = start
            below = ""
        done = (
            (self._quote_marks(first), Sentence("The quote marks of a mail (>) were removed.")),
            (in_array, Sentence("The events were taken from a JSON array.")),
            (above.removesuffix("["), Sentence("The text above the log was set aside.")),
            (below, Sentence("The text below the log was set aside.")),
            (
                any(map(self._is_wrapped, self.spans)),
                Sentence("Events that ran over several lines were joined."),
            ),
        )
        self.undone = [sentence for happened, sentence in done if happened]

    def _object(self, at: int) -> tuple[dict[str, Any], int]:
        """The JSON object at a place, and its end. Without one, an empty object that ends there."""
        for size in (2**11, 2 * LONGEST_LINE) if self.text.startswith("{", at) else ():
            with suppress(ValueError, RecursionError):
                fields, length = _raw_decode(self.text[at : at + size])
                return fields, at + length
        return {}, at

    def _line(self, at: int) -> int:
        return bisect_right(self._starts, at, hi=len(self._breaks)) - 1

    def _quote_marks(self, at: int) -> int:
        """Rewrapping can leave some of a line's marks on the blank line above it."""
        return max(line.count(">") for line in self._breaks[self._line(at)].split("\n"))

    def _is_wrapped(self, span: Span) -> bool:
        return self._line(span[0]) != self._line(span[1] - 1)


def _hashes(text: str) -> set[str]:
    return set(re.findall("[0-9a-f]{64}", text))


def _is_cut_short(line: str) -> bool:
    """True for what a crash can leave: the start of an event, zeros, or both."""
    try:
        msgspec.json.decode(line.rstrip("\0"), type=msgspec.Raw)
    except (ValueError, RecursionError) as error:
        return line.startswith(("{", "\0")) and "truncated" in str(error)
    return False
