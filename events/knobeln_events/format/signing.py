"""Ed25519 keys and signatures. PyNaCl is imported late, so that only live logs pay for it."""

from hashlib import sha256

from knobeln_events.game.events import Event, GameEnded, GameStarted, Held, JokerUsed, Scored


class Key:
    """A player's private key. `public` is the key that others see."""

    def __init__(self, secret: str) -> None:
        from nacl.signing import SigningKey

        self._key = SigningKey(bytes.fromhex(secret))
        self.public = bytes(self._key.verify_key).hex()

    def sign(self, text: str) -> str:
        return self._key.sign(text.encode()).signature.hex()


def signed(text: str, signature: str, key: str) -> bool:
    from nacl.bindings import crypto_sign_open
    from nacl.exceptions import BadSignatureError

    try:
        crypto_sign_open(bytes.fromhex(signature) + text.encode(), bytes.fromhex(key))
    except BadSignatureError:
        return False
    return True


def line_text(line_hash: str) -> str:
    """What a player signs to vouch for a line, and so for all before it."""
    return f"knobeln {line_hash}"


def signers(start: GameStarted, event: Event) -> list[str]:
    """Exactly whose signatures an event's line carries."""
    if start.dice_source != "shared":
        return []
    if isinstance(event, GameStarted | GameEnded):
        return list(start.names)
    return [event.player] if isinstance(event, Held | JokerUsed | Scored) else []


def fingerprint(key: str) -> str:
    digits = sha256(bytes.fromhex(key)).hexdigest()
    return "-".join(digits[at : at + 4] for at in range(0, 16, 4))
