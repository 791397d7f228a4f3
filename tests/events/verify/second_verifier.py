"""A verifier that follows docs/internals/log-format.md and docs/rules.md, and imports nothing from Knobeln.

If a change to the format needs a change here that those pages do not describe, the pages are incomplete.
"""

import json
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache, lru_cache
from hashlib import sha256
from itertools import combinations_with_replacement

from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"]
ALIKE = ["one_pair", "two_pairs", "three_of_a_kind", "four_of_a_kind"]
WILD = ["full_house", "small_straight", "large_straight"]
LOWER = [*ALIKE, *WILD, "yatzy", "chance"]
ANY_SEAT = ["corrected", "renamed", "written", "cleared", "moved", "extra_corrected", "swapped"]
EXCLUDED = "\0-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\\ud800-\\udfff"


class Fails(Exception):
    """Its argument is the fault's kind."""


def need(condition, kind):
    if not condition:
        raise Fails(kind)


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


@dataclass(frozen=True)
class Rules:
    base: str | None
    bonus: int
    extra: int
    boxes: tuple  # of each lower box and its points
    bonus_at: int = 63
    five_alike_is_full_house: bool = False
    four_alike_is_two_pairs: bool = False


def rules_of(start):
    base, house = start.get("rules"), start.get("house", {})
    lower = dict(zip(LOWER, [False, False, "all", "all", 25, 30, 40, 50, "all"], strict=True))
    if base == "scandinavian":
        lower = dict(zip(LOWER, [*["matching"] * 4, "all", 15, 20, 50, "all"], strict=True))
    usual = Rules(
        base, 50 if base == "scandinavian" else 35, {"american": 100, "german": 50}.get(base, 0), ()
    )
    if "house" in start:
        need(fits(house, {}, HOUSE) and house.keys() - {"name"} and house.get("boxes") != {}, "unreadable")
    changes = {key: house[key] for key in house.keys() - {"name", "boxes"}}
    scores = house.get("boxes", {})
    need(all(value != getattr(usual, key) for key, value in changes.items()), "unreadable")
    need(all(points != lower[box] for box, points in scores.items()), "unreadable")
    need(scores.get("yatzy") is not False if usual.extra else "extra" not in house, "unreadable")
    return replace(usual, boxes=tuple(each for each in (lower | scores).items() if each[1]), **changes)


def boxes(rules):
    return [*UPPER, *dict(rules.boxes)]


def plain_score(rules, box, dice, wild=False):
    if box in UPPER:
        return sum(face for face in dice if face == UPPER.index(box) + 1)
    alike, shown = sorted(Counter(dice).values()), "".join(map(str, sorted(set(dice))))
    pairs, middle = [face for face in set(dice) if dice.count(face) > 1], sorted(dice)[2]
    if rules.four_alike_is_two_pairs and alike[-1] >= 4:
        pairs *= 2
    small, large = (
        ("^12345$", "^23456$") if rules.base == "scandinavian" else ("1234|2345|3456", "12345|23456")
    )
    shows, matching = {
        "one_pair": (pairs, 2 * max([0, *pairs])),
        "two_pairs": (len(pairs) == 2, 2 * sum(pairs)),
        "three_of_a_kind": (alike[-1] >= 3, 3 * middle),
        "four_of_a_kind": (alike[-1] >= 4, 4 * middle),
        "full_house": (alike == [2, 3] or (alike == [5] and rules.five_alike_is_full_house), None),
        "small_straight": (re.search(small, shown), None),
        "large_straight": (re.search(large, shown), None),
        "yatzy": (alike == [5], None),
        "chance": (True, None),
    }[box]
    parts = str(dict(rules.boxes)[box]).split("+")
    named = {"all": sum(dice), "matching": matching}
    return sum(named.get(part) or int(part) for part in parts) if shows or wild else 0


def may_be_wild(rules, box, dice):
    return rules.base in ("american", "german") and box in WILD and len(set(dice)) == 1


