"""The files and folders that a log makes beside itself, and who may read them."""

import os
import stat

import pytest

from knobeln_events import KnobelnError, Log, Roll, audit, journal, new_game
from knobeln_events.journal import Journal, make_folder, write_whole
from knobeln_events.log import save_beside, save_copy
from tests.helpers import LIVE, TWO, lines_of, written


@pytest.fixture
def no_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize(
    ("options", "folder", "file"), [({}, 0o777, 0o666), ({"private": True}, 0o700, 0o600)]
)
def test_only_what_is_private_is_closed_to_others(tmp_path, no_umask, options, folder, file):
    path = tmp_path / "parent" / "folder" / "file"
    make_folder(path.parent, **options)
    Journal.create(path, b"secret", **options).close()
    assert [mode(path.parent.parent), mode(path.parent), mode(path)] == [0o777, folder, file]


def test_each_new_folder_is_synced_into_its_parent(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(journal, "sync_folder", synced.append)
    for _ in range(2):
        make_folder(tmp_path / "a" / "b")
    assert synced == [tmp_path, tmp_path / "a"]


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    written(tmp_path / "file", [])
    with pytest.raises(KnobelnError, match=r"Cannot write .*folder: Not a directory"):
        make_folder(tmp_path / "file" / "folder")


def test_nothing_that_was_set_aside_is_overwritten(tmp_path):
    paths = [save_beside(tmp_path / "log", "theirs", data) for data in (b"first", b"second")]
    assert {path.name: path.read_bytes() for path in paths} == {
        "log.theirs-1": b"first",
        "log.theirs-2": b"second",
    }


@pytest.mark.parametrize(("replace", "data"), [(True, b"new"), (False, b"old")])
def test_a_whole_write_follows_a_link_keeps_the_mode_and_leaves_no_draft(tmp_path, replace, data):
    written(tmp_path / "file", [b"old"]).chmod(0o640)
    (tmp_path / "link").symlink_to("file")
    write_whole(tmp_path / "link", b"new", replace=replace)
    assert {(path.read_bytes(), mode(path)) for path in tmp_path.iterdir()} == {(data, 0o640)}


def test_a_copy_has_the_logs_bytes(tmp_path):
    save_copy(tmp_path / "copy", audit(TWO).history.lines)
    assert (tmp_path / "copy").read_bytes() == TWO.read_bytes()


def test_half_a_line_is_set_aside_and_the_game_goes_on_after_the_last_whole_one(tmp_path):
    start, throw = lines_of(TWO)[:2]
    with Log.open(written(tmp_path / "log", [start, b"\n", throw[:20]])) as log:
        log.play(Roll())
        assert (log.set_aside.name, log.set_aside.read_bytes()) == ("log.fragment-1", throw[:20])
        assert [line.number for line in log.history.lines] == [1, 3]
    assert log.path.read_bytes() == start + b"\n" + throw


def test_a_file_that_grew_behind_the_logs_back_takes_no_move(tmp_path):
    with Log.create(tmp_path / "log", new_game("AB")) as log:
        assert log.set_aside is None
        with log.path.open("ab") as file:
            file.write(b"\n")
        with pytest.raises(KnobelnError, match="log was removed or changed"):
            log.play(Roll())


def test_a_write_that_the_system_takes_in_pieces_is_whole(tmp_path):
    class ThreeBytesAtATime:
        def __getattr__(self, name):
            return getattr(file, name)

        def write(self, data):
            return file.write(data[:3])

    opened = Journal.create(tmp_path / "file", b"")
    file, opened._file = opened._file, ThreeBytesAtATime()
    opened.append(b"0123456789")
    opened.close()
    assert opened.path.read_bytes() == b"0123456789"


def test_a_live_log_keeps_its_signatures_and_gets_no_unsigned_line(tmp_path):
    *earlier, last_box, _end = audit(LIVE).history.lines
    save_copy(tmp_path / "log", earlier)
    with Log.open(tmp_path / "log") as log:
        log.append(last_box)
        assert log.history.lines[-1] == last_box
    with Log.open(log.path) as log, pytest.raises(KnobelnError, match="needs its players' signatures"):
        log.play(Roll())
    assert lines_of(log.path) == lines_of(LIVE)[:-1]


def test_a_file_in_another_encoding_gets_its_letters_as_escapes(tmp_path):
    path = tmp_path / "log"
    Log.create(path, new_game(["ø李", "Bo"])).close()
    path.write_bytes(path.read_text("utf-8").replace("李", r"\u674e").encode("cp1252"))
    with Log.open(path) as log:
        log.play(Roll())
    assert b'"player":"\\u00f8\\u674e"' in path.read_bytes()
    assert audit(path).fault is None


@pytest.mark.parametrize(
    ("name", "words"), [("missing", "no such file"), (".", "cannot be read: Is a directory")]
)
def test_a_file_that_cannot_be_read_gets_its_cause(name, words):
    with pytest.raises(KnobelnError, match=words):
        audit(name)


def test_a_missing_line_end_is_supplied_on_opening(tmp_path):
    start = lines_of(TWO)[0]
    Log.open(written(tmp_path / "log", [start.rstrip()])).close()
    assert (tmp_path / "log").read_bytes() == start


def test_a_file_over_the_limit_is_read_just_far_enough_to_show_it(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "LARGEST_FILE", 10)
    opened = Journal.open(written(tmp_path / "file", [bytes(100)]))
    assert len(opened.read()) == 11
    opened.close()


def test_a_refusal_to_write_names_the_file(tmp_path):
    path = written(tmp_path / "mail", [b"Here it is:\n", lines_of(TWO)[0]])
    with pytest.raises(KnobelnError, match="mail exists already"):
        Log.create(path, new_game("AB"))
    with pytest.raises(KnobelnError, match="mail holds more than the log"):
        Log.open(path)
