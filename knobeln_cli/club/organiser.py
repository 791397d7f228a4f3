"""The organiser's folder: the settings, the certificate, the server's configuration, cards and keys."""

import ipaddress
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import Literal, TypeVar
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from knobeln_cli.live.addresses import open_port, reachable_address
from knobeln_events import KnobelnError
from knobeln_events.errors import N_, cause
from knobeln_events.game.events import Hex
from knobeln_events.game.names import same_name, validate_name
from knobeln_events.journal import make_folder, write_whole, writing
from knobeln_events.line import fingerprint
from knobeln_events.text import decode

from . import club_extra
from .archive import GET_INFO, GET_MESSAGE, LARGEST_ARCHIVE
from .broker import SERVER_NAME, Address, Login, MemberCard

with club_extra():
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.x509.oid import NameOID
    from filelock import FileLock

CLUSTER_PORT_OFFSET = 2000  # as in NATS's own 4222 and 6222
_LIFETIME = timedelta(days=30 * 365)  # of a certificate, since a new one means new cards for everyone
_LOCK = ".lock"
_DAMAGED = N_("{file} is damaged. Mend it, or restore it from a backup.")
_DAMAGED_KEYS = N_(
    "{file} is damaged. The last good list stays in use, and no key can be linked or unlinked. "
    "Mend the file, or delete it to go back to that list."
)
_Value = TypeVar("_Value")
_write = partial(write_whole, private=True)


class Settings(Struct, frozen=True):
    format: Literal[1]
    listen: str
    servers: tuple[Address, ...]
    admin: Login
    members: dict[str, Login]

    def label(self, server: int) -> str:
        """What tells one server's files from another's."""
        return f"-{server + 1}" if len(self.servers) > 1 else ""


class Keys(Struct, frozen=True):
    owners: dict[Hex, str]  # the member that each signing key is linked to
    unlinked: dict[Hex, int]  # how often each key was unlinked, which tells a newer link from an older

    def linking(self, key: str, member: str) -> "Keys":
        """A key that has a member stays with them."""
        return replace(self, owners=self.owners | {key: self.owners.get(key, member)})

    def without(self, key: str) -> "Keys":
        return self.merged(Keys({}, {key: self.unlinked.get(key, 0) + 1}))

    def merged(self, other: "Keys") -> "Keys":
        """Two servers' lists together. A link holds unless either knows of a later unlinking."""
        unlinked = dict(Counter(self.unlinked) | Counter(other.unlinked))
        links = [(keys, *link) for keys in (other, self) for link in keys.owners.items()]
        owners = {key: name for keys, key, name in links if keys.unlinked.get(key) == unlinked.get(key)}
        return Keys(owners, unlinked)


class ClubFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._settings_file, self._lock = path / "club.json", FileLock(path / _LOCK, mode=0o600)
        self._keys_file, self._kept_file = path / "keys.json", path / "keys-kept.json"
        self._earlier_file = path / "earlier-games.json"

    def create(self, members: Sequence[str], listen: str, addresses: tuple[str, ...], port: int) -> Settings:
        self._check_unused()
        servers = _server_addresses(_listen_address(listen), addresses, port)
        settings = _with_members(Settings(1, listen, servers, Login("admin", token_hex(16)), {}), members)
        make_folder(self.path, private=True)
        with writing(self.path), self._lock:
            self._check_unused()  # another init may have come first
            self._write_certificate("certificate.pem", "key.pem", [SERVER_NAME])
            self.save_earlier_games([])
            return self._save(settings, moved=True)

    def add(self, members: Sequence[str]) -> list[Path]:
        """Returns the new cards."""
        with self._changing() as before:
            after = self._save(_with_members(before, members))
        return [self.card_file(name) for name in after.members if name not in before.members]

    def remove(self, members: Sequence[str]) -> None:
        with self._changing() as settings:
            leaving = [_member_called(text, settings) for text in members]
            staying = {name: login for name, login in settings.members.items() if name not in leaving}
            self._save(replace(settings, members=staying))
            for name in leaving:
                self.card_file(name).unlink(missing_ok=True)

    def move(self, listen: str | None, addresses: tuple[str, ...], port: int | None) -> Settings:
        """What is not given stays, except that an address which followed `listen` follows it again."""
        with self._changing() as old:
            listen = _listen_address(listen or old.listen)
            if not addresses and [server.host for server in old.servers] != [old.listen]:
                addresses = tuple(str(server) if port is None else server.host for server in old.servers)
            servers = _server_addresses(listen, addresses, old.servers[0].port if port is None else port)
            if len(servers) != len(old.servers):
                raise KnobelnError(
                    "A club keeps its number of servers. Make a new one with: knobeln club init"
                )
            return self._save(replace(old, listen=listen, servers=servers), moved=True)

    def settings(self) -> Settings:
        return _read(self._settings_file, Settings)

    def keys(self) -> Keys:
        """The organiser may edit keys.json. If that is gone, the last good list holds."""
        kept = self.last_good_keys()
        if not self._keys_file.exists():
            return kept
        damaged = _DAMAGED_KEYS if self._kept_file.exists() else _DAMAGED
        return replace(kept, owners=_read(self._keys_file, dict[Hex, str], damaged))

    def last_good_keys(self) -> Keys:
        return _read(self._kept_file, Keys) if self._kept_file.exists() else Keys({}, {})

    def change_keys(self, change: Callable[[Keys], Keys]) -> Keys:
        with self._changing():
            keys = change(before := self.keys())
            if keys != before or not self._keys_file.exists():
                _write(self._keys_file, _readable(keys.owners))
            if keys != self.last_good_keys() or not self._kept_file.exists():
                _write(self._kept_file, _readable(keys))
        return keys

    def unlink(self, text: str) -> str:
        """Undo the link of the key with this fingerprint. Returns its member."""
        self.settings()
        owners = self.keys().owners
        for key, member in owners.items():
            if _digits(text) in (key, _digits(fingerprint(key))):
                self.change_keys(partial(Keys.without, key=key))
                return member
        raise KnobelnError(
            "No linked key has the fingerprint {text}. The linked keys are: {keys}",
            text=text[:80],
            keys=", ".join(f"{member} {fingerprint(key)}" for key, member in owners.items()) or "-",
        )

    def earlier_games(self) -> list[str] | None:
        """The games that count without naming the club. None until this version has served it."""
        return _read(self._earlier_file, list[str]) if self._earlier_file.exists() else None

    def save_earlier_games(self, ids: list[str]) -> None:
        _write(self._earlier_file, _readable(ids))

    def card(self, member: str, login: Login, servers: tuple[Address, ...]) -> MemberCard:
        certificate = (self.path / "certificate.pem").read_text("ascii", "ignore")
        return MemberCard(1, member, servers, login, certificate)

    def card_file(self, member: str) -> Path:
        return self.path / f"{member}.card"

    def write_configuration(self, settings: Settings, server: int, *, syncs: bool = False) -> Path:
        path = self.path / f"server{settings.label(server)}.conf"
        _write(path, _configuration(settings, server, syncs=syncs).encode())
        return path

    @contextmanager
    def _changing(self) -> Iterator[Settings]:
        """Locked from reading a file to replacing it, so that no other process's change is lost."""
        self.settings()  # a folder without a club gets no lock file
        with writing(self.path), self._lock:
            yield self.settings()

    def _check_unused(self) -> None:
        if self._settings_file.exists():
            raise KnobelnError(
                "{folder} holds a club already. Change it with knobeln club add, remove or move.",
                folder=self.path,
            )
        if self.path.is_dir() and any(file.name != _LOCK for file in self.path.iterdir()):
            raise KnobelnError("{folder} is not empty. Give the club a folder of its own.", folder=self.path)

    def _save(self, settings: Settings, *, moved: bool = False) -> Settings:
        for name, login in settings.members.items():
            _write(self.card_file(name), _readable(self.card(name, login, settings.servers)))
        if moved:
            for server in range(len(settings.servers)):
                self.write_configuration(settings, server)
            if len(settings.servers) > 1:
                hosts = [server.host for server in settings.servers]
                self._write_certificate("cluster.pem", "cluster-key.pem", hosts)
        _write(self._settings_file, _readable(settings))  # last, since a running server acts on it
        return settings

    def _write_certificate(self, name: str, key_name: str, hosts: Sequence[str]) -> None:
        for file, text in zip((name, key_name), new_certificate(hosts), strict=True):
            _write(self.path / file, text.encode())


