"""A guest: it hears everything through the host, and checks all of it."""

from typing import assert_never

from knobeln_events import GameStarted, Player
from knobeln_events.format.line import Unreadable, read_line
from knobeln_events.format.signing import Key, signed
from knobeln_events.verify.history import History

from .effects import Effect, Save
from .messages import (
    Bye,
    Challenge,
    Done,
    FromHost,
    Hello,
    Lines,
    Offence,
    Propose,
    Seating,
    Share,
    Stop,
    Vouch,
    Welcome,
    proof_text,
)
from .peer import Peer, SeatState


class Guest(Peer):
    def __init__(self, key: Key, state: SeatState, history: History | None = None) -> None:
        super().__init__(key, state, history)
        self.host: Player | None = self.players[0] if self.players else None
        self._connected = False
        self._caught_up = False
        self._absent: tuple[str, ...] = ()
        self._lines_at_host = len(self._lines) if state.end == "settled" else 0

    @property
    def absent(self) -> tuple[str, ...]:
        return self._absent if self._connected or self.host is None else (self.host.name,)

    @property
    def may_move(self) -> bool:
        return self._caught_up and super().may_move

    @property
    def settled(self) -> bool:
        """A guest who has resigned is not needed once the host has stored that line."""
        if self.history and self.resigned and self._lines_at_host:
            return self.history.last_signed()[self.me.name] <= self._lines[self._lines_at_host - 1].number
        return super().settled

    def hello(self, challenge: Challenge, nonce: str) -> Hello:
        proof = self.key.sign(proof_text("guest", challenge.nonce, self.me))
        return Hello(self.me, proof, nonce)

    def trusts(self, nonce: str, welcome: Welcome) -> bool:
        """True if the welcome proves the host's key. Otherwise a stranger could get the host blamed."""
        host = welcome.player
        proven = host.key is not None and signed(proof_text("host", nonce, host), welcome.proof, host.key)
        return proven and self.host in (None, host)

    def arrived(self, welcome: Welcome) -> list[Effect]:
        self.host, self._connected, self._quit = welcome.player, True, set()
        return self._run(lambda: self._send_log(welcome.player.name))

    def left(self, name: str) -> list[Effect]:
        self._connected = False
        return []

    def receive(self, sender: str, message: FromHost) -> list[Effect]:
        return self._run(lambda: self._handle(sender, message))

    def _handle(self, sender: str, message: FromHost) -> None:
        match message:
            case Lines():
                self._take_lines(sender, message)
                self._caught_up = True
                self._lines_at_host = max(self._lines_at_host, message.at + len(message.lines))
                if self.history and self.history.game.finished:
                    self._send(Done())
            case Seating():
                self._absent, self._quit = message.absent, set(message.quit)
                if self.history is None:
                    self.players, self.seats = message.players, message.seats
            case Propose():
                self._sign_start(sender, bytes(message.line))
            case Bye():
                self._quit.add(sender)
            case Stop():
                self._take_stop(sender, message)
            case _:
                assert_never(message)

    def _sign_start(self, sender: str, text: bytes) -> None:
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
        self._effects.append(Save({"start": line.hash}))
        self._submit(self._vouch(line))

    def _submit(self, part: Share | Vouch) -> None:
        self._send(part)

    def _recipients(self) -> list[str]:
        return [self.host.name] if self.host and self._connected else []
