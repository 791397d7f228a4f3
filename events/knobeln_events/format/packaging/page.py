"""How a report carries its log: as the address of a download link, which needs no script."""

import base64
import binascii
import gzip
import re

from knobeln_events.errors import KnobelnError

# A name or a seed on the page cannot pass for the link, since its quotes are escaped there.
_LINK = re.compile(rb'href="data:application/(?:jsonl|gzip);base64,([^"]*)"')
_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|!--)", re.IGNORECASE)


def log_link(log: bytes, *, gzipped: bool = False) -> str:
    """The address for `<a href="..." download>`. The double quotes are needed to find it again."""
    kind, data = ("gzip", gzip.compress(log, mtime=0)) if gzipped else ("jsonl", log)
    return f"data:application/{kind};base64,{base64.b64encode(data).decode()}"


def is_page(data: bytes) -> bool:
    return _PAGE.match(data) is not None


def is_report(data: bytes) -> bool:
    """True for the reports of every release, with or without a log."""
    return is_page(data) and bool(
        _LINK.search(data) or (b"Knobeln" in data and b'<section id="verdict"' in data)
    )


def carried_log(page: bytes) -> bytes | None:
    links = {link[1] for link in _LINK.finditer(page)}
    if len(links) > 1:
        raise KnobelnError("The page carries more than one log. Ask for the log file itself.")
    try:
        return base64.b64decode(b"".join(links.pop().split()), validate=True) if links else None
    except binascii.Error:
        raise KnobelnError("The log that the page carries is damaged. Ask for the log file itself.") from None
