"""The hash chain that ties each line to all before it, and the receipts made from its hashes."""

import re
from hashlib import sha256

from knobeln_events.game.canonical import canonical


def link(previous: str, content: object) -> str:
    """The hash of a line with this content that follows the line whose hash is `previous`."""
    return link_canonical(previous, canonical(content))


def link_canonical(previous: str, content: bytes) -> str:
    return sha256(previous.encode() + content).hexdigest()


def receipt(line_hash: str) -> str:
    return "-".join(line_hash[at : at + 8] for at in range(0, 32, 8))


def parse_receipt(text: str) -> str | None:
    """A receipt in its usual form, however it was typed; None if the text is not one."""
    digits = re.sub(r"[\s\-\u2010-\u2015]", "", text).lower()
    return receipt(digits) if re.fullmatch("[0-9a-f]{32}", digits) else None
