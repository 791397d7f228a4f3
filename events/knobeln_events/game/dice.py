"""Throw dice from a seed or from shares, and pick dice from those on the table."""

from hashlib import sha256
from itertools import combinations, product

import msgspec

from .rules import DICE, FACES, KNOBELN, MOST_PLAYERS, THROWS, Dice, Rules

# With integers, text and ASCII keys alone, this is RFC 8785.
canonical = msgspec.json.Encoder(order="sorted").encode
_DIGITS = [faces[::-1] for faces in product(FACES, repeat=3)]  # in base 6, the lowest first, each plus 1


def throw(held: Dice, material: str | tuple[str, ...], seat: int, round: int, number: int) -> Dice:
    """All five faces after a throw. Seat, round and the throw's number count from 1."""
    digest = sha256(canonical(("knobeln dice", material, seat, round, number))).digest()
    drawn = int.from_bytes(digest) % 6**DICE
    return tuple(sorted((held + _DIGITS[drawn % 6**3] + _DIGITS[drawn // 6**3])[:DICE]))


def missing(wanted: Dice, dice: Dice) -> int | None:
    """The first wanted face that the dice do not show often enough, or None."""
    for face in wanted:
        if wanted.count(face) > dice.count(face):
            return face
    return None


def without(dice: Dice, taken: Dice) -> Dice:
    """The dice that are left when some of them are taken away."""
    left = list(dice)
    for face in taken:
        left.remove(face)
    return tuple(left)


def turned(dice: Dice, face: int, to: int) -> Dice:
    """The dice after one that shows `face` is turned to show `to`."""
    return tuple(sorted((*without(dice, (face,)), to)))


def holds(dice: Dice) -> list[Dice]:
    """Each different way to keep 0 to 4 of the dice, the smallest first."""
    return [held for count in range(DICE) for held in sorted(set(combinations(dice, count)))]


def spaced(dice: Dice) -> str:
    return " ".join(map(str, dice))


def chain_from(secret: str, rules: Rules = KNOBELN) -> list[str]:
    """The anchor, and after it a share for every throw that a game can have.

    A resignation skips one link at most, in a turn that used none, so it needs no longer chain.
    """
    links = [secret]
    for _ in range(MOST_PLAYERS * rules.rounds * THROWS):
        links.append(_hashed(links[-1]))
    return links[::-1]


def follows(share: str, previous: str, skipped_links: int) -> bool:
    """Whether a share is the link that comes after `previous` and the skipped ones."""
    for _ in range(skipped_links + 1):
        share = _hashed(share)
    return share == previous


def _hashed(share: str) -> str:
    return sha256(bytes.fromhex(share)).hexdigest()