def _server_addresses(listen: str, addresses: tuple[str, ...], port: int) -> tuple[Address, ...]:
    """What the cards dial. An address may have a port of its own, and port 0 picks a free one."""
    if not port:
        with open_port(listen, 0) as probe:
            port = probe.getsockname()[1]
    servers = tuple(_address(text, port) for text in addresses or [reachable_address(listen)])
    if len(servers) not in (1, 3, 5) or len(set(servers)) < len(servers):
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


def _with_members(settings: Settings, names: Sequence[str]) -> Settings:
    members = dict(settings.members)
    for text in names:
        name = validate_name(text, list(members))
        if re.search(r'^\.|[/\\<>"|?*]', name):
            raise KnobelnError(
                "A card is named after its member, and {name} cannot be a file's name. Choose another.",
                name=name,
            )
        members[name] = Login(f"member-{token_hex(8)}", token_hex(16))
    return replace(settings, members=members)


def _member_called(text: str, settings: Settings) -> str:
    if name := same_name(text, list(settings.members)):
        return name
    raise KnobelnError(
        "The club has no member called {name}. Its members are: {members}",
        name=text,
        members=", ".join(settings.members) or "-",
    )


def _listen_address(text: str) -> str:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        raise KnobelnError(
            '--listen takes an IP address of this machine, or 0.0.0.0 for all of them, not "{text}".',
            text=text[:80],
        ) from None
    return text


def _digits(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _read(file: Path, kind: type[_Value], damaged: str = _DAMAGED) -> _Value:
    try:
        return msgspec.json.decode(decode(file.read_bytes()), type=kind)
    except OSError as error:
        raise KnobelnError(
            "{file} cannot be read: {cause}. Give the folder that knobeln club init made.",
            file=file,
            cause=cause(error),
        ) from None
    except (ValueError, RecursionError):
        raise KnobelnError(damaged, file=file) from None


def _readable(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def _configuration(settings: Settings, server: int, *, syncs: bool = False) -> str:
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
    pem = "cluster.pem"
    return {
        "name": "knobeln",
        "host": settings.listen,
        "port": routes[server].port,
        "no_advertise": True,
        "routes": [f"nats-route://{route}" for route in routes if route != routes[server]],
        # Servers admit each other by this certificate, whose key no member has.
        "tls": {"cert_file": pem, "key_file": "cluster-key.pem", "ca_file": pem, "timeout": 5},
    }


def new_certificate(hosts: Iterable[str]) -> tuple[str, str]:
    """A self-signed certificate and its key, as PEM. Members trust it because it is on their cards."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Knobeln club")])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(days=7))  # for members whose clocks are behind
        .not_valid_after(now + _LIFETIME)
        .add_extension(x509.SubjectAlternativeName(map(_host_name, hosts)), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem).decode(), secret.decode()


def _host_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host)
