import subprocess
import sys
from contextlib import closing

import pytest

from knobeln_cli.live.roles import Guest
from knobeln_cli.live.seat_file import SeatFile, has_seat
from knobeln_cli.userdata import key_path, own_key
from knobeln_events import KnobelnError, audit, new_game
from tests.cli.live.room import Chair
from tests.helpers import LIVE


@pytest.mark.parametrize("loss", ["settled", "broken_off", "key", "damage"])
def test_a_seat_can_be_played_on_until_it_has_ended_or_is_lost(loss):
    with closing(SeatFile.create("Bo")) as seat:
        start = new_game([Chair("Anna", "game").peer.me, Guest(own_key(), seat.saved).me])
        assert has_seat(start)
        if loss == "key":
            key_path().unlink()
        else:
            seat.save(end=loss)
        assert not has_seat(start)


def test_a_damaged_reserve_is_noticed_before_a_wrong_share_is_sent():
    with closing(SeatFile.create("Bo")) as seat:
        start = new_game([Chair("Anna", "game").peer.me, Guest(own_key(), seat.saved).me])
        seat.save(reserve="0" * 64)
    with pytest.raises(KnobelnError, match="is damaged"):
        SeatFile.open(start)


def test_asking_about_anothers_game_makes_no_file_and_loads_no_network(home):
    assert (has_seat(audit(LIVE).history.game.start), home.exists()) == (False, False)
    check = "import sys, knobeln_cli.live.seat_file; assert not {'websockets', 'asyncio'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
