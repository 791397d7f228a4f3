import errno
import os
import pickle
import stat
import sys

import pytest

from knobeln_events import EnterDice, Hold, KnobelnError, Log, Player, Roll, Undo, audit, new_game
from knobeln_events.verify.audit import audit_bytes
from tests.helpers import FORGED, FOUR, TWO, lines_of, written


@pytest.fixture
def log(tmp_path):
    with Log.create(tmp_path / "log", new_game(["Anna", "Bo"], seed="jul")) as log:
        yield log


def test_a_hold_brings_its_throw(log):
    log.play(Roll())
    assert [type(event).__name__ for event in log.play(Hold((6,)))] == ["Held", "Rolled"]
    assert log.path.read_bytes() == b"".join(lines_of(TWO)[:4])


def test_a_refused_move_writes_nothing(log):
    assert str(log.play(Hold((6,)))) == "The dice must be thrown first."
    assert lines_of(log.path) == lines_of(TWO)[:1]


def test_a_move_of_the_wrong_type_never_reaches_the_file(log):
    log.play(Roll())
    with pytest.raises(TypeError):
        log.play(Hold((6.0,)))
    assert lines_of(log.path) == lines_of(TWO)[:2]


def test_a_start_that_does_not_fit_the_format_leaves_no_file(tmp_path):
    with pytest.raises(TypeError, match="bot"):
        Log.create(tmp_path / "log", new_game(["Anna", Player("Bo", bot="No Level")]))
    assert not (tmp_path / "log").exists()


def test_an_error_can_be_pickled():
    error = pickle.loads(pickle.dumps(KnobelnError("Cannot write {file}", file="{a}")))
    assert str(error) == "Cannot write {a}"


def test_the_file_its_folder_and_each_move_are_synced(tmp_path, monkeypatch):
    synced = []

    def record(descriptor):
        found = os.fstat(descriptor)
        synced.append("folder" if stat.S_ISDIR(found.st_mode) else found.st_size)

    monkeypatch.setattr(os, "fsync", record)
    with Log.create(tmp_path / "log", new_game(["Anna", "Bo"], seed="jul")) as log:
        log.play(Roll())
    first, second = map(len, lines_of(TWO)[:2])
    assert synced == [first, "folder", first + second]


def test_a_second_writer_is_refused_and_a_reader_is_not(log):
    with pytest.raises(KnobelnError, match="in use"):
        Log.open(log.path)
    assert audit(log.path).fault is None
    log.close()
    Log.open(log.path).close()


@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_text("")])
def test_no_move_counts_once_the_file_is_gone(log, harm):
    harm(log.path)
    with pytest.raises(KnobelnError, match="removed or changed"):
        log.play(Roll())
    assert log.game.dice == ()


def test_a_faulty_log_is_not_opened_for_play(tmp_path):
    with pytest.raises(KnobelnError, match="line 13"):
        Log.open(written(tmp_path / "log", lines_of(FORGED / "forged-points.jsonl")))


def test_a_damaged_log_is_not_opened_for_play_and_accuses_nobody(tmp_path):
    with pytest.raises(KnobelnError, match=r"DAMAGED at line 2.*nothing against"):
        Log.open(written(tmp_path / "log", [lines_of(TWO)[0], b"junk\n", lines_of(TWO)[1]]))


def test_a_log_never_grows_past_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("knobeln_events.journal.LARGEST_FILE", 1000)
    with (
        Log.create(tmp_path / "log", new_game(["A", "B"], real_dice=True)) as log,
        pytest.raises(KnobelnError, match="limit"),
    ):
        for move in [EnterDice((1, 1, 1, 1, 1)), Undo()] * 9:
            log.play(move)
    assert log.path.stat().st_size <= 1000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_log_cut_at_any_byte_goes_on_from_its_last_whole_event(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    lines = [line.decode() for line in (lines_of(FOUR)[:22] if encoding == "utf-8" else lines_of(TWO)[:4])]
    assert encoding == "utf-16" or "李明" in "".join(lines[1:])
    data, line_end = "".join(lines).encode(encoding), 1 if encoding == "utf-8" else 2
    ends = [len("".join(lines[:count]).rstrip().encode(encoding)) for count in range(1, len(lines) + 1)]
    for size in range(ends[0], len(data) + 1, line_end):
        with Log.open(written(tmp_path / str(size), [data[:size]])) as log:
            whole = sum(end <= size for end in ends)
            whole += '"held"' in lines[whole - 1]  # its throw was due
            assert log.path.read_bytes() == "".join(lines[:whole]).encode(encoding)
            if (torn := size - max(end for end in ends if end <= size)) > 2:
                assert log.set_aside.read_bytes() == data[size - torn + line_end : size]


def test_a_cut_anywhere_in_a_whole_game_is_no_fault():
    data = TWO.read_bytes()
    for size in range(data.index(b"\n"), len(data), 37):
        assert audit_bytes(data[:size]).fault is None


def test_a_missing_end_is_completed(tmp_path):
    with Log.open(written(tmp_path / "log", lines_of(TWO)[:-1])) as log:
        assert log.path.read_bytes() == TWO.read_bytes()


def test_a_write_that_fails_half_way_is_rolled_back(log):
    resource = pytest.importorskip("resource")
    before, limits = log.path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 20, limits[1]))
    try:
        with pytest.raises(KnobelnError, match="Cannot write"):
            log.play(Roll())
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert log.path.read_bytes() == before
    log.play(Roll())
    assert lines_of(log.path) == lines_of(TWO)[:2]


@pytest.mark.parametrize(("number", "words"), [(errno.ENOLCK, "supports locks"), (errno.EAGAIN, "in use")])
def test_a_failed_lock_leaves_no_file_to_block_the_next_try(tmp_path, monkeypatch, number, words):
    def fail(descriptor):
        raise OSError(number, os.strerror(number))

    with monkeypatch.context() as patch, pytest.raises(KnobelnError, match=words):
        patch.setattr("knobeln_events.journal._lock", fail)
        Log.create(tmp_path / "log", new_game(["Anna", "Bo"]))
    Log.create(tmp_path / "log", new_game(["Anna", "Bo"])).close()


def test_a_missing_file_or_folder_is_named_as_the_cause(tmp_path):
    with pytest.raises(KnobelnError, match=r"There is no file .*log\. Check its name\.$"):
        Log.open(tmp_path / "log")
    with pytest.raises(KnobelnError, match=r"Check that its folder exists\.$"):
        Log.create(tmp_path / "missing" / "log", new_game(["Anna", "Bo"]))


@pytest.mark.parametrize(("supported", "expected"), [(True, ["full"]), (False, ["full", "fsync"])])
def test_macos_is_asked_to_flush_the_drive(log, monkeypatch, supported, expected):
    fcntl, calls = pytest.importorskip("fcntl"), []

    def control(descriptor, command):
        calls.append(command)
        if not supported:
            raise OSError(errno.ENOTSUP, "not supported")

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(fcntl, "F_FULLFSYNC", "full", raising=False)
        patch.setattr(fcntl, "fcntl", control)
        patch.setattr(os, "fsync", lambda descriptor: calls.append("fsync"))
        log.play(Roll())
    assert calls == expected
