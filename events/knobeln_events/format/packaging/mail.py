"""Take a saved mail apart into its bodies and attachments."""

import html
import quopri
import re
from contextlib import suppress
from email import message_from_bytes
from email.message import Message

from msgspec import Struct

from knobeln_events.errors import KnobelnError

_HEADERS = re.compile(rb"(?:From .*\n)?[\w-]+:.*\n(?:[ \t].*\n|[\w-]+:.*\n)*")
_MIME = re.compile(rb"^content-(?:type|transfer-encoding):", re.IGNORECASE | re.MULTILINE)
_CONTENT_HEADER = re.compile(rb"^content-[\w-]+:.*(?:\n[ \t].*){0,999}", re.IGNORECASE | re.MULTILINE)
# The parser keeps an object for each part and line, and slows down sharply on a long header.
_MOST_PARTS, _MOST_LINES, _LONGEST_HEADER = 1000, 500_000, 2000


class Part(Struct, frozen=True):
    data: bytes
    lines_above: int | None  # in the mail; None if its lines cannot be seen there
    is_html: bool


def is_mail(data: bytes) -> bool:
    """A mail without MIME headers does not count: it is plain text, with some lines above the log."""
    headers = _HEADERS.match(data[: 2**16])
    return bool(headers and _MIME.search(headers[0]))


def parts(mail: bytes) -> list[Part]:
    if _is_within_limits(mail):
        with suppress(RecursionError, ValueError):
            return [_part(part, mail) for part in message_from_bytes(mail).walk() if not part.is_multipart()]
    raise KnobelnError("The mail cannot be taken apart. Save the log from it, and name that file.")


def text_of(markup: bytes) -> bytes:
    """The text of a mail that was written in HTML."""
    text = re.sub(r"<(?:br|/?div|/?p)\b[^<>]*>", "\n", markup.decode(errors="replace"), flags=re.IGNORECASE)
    return html.unescape(re.sub(r"<[^<>]*>", "", text)).replace("\xa0", " ").encode()


def _is_within_limits(mail: bytes) -> bool:
    return (
        mail.count(b"\n--") <= _MOST_PARTS
        and max(mail.count(b"\n"), mail.count(b"\r")) <= _MOST_LINES
        and all(len(header[0]) <= _LONGEST_HEADER for header in _CONTENT_HEADER.finditer(mail))
    )


def _part(part: Message, mail: bytes) -> Part:
    encoding = str(part.get("content-transfer-encoding", "")).strip().lower()
    data = _payload(part)
    del part["content-transfer-encoding"]
    written = _payload(part)
    visible = written == data
    if encoding == "quoted-printable" and not re.search(rb"=0[0aA]", written):
        data, visible = _decode_keeping_lines(written), True
    with suppress(LookupError, ValueError):  # an unknown or wrong charset is guessed later, as for any file
        charset = part.get_content_charset("utf-8")
        # Mail programs label an attached file without looking at it.
        if not part.get_filename():
            data = data.decode(charset).encode()
    above = mail.count(b"\n", 0, mail.find(written)) if visible else None
    return Part(data, above, part.get_content_type() == "text/html")


def _payload(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _decode_keeping_lines(written: bytes) -> bytes:
    """Each soft line break becomes a blank line further down, so that line numbers stay the mail's."""
    lines = re.split(rb"(?<!=)\n", written.replace(b"\r\n", b"\n"))
    return b"\n".join(quopri.decodestring(line) + b"\n" * line.count(b"\n") for line in lines)
