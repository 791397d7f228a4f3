"""The format's page is complete: a verifier that follows it agrees with Knobeln."""

import json
import os
import random
from functools import partial

import pytest

from knobeln_events import audit
from knobeln_events.game.rules import RULES
from tests.events.game.test_house import ODD_RULES
from tests.helpers import DATA, FORGED, ROOT, lines_of, random_game, random_live_game, random_pad, written

from .forger import HOUSES, forged, resealed
from .second_verifier import verify

SAMPLES = sorted([*(ROOT / "replays").rglob("*.jsonl"), *FORGED.glob("*.jsonl"), *DATA.glob("sealed/*")])
ALL_RULES = [*RULES, *ODD_RULES]
GAMES = int(os.environ.get("FUZZ", 200)) // 20


def verdict(path):
    found = audit(path)
    sound = found.history and (list(found.history.game.totals), found.history.lines[-1].hash)
    return found.fault and (found.fault.line, found.fault.kind), sound


@pytest.mark.parametrize("log", SAMPLES, ids=lambda log: log.stem)
def test_they_agree_on_the_sample_logs(log):
    fault, _ = theirs = verify(lines_of(log))
    assert theirs == verdict(log)
    assert bool(fault) == ("forged" in str(log.relative_to(ROOT)))


@pytest.mark.parametrize(
    "make",
    [
        random_game,
        partial(random_game, sealed=True),
        random_pad,
        partial(random_pad, free=True, sealed=True),
        random_live_game,
    ],
    ids=["local", "sealed", "pad", "free pad", "live"],
)
def test_they_agree_on_random_games_and_their_forgeries(tmp_path, make):
    kinds = set()
    for number in range(GAMES):
        history, _ = make(number, resign=number % 3 > 0, rules=ALL_RULES[number % 8])
        sound = [line.encode() + b"\n" for line in history.lines]
        assert verify(sound) == (None, (list(history.game.totals), history.lines[-1].hash))
        chance, fields = random.Random(number), list(map(json.loads, sound))
        for _ in range(20):
            lines = forged(fields, chance)
            fault, _ = theirs = verify(lines)
            assert theirs == verdict(written(tmp_path / "log", lines)), (number, lines[-6:])
            kinds.add(fault and fault[1])
    assert kinds >= {"unreadable", "signature", "rule", "points"}


@pytest.mark.parametrize("base", ["german", "scandinavian"])
def test_they_agree_on_which_house_rules_a_first_line_may_have(tmp_path, base):
    start, sound = json.loads(lines_of(ROOT / "replays" / "format-4" / "house-oma.jsonl")[0]), 0
    for house in HOUSES:
        lines = resealed([start | {"rules": base, "house": house}])
        fault, _ = theirs = verify(lines)
        assert theirs == verdict(written(tmp_path / "log", lines)), house
        sound += not fault
    assert sound == {"german": 12, "scandinavian": 10}[base]
