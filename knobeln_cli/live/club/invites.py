"""A club's invite: the table's public key, which frames are encrypted to, and the code for a seat."""

import base64
import re
from hashlib import sha256

from msgspec import Struct
from nacl.exceptions import CryptoError
from nacl.public import Box, PrivateKey, PublicKey

from knobeln_events import KnobelnError


class Invite(Struct, frozen=True):
    key: bytes
    code: str

    def subject(self, listener: str) -> str:
        """Every member can see subjects, so they hold only a hash of the key."""
        return f"table.{sha256(self.key).hexdigest()[:32]}.{listener}"

    def __str__(self) -> str:
        return f"club://{base64.b32encode(self.key).decode().rstrip('=').lower()}/{self.code}"


def parse_club_invite(text: str) -> Invite:
    if found := re.fullmatch(r"club://([a-z2-7]{52})/([a-z0-9]{0,99})/?([?#].*)?", text.strip().lower()):
        key = base64.b32decode(found[1].upper() + "====")
        try:
            Box(PrivateKey.generate(), PublicKey(key))
        except CryptoError:
            pass
        else:
            return Invite(key, found[2])
    raise KnobelnError("The invite is cut or mistyped. Ask the host for the whole invite.")
