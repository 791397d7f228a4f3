"""The keeper seals the one version that it wrote, whatever happens to the disk, and no other."""

import errno
import os
import shlex
import shutil
from itertools import count
from pathlib import Path

import pytest

from knobeln_cli import keeper
from knobeln_cli.keeper import KeptLog, OtherCopy, start_log
from knobeln_cli.play.loop import rematch
from knobeln_cli.userdata import own_public_key
from knobeln_events import (
    Box,
    End,
    EnterPoints,
    Hold,
    KnobelnError,
    Log,
    Resign,
    Roll,
    Score,
    audit,
    new_game,
)
from knobeln_events.game.refusals import Refusal
from knobeln_events.journal import Journal
from tests.helpers import DATA, PAD, REAL, TWO, fields_of, lines_of, written

LOG, NEW = Path("game.jsonl"), Path("new.jsonl")
TURN, END = "roll\nroll\nchance\n", "resign\n"
NO_SEAL = "The end will have NO SEAL"


@pytest.fixture(autouse=True)
def no_sync(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def begun(knobeln):
    knobeln("play", "Anna", "Bo", "--log", LOG, moves=TURN)


def sealed(path=LOG):
    found = audit(path)
    assert (found.fault, found.history.game.finished) == (None, True)
    return found.history.sealed


@pytest.mark.parametrize(
    ("options", "source"),
    [([], "fresh"), (["--real-dice"], "table"), (["--pad"], "pad"), (["--bot", "beginner"], "fresh")],
)
def test_a_game_names_its_keeper_and_ends_sealed(knobeln, solution, options, source):
    ran = knobeln("play", "Anna", "Bo", "--log", LOG, *options, moves=END * (1 + ("--bot" in options)))
    start = fields_of(LOG)[0]
    assert (start["format"], start["dice_source"], start["keeper"]) == (4, source, own_public_key())
    assert ("seed" in start, "id" in start, sealed()) == (False, True, True)
    assert "The result is sealed" in ran.out and NO_SEAL not in ran.out


def test_a_seeded_game_needs_no_key_and_gets_its_receipt(knobeln, home):
    ran = knobeln("play", "Anna", "Bo", "--seed", "jul", "--log", LOG, moves=END)
    assert (lines_of(LOG)[0], home.exists()) == (lines_of(TWO)[0], False)
    assert ("sealed" in ran.out, "Receipt" in ran.out) == (False, True)


def test_the_rematch_of_a_seeded_game_has_fresh_dice_and_a_seal():
    with start_log(rematch(audit(TWO).history.game), LOG) as log:
        log.play(Resign())
    assert (fields_of(LOG)[0]["dice_source"], sealed()) == ("fresh", True)


def test_no_two_throws_have_the_same_draw(knobeln):
    knobeln("play", "Anna", "--bot", "beginner", "--log", LOG, moves=TURN + "roll\n")
    draws = [line["draw"] for line in fields_of(LOG) if line["type"] == "rolled"]
    assert len({*draws} - {"0" * 32}) == len(draws) >= 4


def test_the_log_as_it_was_left_is_sealed_under_any_path_and_in_any_form(knobeln, begun):
    Path("moved.jsonl").write_bytes(LOG.read_text().replace("\n", "\r\n").encode("utf-16"))
    knobeln("resume", "moved.jsonl", moves=TURN)
    mail = b"Hello\n" + b"".join(b"> " + line for line in audit("moved.jsonl").data.splitlines(True))
    assert NO_SEAL not in knobeln("resume", written(Path("mail"), [mail]), "--log", NEW, moves=END).out
    assert sealed(NEW)


@pytest.mark.parametrize("kept", [1, 2, 3, -1])
@pytest.mark.parametrize("moves", [TURN, TURN + END], ids=["unfinished", "finished"])
def test_a_cut_copy_is_refused_or_goes_on_without_a_seal(knobeln, moves, kept):
    knobeln("play", "Anna", "Bo", moves=moves)
    cut = lines_of(Path("home/games/anna-bo.jsonl"))[:kept]
    ran = knobeln("resume", written(LOG, cut), moves=END)
    assert (ran.code, lines_of(LOG), "saved game anna-bo." in ran.err) == (2, cut, True)
    ran = knobeln("resume", LOG, "--log", NEW, moves=END)
    assert (NO_SEAL in ran.out, sealed(NEW)) == (True, False)
    knobeln("resume", "anna-bo", moves=END)
    assert sealed("home/games/anna-bo.jsonl")


def test_a_log_that_lost_its_end_is_restored_as_the_message_says(knobeln, begun):
    whole = lines_of(LOG)
    command = shlex.split(knobeln("resume", written(LOG, whole[:2])).err.partition("with: knobeln ")[2])
    knobeln(*command, moves=END)
    assert (lines_of(Path("WHOLE.jsonl"))[: len(whole)], sealed("WHOLE.jsonl")) == (whole, True)


def test_a_saved_game_that_is_cut_is_not_named_as_the_whole_log(knobeln):
    knobeln("play", "Anna", "Bo", moves=TURN)
    written(saved := Path("home/games/anna-bo.jsonl"), lines_of(saved)[:2])
    assert "If the whole log is lost" in knobeln("resume").err


def test_of_two_whole_copies_only_the_first_to_go_on_is_sealed(knobeln, begun):
    shutil.copy(LOG, NEW)
    with KeptLog(LOG) as log:
        assert "in use" in knobeln("resume", NEW).err
        log.play(Resign())
    assert (sealed(), knobeln("resume", NEW, moves=END).code) == (True, 2)


@pytest.mark.parametrize("kept", [2, None], ids=["in place of its own", "after its own"])
def test_lines_that_the_keeper_did_not_write_cost_the_seal(knobeln, begun, kept):
    with Log.open(written(NEW, lines_of(LOG)[:kept])) as log:
        log.play(Score(Box.ONES) if kept else Roll())
    ran = knobeln("resume", NEW, moves=END)
    assert (ran.out.startswith(NO_SEAL), ran.code, sealed(NEW)) == (True, 0, False)
    knobeln("resume", LOG, moves=END)
    assert sealed()


def test_a_reopened_pad_is_sealed_again_and_its_earlier_end_cannot_be_reopened(knobeln):
    knobeln("play", "Anna", "Bo", "--pad", "--log", LOG, moves="chance 20\n" + END)
    shutil.copy(LOG, NEW)
    knobeln("resume", LOG, "--reopen", moves="correct Anna chance 21\n")
    assert [line["type"] for line in fields_of(LOG) if "signatures" in line] == ["game_ended"] * 2
    assert (sealed(), knobeln("resume", LOG).code, knobeln("resume", NEW, "--reopen").code) == (True, 0, 2)
    ran = knobeln("resume", NEW)
    assert (ran.code, ran.out, "lacks later lines" in ran.err) == (2, "", True)


def test_a_copy_that_was_made_while_the_game_runs_goes_on_only_without_a_seal(knobeln):
    with start_log(new_game("AB")) as log:
        shutil.copy(log.path, LOG)
        log.play(Roll())
        ran = knobeln("resume", LOG)
        assert (ran.code, "saved game a-b." in ran.err) == (2, True)
        for copy, new in (LOG, NEW), (log.path, "whole.jsonl"):
            ran = knobeln("resume", copy, "--log", new, moves=END)
            assert (ran.code, ran.out.startswith(NO_SEAL), sealed(new)) == (0, True, False)
        log.play(Resign())
    assert sealed(log.path)


def test_a_move_that_another_window_makes_just_before_the_lock_is_not_missed(begun, monkeypatch):
    shutil.copy(LOG, NEW)
    recall = keeper._recall

    def overtaken(*arguments):
        monkeypatch.setattr(keeper, "_recall", recall)
        found = recall(*arguments)
        with KeptLog(LOG) as log:
            log.play(Resign())
        return found

    monkeypatch.setattr(keeper, "_recall", overtaken)
    with pytest.raises(OtherCopy):
        KeptLog(NEW)


def test_a_finished_log_without_its_seal_still_shows_its_result(knobeln):
    knobeln("play", "Anna", "Bo", "--log", LOG, moves=END)
    *lines, end = lines_of(LOG)
    ran = knobeln("resume", written(NEW, [*lines, end.partition(b',"signatures"')[0] + b"}\n"]))
    assert (ran.code, "sealed" in ran.out, "Receipt" in ran.out) == (0, False, True)


def test_the_keepers_copy_is_not_named_like_a_game(begun, home):
    assert (len([*(home / "kept").iterdir()]), [*home.rglob("*.jsonl")]) == (1, [])


def a_restored_backup(knobeln, home):
    shutil.copytree(home, "backup")
    knobeln("resume", LOG, moves=TURN)
    shutil.copytree("backup", home, dirs_exist_ok=True)


def a_new_key(knobeln, home):
    (home / "key.json").unlink()
    knobeln("id")


def a_file_for_a_home(knobeln, home):
    shutil.rmtree(home)
    home.write_text("")


def a_damaged_record(knobeln, home):
    (record,) = (home / "kept").iterdir()
    record.write_bytes(record.read_bytes() + b"junk\n\n")


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (a_restored_backup, "does not remember writing"),
        (a_new_key, "has lost its key"),
        (a_file_for_a_home, "has lost its key"),
        (a_damaged_record, "is damaged"),
        (lambda knobeln, home: (home / "key.json").write_text("{"), "has lost its key"),
        (lambda knobeln, home: shutil.rmtree(home), "Another machine"),
        (lambda knobeln, home: shutil.rmtree(home / "kept"), "no longer has its record"),
    ],
)
def test_after_a_mishap_the_game_goes_on_and_says_what_is_given_up(knobeln, begun, home, mishap, cause):
    mishap(knobeln, home)
    ran = knobeln("resume", LOG, moves=END)
    first = ran.out.splitlines()[0]
    assert (ran.code, NO_SEAL in first, cause in first, sealed()) == (0, True, True, False)
    assert "Receipt" in ran.out


