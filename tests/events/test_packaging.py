"""Logs as people pass them on."""

import gzip
import json
import pickle
import re
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from knobeln_cli.disputes.verdicts import can_read_again, read_log, read_logs
from knobeln_events import Box, EnterPoints, KnobelnError, Log, Rename, Resign, Roll, Score, new_game
from knobeln_events.game.events import FORMAT
from knobeln_events.log import encode
from knobeln_events.text import LARGEST_FILE
from knobeln_events.verify.audit import NoVerdict, audit_bytes, audit_copies
from tests.helpers import (
    FORGED,
    FOUR,
    LIVE,
    TWO,
    fields_of,
    lines_of,
    live_players,
    played,
    rechained,
    written,
)

from .packagings import PACKAGINGS, cut_at, filled, letter, mailed, page, quoted, zipped

NAMES = ["Anne Marie", "李 > 明", 'a {"b\\" }']
TURN = [Roll(), Score(Box.CHANCE)]
SHORT = b"".join(lines_of(FOUR)[:12]).decode()
EDITED = (FORGED / "edited-points.jsonl").read_text("utf-8")


@pytest.fixture
def games():
    histories = [
        played(new_game(NAMES, seed="god jul og godt nytår"), TURN * 3),
        played(new_game(live_players(NAMES[::2])), [*TURN, Resign()]),
        played(new_game(NAMES[:2], pad=True), [Rename(NAMES[0], "Jo Ann"), EnterPoints(Box.ONES, 1)]),
    ]
    return [(encode(history.lines).decode(), history.receipt) for history in histories]


@pytest.mark.parametrize("form", PACKAGINGS)
def test_a_packaged_log_gives_the_clean_result_and_a_warning(games, form):
    for text, receipt in games:
        found = audit_bytes(PACKAGINGS[form](text))
        assert (found.fault, found.torn, found.history.receipt) == (None, False, receipt)
        assert found.warnings
        clean = audit_bytes(found.data)
        assert (clean.undone, clean.history.lines) == ((), found.history.lines)


@pytest.mark.parametrize("form", PACKAGINGS)
def test_a_packaged_forgery_keeps_its_real_cause(form):
    for name in "edited-points", "forged-points", "forged-dice", "live-rewritten-hold":
        data = (FORGED / f"{name}.jsonl").read_bytes()
        plain, found = audit_bytes(data), audit_bytes(PACKAGINGS[form](data.decode()))
        assert (found.fault.kind, str(found.fault.reason)) == (plain.fault.kind, str(plain.fault.reason))
        assert found.history.receipt == plain.history.receipt
        assert str(audit_bytes(found.data).fault) == str(found.fault)


@pytest.mark.parametrize(
    "form", ["a letter", "quoted deeply", "cut at 72", "a mail, 8bit", "a mail, quoted-printable"]
)
def test_line_numbers_point_into_the_text_that_was_given(form):
    data = PACKAGINGS[form]((FORGED / "forged-points.jsonl").read_text("utf-8"))
    assert b'"points":29' in data.split(b"\n")[audit_bytes(data).fault.line - 1]


def test_events_that_share_a_line_are_numbered_by_their_place():
    found = audit_bytes(json.dumps(fields_of(LIVE)).encode())
    assert [line.number for line in found.history.lines] == list(range(1, len(lines_of(LIVE)) + 1))


@pytest.mark.parametrize("form", sorted(set(PACKAGINGS) - {"cut at 1", "cut inside letters"}))
def test_a_newer_format_on_any_line_gets_no_verdict_and_hides_no_fault(form):
    newer = f'{{"type":"doubled","format":{FORMAT + 1}}}\n'
    for text, kind in (
        (SHORT.replace('"format":1', f'"format":{FORMAT + 1}'), None),
        (SHORT + newer, None),
        (EDITED + newer, "hash"),
        (SHORT + "{}\n" + newer, "unreadable"),
    ):
        with pytest.raises(NoVerdict, match="needs a newer version") as raised:
            audit_bytes(PACKAGINGS[form](text))
        assert (raised.value.before and raised.value.before.fault.kind) == kind


def test_nothing_else_that_is_added_hides_a_fault():
    assert audit_bytes(f'{EDITED}{{"format":{FORMAT}}}\n'.encode()).fault.line == 13
    for data in EDITED + SHORT, "f" * 64 + EDITED, zipped(a=EDITED, b="f" * 64):
        with pytest.raises(NoVerdict) as raised:
            audit_bytes(data.encode() if isinstance(data, str) else data)
        assert pickle.loads(pickle.dumps(raised.value)).before.fault.line == 13