def score(rules, card, box, dice):
    """The points, and the extra points or None."""
    further, own = len(set(dice)) == 1 and "yatzy" in card, UPPER[dice[0] - 1]
    points = plain_score(rules, box, dice, further and own in card and may_be_wild(rules, box, dice))
    earns = further and card["yatzy"] and (rules.base == "american" or box == own)
    return points, (earns and rules.extra) or None


def extra_fits(rules, card, extra):
    earned = {
        (box, more)
        for box in card.keys() - {"yatzy"}
        for dice in ([face] * 5 for face in range(1, 7))
        for points, more in [score(rules, card, box, dice)]
        if more and card[box] in (points, plain_score(rules, box, dice))
    }
    return extra == 0 or any(extra in range(0, each * len(earned) + 1, each) for _, each in earned)


def total(rules, card):
    return sum(card.values()) + rules.bonus * (sum(card.get(box, 0) for box in UPPER) >= rules.bonus_at)


@cache
def possible(rules, box):
    rolls = combinations_with_replacement(range(1, 7), 5)
    return {plain_score(rules, box, d, wild) for d in rolls for wild in (False, may_be_wild(rules, box, d))}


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
HEX_32 = text("[0-9a-f]{32}")
FACE, POINTS = number(1, 6), number(0, 2**53 - 1)


def box_points(box):
    words = ["all", *(f"{n}+all" for n in range(1, 201)), *["matching"] * (box in ALIKE)]
    return lambda value: value is False or number(1, 200)(value) or value in words


BOXES = {box: box_points(box) for box in LOWER}
HOUSE = {"name": NAME, "bonus": number(0, 200), "bonus_at": number(1, 105), "extra": number(0, 200)}
HOUSE |= dict.fromkeys(["five_alike_is_full_house", "four_alike_is_two_pairs"], lambda value: value is True)
HOUSE |= {"boxes": lambda value: fits(value, {}, BOXES)}


@cache
def shapes(source, rules, copied, kept, at_club, house):
    """For each type, its required and its optional fields."""
    pad, live = source == "pad", source == "shared"
    most, box = 6 if pad else 4, text("|".join(boxes(rules)))
    format = (
        4 if kept or at_club or house or source == "fresh" else 3 if rules.base or copied else 2 if pad else 1
    )
    settings = {"rules": text("american|german|scandinavian"), "house": bool}
    settings |= {"copied": lambda v: v is True} if pad else {}
    seat = {"name": NAME} | ({"key": HEX, "anchor": HEX} if live else {})
    bot = {} if pad else {"bot": text("[a-z0-9_-]{1,24}")}
    start = {
        "format": number(format, format),
        "started_at": is_time,
        "players": listed(lambda player: fits(player, seat, bot), 2, most),
        "jokers": number(0, 3),
        "dice_source": text("fresh|seed|table|shared|pad"),
    }
    start |= {"seed": text(f"[^{EXCLUDED}]{{1,200}}")} if source == "seed" else {}
    start |= {"id": HEX} if kept or source in ("fresh", "pad") else {}
    settings |= {"club": HEX_32} if live else {} if source == "seed" else {"keeper": HEX}
    material = {"shared": {"shares": listed(HEX, 2, 4)}, "fresh": {"draw": HEX_32}}.get(source, {})
    who, entry, new = {"player": NAME}, {"box": box, "points": POINTS}, {"format": number(3, 3)}
    anywhere = {
        "game_started": (start, settings),
        "rolled": (who | {"dice": faces(5, 5)} | material, {}),
        "held": (who | {"dice": faces(0, 4)}, {}),
        "joker_used": (who | {"face": FACE, "to": FACE}, {}),
        "scored": (who | entry, {"extra": POINTS} if rules.base else {}),
        "resigned": (who | {"format": number(2, 2)}, {}),
        "taken_back": (who, {}),
        "game_ended": ({"totals": listed(POINTS, 2, most), "winners": listed(NAME, 0, most)}, {}),
    }
    on_a_pad = {
        "dice_noted": (who | {"dice": faces(5, 5)}, {}),
        "joker_noted": (who, new),
        "corrected": (who | entry, {"to": box}),
        "renamed": (who | {"to": NAME}, {}),
        "written": (new | who | entry, {}),
        "cleared": (new | who | {"box": box}, {}),
        "moved": (new | who | entry | {"to_player": NAME, "to": box}, {}),
        "extra_corrected": (new | who | {"extra": POINTS}, {}),
        "swapped": (new | who | {"other": NAME}, {}),
        "reopened": (new, {}),
    }
    return anywhere | on_a_pad if pad else anywhere


