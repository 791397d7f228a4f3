"""What host and guest have in common: check every line, sign one's own, and reveal shares in time."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, Literal

from msgspec import Raw, Struct
from msgspec.structs import replace

from knobeln_events import Fault, GameEnded, Held, Move, Player, Refusal, Roll, decide, due
from knobeln_events.errors import Sentence
from knobeln_events.game.dice import chain_from
from knobeln_events.game.names import folded
from knobeln_events.line import Key, Line, line_text
from knobeln_events.verify.copies import signed_both
from knobeln_events.verify.history import History, examine

from .messages import Bye, Lines, Message, Offence, Offer, Share, Stop, Vouch


class Append(Struct, frozen=True):
    line: Line


class Save(Struct, frozen=True):
    """Store these fields of the seat's state."""

    fields: dict[str, object]


class Send(Struct, frozen=True):
    to: str
    message: Message


class Notify(Struct, frozen=True):
    sentence: Sentence


class BreakOff(Struct, frozen=True):
    sentence: Sentence
    evidence: Sequence[bytes] = ()


Effect = Append | Save | Send | Notify | BreakOff  # each is done, and on disk, before the next begins


class SeatState(Struct):
    """What a player must not forget in a crash."""

    name: str
    secret: str  # the end of a chain of shares that lasts for 13 rounds
    reserve: str | None = None  # the end of as many more links, whose anchor is `secret`
    start: str | None = None  # the hash of the first line, once it is signed
    line: str | None = None  # the hash of the last line signed or revealed for
    host: str | None = None  # a guest's host. Before protocol 2, it always had the first seat
    end: Literal["settled", "broken_off"] | None = None

    @property
    def chain(self) -> list[str]:
        """A guest sends its anchor before it learns the rules, so a new seat's chain lasts for any."""
        return chain_from(self.secret) + (chain_from(self.reserve)[1:] if self.reserve else [])


