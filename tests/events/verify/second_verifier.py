"""A verifier that follows docs/log-format.md and docs/rules.md, and imports nothing from Knobeln.

If a change to the format needs a change here that those pages do not describe, the pages are incomplete.
"""

import json
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from hashlib import sha256
from itertools import combinations_with_replacement

from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"]
LOWER = ["three_of_a_kind", "four_of_a_kind", "full_house", "small_straight", "large_straight", "yatzy"]
BOXES = [*UPPER, *LOWER, "chance"]
EXCLUDED = "\0-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\\ud800-\\udfff"


class Fails(Exception):
    """Its argument is the fault's kind."""


def need(condition, kind):
    if not condition:
        raise Fails(kind)


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def score(box, dice):
    if box in UPPER:
        return sum(face for face in dice if face == UPPER.index(box) + 1)
    alike, shown = sorted(Counter(dice).values()), "".join(map(str, sorted(set(dice))))
    fits, points = {
        "three_of_a_kind": (alike[-1] >= 3, sum(dice)),
        "four_of_a_kind": (alike[-1] >= 4, sum(dice)),
        "full_house": (alike == [2, 3], 25),
        "small_straight": (re.search("1234|2345|3456", shown), 30),
        "large_straight": (shown in ("12345", "23456"), 40),
        "yatzy": (alike == [5], 50),
        "chance": (True, sum(dice)),
    }[box]
    return points if fits else 0


def total(card):
    return sum(card.values()) + (35 if sum(card.get(box, 0) for box in UPPER) >= 63 else 0)


@cache
def possible(box):
    return {score(box, dice) for dice in combinations_with_replacement(range(1, 7), 5)}


# Events: each of these gives a test for one value.


def number(low, high):
    return lambda value: type(value) is int and low <= value <= high


def text(pattern):
    return lambda value: type(value) is str and re.fullmatch(pattern, value)


def listed(test, fewest, most):
    return lambda value: type(value) is list and fewest <= len(value) <= most and all(map(test, value))


def faces(fewest, most):
    return lambda value: listed(FACE, fewest, most)(value) and value == sorted(value)


def fits(value, required, optional):
    tests = required | optional
    keys_fit = type(value) is dict and set(required) <= set(value) <= set(tests)
    return keys_fit and all(tests[key](value[key]) for key in value)


def is_time(value):
    try:
        return datetime.strptime(value, "%Y-%m-%dT%H:%M:%SZ").isoformat() + "Z" == value
    except (TypeError, ValueError):
        return False


def are_signatures(value):
    return type(value) is dict and listed(NAME, 0, 4)([*value]) and all(map(SIGNATURE, value.values()))


NAME, HEX, SIGNATURE = text(f"[^{EXCLUDED}:=]{{1,24}}"), text("[0-9a-f]{64}"), text("[0-9a-f]{128}")
FACE, POINTS, BOX = number(1, 6), number(0, 2**53 - 1), text("|".join(BOXES))


@cache
def shapes(source):
    """For each type, its required and its optional fields."""
    pad, live = source == "pad", source == "shared"
    most, format = (6, 2) if pad else (4, 1)
    seat = {"name": NAME} | ({"key": HEX, "anchor": HEX} if live else {})
    bot = {} if pad else {"bot": text("[a-z0-9_-]{1,24}")}
    start = {
        "format": number(format, format),
        "started_at": is_time,
        "players": listed(lambda player: fits(player, seat, bot), 2, most),
        "jokers": number(0, 3),
        "dice_source": text("seed|table|shared|pad"),
    } | {"seed": {"seed": text(f"[^{EXCLUDED}]{{1,200}}")}, "pad": {"id": HEX}}.get(source, {})
    who = {"player": NAME}
    anywhere = {
        "game_started": (start, {}),
        "rolled": (who | {"dice": faces(5, 5)} | ({"shares": listed(HEX, 2, 4)} if live else {}), {}),
        "held": (who | {"dice": faces(0, 4)}, {}),
        "joker_used": (who | {"face": FACE, "to": FACE}, {}),
        "scored": (who | {"box": BOX, "points": POINTS}, {}),
        "resigned": (who | {"format": number(2, 2)}, {}),
        "taken_back": (who, {}),
        "game_ended": ({"totals": listed(POINTS, 2, most), "winners": listed(NAME, 0, most)}, {}),
    }
    on_a_pad = {
        "dice_noted": (who | {"dice": faces(5, 5)}, {}),
        "joker_noted": (who, {}),
        "corrected": (who | {"box": BOX, "points": POINTS}, {"to": BOX}),
        "renamed": (who | {"to": NAME}, {}),
    }
    return anywhere | on_a_pad if pad else anywhere


