"""What the organiser has chosen, and the configuration for nats-server that follows from it."""

import json
import os
from typing import Literal
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from knobeln_cli.live.addresses import open_port, reachable_address
from knobeln_cli.live.club.archive.stream import GET_INFO, GET_MESSAGE, LARGEST_ARCHIVE
from knobeln_cli.live.club.card import Address, Login
from knobeln_events import KnobelnError

CLUSTER_PORT_OFFSET = 2000  # as in NATS's own 4222 and 6222
_CLUSTER_SIZES = (1, 3, 5)


class Settings(Struct, frozen=True):
    format: Literal[1]
    listen: str
    servers: tuple[Address, ...]
    admin: Login
    members: dict[str, Login]

    def label(self, server: int) -> str:
        """What tells one server's files from another's."""
        return f"-{server + 1}" if len(self.servers) > 1 else ""


def new_login(user: str | None = None) -> Login:
    return Login(user or f"member-{os.urandom(8).hex()}", os.urandom(16).hex())


def server_addresses(listen: str, addresses: tuple[str, ...], port: int) -> tuple[Address, ...]:
    """What the cards dial. An address may have a port of its own, and port 0 picks a free one."""
    if not port:
        with open_port(listen, 0) as probe:
            port = probe.getsockname()[1]
    servers = tuple(_address(text, port) for text in addresses or [reachable_address(listen)])
    if len(servers) not in _CLUSTER_SIZES or len(set(servers)) < len(servers):
        raise KnobelnError("Give --address once, or for a cluster three or five different ones.")
    if len(servers) > 1 and max(server.port for server in servers) + CLUSTER_PORT_OFFSET >= 2**16:
        raise KnobelnError(
            "A cluster also uses each port plus {offset}. Choose a lower one.", offset=CLUSTER_PORT_OFFSET
        )
    return servers


def _address(text: str, port: int) -> Address:
    try:
        url = urlsplit(f"//[{text}]" if text.count(":") > 1 and "[" not in text else f"//{text}")
        if not (url.path or url.query or url.fragment or "@" in text):
            host = (url.hostname or "").encode("idna").decode()
            return msgspec.convert({"host": host, "port": url.port or port}, Address)
    except ValueError:
        pass
    raise KnobelnError(
        '"{text}" is not an address. Give a name or an IP address, as in dice.example.org.', text=text[:80]
    )


def configuration(settings: Settings, server: int, *, syncs: bool = False) -> str:
    """Its paths are relative to the club's folder. `syncs` needs nats-server 2.10 or later."""
    users = [{"user": settings.admin.user, "password": settings.admin.password}]
    config: dict[str, object] = {
        "server_name": f"knobeln{settings.label(server)}",
        "host": settings.listen,
        "port": settings.servers[server].port,
        "max_payload": 300 * 2**10,  # the protocol's longest message, and its frame
        "max_pending": 16 * 2**20,
        "max_connections": 4000,
        "max_subscriptions": 32,
        "ping_interval": "20s",
        "tls": {"cert_file": "certificate.pem", "key_file": "key.pem", "timeout": 5},
        "authorization": {"timeout": 5},
        "jetstream": {
            "store_dir": f"archive{settings.label(server)}",
            "max_memory_store": 2**20,
            "max_file_store": 2 * LARGEST_ARCHIVE,
            **({"sync_interval": "always"} if syncs else {}),
        },
        "accounts": {
            "CLUB": {"jetstream": "enabled", "users": [*users, *map(_member, settings.members.values())]}
        },
    }
    if len(settings.servers) > 1:
        config["cluster"] = _cluster(settings, server)
    return f"# Written by knobeln club, which overwrites any change.\n{json.dumps(config, indent=2)}\n"


def _member(login: Login) -> dict[str, object]:
    # No consumers, which could deliver into another member's inbox, and no other part of JetStream's API.
    user = login.user
    publish = ["table.>", f"lobby.{user}", f"members.{user}", f"games.{user}.*", GET_MESSAGE, GET_INFO]
    subscribe = ["table.>", "lobby.*", f"inbox.{user}.>"]
    permissions = {"publish": {"allow": publish}, "subscribe": {"allow": subscribe}}
    return {"user": login.user, "password": login.password, "permissions": permissions}


def _cluster(settings: Settings, server: int) -> dict[str, object]:
    routes = [Address(each.host, each.port + CLUSTER_PORT_OFFSET) for each in settings.servers]
    return {
        "name": "knobeln",
        "host": settings.listen,
        "port": routes[server].port,
        "no_advertise": True,
        "routes": [f"nats-route://{route}" for route in routes if route != routes[server]],
        # Servers admit each other by this certificate, whose key no member has.
        "tls": {
            "cert_file": "cluster.pem",
            "key_file": "cluster-key.pem",
            "ca_file": "cluster.pem",
            "timeout": 5,
        },
    }
