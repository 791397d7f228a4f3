"""The size limits and the choice of encoding, exactly at their edges."""

import pytest

from knobeln_events import KnobelnError
from knobeln_events.format.decode import LARGEST_FILE, LONGEST_LINE, decode, refuse_large_file
from knobeln_events.verify.audit import audit_bytes
from tests.helpers import TWO, lines_of


@pytest.mark.parametrize("at", [0, 1, -1])
def test_a_line_may_be_exactly_as_long_as_the_limit(at):
    def padded(length):
        lines = TWO.read_bytes().splitlines()
        lines[at] = b"{" + lines[at][1:].rjust(length - 1)
        return b"\n".join(lines)

    assert audit_bytes(padded(LONGEST_LINE)).history.game.finished
    with pytest.raises(KnobelnError, match="a line over 64 KiB"):
        audit_bytes(padded(LONGEST_LINE + 1))


def test_a_file_may_be_exactly_as_large_as_the_limit():
    refuse_large_file(bytes(LARGEST_FILE))
    with pytest.raises(KnobelnError, match="over 16 MiB"):
        refuse_large_file(bytes(LARGEST_FILE + 1))


@pytest.mark.parametrize(
    ("data", "encoding"),
    [(b"a\nb\n\xf8\n", "cp1252"), (b"a\n\xc3\xb8\n\xf8\n", "utf-8"), (b"\xc3\xb8\xf8\n", "cp1252")],
)
def test_the_first_line_beyond_ascii_decides_the_encoding(data, encoding):
    assert decode(data).encoding == encoding


@pytest.mark.parametrize("ending", [b"", b"\n"])
def test_a_last_line_counts_with_or_without_its_end(ending):
    assert decode(b"".join(lines_of(TWO)[:3]).rstrip() + ending).line_count == 3
