"""The host: it seats the guests, passes lines on, and puts together those that need everyone."""

from collections.abc import Callable, Sequence

from msgspec import Raw
from msgspec.structs import replace

from knobeln_events import GameStarted, KnobelnError, Player, Refusal, Roll, decide
from knobeln_events.format.line import Line
from knobeln_events.format.signing import Key, line_text, signed
from knobeln_events.game.names import same_name, validate_name
from knobeln_events.game.refusals import WrongShare
from knobeln_events.verify.history import History, first_line

from .effects import Effect, NoteStart, Send
from .messages import (
    Done,
    Hello,
    Lines,
    Message,
    Propose,
    Refused,
    Seating,
    Share,
    Stop,
    Vouch,
    Welcome,
    proof_text,
)
from .offences import Offence
from .peer import Peer, Pledges


class Host(Peer):
    def __init__(self, key: Key, pledges: Pledges, history: History | None = None) -> None:
        super().__init__(key, pledges, history)
        self._present: set[str] = set()
        self._done: set[str] = set()
        self._parts: dict[str, str] = {}  # each player's share or signature for the next line
        self._proposal: Line | None = None
        self._new_game: Callable[[Sequence[Player]], GameStarted] | None = None

    def open_lobby(self, seats: int, new_game: Callable[[Sequence[Player]], GameStarted]) -> None:
        self.players, self.seats, self._new_game = (self.me,), seats, new_game

    @property
    def absent(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.players[1:] if player.name not in self._present)

    @property
    def settled(self) -> bool:
        return super().settled and len(self._done) == len(self.players) - 1

    def answer(self, nonce: str, hello: Hello) -> Welcome | Refused:
        """Whether the answer to a challenge earns a seat. This changes nothing."""
        player = hello.player
        whole = player.key and player.anchor and not player.bot
        if not whole or not signed(proof_text("guest", nonce, player), hello.proof, str(player.key)):
            return Refused("proof")
        if player not in self.players[1:]:
            if any(player.key == other.key for other in self.players):
                return Refused("key")
            if len(self.players) == self.seats:
                return Refused("full")
            if not _well_formed(player.name) or same_name(
                player.name, [other.name for other in self.players]
            ):
                return Refused("name")
        return Welcome(self.me, self._key.sign(proof_text("host", hello.nonce, self.me)))

    def arrived(self, player: Player) -> list[Effect]:
        """A guest was welcomed, for the first time or again."""
        return self._run(lambda: self._seat(player))

    def left(self, name: str) -> list[Effect]:
        return self._run(lambda: self._unseat(name))

    def _seat(self, player: Player) -> None:
        if player not in self.players:
            self.players += (player,)
        self._present.add(player.name)
        self._send(Seating(self.players, self.seats, self.absent))
        if self.history:
            self._send_log(player.name)
            self._do_my_part()
        elif self._proposal:
            self._effects.append(Send(player.name, Propose(Raw(self._proposal.encode()))))
        elif len(self.players) == self.seats and self._new_game:
            self._proposal = first_line(self._new_game(self.players))
            self._start = self._proposal.hash
            self._effects.append(NoteStart(self._start))
            self._send(Propose(Raw(self._proposal.encode())))
            self._offer(self._vouch(self._proposal))

    def _unseat(self, name: str) -> None:
        self._present.discard(name)
        self._parts.pop(name, None)  # so that the game stands still while anyone is away
        if self._start is None:  # once anyone may have signed, the seats are fixed
            self.players = tuple(player for player in self.players if player.name != name)
        self._send(Seating(self.players, self.seats, self.absent))

    def _handle(self, sender: str, message: Message) -> None:
        match message:
            case Lines():
                self._take_lines(sender, message)
            case Share():
                self._take_share(sender, message)
            case Vouch():
                self._take_signature(sender, message)
            case Done():
                self._done.add(sender)
            case Stop():
                self._break_off(replace(message, by=sender), source=sender)

    def _offer(self, part: Share | Vouch) -> None:
        self._handle(self.me.name, part)

    def _neighbours(self) -> list[str]:
        return sorted(self._present)

    def _add(self, line: Line, source: str | None = None) -> None:
        self._parts, self._proposal = {}, None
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
            self._do_my_part()

    def _gathered(self, sender: str, part: str) -> dict[str, str] | None:
        """Everyone's part in seat order, once this was the last one missing."""
        self._parts[sender] = part
        if len(self._parts) < len(self.players):
            return None
        return {player.name: self._parts[player.name] for player in self.players}


def _well_formed(name: str) -> bool:
    try:
        return validate_name(name) == name
    except KnobelnError:
        return False
