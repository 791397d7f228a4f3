"""Logs as editors save them, and files that are no logs."""

import codecs
import json
import os
import tracemalloc

import pytest

from knobeln_events import KnobelnError, Log, Roll, audit, new_game
from knobeln_events.text import LARGEST_FILE, LONGEST_LINE, decode
from knobeln_events.verify.audit import audit_bytes
from knobeln_events.verify.referee import move_behind
from tests.helpers import FOUR, TWO, lines_of, process, written


def dumped(text, **style):
    return "".join(json.dumps(json.loads(line), **style) + "\n" for line in text.splitlines())


FORMS = {
    "sorted keys and spaces": lambda text: dumped(text, sort_keys=True, ensure_ascii=False).encode(),
    "escapes": lambda text: dumped(text).encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "no final line end": lambda text: text.rstrip().encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16 LE": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.replace("李明", "\\u674e\\u660e").encode("cp1252"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_resaved_log_gives_the_same_result(tmp_path, form):
    found = audit(written(tmp_path / "log", [FORMS[form](FOUR.read_text("utf-8"))]))
    assert (found.fault, found.torn, found.history.receipt) == (None, False, audit(FOUR).history.receipt)


@pytest.mark.parametrize("form", FORMS)
def test_a_resaved_log_is_played_on_in_its_own_encoding(tmp_path, form):
    before = FORMS[form](b"".join(lines_of(FOUR)[:2]).decode())
    whole = audit(FOUR).history
    with Log.open(written(tmp_path / "log", [before])) as log:
        while not log.game.finished:
            log.play(move_behind(log.game, whole.lines[len(log.history.lines)].event))
    found = audit(log.path)
    assert (found.fault, found.history.receipt) == (None, whole.receipt)
    assert log.path.read_bytes().startswith(before)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["rename Bo Søren", "1½", "3 €Ø ß÷§ 6", "charset=latin-1 ø"])
def test_any_text_is_decoded_however_odd_it_looks(encoding, text):
    assert decode(text.encode(encoding)) == text


TEXT = TWO.read_text("utf-8")
REFUSED = {
    "is empty": b"",
    "Upgrade": TEXT.replace('"format":1', '"format":99,"new":true').encode(),
    "not a Knobeln log": b"\x89PNG\r\n\x1a\n\0\0",
    "is missing": b"".join(lines_of(TWO)[1:]),
    "damaged or out of place": TEXT.replace("[", "", 1).encode(),
    "out of place": b"".join(lines_of(TWO)[1::-1]),
    "inside its first line": TEXT[:60].encode(),
    "byte order mark": TEXT.encode("utf-16-le"),
    "UTF-32": TEXT.encode("utf-32"),
    "64 KiB": TEXT.encode() + b"x" * 70_000 + b"\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refused_file_gets_its_cause(tmp_path, cause):
    with pytest.raises(KnobelnError, match=cause):
        audit(written(tmp_path / "log", [REFUSED[cause]]))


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
    assert audit_bytes(TWO.read_bytes().ljust(LARGEST_FILE, b"\n")).fault is None
    with pytest.raises(KnobelnError, match="over 16 MiB"):
        audit_bytes(bytes(LARGEST_FILE + 1))


@pytest.mark.parametrize("byte", ["\udcc3", "\udc81", "\ufffd"])
def test_a_damaged_letter_is_found_at_its_own_line(byte):
    lines = FOUR.read_text("utf-8").splitlines(keepends=True)
    lines[4] = lines[4].replace("ø", byte)
    found = audit_bytes("".join(lines).encode(errors="surrogateescape"))
    for fault in found.fault, audit_bytes(found.data).fault:
        assert (fault.line, fault.damaged) == (5, True)


@pytest.mark.parametrize("form", FORMS)
def test_an_edited_line_is_a_fault_in_any_encoding(form):
    lines = FOUR.read_text("utf-8").splitlines(keepends=True)
    lines[4] = lines[4].replace("Søren", "Jürgen")
    assert audit_bytes(FORMS[form]("".join(lines))).fault.kind == "hash"


@pytest.mark.parametrize("encoding", ["utf_8_sig", "utf_16_le", "utf_16_be"])
def test_a_resaved_log_that_is_cut_at_any_byte_is_played_on(tmp_path, encoding):
    with Log.create(tmp_path / "log", new_game(["Åse", "Bo"], seed="x")) as log:
        log.play(Roll())
    text = "\ufeff" * ("16" in encoding) + log.path.read_text("utf-8")
    start = len(text.partition("\n")[0].encode(encoding))
    for size in range(start, start + 70):
        with Log.open(written(log.path, [text.encode(encoding)[:size]])) as cut:
            cut.play(Roll())
        assert (audit(log.path).history.receipt, audit(log.path).warnings) == (log.history.receipt, ())


def test_clean_utf_8_does_not_pay_for_other_encodings_or_for_mail():
    imports = process("verify", FOUR, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "msgspec" in imports
    assert "charset_normalizer" not in imports and "knobeln_events.unwrap" not in imports


def test_a_huge_file_is_refused_without_being_read(tmp_path):
    with (tmp_path / "log").open("wb") as file:
        file.truncate(2**30)
    tracemalloc.start()
    with pytest.raises(KnobelnError, match="16 MiB"):
        audit(tmp_path / "log")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * LARGEST_FILE


@pytest.mark.parametrize(
    "junk",
    [
        b"[" * 30_000 + b"]" * 30_000,
        b'{"a":' * 10_000,
        b'{"type":"scored","points":' + b"9" * 9000 + b"}",
        b"1e999",
        b'"\\ud800"',
        b"\xff",
    ],
    ids=["lists", "objects", "digits", "exponent", "surrogate", "byte"],
)
def test_hostile_json_is_an_unreadable_line(tmp_path, junk):
    fault = audit(written(tmp_path / "log", [*lines_of(FOUR)[:3], junk, b"\n", lines_of(FOUR)[3]])).fault
    assert (fault.line, fault.kind) == (4, "unreadable")
    assert len(str(fault)) < 300
