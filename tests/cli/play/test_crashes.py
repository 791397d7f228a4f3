"""Real processes that are killed, run out of disk or lose their output."""

import os
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from knobeln_events import Log, audit
from knobeln_events.verify.referee import move_behind
from tests.helpers import COMMAND, FOUR, SETTINGS, TWO, lines_of, moves_of, process

LOG = Path("game.jsonl")
PLAY = ["play", *SETTINGS[FOUR], "--log", str(LOG)]
HEAVY = r"\| +(nats|numpy|prompt_toolkit|rich|websockets)\b"
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def played_on():
    whole = audit(FOUR).history.lines
    with Log.open(LOG) as log:
        while not log.game.finished:
            log.play(move_behind(log.game, whole[len(log.history.lines)].event))
    return LOG.read_bytes()


@pytest.mark.parametrize("shown", [1, 40, 170])
def test_kill_9_loses_nothing_that_was_shown_and_leaves_no_lock(shown):
    with subprocess.Popen([*COMMAND, *PLAY], **PIPES) as game:
        game.stdin.write(moves_of(FOUR).rpartition("score")[0].encode())
        game.stdin.flush()
        output = [game.stdout.readline() for _ in range(shown)]
        game.kill()
        output += game.stdout.readlines()
    assert game.returncode == -signal.SIGKILL
    assert len(audit(LOG).history.lines) >= len(output)
    assert played_on() == FOUR.read_bytes()


@pytest.mark.parametrize("room", [100, 5000])
def test_a_full_disk_is_named_and_the_game_does_not_run_ahead(room):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    ran = process(
        *PLAY, moves=moves_of(FOUR), preexec_fn=limit, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    )
    assert (ran.returncode, "File too large" in ran.stderr.splitlines()[0]) == (2, True)
    if room == 100:
        assert not LOG.exists()
    else:
        assert ran.stdout.count("\n") <= len(lines_of(LOG))
        assert played_on() == FOUR.read_bytes()


@pytest.mark.parametrize("room", [1000, 1500])
def test_a_full_disk_does_not_cost_the_seal(knobeln, room):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    moves = "".join(f"roll\n{box}\n" * 2 for box in ("ones", "twos", "threes", "fours"))
    assert process("play", "A", "B", "--log", LOG, moves=moves, preexec_fn=limit).returncode == 2
    knobeln("resume", LOG, moves="resign")
    assert audit(LOG).history.sealed


def test_kill_9_does_not_cost_the_seal(knobeln):
    with subprocess.Popen([*COMMAND, "play", "A", "B", "--real-dice", "--log", LOG], **PIPES) as game:
        game.stdin.write(b"12345\nundo\n" * 2000)
        game.stdin.flush()
        for _ in range(20):
            game.stdout.readline()
        game.kill()
    knobeln("resume", LOG, moves="resign")
    assert audit(LOG).history.sealed


def test_a_second_writer_is_refused_and_a_vanished_log_is_rescued():
    with subprocess.Popen([*COMMAND, *PLAY], **PIPES) as game:
        game.stdout.readline()
        second = process("resume", LOG, moves="roll")
        assert (second.returncode, "in use" in second.stderr) == (2, True)
        assert process("verify", LOG).returncode == 0
        LOG.unlink()
        _, complaint = game.communicate(b"roll\n")
    assert (game.returncode, complaint.count(b"\n")) == (2, 1)
    assert lines_of(next(Path("home/games").iterdir())) == lines_of(FOUR)[:1]
    assert "knobeln resume soren-jurgen-李明-annemarie" in complaint.decode()


@pytest.mark.parametrize(
    "arguments",
    [
        ["replay", TWO],
        ["audit", TWO],
        ["verify", TWO],
        ["--help"],
        ["play", "-h"],
        ["--version"],
        ["completion", "zsh"],
        [],
    ],
    ids=lambda arguments: "".join(arguments[:1]),
)
def test_a_closed_pipe_is_quiet(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run([*COMMAND, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (0, b"")


def test_an_endless_line_is_refused():
    with Path("/dev/zero").open("rb") as endless:
        ran = subprocess.run([*COMMAND, *PLAY], stdin=endless, capture_output=True, timeout=60)
    assert (ran.returncode, b"64 KiB" in ran.stderr) == (2, True)


@pytest.mark.parametrize(
    "arguments",
    [["verify", TWO], ["replay", TWO], ["play", "A", "B"], ["stats", TWO], ["--help"]],
    ids=lambda a: a[0],
)
def test_a_plain_command_imports_nothing_heavy(arguments):
    ran = process(*arguments, moves="roll", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert (ran.returncode, "msgspec" in ran.stderr, re.search(HEAVY, ran.stderr)) == (0, True, None)
