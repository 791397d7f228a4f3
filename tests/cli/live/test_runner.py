from contextlib import closing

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