def without_repeats(pairs):
    need(len(dict(pairs)) == len(pairs), "unreadable")
    return dict(pairs)


@lru_cache(4096)  # the forgeries of one game begin alike
def read(written, first_line):
    start = first_line and read(first_line, None)
    try:
        line = json.loads(written.decode(), object_pairs_hook=without_repeats)
        first = start or line
        has = (key in first for key in ("copied", "keeper", "club", "house"))
        required, optional = shapes(first["dice_source"], rules_of(first), *has)[line["type"]]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise Fails("unreadable") from None
    sealed = required | {"type": bool, "hash": HEX}
    need(fits(line, sealed, optional | {"signatures": are_signatures}), "unreadable")
    rules_of(line)
    for key in "name", "key":
        values = [player[key] for player in line.get("players", ()) if key in player]
        need(len(set(values)) == len(values), "unreadable")
    return line


# The game


@dataclass
class State:
    rules: Rules
    names: list
    cards: list  # of dicts from box to points
    extras: list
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
        copies = {
            name: list(getattr(self, name)) for name in ("names", "extras", "jokers", "links", "resigned")
        }
        return replace(self, line=line, cards=[dict(card) for card in self.cards], **copies)

    def staying(self):
        return [seat for seat in range(len(self.names)) if seat not in self.resigned]

    def over(self):
        return self.round > len(boxes(self.rules)) or len(self.staying()) == 1

    def totals(self):
        return [total(self.rules, card) + extra for card, extra in zip(self.cards, self.extras, strict=True)]

    def winners(self):
        best = max(self.totals()[seat] for seat in self.staying())
        return [self.names[seat] for seat in self.staying() if self.totals()[seat] == best]

    def spend_joker(self):
        need(self.jokers[self.seat] and not self.had_joker, "rule")
        self.jokers[self.seat] -= 1
        self.had_joker = True

    def end_turn(self):
        self.find_mover()
        self.throws, self.dice, self.had_joker = 0, None, False

    def find_mover(self):
        self.round, self.seat = min((len(self.cards[seat]) + 1, seat) for seat in self.staying())


def among(some, dice):
    return not Counter(some) - Counter(dice)


def check_signatures(start, state, line):
    signers = []
    if start["dice_source"] == "shared" and line["type"] in ("game_started", "game_ended"):
        signers = [state.names[seat] for seat in state.staying()]
    elif start["dice_source"] == "shared" and line["type"] in ("held", "joker_used", "scored", "resigned"):
        signers = [line["player"]]
    keys = {player["name"]: player.get("key") for player in start["players"]}
    if "keeper" in start and line["type"] == "game_ended" and "signatures" in line:
        signers, keys = ["keeper"], {"keeper": start["keeper"]}
    need(("signatures" in line) == bool(signers), "signature")
    need(set(line.get("signatures", ())) == set(signers) <= set(keys), "signature")
    for name in signers:
        check_signature(keys[name], line["hash"], line["signatures"][name])


@lru_cache(4096)
def check_signature(key, line_hash, signature):
    try:
        VerifyKey(bytes.fromhex(key)).verify(f"knobeln {line_hash}".encode(), bytes.fromhex(signature))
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
    if material := line.get("shares") or line.get("draw") or start.get("seed"):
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
            fill(state, line)
        case _:
            raise Fails("rule")