@pytest.mark.parametrize("form", PACKAGINGS)
def test_two_games_in_one_file_get_no_verdict(form):
    with pytest.raises(KnobelnError, match="two games"):
        audit_bytes(PACKAGINGS[form](SHORT + b"".join(lines_of(TWO)[:3]).decode()))


@pytest.mark.parametrize(
    ("first", "between", "line"),
    [(TWO, b"", 138), (TWO, b"\nAnd then:\n> ", 140), (FORGED / "forged-dice.jsonl", b"\xef\xbb\xbf", 18)],
)
def test_the_second_game_is_named_by_its_line(first, between, line):
    with pytest.raises(KnobelnError, match=f"starts at line {line}\\."):
        audit_bytes(first.read_bytes() + between + TWO.read_bytes())


@pytest.mark.parametrize("form", ["a letter", "quoted", "a fence", "gzip"])
@pytest.mark.parametrize("at", [5, 11])
@pytest.mark.parametrize(
    "harm",
    [
        lambda line: "Look at this one:\n" + line,
        lambda line: line[1:],
        lambda line: line[:-1],
        lambda line: line[:20],
        lambda line: line[-40:-2] + "0" * 30 + '"}',
        lambda line: line + "x\n" + line,
        lambda line: line.replace('"', "", 1),
        lambda line: "\0" * len(line),
    ],
)
def test_text_between_events_and_a_damaged_event_stay_faults(form, at, harm):
    lines = SHORT.splitlines()
    lines[at] = harm(lines[at])
    found = audit_bytes(PACKAGINGS[form]("\n".join(lines) + "\n"))
    assert (found.fault.kind, len(found.history.lines)) == ("unreadable", at)


def test_damage_in_an_array_on_one_line_is_not_taken_for_a_crash():
    first, *rest = SHORT.splitlines()
    text = f"[{first},\n" + ",".join(rest).replace('"rolled"', '"rolled', 1) + "]"
    assert audit_bytes(text.encode()).fault.line == 2


def test_half_a_line_is_still_no_fault_in_a_quoted_log():
    found = audit_bytes(quoted(SHORT)[:-30].encode())
    assert (found.fault, found.torn, len(found.history.lines)) == (None, True, 11)


@pytest.mark.parametrize("wrap", [filled, lambda text, width: cut_at(text, width, strip=True)])
def test_spaces_in_names_are_restored_at_any_width(wrap):
    history = played(new_game(["Anne Marie", "Jo Ann", "JoAnn", "van der Berg"], seed="æøå 42"), TURN * 3)
    for width in range(5, 130, 2):
        found = audit_bytes(wrap(encode(history.lines).decode(), width).encode())
        assert (width, found.fault, found.history.receipt) == (width, None, history.receipt)


def test_guessing_at_spaces_has_an_end():
    (start,) = rechained([fields_of(TWO)[0] | {"seed": "x" * 200}])
    forged = start.decode().replace("Anna", "Anne")
    assert audit_bytes(cut_at(forged, 40).encode()).fault.kind == "hash"
    with pytest.raises(KnobelnError, match="cannot be restored"):
        audit_bytes(cut_at(forged, 2).encode())


def test_a_report_gives_back_the_exact_bytes():
    data = (FORGED / "forged-dice.jsonl").read_bytes() + b"{"
    assert audit_bytes(page(data)).data == data


def test_a_report_gives_back_each_copy_under_its_own_name():
    data = (
        page(SHORT.encode(), "a&amp;b")
        + page(gzip.compress(EDITED.encode()), "c#d")
        + page(b"\n" + SHORT.encode(), "c#d")
    )
    copies = [(copy.name, copy.data.decode().strip()) for copy in audit_copies(mailed("Hi", data))]
    assert copies == [("a&b", SHORT.strip()), ("c_d", EDITED.strip()), ("c_d(3)", SHORT.strip())]


HEADERS = b"Content-Type: text/plain; charset=%s\n\n"


