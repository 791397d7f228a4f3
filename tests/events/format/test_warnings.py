"""What an audit says it undid, and packages that are a little odd."""

import pytest

from knobeln_events.format.packaging.archives import unzip
from knobeln_events.verify.audit import audit_bytes
from tests.helpers import TWO, lines_of

from .packagings import mailed, zipped

LOG = b"".join(lines_of(TWO)[:3])
HEADERS = b"Content-Type: text/plain; charset=%s\n\n"


@pytest.mark.parametrize(
    ("data", "warnings"),
    [
        (LOG, []),
        (LOG + b'{"type": "ro', ["The file ends in half a line"]),
        (LOG + b"Anna", ["The file ends in half a line"]),
        (HEADERS % b"utf-8" + LOG, ["The log was taken from a mail"]),
        (HEADERS % b"no-such-charset" + LOG, ["The log was taken from a mail"]),
        (HEADERS % b"utf-32" + LOG, ["The log was taken from a mail"]),
        (mailed("See the file.", LOG), ["The log was decoded from a mail"]),
        (zipped(**{".hidden": b"", "game": LOG}), ["The log is game in a zip file"]),
    ],
    ids=range(8),
)
def test_the_warnings(data, warnings):
    found = audit_bytes(data)
    assert (found.fault, len(found.history.lines)) == (None, 3)
    assert [str(warning).replace(",", ".").split(".")[0] for warning in found.warnings] == warnings


def test_a_zip_member_is_not_unpacked_beyond_the_limit():
    assert unzip(zipped(game=bytes(10_000)), 100) == [("game", bytes(101))]
