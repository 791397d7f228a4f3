"""What host and guest know of each other: who is there."""

from knobeln_cli.live.messages import Done, Send
from knobeln_events import Resign

from .room import HOST, Chair, Room


def test_nothing_is_sent_to_the_spelling_that_a_returning_key_replaced():
    room = Room(seated=False)
    room.connect("Bo")
    effects = room[HOST].peer.arrived(Chair("BO", "again", key_of="Bo").hello())
    assert {effect.to for effect in effects if isinstance(effect, Send)} == {"BO"}


def test_a_resigned_hosts_complaint_is_shown_as_its_word():
    room = Room()
    room.carry_out(HOST, room[HOST].peer.play(Resign()))
    room.deliver()
    room.send(HOST, "Bo", room[HOST].complain("Cleo", "points"))
    assert (room["Bo"].told, room["Bo"].broke_off) == (["Anna says: Cleo sent a wrong score."], None)


def test_a_host_whose_guests_say_done_too_early_is_not_settled():
    room = Room()
    for guest in "Bo", "Cleo":
        room.send(guest, HOST, Done())
    room.play(1)
    assert not room[HOST].peer.settled
