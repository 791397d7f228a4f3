"""A live table without sockets or files. Each chair has a disk that outlasts its player's crashes."""

from collections import deque
from contextlib import suppress
from copy import copy
from functools import partial
from hashlib import sha256

from msgspec import Raw
from msgspec.structs import replace

from knobeln_cli.live.messages import (
    PROTOCOL,
    Challenge,
    FromGuest,
    FromHost,
    Junk,
    Lines,
    Offer,
    Share,
    Stop,
    read_message,
)
from knobeln_cli.live.peer import Append, BreakOff, Notify, Save, SeatState, Send
from knobeln_cli.live.roles import Guest, Host
from knobeln_events import Resign, Roll, Score, new_game
from knobeln_events.game.dice import chain_from
from knobeln_events.game.rules import KNOBELN
from knobeln_events.line import Key, line_text
from knobeln_events.log import encode
from knobeln_events.verify.audit import audit_bytes
from knobeln_events.verify.history import History

HOST = "Anna"
NONCE = "0" * 64


def secret(*words):
    return sha256(" ".join(words).encode()).hexdigest()


class Chair:
    def __init__(self, name, game, key_of=None):
        reserve = secret(name, game)
        self.key, self.state = Key(secret(key_of or name)), SeatState(name, chain_from(reserve)[0], reserve)
        self.lines, self.sent, self.told, self.broke_off = [], [], [], None
        self.effects_left = None  # before a crash
        self.throws = 2  # in each turn
        self.resigns_at = None  # a round, and how many throws into it
        self.restart()

    def restart(self):
        history = History(self.lines[0]) if self.lines else None
        for line in self.lines[1:]:
            history.add(line)
        self.peer = (Host if self.state.name == HOST else Guest)(self.key, copy(self.state), history)

    @property
    def game(self):
        return self.peer.history.game

    def next_move(self):
        if (self.game.round, self.game.throws) == self.resigns_at:
            return Resign()
        return Score(self.game.card.open_boxes[0]) if self.game.throws == self.throws else Roll()

    def hello(self):
        return self.peer.hello(Challenge(PROTOCOL, NONCE), NONCE)

    def complain(self, culprit, offence):
        stop = Stop(self.state.name, culprit, offence, proof="")
        return replace(stop, proof=self.key.sign(stop.text(self.peer.me.anchor)))

    def forge(self, event, *, signed_as=None, after=None):
        """The line that this player would sign, honestly or not."""
        history = self.peer.history.until(after or len(self.lines))
        line = history.next_line(event)
        signatures = {signed_as or self.state.name: self.key.sign(line_text(line.hash))}
        return carrying(replace(line, signatures=signatures))


def carrying(line):
    return Lines(line.number - 1, [Raw(line.encode())])


class Room:
    def __init__(self, names=("Anna", "Bo", "Cleo"), game="first", *, seated=True, rules=KNOBELN):
        self.chairs = {name: Chair(name, game) for name in names}
        self.mail = deque()
        self[HOST].peer.open_lobby(Offer.of(len(names), rules, 3), partial(new_game, rules=rules))
        for name in names[1:] if seated else ():
            self.connect(name)
            self.deliver()

    def __getitem__(self, name):
        return self.chairs[name]

    def connect(self, name):
        host, guest = self[HOST].peer, self[name].peer
        hello = self[name].hello()
        welcome = host.answer(NONCE, hello)
        assert guest.trusts(NONCE, welcome)
        self.carry_out(name, guest.arrived(welcome))
        self.carry_out(HOST, host.arrived(hello))

    def leave(self, name, *, goodbye=False):
        """A guest's connection ends."""
        if goodbye:
            self.carry_out(name, self[name].peer.say_goodbye())
        self.deliver()
        self.carry_out(name, self[name].peer.left(HOST))
        self.carry_out(HOST, self[HOST].peer.left(name))
        self.deliver()

    def send(self, sender, to, message):
        self.mail.append((sender, to, message))
        self.deliver()

    def deliver(self):
        while self.mail:
            sender, to, message = self.mail.popleft()
            if to in self.chairs:
                with suppress(Junk):
                    message = read_message(message.encode(), FromGuest if to == HOST else FromHost)
                    self.carry_out(to, self[to].peer.receive(sender, message))

    def play(self, moves=1000):
        for _ in range(moves):
            for name, chair in self.chairs.items():
                if chair.peer.may_move:
                    self.carry_out(name, chair.peer.play(chair.next_move()))
                    self.deliver()
                    break

    def carry_out(self, name, effects):
        chair = self[name]
        for effect in effects:
            if chair.effects_left == 0:
                self.crash(name)
                return
            if chair.effects_left:
                chair.effects_left -= 1
            match effect:
                case Append():
                    chair.lines.append(effect.line)
                case Save():
                    chair.state = replace(chair.state, **effect.fields)
                case Send():
                    chair.sent.append((effect.message, len(chair.lines), copy(chair.state)))
                    self.mail.append((name, effect.to, effect.message))
                case Notify():
                    chair.told.append(str(effect.sentence))
                case BreakOff():
                    chair.broke_off = effect

    def crash(self, name):
        """What was sent arrives, and what was on its way to the player is lost."""
        chair = self.chairs.pop(name)
        self.deliver()
        chair.effects_left = None
        chair.restart()
        guests = [other for other in self.chairs if other != HOST] if name == HOST else [name]
        for other in guests if name == HOST else [HOST]:
            self.carry_out(other, self[other].peer.left(name))
        self.deliver()
        self.chairs[name] = chair
        for guest in guests:
            self.connect(guest)


def shares_from(chair):
    return [message for message, _, _ in chair.sent if isinstance(message, Share)]


def stopped(chair):
    assert not chair.peer.may_move
    return str(chair.broke_off.sentence)


def assert_same_sound_game(room):
    assert len({encode(chair.lines) for chair in room.chairs.values()}) == 1
    assert all(chair.peer.settled and not chair.broke_off for chair in room.chairs.values())
    assert audit_bytes(encode(room[HOST].lines)).history.game.finished