def without_repeats(pairs):
    need(len(dict(pairs)) == len(pairs), "unreadable")
    return dict(pairs)


def read(written, start):
    try:
        line = json.loads(written.decode(), object_pairs_hook=without_repeats)
        required, optional = shapes((start or line)["dice_source"])[line["type"]]
    except (ValueError, KeyError, TypeError):
        raise Fails("unreadable") from None
    sealed = required | {"type": bool, "hash": HEX}
    need(fits(line, sealed, optional | {"signatures": are_signatures}), "unreadable")
    for key in "name", "key":
        values = [player[key] for player in line.get("players", ()) if key in player]
        need(len(set(values)) == len(values), "unreadable")
    return line


# The game


@dataclass
class State:
    names: list
    cards: list  # of dicts from box to points
    jokers: list
    links: list  # each seat's previous share
    line: dict  # that led here
    resigned: list = field(default_factory=list)
    round: int = 1
    seat: int = 0
    throws: int = 0
    dice: list | None = None
    held: list | None = None  # while it awaits its throw
    had_joker: bool = False
    skips: int = 0

    def after(self, line):
        copies = {name: list(getattr(self, name)) for name in ("names", "jokers", "links", "resigned")}
        return replace(self, line=line, cards=[dict(card) for card in self.cards], **copies)

    def staying(self):
        return [seat for seat in range(len(self.names)) if seat not in self.resigned]

    def over(self):
        return self.round > 13 or len(self.staying()) == 1

    def totals(self):
        return list(map(total, self.cards))

    def winners(self):
        best = max(self.totals()[seat] for seat in self.staying())
        return [self.names[seat] for seat in self.staying() if self.totals()[seat] == best]

    def spend_joker(self):
        need(self.jokers[self.seat] and not self.had_joker, "rule")
        self.jokers[self.seat] -= 1
        self.had_joker = True

    def end_turn(self):
        later = [seat for seat in self.staying() if seat > self.seat]
        self.seat, self.round = (later[0], self.round) if later else (self.staying()[0], self.round + 1)
        self.throws, self.dice, self.had_joker = 0, None, False


def among(some, dice):
    return not Counter(some) - Counter(dice)


def check_signatures(start, state, line):
    signers = []
    if start["dice_source"] == "shared" and line["type"] in ("game_started", "game_ended"):
        signers = [state.names[seat] for seat in state.staying()]
    elif start["dice_source"] == "shared" and line["type"] in ("held", "joker_used", "scored", "resigned"):
        signers = [line["player"]]
    need(("signatures" in line) == bool(signers), "signature")
    need(set(line.get("signatures", ())) == set(signers) <= set(state.names), "signature")
    for name in signers:
        key = VerifyKey(bytes.fromhex(start["players"][state.names.index(name)]["key"]))
        try:
            key.verify(f"knobeln {line['hash']}".encode(), bytes.fromhex(line["signatures"][name]))
        except BadSignatureError:
            raise Fails("signature") from None


