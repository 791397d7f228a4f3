"""One player's time in a live game, from the lobby to the result, over any transport."""

import time
from collections.abc import Coroutine

from knobeln_cli.live.protocol.peer import Peer
from knobeln_cli.play.console import Console
from knobeln_cli.play.exits import Leave
from knobeln_cli.play.loop import play_game
from knobeln_cli.play.person import Person
from knobeln_cli.views.play.lobby import fingerprints
from knobeln_events import Resign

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
            remote = RemoteSeat(network, console)
            log = remote.wait_for_players()
            console.tell(fingerprints(log.game.start.players))
            person = Person(log, console, network.play)

            def act() -> None:
                if not remote.my_move():
                    remote.wait_for_move(log, person)
                elif remote.resigning:
                    remote.resigning = False
                    network.play(Resign())
                else:
                    person.act()

            code = play_game(log, console, act)
            if log.game.finished:
                settle(network, seat)
            return code
    except Leave:
        return 0
    finally:
        if runner.log:
            runner.log.close()


def settle(network: Network, seat: SeatFile) -> None:
    """Stay a little after the end, until everyone has the last line."""
    deadline = time.monotonic() + _FAREWELL
    while not network.peer.settled and not network.runner.failure and time.monotonic() < deadline:
        time.sleep(0.005)
    with network.runner.busy:
        if network.peer.settled:
            seat.note(end="settled")
