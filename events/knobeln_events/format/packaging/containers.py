"""Find the one log in a file that may be an archive, a mail or a report, or one of these in another."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from knobeln_events.errors import KnobelnError
from knobeln_events.format.decode import LARGEST_FILE, decode
from knobeln_events.sentence import Sentence

from . import archives, mail, page
from .layout import START, find_events
from .wrapping import unwrapped

_DEEPEST = 5


class Contents(Struct, frozen=True):
    data: bytes
    undone: tuple[Sentence, ...] = ()  # one for each container around it
    lines_above: int = 0  # in the mail whose lines it shares
    is_html: bool = False

    def holding(self, data: bytes, how: Sentence, lines_above: int = 0, is_html: bool = False) -> "Contents":
        return Contents(data, (*self.undone, how), lines_above, is_html)


def unpack(data: bytes) -> Contents:
    """A file that is no container is its own contents, whether or not it is a log."""
    files = list(_Opener().files_in(Contents(data)))
    logs = [file for file in files if not file.is_html and _has_log(file.data)]
    if not logs:
        # A mail often has its body twice, as text and as HTML. The second is only a last resort.
        bodies = (Contents(mail.text_of(file.data), file.undone) for file in files if file.is_html)
        logs = [body for body in bodies if _has_log(body.data)]
    if len(logs) > 1 and len({_events(log.data) for log in logs}) > 1:
        raise KnobelnError("The file holds more than one log. Save each by itself, and name those files.")
    if logs:
        return logs[0]
    if any(page.is_report(file.data) for file in files):
        raise KnobelnError(
            "This is a Knobeln report that carries no log, as the first release wrote them. "
            "Its text proves nothing. Ask for the game's .jsonl file."
        )
    if len(files) != 1:
        raise KnobelnError(
            "Nothing in this archive or mail is a Knobeln log. Check that it is the right one."
        )
    return files[0]


class _Opener:
    """All archives in one file share the size limit, so that nesting them gains nothing."""

    def __init__(self) -> None:
        self._room = LARGEST_FILE

    def files_in(self, outer: Contents) -> Iterator[Contents]:
        if len(outer.undone) > _DEEPEST:
            raise KnobelnError("The file is packed too many times over. Unpack it, and name the log.")
        inside = self._open(outer)
        if inside is None:
            yield outer
        for inner in inside or ():
            yield from self.files_in(inner)

    def _open(self, outer: Contents) -> list[Contents] | None:
        data = outer.data
        if data.startswith(archives.GZIP):
            log = self._counted(archives.gunzip(data, self._room))
            return [outer.holding(log, Sentence("The log was unpacked from gzip."))]
        if data.startswith(archives.ZIP):
            return [
                outer.holding(
                    self._counted(log), Sentence("The log is {name} in a zip file.", name=name[-80:])
                )
                for name, log in archives.unzip(data, self._room)
            ]
        if page.is_page(data) and (carried := page.carried_log(data)) is not None:
            warning = Sentence(
                "Only the log that this report carries was checked. The page's own text proves nothing."
            )
            return [outer.holding(carried, warning)]
        if mail.is_mail(data):
            return [_from_mail(outer, part) for part in mail.parts(data)]
        return None

    def _counted(self, data: bytes) -> bytes:
        self._room -= len(data)
        if self._room < 0:
            raise KnobelnError(
                "Unpacked, the file is over {limit} MiB, the limit for a log. Check its name.",
                limit=LARGEST_FILE >> 20,
            )
        return data


def _from_mail(outer: Contents, part: mail.Part) -> Contents:
    if part.lines_above is None or part.is_html:
        how = Sentence("The log was decoded from a mail. Line numbers count in the decoded text.")
        return outer.holding(part.data, how, is_html=part.is_html)
    how = Sentence("The log was taken from a mail.")
    return outer.holding(part.data, how, outer.lines_above + part.lines_above)


def _has_log(data: bytes) -> bool:
    with suppress(KnobelnError):
        return START.search(decode(data).whole) is not None
    return False


def _events(data: bytes) -> bytes:
    """The same for a log that was both pasted and attached."""
    layout = find_events(decode(data))
    return unwrapped(b"".join(text for _number, text in layout.passages) + layout.rest).replace(b" ", b"")
