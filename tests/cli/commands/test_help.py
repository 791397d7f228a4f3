"""`--help`, and complaints about a command line."""

import sys

import click
import pytest

from knobeln_cli import main
from knobeln_cli.language import LANGUAGES
from tests.terminal import Terminal

WRONG = [
    "paly", "xyzzy", "play --jokres 1", "play --zzz", "replay", "report x",
    "play --jokers 9", "play --jokers",
    "play --pad=1", "replay x --until 0", "advise 11111 --upper x", "completion csh", "report x --out .",
    "rules extra", "verify x --claim Anna:chanse=9",
]  # fmt: skip


@pytest.mark.parametrize("language", LANGUAGES)
def test_help_and_complaints(knobeln, snapshot, language):
    told = [knobeln(*arguments, f"--lang={language}").out for arguments in (["--help"], ["play", "-h"])]
    for line in WRONG:
        ran = knobeln("--lang", language, *line.split())
        assert (ran.code, ran.out) == (2, "")
        told.append(f"$ {line}\n{ran.err}")
    assert "\n".join(told) == snapshot


def test_click_gets_to_expand_patterns_on_windows(monkeypatch):
    given = []
    monkeypatch.setattr(sys, "argv", ["knobeln", "verify", "*.jsonl"])
    monkeypatch.setattr(click.Group, "main", lambda group, arguments, **options: given.append(arguments))
    assert (main.run(), given) == (0, [None])


def test_the_bare_command_opens_the_menu_only_at_a_terminal(knobeln):
    assert knobeln().out == knobeln("--help").out
    with Terminal("home") as terminal:
        terminal.wait_for("How would you like to play?")
        terminal.press("\x03")
        assert (terminal.exit_code(), terminal.restored) == (130, True)
