"""Take apart what a log arrives in: gzip, zip, a saved mail or a report, or one of these in another."""

import base64
import gzip
import html
import quopri
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes
from email.message import Message
from io import BytesIO

from msgspec import Struct

from knobeln_events.errors import KnobelnError
from knobeln_events.sentence import Sentence

from .text import LARGEST_FILE, decode

# The parsers keep an object for each part and line, and slow down sharply on a long header.
_DEEPEST, _MOST_PARTS, _MOST_LINES = 5, 1000, 500_000
_LONG_HEADER = re.compile(rb"(?im)^content-[\w-]+:(?:.|\n[ \t]){2000}")
# Without a MIME header, a mail is plain text with some lines above the log.
_MAIL = re.compile(rb"(?i)(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-(?:type|transfer-encoding):")
_CUT_LETTER = re.compile(rb"([\xc2-\xf4][\x80-\xbf]{0,2})(\r?\n[> ]*)([\x80-\xbf]{1,3})")
_PAGE = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|!--)")
# A name or a seed on the page cannot pass for the link, since its quotes are escaped there.
_LINK = re.compile(rb'href="data:application/(?:jsonl|gzip);base64,([^"]*)"(?:\s+download="([^"]*)")?')


class Part(Struct, frozen=True):
    data: bytes
    undone: tuple[Sentence, ...] = ()  # one for each container around it
    lines_above: int = 0  # in the mail whose lines it shares
    name: str = ""  # of a copy in a report that carries several
    aside: bool = False  # people see it, but it is never taken for the log
    sound: int = 0  # how many of its first bytes are sound lines, and so UTF-8

    def text(self) -> str:
        """A line break inside a letter, as `fold` leaves it, is moved to the letter's end first."""
        rest = _CUT_LETTER.sub(rb"\1\3\2", self.data[self.sound :])
        return self.data[: self.sound].decode() + decode(rest)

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
        data, visible = (
            b"\n".join(quopri.decodestring(line) + b"\n" * line.count(b"\n") for line in lines),
            True,
        )
    if piece.get_content_type() == "text/html":
        text = re.sub(r"<[^<>]*>", "", re.sub(r"(?i)<(?:br|/?div|/?p)\b[^<>]*>", "\n", decode(data)))
        data, visible = html.unescape(text).replace("\xa0", " ").encode(), False
    if visible:
        above = mail.lines_above + mail.data.count(b"\n", 0, mail.data.find(written))
        return mail.holding(data, Sentence("The log was taken from a mail."), above)
    return mail.holding(
        data, Sentence("The log was decoded from a mail. Line numbers count in the decoded text.")
    )


def _payload(piece: Message) -> bytes:
    payload = piece.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""