def test_a_home_that_was_moved_whole_still_seals(knobeln, begun, home, monkeypatch):
    monkeypatch.setenv("KNOBELN_HOME", shutil.copytree(home, "laptop"))
    knobeln("resume", LOG, moves=END)
    assert sealed()


@pytest.mark.parametrize(("options", "file"), [(["--log", LOG], LOG), ([], Path("knobeln.jsonl"))])
def test_a_game_starts_without_a_home_and_says_what_is_given_up(knobeln, home, options, file):
    home.write_text("a file, which stops even root")
    ran = knobeln("play", "Anna", "Bo", *options, moves=END)
    assert (ran.code, NO_SEAL in ran.out, "keeper" in fields_of(file)[0], sealed(file)) == (
        0,
        True,
        False,
        False,
    )


def test_a_start_that_fails_leaves_no_record(knobeln, begun, home):
    assert knobeln("play", "Anna", "Bo", "--log", LOG).code == 2
    assert [file.stat().st_mode & 0o777 for file in (home / "kept").iterdir()] == [0o600]


@pytest.mark.parametrize("log", [TWO, REAL, PAD], ids=lambda log: log.stem)
def test_a_game_of_an_older_format_resumes_as_it_is(knobeln, home, log):
    ran = knobeln("resume", written(LOG, lines_of(log)[:-1]))
    assert (LOG.read_bytes(), NO_SEAL in ran.out, home.exists()) == (log.read_bytes(), False, False)


