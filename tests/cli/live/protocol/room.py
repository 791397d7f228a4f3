"""A live table without sockets or files. Each chair has a disk that outlasts its player's crashes."""

from collections import deque
from copy import copy
from hashlib import sha256

from msgspec import Raw
from msgspec.structs import replace

from knobeln_cli.live.protocol.effects import Append, BreakOff, NoteLine, NoteStart, Send, Tell
from knobeln_cli.live.protocol.guest import Guest
from knobeln_cli.live.protocol.host import Host
from knobeln_cli.live.protocol.messages import PROTOCOL, Challenge, FromGuest, FromHost, Lines, decode
from knobeln_cli.live.protocol.peer import Pledges
from knobeln_events import Roll, Score, new_game
from knobeln_events.format.signing import Key, line_text
from knobeln_events.verify.history import History

HOST = "Anna"
NONCE = "0" * 64


def secret(*words):
    return sha256(" ".join(words).encode()).hexdigest()


def next_move(game):
    return Score(game.card.open_boxes[0]) if game.throws == 2 else Roll()


class Chair:
    def __init__(self, name, game):
        self.key, self.pledges = Key(secret(name)), Pledges(name, secret(name, game))
        self.lines, self.sent, self.told, self.broke_off = [], [], [], None
        self.effects_left = None  # before a crash
        self.restart()

    def restart(self):
        history = History(self.lines[0]) if self.lines else None
        for line in self.lines[1:]:
            history.add(line)
        self.peer = (Host if self.pledges.name == HOST else Guest)(self.key, copy(self.pledges), history)

    @property
    def game(self):
        return self.peer.history.game

    def forge(self, event, *, signed_as=None, after=None):
        """The line that this player would sign, honestly or not."""
        history = self.peer.history.until(after or len(self.lines))
        line = history.next_line(event)
        signatures = {signed_as or self.pledges.name: self.key.sign(line_text(line.hash))}
        return carrying(replace(line, signatures=signatures))


def carrying(line):
    return Lines(line.number - 1, [Raw(line.encode())])


class Room:
    def __init__(self, names=("Anna", "Bo", "Cleo"), game="first", *, seated=True):
        self.chairs = {name: Chair(name, game) for name in names}
        self.mail = deque()
        self[HOST].peer.open_lobby(len(names), new_game)
        for name in names[1:] if seated else ():
            self.connect(name)
            self.deliver()

    def __getitem__(self, name):
        return self.chairs[name]

    def connect(self, name):
        host, guest = self[HOST].peer, self[name].peer
        welcome = host.answer(NONCE, guest.hello(Challenge(PROTOCOL, NONCE), NONCE))
        assert guest.trusts(NONCE, welcome)
        self.carry_out(name, guest.arrived(welcome.player))
        self.carry_out(HOST, host.arrived(guest.me))

    def send(self, sender, to, message):
        self.mail.append((sender, to, message))
        self.deliver()

    def deliver(self):
        while self.mail:
            sender, to, message = self.mail.popleft()
            if to in self.chairs:
                message = decode(message.encode(), FromGuest if to == HOST else FromHost)
                self.carry_out(to, self[to].peer.receive(sender, message))

    def play(self, moves=1000):
        for _ in range(moves):
            for name, chair in self.chairs.items():
                if chair.peer.may_move:
                    self.carry_out(name, chair.peer.play(next_move(chair.game)))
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
                case NoteStart():
                    chair.pledges.start = effect.hash
                case NoteLine():
                    chair.pledges.line = effect.hash
                case Send():
                    chair.sent.append((effect.message, len(chair.lines), copy(chair.pledges)))
                    self.mail.append((name, effect.to, effect.message))
                case Tell():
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
