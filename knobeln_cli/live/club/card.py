"""A member's card: all that is needed to reach the club's server and log in."""

from hashlib import sha256
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from knobeln_events import KnobelnError
from knobeln_events.errors import cause

_LARGEST_CARD = 2**16


class Address(Struct, frozen=True):
    host: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_.:-]{1,253}\Z")]
    port: Annotated[int, Meta(ge=1, le=65535)]

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class Login(Struct, frozen=True):
    user: Annotated[str, Meta(pattern=r"^[a-z0-9-]{1,64}\Z")]  # it is part of the member's subjects
    password: Annotated[str, Meta(pattern=r"^[!-~]{1,200}\Z")]


class MemberCard(Struct, frozen=True):
    format: Literal[1]
    member: str
    servers: Annotated[tuple[Address, ...], Meta(min_length=1)]
    login: Login
    certificate: str  # the only one that is trusted

    @property
    def club(self) -> str:
        """What tells this club from all others, wherever it moves."""
        return sha256(self.certificate.encode()).hexdigest()[:32]


def read_card(path: Path) -> MemberCard:
    try:
        with path.open("rb") as file:
            return msgspec.json.decode(file.read(_LARGEST_CARD).decode("utf-8-sig"), type=MemberCard)
    except OSError as error:
        raise KnobelnError(
            "The club card {file} cannot be read: {cause}. Check --club or KNOBELN_CLUB.",
            file=path,
            cause=cause(error),
        ) from None
    except (ValueError, RecursionError):
        raise KnobelnError(
            "{file} is not a club card that this version can read. Ask the organiser for yours again.",
            file=path,
        ) from None
