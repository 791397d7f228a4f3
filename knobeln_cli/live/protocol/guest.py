"""A guest: it hears everything through the host, and takes none of it on trust."""

from knobeln_events import GameStarted, Player
from knobeln_events.format.line import Unreadable, read_line
from knobeln_events.format.signing import Key, signed
from knobeln_events.verify.history import History

from .effects import Effect, NoteStart
from .messages import (
    PROTOCOL,
    Challenge,
    Done,
    Hello,
    Lines,
    Message,
    Propose,
    Seating,
    Share,
    Stop,
    Vouch,
    Welcome,
    proof_text,
)
from .offences import Offence
from .peer import Peer, Pledges


class Guest(Peer):
    def __init__(self, key: Key, pledges: Pledges, history: History | None = None) -> None:
        super().__init__(key, pledges, history)
        self.host: Player | None = self.players[0] if self.players else None
        self._connected = False
        self._caught_up = False
        self._absent: tuple[str, ...] = ()

    @property
    def absent(self) -> tuple[str, ...]:
        return self._absent if self._connected or self.host is None else (self.host.name,)

    @property
    def may_move(self) -> bool:
        return self._caught_up and super().may_move

    def hello(self, challenge: Challenge, nonce: str) -> Hello:
        return Hello(PROTOCOL, self.me, self._key.sign(proof_text("guest", challenge.nonce, self.me)), nonce)

    def trusts(self, nonce: str, welcome: Welcome) -> bool:
        """Whether this is the host, so that nobody else's lines are ever blamed on it."""
        host = welcome.player
        proven = host.key is not None and signed(proof_text("host", nonce, host), welcome.proof, host.key)
        return proven and self.host in (None, host)

    def arrived(self, host: Player) -> list[Effect]:
        self.host, self._connected = host, True
        return self._run(lambda: self._send_log(host.name))

    def left(self, name: str) -> list[Effect]:
        self._connected = False
        return []

    def _handle(self, sender: str, message: Message) -> None:
        match message:
            case Lines():
                self._take_lines(sender, message)
                self._caught_up = True
                if self.settled:
                    self._send(Done())
            case Seating():
                self._absent = message.absent
                if self.history is None:
                    self.players, self.seats = message.players, message.seats
            case Propose():
                self._consider(sender, bytes(message.line))
            case Stop():
                self._break_off(message, source=sender)

    def _consider(self, sender: str, text: bytes) -> None:
        try:
            line, chained = read_line(1, text, "")
        except Unreadable:
            raise Offence("unreadable", sender) from None
        start = line.event
        seats_us = (
            isinstance(start, GameStarted) and start.players[0] == self.host and self.me in start.players[1:]
        )
        if not (chained and seats_us) or self._start not in (None, line.hash):
            raise Offence("other_game", sender, evidence=[line.encode()])
        self._start = line.hash
        self._effects.append(NoteStart(line.hash))
        self._offer(self._vouch(line))

    def _offer(self, part: Share | Vouch) -> None:
        self._send(part)

    def _neighbours(self) -> list[str]:
        return [self.host.name] if self.host and self._connected else []
