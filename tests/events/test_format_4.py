"""Fresh dice and the seal, on logs from a separate implementation."""

import json
from hashlib import sha256

import pytest

from knobeln_events import Hold, Log, Roll, audit, decide, legal_moves, new_game
from knobeln_events.game.dice import canonical
from knobeln_events.game.new_game import amended
from knobeln_events.game.refusals import DrawNeeded
from knobeln_events.line import line_text
from knobeln_events.verify.audit import audit_bytes
from tests.helpers import DATA, LIVE, PAD, TWO, fields_of, key_of, lines_of, rechained

SEALED, OTHER, FORGED = (
    DATA / "sealed" / f"{name}.jsonl" for name in ("as-played", "other-ending", "forged-throw")
)
SEAL = fields_of(SEALED)[-1]["signatures"]


def kind(lines):
    fault = audit_bytes(b"".join(lines)).fault
    return fault and fault.kind


def test_the_samples():
    assert [(found.fault, found.history.sealed) for found in map(audit, (SEALED, OTHER, LIVE))] == [
        (None, True), (None, False), (None, False)
    ]  # fmt: skip
    assert audit(FORGED).fault.kind == "dice"


@pytest.mark.parametrize(
    ("log", "at", "signatures"),
    [
        (OTHER, -1, SEAL),
        (SEALED, -1, {}),
        (SEALED, -1, SEAL | {"Anna": SEAL["keeper"]}),
        (SEALED, -1, {"Anna": SEAL["keeper"]}),
        (SEALED, -1, {"keeper": key_of("Bo").sign(line_text(fields_of(SEALED)[-1]["hash"]))}),
        (SEALED, -2, SEAL),
        (PAD, -1, SEAL),
    ],
)
def test_any_signature_but_the_keepers_on_the_end_is_a_fault(log, at, signatures):
    lines = fields_of(log)
    lines[at]["signatures"] = signatures
    assert kind(json.dumps(line).encode() + b"\n" for line in lines) == "signature"


@pytest.mark.parametrize(
    ("log", "at", "change"),
    [
        (SEALED, 0, {"format": 3}),
        (SEALED, 0, {"id": None}),
        (SEALED, 0, {"club": "0" * 32}),
        (SEALED, 1, {"draw": None}),
        (SEALED, 1, {"draw": "A" * 32}),
        (SEALED, 2, {"draw": "0" * 32}),
        (TWO, 0, {"format": 4}),
        (TWO, 0, {"format": 4, "keeper": "0" * 64, "id": "0" * 64}),
        (TWO, 1, {"draw": "0" * 32}),
    ],
)
def test_a_field_out_of_place_is_unreadable(log, at, change):
    lines = [
        {key: value for key, value in line.items() if key != "hash"} for line in fields_of(log)[: at + 1]
    ]
    lines[at] = {key: value for key, value in (lines[at] | change).items() if value}
    assert kind(rechained(lines)) == "unreadable"


def test_a_draw_cannot_hide_on_a_line_that_was_hashed_without_it():
    start, throw = lines_of(TWO)[:2]
    assert kind([start, throw.replace(b',"hash"', b',"draw":"x","hash"')]) == "unreadable"


def test_a_second_draw_is_unreadable_though_the_hash_covers_both():
    start, throw = fields_of(SEALED)[:2]
    recorded, draw = throw.pop("hash"), f',"draw":"{throw["draw"]}"'.encode()
    twice = sha256(start["hash"].encode() + canonical(throw).replace(draw, draw * 2)).hexdigest()
    line = lines_of(SEALED)[1].replace(draw, draw.replace(b":", b": ") + draw)
    assert kind([lines_of(SEALED)[0], line.replace(recorded.encode(), twice.encode())]) == "unreadable"


def test_each_throw_is_drawn_as_it_is_made_whatever_the_move_brings():
    with Log.create("log", amended(new_game("AB"), dice_source="fresh", seed=None)) as log:
        assert (legal_moves(log.game), decide(log.game, Roll())) == ([Roll()], DrawNeeded())
        events = log.play(Roll(draw="1" * 32), Hold(()))
    assert len({events[0].draw, events[2].draw} - {"0" * 32, "1" * 32}) == 2
    assert audit("log").fault is None
