"""The command, killed outright after its nth effect of one kind: python crashing.py KIND N ARGUMENT..."""

import os
import signal
import sys

from knobeln_cli.live.runner import Runner
from knobeln_cli.main import run

kind, left = sys.argv[1], int(sys.argv[2])
carry_out = Runner._carry_out


def carry_out_and_die(runner, effect):
    global left
    carry_out(runner, effect)
    subject = getattr(effect, "message", None) or getattr(getattr(effect, "line", None), "event", effect)
    left -= type(subject).__name__ == kind
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)


Runner._carry_out = carry_out_and_die
sys.exit(run(sys.argv[3:]))
