import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import process


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("re", ["resume", "replay", "report", "review"]),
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
