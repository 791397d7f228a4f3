"""The folder of saved games: where it is, the names in it, and finding one among many."""

import os
import sys
from pathlib import Path

import pytest
from platformdirs.unix import Unix

from knobeln_cli import userdata as saved_games
from knobeln_cli.userdata import data_folder
from tests.helpers import DATA, FORGED, FOUR, LIVE, ROOT, TWO, lines_of, process, written
from tests.terminal import Terminal


def save(home, **logs):
    """The first is the one played last."""
    (home / "games").mkdir(parents=True)
    for age, (name, lines) in enumerate(logs.items()):
        os.utime(written(home / "games" / f"{name}.jsonl", lines), (10**6 - age,) * 2)


@pytest.mark.parametrize(
    ("names", "saved_as"),
    [
        (["Иван", "Ольга"], "иван-ольга"),
        (["Łukasz", "Þór"], "lukasz-thor"),
        (["अनुराधा", "Jo Ann"], "अनुराधा-joann"),
        (["../..", "❤️"], "player-player"),
        (["Straße", "Zoë"], "strasse-zoe"),
    ],
)
def test_a_game_is_named_after_its_players(knobeln, names, saved_as):
    assert f"knobeln resume {saved_as}" in knobeln("play", *names).out.replace("'", "")
    assert knobeln("verify", saved_as).code == 0


def test_six_long_names_still_fit_a_file_name(knobeln):
    knobeln("play", "--pad", *(chr(0x20000 + seat) * 24 for seat in range(6)))
    (saved,) = Path("home/games").iterdir()
    written(saved, [saved.read_bytes(), b'{"type'])
    assert "fragment-1" in knobeln("resume").out


def test_a_tilde_in_the_home_is_the_users_folder(knobeln, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("KNOBELN_HOME", "~/kn")
    knobeln("play", "A", "B")
    assert (Path("user/kn/games/a-b.jsonl").exists(), Path("~").exists()) == (True, False)


@pytest.mark.parametrize("command", ["list", "resume", "stats"])
def test_a_file_in_the_homes_place_is_named(knobeln, home, command):
    home.write_text("")
    ran = knobeln(command)
    assert (ran.code, "home is not a folder" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("made", "used"), [([], "usual"), (["xdg"], "xdg"), (["usual"], "usual"), (["usual", "xdg"], "usual")]
)
def test_macos_keeps_the_folder_that_is_in_use(monkeypatch, tmp_path, made, used):
    folders = {"usual": tmp_path / "Library/Application Support/knobeln", "xdg": tmp_path / "xdg/knobeln"}
    for name in made:
        folders[name].mkdir(parents=True)
    monkeypatch.delenv("KNOBELN_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "xdg"))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert data_folder() == folders[used]


@pytest.mark.parametrize("xdg", ["", " ", "{}/xdg"])
def test_linux_has_the_folder_that_platformdirs_names(monkeypatch, tmp_path, xdg):
    monkeypatch.delenv("KNOBELN_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", xdg.format(tmp_path))
    monkeypatch.setattr(sys, "platform", "linux")
    assert data_folder() == Unix("knobeln").user_data_path


def test_a_verdict_on_a_sealed_game_loads_no_more_than_it_needs(monkeypatch, tmp_path):
    monkeypatch.delenv("KNOBELN_HOME")
    settings = {"XDG_DATA_HOME": str(tmp_path), "PYTHONPROFILEIMPORTTIME": "1"}
    ran = process("verify", ROOT / "replays" / "format-4" / "fresh-dice.jsonl", env=os.environ | settings)
    loaded = set(ran.stderr.split())
    assert (ran.returncode, "nacl" in loaded) == (0, True)
    unused = {f"knobeln_events.verify.{name}" for name in ("changes", "claims", "copies", "timeline")}
    assert not loaded & (unused | {"platformdirs"} if sys.platform == "linux" else unused)


def test_a_terminal_lists_the_latest_games_and_a_pipe_all(knobeln, home):
    save(home, **{f"game{number}": lines_of(TWO)[:1] for number in range(22)})
    assert (len(knobeln("list").out.splitlines()), len(knobeln("list", "--json").json)) == (23, 22)
    for options, last in ([], "Older games: 2."), (["--all"], "game21"):
        with Terminal(home, "list", *options) as terminal:
            assert terminal.exit_code() == 0
            assert terminal.text.splitlines()[-1].startswith(last)


def test_a_bare_resume_checks_no_finished_game(knobeln, home, monkeypatch):
    save(home, new=lines_of(FOUR), old=lines_of(TWO)[:9])
    read, audit = [], saved_games.audit
    monkeypatch.setattr(saved_games, "audit", lambda path: read.append(path.stem) or audit(path))
    assert ("knobeln resume old" in knobeln("resume").out, set(read)) == (True, {"old"})


@pytest.mark.parametrize(
    "others",
    [
        {"live": lines_of(LIVE)[:9]},
        {"resaved": [line.replace(b":", b": ", 1) for line in lines_of(TWO)]},
        {"went_on": lines_of(TWO), "faulty": lines_of(FORGED / "forged-points.jsonl")},
    ],
    ids=["no seat", "finished and saved anew", "went on in another file"],
)
def test_what_a_bare_resume_passes_over(knobeln, home, others):
    save(home, **others, mine=lines_of(FOUR)[:9])
    assert "knobeln resume mine" in knobeln("resume").out


@pytest.mark.parametrize("stale", [lines_of(TWO)[:9], lines_of(FORGED / "forged-points.jsonl")])
def test_a_bare_resume_leaves_the_stale_copy_of_a_finished_game_alone(knobeln, home, stale):
    save(home, conflict=stale, real=lines_of(TWO))
    assert "No saved game is unfinished" in knobeln("resume", moves="roll\n").err
    assert saved_games.last_played().stem == "real"


def test_a_stale_copy_is_known_in_utf_16_too(knobeln, home):
    save(home, conflict=[b"".join(lines_of(TWO)[:9]).decode().encode("utf-16")], real=lines_of(TWO))
    assert "No saved game is unfinished" in knobeln("resume").err


def test_a_stale_copy_that_is_asked_for_by_name_is_called_one(knobeln, home):
    save(home, conflict=lines_of(TWO)[:2], real=lines_of(TWO)[:9])
    assert knobeln("resume", "conflict").out.startswith("This is an old copy of the saved game real.")
    assert "old copy" not in knobeln("resume", "real").out


def test_a_bare_resume_takes_the_fullest_copy(knobeln, home):
    save(home, conflict=lines_of(TWO)[:2], real=lines_of(TWO)[:9], backup=lines_of(TWO)[:4])
    assert "knobeln resume real" in knobeln("resume").out


def test_a_copy_that_went_another_way_yields_to_the_finished_game(knobeln, home):
    save(home, conflict=lines_of(TWO)[:2])
    knobeln("resume", moves="yatzy\n")
    os.utime(written(home / "games" / "real.jsonl", lines_of(TWO)), (1, 1))
    assert "No saved game is unfinished" in knobeln("resume").err


def test_the_game_played_last_is_its_sealed_version(home):
    sealed, other = (lines_of(DATA / "sealed" / f"{name}.jsonl") for name in ("as-played", "other-ending"))
    save(home, other=other, sealed=sealed)
    assert saved_games.last_played().stem == "sealed"