class Peer(ABC):
    """Messages and moves go in, and effects come out, which a runner carries out."""

    hears: ClassVar[object]  # the messages that the other side may send

    def __init__(self, key: Key, state: SeatState, history: History | None = None) -> None:
        self.key = key
        self._chain = state.chain
        self._start = state.start
        self._saved_line = state.line
        self._quit: set[str] = set()  # who said goodbye, and has not come back
        self._rolling = False  # the mover has asked for the turn's first throw
        self._effects: list[Effect] = []
        self.me = Player(state.name, key=key.public, anchor=self._chain[0])
        self.history = history
        self.broken_off = False
        self.players: tuple[Player, ...] = history.game.start.players if history else ()
        self.seats = len(self.players)
        self.offer: Offer | None = None  # while the table has seats to fill
        self.club: str | None = None  # where the table is
        self.owners: Mapping[str, str] = {}  # at a club: the member that each key is linked to

    @property
    @abstractmethod
    def absent(self) -> tuple[str, ...]:
        """Who is needed for the game to go on, and is not connected."""

    @property
    def quit(self) -> tuple[str, ...]:
        """Those of the absent who left on purpose. The rest were cut off, or did not say."""
        return tuple(name for name in self.absent if name in self._quit)

    @property
    def signed_start(self) -> bool:
        return self._start is not None

    @property
    def resigned(self) -> bool:
        return self._has_resigned(self.me.name)

    @property
    def may_move(self) -> bool:
        if self.history is None or self.broken_off:
            return False
        game = self.history.game
        return game.player == self.me.name and not game.over and not self._share_due

    @property
    def settled(self) -> bool:
        """True once nobody needs anything more from this peer, so that it may leave for good."""
        return self.history is not None and self.history.game.finished

    def play(self, move: Move) -> list[Effect]:
        """Make a move that `decide` allows. `Roll` asks for a turn's first throw."""
        return self._run(lambda: self._play(move) if self.may_move else None)

    def say_goodbye(self) -> list[Effect]:
        return self._run(lambda: self._send(Bye()))

    @abstractmethod
    def _submit(self, part: Share | Vouch) -> None:
        """Give the host one's own share or signature for the next line."""

    @abstractmethod
    def _recipients(self) -> list[str]:
        """Whom this peer is connected to."""

    @property
    def _lines(self) -> list[Line]:
        return self.history.lines if self.history else []

    @property
    def _share_due(self) -> bool:
        """A throw is due, and it does not wait for this player to ask for it."""
        assert self.history
        game = self.history.game
        return game.throw_due and (
            game.player != self.me.name or isinstance(game.last, Held) or self._rolling
        )

    def _may_meet(self, players: Sequence[Player]) -> bool:
        """At a club, every seat's key must be linked to a different member."""
        members = {folded(name) for player in players if (name := self.owners.get(str(player.key)))}
        return self.club is None or len(members) == len(players)

    def _has_resigned(self, name: str) -> bool:
        if self.history is None:
            return False
        return any(self.players[seat].name == name for seat in self.history.game.resigned)

    def _run(self, step: Callable[[], None]) -> list[Effect]:
        try:
            if not self.broken_off:
                step()
        except Offence as offence:
            if self._has_resigned(offence.culprit):
                self._effects.append(Notify(offence.sentence))
                return self._run(self._contribute)  # for the sound lines that came before the offence
            stop = Stop(self.me.name, offence.culprit, offence.kind, proof="")
            stop = replace(stop, proof=self.key.sign(stop.text(self.me.anchor)))
            self._break_off(BreakOff(offence.sentence, offence.evidence), stop)
        effects, self._effects = self._effects, []
        return effects

    def _play(self, move: Move) -> None:
        assert self.history
        if self.history.game.throw_due and isinstance(move, Roll):
            self._rolling = True
        elif not isinstance(event := decide(self.history.game, move), Refusal):
            line = self.history.next_line(event)
            self._add(replace(line, signatures={self.me.name: self.key.sign(line_text(line.hash))}))
        self._contribute()

    def _contribute(self) -> None:
        """Reveal a share or sign the end, if one's own log says that it is time."""
        if self.history is None or self.resigned:
            return
        game, last = self.history.game, self.history.lines[-1]
        if closing := self._closing_line():
            self._save_line(last)
            self._submit(self._vouch(closing))
        elif self._share_due:
            self._save_line(last)
            latest = self._chain.index(game.shares[game.playing.index(self.me.name)])
            self._submit(Share(last.hash, self._chain[latest + game.skipped_links + 1]))

    def _closing_line(self) -> Line | None:
        if self.history is None or (move := due(self.history.game)) is None:
            return None
        event = decide(self.history.game, move)
        return None if isinstance(event, Refusal) else self.history.next_line(event)

    def _vouch(self, line: Line) -> Vouch:
        return Vouch(line.hash, self.key.sign(line_text(line.hash)))

    def _save_line(self, line: Line) -> None:
        if line.hash != self._saved_line:
            self._saved_line = line.hash
            self._effects.append(Save({"line": line.hash}))

    def _add(self, line: Line, source: str | None = None) -> None:
        """Store a line, and then send it to everyone but its source."""
        if self.history is None:
            self.history = History(line)
            self.players, self.offer = self.history.game.start.players, None
        else:
            self.history.add(line)
        self._rolling = False
        self._effects.append(Append(line))
        if self.me.name in (line.signatures or ()):
            self._save_line(line)
        self._send(Lines(len(self._lines) - 1, [Raw(line.encode())]), but=source)

    def _send(self, message: Message, but: str | None = None) -> None:
        self._effects += [Send(name, message) for name in self._recipients() if name != but]

    def _send_log(self, to: str) -> None:
        """Both sides do this when they meet, so the longer log always reaches the shorter."""
        # A crash may have come between writing one's own line and saving its hash.
        committed = [
            line
            for line in self._lines
            if line.hash == self._saved_line or self.me.name in (line.signatures or ())
        ]
        if committed:
            self._save_line(committed[-1])
        self._effects.append(Send(to, Lines(0, [Raw(line.encode()) for line in self._lines])))

    def _take_lines(self, sender: str, message: Lines) -> None:
        if message.at > len(self._lines):
            raise Offence("hash", sender)
        for at, text in enumerate(map(bytes, message.lines), message.at):
            if at == len(self._lines):
                self._add(self._checked(sender, at, text), source=sender)
            elif text != self._lines[at].encode():
                self._compare(sender, at, self._checked(sender, at, text))
        if message.at == 0:
            self._warn_if_rewound(sender, len(message.lines))
        self._contribute()

    def _checked(self, sender: str, at: int, text: bytes) -> Line:
        """An honest peer checks a line before passing it on, so a bad line is blamed on its sender."""
        earlier = self.history if at else None
        if earlier and at < len(earlier.lines):
            earlier = earlier.until(earlier.lines[at - 1].number)
        line = examine(earlier, earlier.lines[-1].number + 1 if earlier else 1, text)
        if isinstance(line, Fault):
            raise Offence(line.kind, sender, line.sentence, self._version(at, b" ".join(text.splitlines())))
        if at == 0 and line.hash != self._start:
            raise Offence("other_game", sender, evidence=[line.encode()])
        return line

    def _compare(self, sender: str, at: int, theirs: Line) -> None:
        if theirs.hash != self._lines[at].hash:
            evidence = self._version(at, theirs.encode())
            if blamed := signed_both(self._lines[at], theirs):
                raise Offence("two_lines", blamed[0], evidence=evidence)
            raise Offence("hash", sender, evidence=evidence)

    def _version(self, at: int, text: bytes) -> list[bytes]:
        return [*(line.encode() for line in self._lines[:at]), text]

    def _warn_if_rewound(self, sender: str, length: int) -> None:
        missing = [line for line in self._lines[length:] if not isinstance(line.event, GameEnded)]
        if forgotten := [line for line in missing if list(line.signatures or ()) == [sender]]:
            notice = Sentence(
                "{player} came back with a log that lacks their own line {line}. That line stands.",
                player=sender,
                line=forgotten[0].number,
            )
            self._effects.append(Notify(notice))

    def _take_stop(self, sender: str, stop: Stop) -> None:
        if (complaint := stop.sentence(self.players)) is None:
            return
        if self._has_resigned(sender) or self._has_resigned(stop.by):
            self._effects.append(Notify(complaint))
        else:
            self._break_off(BreakOff(complaint), stop, source=sender)

    def _break_off(self, effect: BreakOff, stop: Stop, source: str | None = None) -> None:
        if not (self.history and self.history.game.finished):  # or everyone has signed the result
            self.broken_off = True
            self._effects.append(effect)
            self._send(stop, but=source)
