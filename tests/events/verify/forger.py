"""Forge logs as a careful cheat would: every hash fits, and every signature too, unless it is the target."""

import json
from functools import lru_cache

from knobeln_events.game.rules import SCANDINAVIAN
from knobeln_events.line import line_text, link
from tests.helpers import key_of

ODD_VALUES = [None, True, 1.0, -1, 7, 2**53, "", "a:b", "x\n", "x" * 25, "Nobody", [], {}, [0], "0" * 64]
ODD_VALUES += ["0" * 32]
FIELDS = [
    "player",
    "dice",
    "shares",
    "draw",
    "face",
    "to",
    "box",
    "points",
    "seed",
    "id",
    "totals",
    "winners",
]
BOXES = [box.value for box in SCANDINAVIAN.boxes]
HOUSES = [
    {},
    {"name": "Ours"},
    {"name": "a:b", "bonus": 1},
    {"jokers": 1},
    {"five_alike_is_full_house": False},
]
HOUSES += [
    {key: value} for key in ("bonus", "bonus_at", "extra") for value in (0, 35, 50, 106, 201, None, True)
]
HOUSES += [{"boxes": {}}, {"boxes": {"ones": 5}}] + [
    {"boxes": {box: points}}
    for box in ("one_pair", "yatzy")
    for points in (False, True, None, 0, 50, "matching", "50+all", "0+all", "all\n")
]


@lru_cache(4096)
def signature(name, line_hash):
    """Kept, since the forgeries of one game begin alike."""
    return key_of(name).sign(line_text(line_hash))


def resealed(lines):
    """Each line is signed again by the names in its `signatures`, with the helpers' keys."""
    previous, sealed = "", []
    for fields in lines:
        previous = link(previous, {key: fields[key] for key in fields.keys() - {"hash", "signatures"}})
        seal = {"hash": previous}
        if signers := fields.get("signatures"):
            seal["signatures"] = {name: signature(name, previous) for name in signers}
        sealed.append(json.dumps(fields | seal, separators=(",", ":"), ensure_ascii=False).encode() + b"\n")
    return sealed


def forged(lines, chance):
    """The start of a sound log, with one random change near its end. The change may be a legal one."""
    at = chance.choice([0, len(lines) - 1, *chance.choices(range(1, len(lines)), k=8)])
    names = [player["name"] for player in lines[0]["players"]]
    line = dict(lines[at])
    way = chance.choice(
        ["field", "field", "signers", "extra", "drop", "insert", "insert"] if at else ["start"]
    )
    if way == "start":
        line = _forged_start(line, chance)
    elif way == "field":
        key = chance.choice([*(sorted(line.keys() - {"type", "hash", "signatures", "format"}) * 6), *FIELDS])
        near = [other[key] for other in lines[max(at - 8, 0) : at + 8] if key in other]
        line[key] = chance.choice(chance.choice([near or names, near or names, ODD_VALUES]))
        if type(line[key]) is list and chance.random() < 0.4:
            line[key] = chance.choice([line[key][1:], line[key][::-1], line[key] * 2, (line[key] * 5)[:5]])
    elif way == "extra":
        at = chance.choice([at for at, line in enumerate(lines) if line["type"] == "scored"] or [at])
        line = {key: value for key, value in lines[at].items() if key != "extra"}
        line |= chance.choice([{}, {"extra": 0}, {"extra": 50}, {"extra": 100}])
    elif way == "signers":
        signers = chance.sample([*names, "keeper"], chance.randint(0, min(len(names), 4)))
        line["signatures"] = dict.fromkeys(chance.choice([signers, signers, ["keeper"]]))
    elif way == "insert":
        line = _invented(chance.choice([line.get("player", names[0])] * 3 + names), lines, chance)
    changed = {"drop": [], "insert": [line, lines[at]]}.get(way, [line])
    return resealed([*lines[:at], *changed, *lines[at + 1 : at + 5]])


def _forged_start(start, chance):
    first, *others = start["players"]
    more = [first | {"name": name} for name in "VWXYZ"]
    key = chance.choice(["started_at", "jokers", "dice_source", "seed", "players"])
    day = chance.choice(["2024-02-29", "2024-02-29", "2100-02-29", "0000-01-01", "2026-1-1"])
    changes = [
        {key: chance.choice(ODD_VALUES)},
        {"started_at": f"{day}T{chance.choice(['23:59:59', '24:00:00', '23:59:60'])}Z"},
        {"dice_source": chance.choice(["fresh", "seed", "table", "shared", "pad"])},
        {"format": chance.choice([0, True, 1.0, "1", 1, 2, 3, 4])},
        {"players": [first, *others, *more[: chance.randint(1, 5)]]},
        {"players": [first | {chance.choice(["name", "bot", "key"]): chance.choice(ODD_VALUES)}, *others]},
        {"players": [first | {"bot": "expert"}, *others]},
        {"players": [first, first]},
        {"id": "0" * 64},
        {"format": 4, "id": "0" * 64, "keeper": key_of("Someone else").public},
        {"format": chance.choice([start["format"], 4]), "club": "0" * chance.choice([32, 64])},
        {"format": chance.choice([start["format"], 3]), "rules": chance.choice(["german", "knobeln", None])},
        {"format": chance.choice([start["format"], 3]), "copied": chance.choice([True, False, 1])},
        {"jokers": chance.randint(0, 4)},
        *({"format": 4, "house": start.get("house", {}) | house} for house in chance.sample(HOUSES, 5)),
    ]
    return start | chance.choice(changes)


def _invented(player, lines, chance):
    dice, box = sorted(chance.choices(range(1, 7), k=5)), chance.choice(BOXES)
    points = chance.choice([0, 5, 12, 25, 30])
    names = [seat["name"] for seat in lines[0]["players"]]
    format_1 = [
        {"type": "rolled", "dice": dice},
        {"type": "rolled", "dice": dice, "draw": "1" * 32},
        {"type": "held", "dice": dice[: chance.randint(0, 2)]},
        {"type": "joker_used", "face": chance.choice(dice), "to": chance.choice(dice)},
        {"type": "scored", "box": box, "points": points},
        {"type": "taken_back"},
    ]
    format_2 = [
        {"type": "resigned", "format": 2},
        {"type": "resigned", "format": chance.choice([1, 2, 2])},
        {"type": "dice_noted", "dice": dice},
        {"type": "joker_noted"},
        {"type": "corrected", "box": box, "points": points},
        {"type": "corrected", "box": box, "points": points, "to": chance.choice(BOXES)},
        {"type": "renamed", "to": chance.choice([*names, "New"])},
    ]
    other = chance.choice([*names, "New"])
    format_3 = [
        {"type": "joker_noted"},
        {"type": "written", "box": box, "points": points},
        {"type": "cleared", "box": box},
        {"type": "moved", "box": box, "points": points, "to_player": other, "to": chance.choice(BOXES)},
        {"type": "extra_corrected", "extra": chance.choice([0, 50, 100, 300])},
        {"type": "swapped", "other": other},
    ]
    if chance.random() < 0.05:
        return {"type": "reopened", "format": 3}
    if chance.random() < 0.1:
        return dict(chance.choice([lines[-1], chance.choice(lines[1:])]))
    line = chance.choice([*format_1, *format_2, *(line | {"format": 3} for line in format_3)]) | {
        "player": player
    }
    unsigned = lines[0]["dice_source"] != "shared" or line["type"] in ("rolled", "taken_back")
    return line if unsigned else line | {"signatures": {player: None}}
