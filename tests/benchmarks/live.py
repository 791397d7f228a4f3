"""A live game on loopback, and its verification."""

import os
import subprocess

from nacl.bindings import crypto_sign_open

from knobeln_events import Card, audit

from .measure import KNOBELN, knobeln, medians, ratio

NAMES = ["Anna", "Bo", "Cleo", "Dan"]
TURNS = [f"roll\nroll\nroll\nscore {box}\n" for box in Card(0).open_boxes]


def rows(folder):
    script = write_script(folder)
    local = knobeln("play", *NAMES, moves="".join(turn * len(NAMES) for turn in TURNS))
    yield ratio(
        "a live game of four, to a local one", *medians(9, lambda: live_game(folder, script), local), 8
    )

    log = next((folder / "Anna" / "games").iterdir())
    verify, start_up, checks = medians(
        31, knobeln("verify", log), knobeln("verify", "--help"), signature_checks(log)
    )
    yield ratio("`verify` of its log, to start-up plus the signature checks", verify, start_up + checks, 1.5)


def write_script(folder):
    script = folder / "moves"
    script.write_text("".join(TURNS))
    return script


def live_game(folder, script, club=None):
    def start(name, *arguments):
        arguments += ("--club", club.card(name)) if club else ()
        with script.open() as moves:
            environment = os.environ | {"KNOBELN_HOME": str(folder / name)}
            return subprocess.Popen(
                [KNOBELN, *arguments, name], stdin=moves, stdout=subprocess.PIPE, env=environment
            )

    players = [start(NAMES[0], "host", "--seats", "4", *(() if club else ("--port", "0")))]
    invite = players[0].stdout.readline().split()[-1].decode()
    players += [start(name, "join", invite) for name in NAMES[1:]]
    for player in players:
        player.communicate()
        assert player.returncode == 0


def signature_checks(log):
    history = audit(log).history
    assert history.game.finished
    keys = {player.name: bytes.fromhex(player.key) for player in history.game.start.players}
    checks = [
        (bytes.fromhex(signature) + f"knobeln {line.hash}".encode(), keys[name])
        for line in history.lines
        for name, signature in (line.signatures or {}).items()
    ]
    return lambda: [crypto_sign_open(*check) for check in checks]
