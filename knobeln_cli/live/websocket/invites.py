"""A direct game's invite: a WebSocket's URL that ends in the code."""

import re

from websockets.exceptions import InvalidURI
from websockets.uri import parse_uri

from knobeln_cli.live.addresses import reachable_address
from knobeln_events import KnobelnError


def invite_to(listen: str, port: int, code: str) -> str:
    address = reachable_address(listen)
    return f"ws://{f'[{address}]' if ':' in address else address}:{port}/{code}"


def parse_invite(text: str) -> str:
    """The invite without what chat programs add to links. A host on the first release would refuse that."""
    invite = re.split("[?#]", text.strip())[0]
    try:
        parse_uri(invite).host.encode("idna")
        if invite.isprintable():
            return invite
    except (InvalidURI, ValueError):
        pass
    raise KnobelnError(
        '"{text}" is not an invite. One begins with ws://, wss:// or club://, and comes before your name.',
        text=text[:80],
    )