def test_another_keepers_game_goes_on_without_a_seal(knobeln):
    ran = knobeln("resume", written(LOG, lines_of(DATA / "sealed" / "as-played.jsonl")[:5]), moves=END)
    assert (ran.out.startswith(NO_SEAL), sealed()) == (True, False)


class Killed(BaseException):
    pass


def break_a_write(patch, number, share, error):
    """That write stores only a share of its bytes. A full disk is rolled back, and a kill is not."""
    writes, append = count(), Journal.append

    def broken(journal, data, **options):
        if next(writes) != number:
            return append(journal, data, **options)
        if error is Killed:
            append(journal, data[: share(data)])
            raise Killed
        with patch.context() as full:
            full.setattr(journal, "_check_in_place", raise_full)
            return append(journal, data, **options)

    patch.setattr(Journal, "append", broken)
    return writes


def raise_full():
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    ("share", "error"),
    [
        (lambda data: 0, Killed),
        (lambda data: 30, Killed),
        (lambda data: data.find(b"\n"), Killed),
        (lambda data: data.find(b"\n") + 1, Killed),
        (len, Killed),
        (None, KnobelnError),
    ],
    ids=["before", "in a line", "before a line's end", "between lines", "after", "full disk"],
)
@pytest.mark.parametrize("pad", [False, True], ids=["fresh", "pad"])
def test_a_failure_at_any_write_never_costs_the_seal_or_allows_a_second(monkeypatch, pad, share, error):
    moves = (
        [EnterPoints(Box.ONES, 1), Resign(), End()] if pad else [Roll(), Hold(()), Score(Box.ONES), Resign()]
    )
    for number in count():
        path, shown = Path(f"{number}.jsonl"), []
        with monkeypatch.context() as patch:
            writes = break_a_write(patch, number, share, error)
            try:
                with start_log(new_game("AB", pad=pad), path) as log:
                    for move in moves:
                        assert not isinstance(log.play(move), Refusal)
                        shown = log.history.lines[:]
            except error:
                pass
        if next(writes) <= number:
            assert number == 3 + 3 * len(moves)  # every write had its turn
            return
        if not path.exists():
            continue
        left = lines_of(path)
        with KeptLog(path) as log:
            assert (log.no_seal, log.history.lines[: len(shown)]) == (None, shown)
            log.play(Resign())
            log.play(End())
        assert sealed(path)
        if len(left) > 1:
            with pytest.raises(OtherCopy):
                KeptLog(written(NEW, left[:-1]))


def test_a_throw_that_is_cut_off_after_a_crash_comes_again_as_it_fell(monkeypatch):
    with start_log(new_game("AB"), LOG) as log, monkeypatch.context() as patch, pytest.raises(Killed):
        break_a_write(patch, 1, len, Killed)
        log.play(Roll())
    lines = lines_of(LOG)
    with KeptLog(written(NEW, lines[:1])):
        assert lines_of(NEW) == lines and len(lines) == 2


def test_a_full_disk_at_the_start_is_an_error_and_no_game_without_a_seal(knobeln, monkeypatch):
    break_a_write(monkeypatch, 0, None, KnobelnError)
    ran = knobeln("play", "Anna", "Bo")
    assert (ran.code, "Free some space" in ran.err, [*Path("home").glob("*/*")]) == (2, True, [])