def play_on_a_pad(start, state, line):
    match line["type"]:
        case "dice_noted":
            state.dice = line["dice"]
        case "joker_noted":
            state.spend_joker()
        case "scored":
            fill(state, line)
        case _:
            raise Fails("rule")


def change_a_card(start, state, line):
    """The lines of a pad that may name any seat."""
    kind, mover, was_over = line["type"], state.seat, state.over()
    need(all(line[key] in state.names for key in ("player", "other", "to_player") if key in line), "rule")
    seat = state.names.index(line["player"])
    card = state.cards[seat]
    match kind:
        case "joker_noted":
            need(seat != mover and state.jokers[seat] and not was_over, "rule")
            state.jokers[seat] -= 1
        case "written":
            need(seat != mover or was_over, "rule")
            enter(state, card, line["box"], line["points"])
        case "cleared":
            need(card.pop(line["box"], None) is not None, "rule")
        case "corrected" | "moved":
            other = state.cards[state.names.index(line.get("to_player", line["player"]))]
            need(line["box"] in card and (other is card) == (kind == "corrected"), "rule")
            need(line["to"] not in other if "to" in line else card[line["box"]] != line["points"], "rule")
            del card[line["box"]]
            enter(state, other, line.get("to", line["box"]), line["points"])
        case "extra_corrected":
            need(line["extra"] != state.extras[seat], "rule")
            state.extras[seat] = line["extra"]
        case "renamed":
            reserved = [player["name"] for other, player in enumerate(start["players"]) if other != seat]
            need(line["to"] not in state.names + reserved, "rule")
            state.names[seat] = line["to"]
        case "swapped":
            need(line["other"] != line["player"], "rule")
            state.names[state.names.index(line["other"])], state.names[seat] = line["player"], line["other"]
    need(extra_fits(state.rules, card, state.extras[seat]), "points")
    state.find_mover()
    if state.seat != mover or state.over():
        state.end_turn()


def enter(state, card, box, points):
    need(box not in card, "rule")
    need(points in possible(state.rules, box), "points")
    card[box] = points


def fill(state, line):
    card, box, points = state.cards[state.seat], line["box"], line["points"]
    due = score(state.rules, card, box, state.dice) if state.dice else (points, None)
    enter(state, card, box, points)
    need((points, line.get("extra")) == due, "points")
    state.extras[state.seat] += line.get("extra", 0)
    state.end_turn()


def play(start, states, line):
    """`states` holds the game after each event that is not cancelled."""
    source, kind, latest = start["dice_source"], line["type"], states[-1]
    state, before = latest.after(line), latest.line["type"]
    need((before == "game_ended") == (kind == "reopened"), "rule")
    if kind == "taken_back":
        need(before not in ("game_started", "reopened") and line["player"] == latest.line["player"], "rule")
        need(source == "pad" or (source != "shared" and not latest.over()), "rule")
        need(source not in ("fresh", "seed") or before in ("scored", "joker_used", "resigned"), "rule")
        states.pop()
        return
    if kind == "game_ended":
        need(state.over(), "rule")
        need((line["totals"], line["winners"]) == (state.totals(), state.winners()), "points")
    elif kind in ANY_SEAT or (kind == "joker_noted" and "format" in line):
        change_a_card(start, state, line)
    elif kind != "reopened":
        need(not state.over() and line.get("player") == state.names[state.seat], "rule")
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
    cards, extras, jokers = [{} for _ in players], [0] * len(players), [start["jokers"]] * len(players)
    return State(rules_of(start), names, cards, extras, jokers, anchors, start)


def verify(lines):
    """The fault's line and kind or None, and the totals and last hash of the sound part or None."""
    start, states, previous, sound = None, [], "", None
    for line_number, written in enumerate(lines, 1):
        try:
            line = read(written, start and lines[0])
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
