"""A live player's chain of shares: fixed before the game, and revealed one link a throw."""

from hashlib import sha256

from .rules import KNOBELN, MOST_PLAYERS, THROWS, Rules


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
