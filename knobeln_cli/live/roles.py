"""The host, which seats the guests and passes lines on, and a guest, which checks all that it hears."""

from collections.abc import Callable, Sequence
from typing import assert_never

from msgspec import Raw
from msgspec.structs import replace

from knobeln_events import GameStarted, KnobelnError, Player, Refusal, Resigned, Roll, decide
from knobeln_events.game.names import same_name, validate_name
from knobeln_events.game.new_game import amended
from knobeln_events.game.refusals import WrongShare
from knobeln_events.game.rules import FEWEST_PLAYERS, Rules
from knobeln_events.line import Key, Line, Unreadable, line_text, read_line, signed
from knobeln_events.verify.history import History, first_line

from .messages import (
    Bye,
    Challenge,
    Done,
    FromGuest,
    FromHost,
    Hello,
    Lines,
    Offence,
    Offer,
    Propose,
    Reason,
    Refused,
    Seating,
    Share,
    Stop,
    Vouch,
    Welcome,
    proof_text,
)
from .peer import Effect, Peer, Save, SeatState, Send


class Host(Peer):
    hears = FromGuest

    def __init__(self, key: Key, state: SeatState, history: History | None = None) -> None:
        super().__init__(key, state, history)
        self._present: set[str] = set()
        self._done: set[str] = set()
        self._replaced: set[Player] = set()  # whose seat their own key took over in the lobby
        self._parts: dict[str, str] = {}  # each player's share or signature for the next line
        self._proposal: Line | None = None
        self._new_game: Callable[[Sequence[Player]], GameStarted] | None = None

    def open_lobby(self, offer: Offer, new_game: Callable[[Sequence[Player]], GameStarted]) -> None:
        """`new_game` is given the players in order of arrival, and may seat them in another."""
        self.players, self.seats, self.offer, self._new_game = (self.me,), offer.seats, offer, new_game

    @property
    def may_start(self) -> bool:
        """True if the game can start now, with a seat left empty."""
        return len(self.players) >= FEWEST_PLAYERS and not self.signed_start

    def start(self) -> list[Effect]:
        """Start with those who have come."""
        return self._run(lambda: self._propose() if self.may_start else None)

    @property
    def absent(self) -> tuple[str, ...]:
        return tuple(name for name in self._playing if name != self.me.name and name not in self._present)

    @property
    def settled(self) -> bool:
        if not (self.history and super().settled):
            return False
        # Whoever ended the game by resigning waits for its last line too.
        waiting = {*self._playing, *(self._lines[-2].signatures or ())} - {self.me.name}
        return waiting <= self._done

    def answer(self, nonce: str, hello: Hello) -> Welcome | Refused:
        """Welcome or refuse a guest who has answered the challenge. This changes nothing."""
        player = hello.player
        complete = player.key and player.anchor and not player.bot
        if not complete or not signed(proof_text("guest", nonce, player), hello.proof, str(player.key)):
            return Refused("proof")
        if reason := self._why_no_seat(player):
            return Refused(reason)
        return Welcome(self.me, self.key.sign(proof_text("host", hello.nonce, self.me)))

    def arrived(self, hello: Hello) -> list[Effect]:
        """A guest was welcomed, for the first time or again."""
        return self._run(lambda: self._seat(hello.player))

    def left(self, name: str) -> list[Effect]:
        return self._run(lambda: self._unseat(name))

    def receive(self, sender: str, message: FromGuest) -> list[Effect]:
        if self._has_resigned(sender) and not isinstance(message, Done):
            return []
        return self._run(lambda: self._handle(sender, message))

    @property
    def _playing(self) -> tuple[str, ...]:
        return self.history.game.playing if self.history else tuple(player.name for player in self.players)

    def _why_no_seat(self, player: Player) -> Reason | None:
        if player in self.players and player != self.me:
            return None
        if earlier := self._with_key(player):
            # Under another name it is a second player on one machine. A replaced process must not come back.
            returning = same_name(player.name, [earlier.name]) and player not in self._replaced
            if not returning or earlier == self.me or self._start:
                return "key"
        elif len(self.players) == self.seats:
            return "full"
        others = [other for other in self.players if other != earlier]
        if not self._may_meet([*others, player]):
            return "member"
        taken = same_name(player.name, [other.name for other in others])
        return "name" if taken or not _is_valid_name(player.name) else None

    def _with_key(self, player: Player) -> Player | None:
        return next((other for other in self.players if other.key == player.key), None)

    def _seat(self, player: Player) -> None:
        earlier = self._with_key(player)
        if earlier is None:
            self.players += (player,)
        elif earlier != player:
            self.players = tuple(player if other == earlier else other for other in self.players)
            self._replaced.add(earlier)
            self._present.discard(earlier.name)
        self._present.add(player.name)
        self._quit.discard(player.name)
        # After a crash the guest no longer knows that it asked for a throw, and may resign instead.
        self._parts.pop(player.name, None)
        self._send_seating()
        if self.history:
            self._send_log(player.name)
            self._contribute()
        elif self._proposal:
            self._effects.append(Send(player.name, Propose(Raw(self._proposal.encode()))))
        elif len(self.players) == self.seats:
            self._propose()

    def _propose(self) -> None:
        assert self._new_game
        start = amended(self._new_game(self.players), club=self.club)
        self.players, self.seats, self._proposal = start.players, len(start.players), first_line(start)
        self._start = self._proposal.hash
        self._effects.append(Save({"start": self._start}))
        self._send(Propose(Raw(self._proposal.encode())))
        self._submit(self._vouch(self._proposal))

    def _unseat(self, name: str) -> None:
        self._present.discard(name)
        self._parts.pop(name, None)  # so that the game stands still while anyone is away
        if self._start is None:  # once anyone may have signed, the seats are fixed
            self.players = tuple(player for player in self.players if player.name != name)
        self._send_seating()

    def _send_seating(self) -> None:
        self._send(Seating(self.players, self.seats, self.absent, self.quit))

    def _handle(self, sender: str, message: FromGuest) -> None:
        match message:
            case Lines():
                self._take_lines(sender, message)
            case Share():
                self._take_share(sender, message)
            case Vouch():
                self._take_signature(sender, message)
            case Done():
                self._done.add(sender)
            case Bye():
                self._quit.add(sender)
            case Stop():
                self._take_stop(sender, message)
            case _:
                assert_never(message)

    def _submit(self, part: Share | Vouch) -> None:
        self._handle(self.me.name, part)

    def _recipients(self) -> list[str]:
        return sorted(self._present)

    def _add(self, line: Line, source: str | None = None) -> None:
        self._parts, self._proposal = {}, None
        if isinstance(line.event, Resigned):
            super()._add(line)  # back to its source too, who then knows that it is stored
            self._send_seating()
        else:
            super()._add(line, source)

    def _take_share(self, sender: str, share: Share) -> None:
        if self.history is None or not any(line.hash == share.after for line in reversed(self._lines)):
            raise Offence("hash", sender)
        if share.after != self._lines[-1].hash:
            return  # sent again after a reconnect, and used already
        if not self.history.game.throw_due:
            raise Offence("early_share", sender)
        if shares := self._gathered(sender, share.share):
            event = decide(self.history.game, Roll(tuple(shares.values())))
            if isinstance(event, WrongShare):
                raise Offence("wrong_share", event.player)
            assert not isinstance(event, Refusal), "a throw is due, and every share is there"
            self._add(self.history.next_line(event))

    def _take_signature(self, sender: str, vouch: Vouch) -> None:
        line = self._proposal or self._closing_line()
        if line is None or line.hash != vouch.hash:
            return
        key = next(player.key for player in self.players if player.name == sender)
        if not signed(line_text(line.hash), vouch.signature, str(key)):
            raise Offence("signature", sender)
        if signatures := self._gathered(sender, vouch.signature):
            self._add(replace(line, signatures=signatures))
            self._contribute()

    def _gathered(self, sender: str, part: str) -> dict[str, str] | None:
        """Keep a share or signature. Once all who still play have given theirs, return them in seat order."""
        self._parts[sender] = part
        if any(name not in self._parts for name in self._playing):
            return None
        return {name: self._parts[name] for name in self._playing}


