"""Addresses: where a host listens, and what a guest dials."""

import ipaddress
import re
import socket

from websockets.exceptions import InvalidURI
from websockets.uri import parse_uri

from knobeln_events import KnobelnError
from knobeln_events.errors import cause


def open_port(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        raise KnobelnError(
            "Cannot listen on {address}, port {port}: {cause}. Free it, or use another --port or --listen.",
            address=address,
            port=port,
            cause=cause(error).partition(" (while")[0] if isinstance(error, OSError) else error,
        ) from None


def invite_to(address: str, port: int, code: str) -> str:
    if ipaddress.ip_address(address).is_unspecified:
        address = _own_address(six=":" in address)
    return f"ws://{f'[{address}]' if ':' in address else address}:{port}/{code}"


def is_loopback(address: str) -> bool:
    return ipaddress.ip_address(address).is_loopback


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
        '"{text}" is not an invite. An invite begins with ws:// or wss://, and comes before your name.',
        text=text[:80],
    )


def _own_address(*, six: bool) -> str:
    """Read from the machine's own list of interfaces, which sends no packet."""
    import ifaddr

    found = [
        ipaddress.ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0])
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv6 == six
    ]
    # A home network's address is a better guess than a container bridge's or a tunnel's.
    found.sort(key=lambda ip: (ip.is_loopback, ip.is_link_local, not str(ip).startswith("192.168.")))
    return str(found[0]) if found else "localhost"
