import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import process


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("re", ["resume", "replay", "report", "review", "retry"]),
        ("play --bot e", ["expert"]),
        ("verify an", ["anna-bo"]),
        ("resume ", ["anna-bo", "cleo-dan"]),
    ],
)
def test_bash_completes_commands_levels_and_saved_games(knobeln, typed, offered):
    if not shutil.which("bash"):
        pytest.skip("no bash is installed")
    knobeln("play", "Anna", "Bo")
    knobeln("play", "Cleo", "Dan")
    words = ["knobeln", *typed.split(" ")]
    script = f"""{process("completion", "bash").stdout}
        COMP_WORDS=("$@") COMP_CWORD={len(words) - 1}
        _knobeln_completion "$0"
        echo "${{COMPREPLY[@]}}"
    """
    command = Path(sys.executable).with_name("knobeln")
    assert subprocess.check_output(["bash", "-c", script, command, *words], text=True).split() == offered


def shell(name, *arguments):
    if not shutil.which(name):
        pytest.skip(f"no {name} is installed")
    folders = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": folders, "HOME": str(Path.cwd())}
    return subprocess.run([name, *arguments], capture_output=True, text=True, env=environment)


def test_zsh_needs_no_earlier_set_up():
    ran = shell("zsh", "-fc", 'eval "$(knobeln completion zsh)"; echo $_comps[knobeln]')
    assert (ran.stdout, ran.stderr) == ("_knobeln_completion\n", "")


def test_fish_completes():
    ran = shell("fish", "--no-config", "-c", 'knobeln completion fish | source; complete -C "knobeln ver"')
    assert (ran.stdout.split()[0], ran.stderr) == ("verify", "")