def _is_valid_name(name: str) -> bool:
    try:
        return validate_name(name) == name
    except KnobelnError:
        return False


class Guest(Peer):
    hears = FromHost

    def __init__(self, key: Key, state: SeatState, history: History | None = None) -> None:
        super().__init__(key, state, history)
        self.host = next((player for player in self.players if state.host in (None, player.name)), None)
        self.agreed: Rules | None = None  # the house rules that the player has seen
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

    @property
    def must_agree(self) -> bool:
        """True if the host offers house rules that the player has yet to see."""
        offer = None if self.history else self.offer
        return bool(offer and offer.house and offer.rule_set != self.agreed)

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
        another = not chained or self._start not in (None, line.hash)
        if another or not isinstance(start, GameStarted) or not self._fits(start):
            raise Offence("other_game", sender, evidence=[line.encode()])
        if not self.signed_start and not self._may_meet(start.players):
            raise Offence("members", sender)
        self._start = line.hash
        self._effects.append(Save({"start": line.hash, "host": sender}))
        self._submit(self._vouch(line))

    def _fits(self, start: GameStarted) -> bool:
        """True if it is the game that this guest came for."""
        rules_seen = not start.house or start.rule_set == self.agreed
        return {self.host, self.me} <= set(start.players) and start.club == self.club and rules_seen

    def _submit(self, part: Share | Vouch) -> None:
        self._send(part)

    def _recipients(self) -> list[str]:
        return [self.host.name] if self.host and self._connected else []
