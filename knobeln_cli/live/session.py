"""One player's time in a live game, from the lobby to the result, over any transport."""

import time
from collections.abc import Coroutine
from pathlib import Path

from knobeln_cli.live.protocol.guest import Guest
from knobeln_cli.live.protocol.peer import Peer
from knobeln_cli.play.consoles.console import Console
from knobeln_cli.play.exits import Leave
from knobeln_cli.play.loop import play_game
from knobeln_cli.play.seats.person import Person
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.play.ending import after_resigning, farewell
from knobeln_cli.views.play.lobby import fingerprints
from knobeln_events import Resign
from knobeln_events.verify.history import History

from .network import Network
from .remote_seat import RemoteSeat
from .runner import Runner
from .seat_file import SeatFile

_FAREWELL = 10  # seconds


def take_part(
    console: Console, work: Coroutine[None, None, None], runner: Runner, peer: Peer, seat: SeatFile
) -> int:
    try:
        with Network(work, runner, peer) as network:
            return _play(network, console, seat)
    except Leave:
        return 0
    finally:
        if runner.log:
            runner.log.close()


def _play(network: Network, console: Console, seat: SeatFile) -> int:
    peer, remote = network.peer, RemoteSeat(network, console)
    log = remote.wait_for_players()
    console.tell(fingerprints(log.game.start.players))
    person = Person(log, console, network.play, why_not_resign=lambda: peer.why_not_resign)

    def act() -> None:
        if not remote.my_move():
            remote.wait_for_move(log, person)
        elif remote.resigning:
            remote.resigning = False
            if person.may_resign():
                network.play(Resign())
        else:
            person.act()

    def leave(history: History, path: Path) -> list[Text]:
        if peer.resigned and isinstance(peer, Guest):
            settle(network, seat)
        return after_resigning(history, path, done=peer.settled) if peer.resigned else farewell(history, path)

    code = play_game(log, console, act, leave)
    if log.game.finished:
        settle(network, seat)
    return code


def settle(network: Network, seat: SeatFile) -> None:
    """Stay a little, until the others have the last line that they need from this seat."""
    deadline = time.monotonic() + _FAREWELL
    while not network.peer.settled and not network.runner.failure and time.monotonic() < deadline:
        time.sleep(0.005)
    with network.runner.busy:
        if network.peer.settled:
            seat.note(end="settled")
