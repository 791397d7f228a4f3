"""Ed25519 keys and signatures. PyNaCl is imported late, so that only live logs pay for it."""

from collections.abc import Sequence
from hashlib import sha256
from typing import assert_type

from knobeln_events.game.events import (
    Event,
    GameEnded,
    GameStarted,
    Held,
    JokerUsed,
    PadEvent,
    Resigned,
    Rolled,
    Scored,
    TakenBack,
)
from knobeln_events.game.state import Game


class Key:
    """A player's private key. `public` is the key that others see."""

    def __init__(self, secret: str) -> None:
        from nacl.signing import SigningKey

        self._key = SigningKey(bytes.fromhex(secret))
        self.public = bytes(self._key.verify_key).hex()

    def sign(self, text: str) -> str:
        return self._key.sign(text.encode()).signature.hex()


def signed(text: str, signature: str, key: str) -> bool:
    """Whether the signature is this public key's, for this text."""
    from nacl.bindings import crypto_sign_open
    from nacl.exceptions import BadSignatureError

    try:
        crypto_sign_open(bytes.fromhex(signature) + text.encode(), bytes.fromhex(key))
    except BadSignatureError:
        return False
    return True


def line_text(line_hash: str) -> str:
    """The text that a player signs for a line. Through the hash it covers all earlier lines too."""
    return f"knobeln {line_hash}"


def signers(game: Game, event: Event) -> Sequence[str]:
    """The names whose signatures an event must carry as the game's next line, and no others."""
    if not game.source.live:
        return ()
    match event:
        case GameStarted() | GameEnded():
            return game.playing
        case Held() | JokerUsed() | Scored() | Resigned():
            return (event.player,)
        case Rolled():
            return ()  # its shares prove it
        case _:
            # None of these is legal in a live game. The type checker holds that no other event is left.
            assert_type(event, TakenBack | PadEvent)
            return ()


def fingerprint(key: str) -> str:
    digits = sha256(bytes.fromhex(key)).hexdigest()
    return "-".join(digits[at : at + 4] for at in range(0, 16, 4))
