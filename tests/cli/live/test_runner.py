from contextlib import closing
from types import SimpleNamespace

from knobeln_cli.live.messages import Done
from knobeln_cli.live.peer import Save, Send
from knobeln_cli.live.runner import Runner
from knobeln_cli.live.seat_file import SeatFile
from knobeln_events import KnobelnError


def test_nothing_is_sent_after_a_write_has_failed(home):
    with closing(SeatFile.create("Anna")) as seat:
        runner, sent = Runner(None, seat), []
        runner.senders["Bo"] = sent.append
        runner.run(lambda: [Send("Bo", Done())])
        assert len(sent) == 1
        next((home / "seats").iterdir()).unlink()
        runner.run(lambda: [Save({"line": "0" * 64}), Send("Bo", Done())])
        runner.run(lambda: [Send("Bo", Done())])
        assert (len(sent), isinstance(runner.failure, KnobelnError)) == (1, True)


def test_the_player_is_woken_for_their_own_move_and_not_for_anothers():
    peer = SimpleNamespace(may_move=False, settled=False)
    runner = Runner(peer, None, log=object())
    runner.run(list)
    assert not runner.changed.is_set()
    peer.may_move = True
    runner.run(list)
    assert runner.changed.is_set()
