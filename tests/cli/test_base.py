"""Text, times and encodings as a terminal gets them."""

import errno
import io
import locale
import sys
import time
from pathlib import Path

import pytest

from knobeln_cli import terminal
from knobeln_cli.language import local_time
from knobeln_cli.play.loop import resume_command
from knobeln_cli.text import Text, short_names
from knobeln_events import KnobelnError
from tests.helpers import TWO
from tests.terminal import Terminal

FAMILY = "👨\u200d👩\u200d👧"


@pytest.mark.parametrize(
    ("text", "width"), [("अनुराधा", 6), ("李明", 4), ("e\u0301", 1), (FAMILY, 2), ("Søren…", 6)]
)
def test_widths(text, width):
    assert Text(text).width == width


def test_a_cut_leaves_no_half_letter():
    assert [str(Text(FAMILY * 3).cut(width)) for width in (2, 3, 5)] == ["…", FAMILY + "…", FAMILY * 2 + "…"]


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["Christian", "Bo", "Alexandra"], ["Chri…", "Bo", "Alex…"]),
        (["Christian", "Christina", "Chris"], ["C…ian", "C…ina", "Chris"]),
        (["Anna B Smith", "Anna C Smith"], ["Ann…1", "Ann…2"]),
    ],
)
def test_short_names_differ(names, short):
    assert short_names(names, 5) == short


def console(monkeypatch, encoding):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    return sys.stdout.buffer


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [("ascii", rb"Fuenfer Aaboe Jose \u674e"), ("latin-1", b"F\xfcnfer \xc5b\xf8 Jos\xe9 \\u674e")],
)
def test_letters_that_a_console_lacks_are_spelled_out(monkeypatch, encoding, shown):
    output = console(monkeypatch, encoding)
    terminal.show(["Fünfer Åbø José 李"])
    assert output.getvalue() == shown + b"\n"


@pytest.mark.parametrize(
    ("of_locale", "written"), [("ISO-8859-1", b"\xf8\n"), ("ANSI_X3.4-1968", "ø\n".encode())]
)
def test_the_locale_decides_even_if_python_claims_utf_8(monkeypatch, of_locale, written):
    output = console(monkeypatch, "utf-8")
    monkeypatch.setattr(sys, "stderr", None)
    monkeypatch.delenv("PYTHONUTF8")
    monkeypatch.setattr(locale, "getencoding", lambda: of_locale)
    terminal.match_locale()
    terminal.show(["ø"])
    assert output.getvalue() == written


def test_a_closed_pipe_on_windows_is_quiet(monkeypatch):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", Closed())
    with pytest.raises(KnobelnError):
        terminal.show(["x"])
    monkeypatch.setattr(sys, "platform", "win32")
    terminal.show(["x"])


@pytest.mark.parametrize(
    ("platform", "quoted"), [("linux", r"'C:\My games\a.jsonl'"), ("win32", r'"C:\My games\a.jsonl"')]
)
def test_the_resume_command_suits_the_shell(monkeypatch, platform, quoted):
    monkeypatch.setattr(sys, "platform", platform)
    assert resume_command(Path(r"C:\My games\a.jsonl")) == f"knobeln resume {quoted}"


def test_people_see_their_local_time(knobeln, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1798169400")  # 03:30 UTC on the 25th
    monkeypatch.setenv("TZ", "PST8")
    time.tzset()
    knobeln("play", "A", "B")
    assert "2026-12-24" in knobeln("list").out
    assert "2026-12-24 19:30 PST" in knobeln("replay", "a-b").out
    assert knobeln("list", "--json").json[0]["started_at"] == "2026-12-25T03:30:00Z"


def test_a_time_at_the_end_of_the_calendar_stays_in_utc(monkeypatch):
    monkeypatch.setenv("TZ", "JST-9")
    time.tzset()
    assert local_time("9999-12-31T23:00:00Z") == "9999-12-31 23:00 UTC"


def test_the_rules_name_the_games_own_jokers(knobeln):
    assert "without jokers" in knobeln("play", "A", "B", "--jokers", "0", moves="rules").out
    assert "game: 1 each" in knobeln("play", "A", "B", "--jokers", "1", moves="rules").out


@pytest.mark.parametrize(
    ("command", "term", "paged"),
    [("audit", "xterm", True), ("audit", "dumb", False), ("verify", "xterm", False)],
)
def test_only_long_output_at_a_terminal_goes_to_the_pager(command, term, paged):
    with Terminal("home", command, TWO, TERM=term, PAGER="sed s/^/paged:/") as shown:
        assert shown.exit_code() == 0
        assert (b"paged:" in shown.raw, b"Anna" in shown.raw) == (paged, True)
