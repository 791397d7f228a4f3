"""Where this machine listens, and how others reach it."""

import ipaddress
import os
import socket

from knobeln_events import KnobelnError
from knobeln_events.errors import N_, cause

DIRECT_PORT = 7776
EVERY_ADDRESS = "0.0.0.0"

_CANNOT_LISTEN = N_(
    "Cannot listen on {address}, port {port}: {cause}. Free it, or use another --port or --listen."
)


def open_port(address: str, port: int, complaint: str = _CANNOT_LISTEN) -> socket.socket:
    try:
        return socket.create_server(
            (address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        raise KnobelnError(
            complaint,
            address=address,
            port=port,
            cause=cause(error).partition(" (while")[0] if isinstance(error, OSError) else error,
        ) from None


def dial_cause(error: BaseException) -> str:
    """Why a connection could not be made, in a few words."""
    if isinstance(error, ConnectionError) and error.errno:
        return os.strerror(error.errno)  # asyncio's own words are a Python tuple
    return (str(error) or type(error).__name__)[:120]


def is_loopback(address: str) -> bool:
    return ipaddress.ip_address(address).is_loopback


def reachable_address(listen: str) -> str:
    """For 0.0.0.0 it is a guess from the machine's list of interfaces, which sends no packet."""
    if not ipaddress.ip_address(listen).is_unspecified:
        return listen
    import ifaddr

    found = [
        ipaddress.ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0])
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv6 == (":" in listen)
    ]
    # A home network's address is a better guess than a container bridge's or a tunnel's.
    found.sort(key=lambda ip: (ip.is_loopback, ip.is_link_local, not str(ip).startswith("192.168.")))
    return str(found[0]) if found else "localhost"