@pytest.mark.parametrize(
    ("pack", "warnings"),
    [
        (lambda log: log, []),
        (lambda log: log + b'{"type": "ro', ["The file ends in half a line"]),
        (lambda log: log + b"\0\0", ["The file ends in half a line"]),
        (lambda log: HEADERS % b"utf-8" + log, ["The log was taken from a mail"]),
        (lambda log: HEADERS % b"no-such-charset" + log, ["The log was taken from a mail"]),
        (lambda log: HEADERS % b"utf-32" + log, ["The log was taken from a mail"]),
        (lambda log: mailed("See the file.", log), ["The log was decoded from a mail"]),
        (lambda log: zipped(**{".hidden": b"", "game": log}), ["The log is game in a zip file"]),
    ],
)
def test_the_warnings(pack, warnings):
    found = audit_bytes(pack(SHORT.encode()))
    assert (found.fault, len(found.history.lines)) == (None, 12)
    assert [str(warning).replace(",", ".").split(".")[0] for warning in found.warnings] == warnings


def test_the_words_around_a_log_are_not_passed_on_with_it():
    assert audit_bytes(letter(SHORT).encode()).data.decode().strip() == SHORT.strip()


def nested(data, times):
    return nested(gzip.compress(data), times - 1) if times else data


REFUSED = {
    "more than one log": lambda: zipped(a=SHORT, b=TWO.read_bytes()),
    "holds more than one": lambda: mailed(SHORT, SHORT.replace('"points":', '"points":1').encode()),
    "carries several copies": lambda: page(TWO.read_bytes()) + page(FOUR.read_bytes()),
    "page carries is damaged": lambda: page(TWO.read_bytes()).replace(b"base64,", b"base64,*"),
    "page carries no log": lambda: b"<!doctype html><title>News</title>",
    "has no Knobeln log": lambda: zipped(a="Hi", b="there"),
    "archive is damaged": lambda: gzip.compress(TWO.read_bytes())[:-20],
    "is damaged, or": lambda: zipped(a=SHORT)[:-20],
    "a password": lambda: re.sub(rb"(?s)(PK\x01\x02....).", b"\\1\x01", zipped(a=SHORT)),
    "unusual method": lambda: zipped(zipfile.ZIP_BZIP2, a=SHORT),
    "too many files": lambda: zipped(**dict.fromkeys(map(str, range(1001)), "")),
    "too many times": lambda: nested(SHORT.encode(), 9),
    "cannot be taken apart": lambda: mailed(SHORT) + b"\n" * 600_000,
    "mail cannot be taken": lambda: b"Content-Type: text/plain" + b";\n " * 5000 + b"\n\n" + SHORT.encode(),
    "too many lines": lambda: SHORT.encode() + b"x\n" * 500_000,
    "over 64 KiB": lambda: gzip.compress(SHORT.encode() + b"x" * 70_000),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refused_package_gets_its_cause(cause):
    with pytest.raises(KnobelnError, match=cause):
        audit_bytes(REFUSED[cause]())


@pytest.mark.parametrize(
    "bomb",
    [
        lambda: gzip.compress(b"\n" * 2**20) * 1000,
        lambda: zipped(**dict.fromkeys("abcdefgh", b"\n" * (LARGEST_FILE // 2))),
        lambda: zipped(**dict.fromkeys("abcdefgh", gzip.compress(b"\n" * 2**20) * 15)),
    ],
    ids=["gzip", "zip", "both"],
)
def test_the_size_limit_holds_after_unpacking_in_bounded_memory(bomb):
    data = bomb()
    tracemalloc.start()
    try:
        with pytest.raises(KnobelnError, match="Unpacked, the file is over 16 MiB"):
            audit_bytes(data)
        assert tracemalloc.get_traced_memory()[1] < 3 * LARGEST_FILE
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("form", PACKAGINGS)
def test_no_move_is_ever_written_into_a_package(tmp_path, form):
    data = PACKAGINGS[form](b"".join(lines_of(FOUR)[:3]).decode())
    with pytest.raises(KnobelnError, match="holds more than the log"):
        Log.open(written(tmp_path / "log", [data]))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [data]


def test_a_copy_in_a_report_can_be_read_again_under_its_name():
    report = written(Path("a#b.html"), [page(SHORT.encode(), "mine"), page(EDITED.encode(), "theirs")])
    copies = dict(read_logs(report))
    assert list(map(str, copies)) == ["a#b.html#mine", "a#b.html#theirs"]
    for name, copy in copies.items():
        assert can_read_again(name) and read_log(name).data == read_logs(name)[0][1].data == copy.data
    with pytest.raises(KnobelnError, match="no such file"):
        read_log(Path("a#b.html#other"))