def check_throw(start, state, line):
    if "shares" in line:
        need(len(line["shares"]) == len(state.staying()), "dice")
        for seat, share in zip(state.staying(), line["shares"], strict=True):
            hashed = bytes.fromhex(share)
            for _ in range(1 + state.skips):
                hashed = sha256(hashed).digest()
            need(hashed.hex() == state.links[seat], "dice")
            state.links[seat] = share
    if material := line.get("shares", start.get("seed")):
        digest = sha256(canonical(["knobeln dice", material, state.seat + 1, state.round, state.throws + 1]))
        n, held = int(digest.hexdigest(), 16), state.held or []
        need(sorted(held + [n // 6**k % 6 + 1 for k in range(5 - len(held))]) == line["dice"], "dice")


def play_with_throws(start, state, line):
    due = state.throws == 0 or state.held is not None
    match line["type"]:
        case "rolled":
            need(due and among(state.held, line["dice"]), "rule")
            check_throw(start, state, line)
            state.throws, state.dice, state.held, state.skips = state.throws + 1, line["dice"], None, 0
        case "held":
            need(not due and state.throws < 3 and among(line["dice"], state.dice), "rule")
            state.held = line["dice"]
        case "joker_used":
            need(state.throws == 3 and line["face"] in state.dice and line["face"] != line["to"], "rule")
            state.spend_joker()
            state.dice = [*state.dice, line["to"]]
            state.dice.remove(line["face"])
        case "scored":
            need(not due, "rule")
            fill(state, line["box"], line["points"])
        case _:
            raise Fails("rule")


def play_on_a_pad(start, state, line):
    match line["type"]:
        case "dice_noted":
            state.dice = line["dice"]
        case "joker_noted":
            state.spend_joker()
        case "scored":
            fill(state, line["box"], line["points"])
        case "corrected":
            card, box = state.cards[state.names.index(line["player"])], line.get("to", line["box"])
            need(line["box"] in card, "rule")
            need(box not in card if "to" in line else card[box] != line["points"], "rule")
            need(line["points"] in possible(box), "points")
            del card[line["box"]]
            card[box] = line["points"]
        case "renamed":
            seat = state.names.index(line["player"])
            reserved = [player["name"] for other, player in enumerate(start["players"]) if other != seat]
            need(line["to"] not in state.names + reserved, "rule")
            state.names[seat] = line["to"]
        case _:
            raise Fails("rule")


def fill(state, box, points):
    need(box not in state.cards[state.seat], "rule")
    need(points == score(box, state.dice) if state.dice else points in possible(box), "points")
    state.cards[state.seat][box] = points
    state.end_turn()


def play(start, states, line):
    """`states` holds the game after each event that is not cancelled."""
    source, kind, latest = start["dice_source"], line["type"], states[-1]
    fixes = ("corrected", "renamed", "taken_back") if source == "pad" else ()
    need(latest.line["type"] != "game_ended", "rule")
    need(kind in fixes or latest.over() == (kind == "game_ended"), "rule")
    if kind == "taken_back":
        need(len(states) > 1 and source != "shared" and line["player"] == latest.line["player"], "rule")
        need(source != "seed" or latest.line["type"] in ("scored", "joker_used", "resigned"), "rule")
        states.pop()
        return
    state = latest.after(line)
    if kind == "game_ended":
        need((line["totals"], line["winners"]) == (state.totals(), state.winners()), "points")
    else:
        need(line.get("player") in (state.names if kind in fixes else [state.names[state.seat]]), "rule")
        if kind == "resigned":
            need(state.held is None, "rule")
            state.skips += state.throws == 0
            state.resigned.append(state.seat)
            state.end_turn()
        else:
            (play_on_a_pad if source == "pad" else play_with_throws)(start, state, line)
    states.append(state)


def opening(start):
    players = start["players"]
    names, anchors = [player["name"] for player in players], [player.get("anchor") for player in players]
    return State(names, [{} for _ in players], [start["jokers"]] * len(players), anchors, start)


def verify(lines):
    """The fault's line and kind or None, and the totals and last hash of the sound part or None."""
    start, states, previous, sound = None, [], "", None
    for line_number, written in enumerate(lines, 1):
        try:
            line = read(written, start)
            content = {key: value for key, value in line.items() if key not in ("hash", "signatures")}
            need(sha256(previous.encode() + canonical(content)).hexdigest() == line["hash"], "hash")
            start, states = start or line, states or [opening(line)]
            check_signatures(start, states[-1], line)
            if line is not start:
                play(start, states, line)
        except Fails as failure:
            return (line_number, *failure.args), sound
        previous = line["hash"]
        sound = states[-1].totals(), previous
    return None, sound
