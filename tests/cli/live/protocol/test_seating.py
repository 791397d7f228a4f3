"""What host and guest know of each other: who is there, and what each can read."""

from knobeln_cli.live.protocol.effects import Send
from knobeln_cli.live.protocol.messages import Done, Refused, Stop
from knobeln_events import Resign, Resigned

from .room import HOST, NONCE, Chair, Room


def test_nothing_is_sent_to_the_spelling_that_a_returning_key_replaced():
    room = Room(seated=False)
    room.connect("Bo")
    effects = room[HOST].peer.arrived(Chair("BO", "again", key_of="Bo").hello())
    assert {effect.to for effect in effects if isinstance(effect, Send)} == {"BO"}


def test_a_guest_who_has_not_said_what_it_reads_counts_as_the_first_release():
    room = Room()
    room[HOST].state.formats = {}  # as in a seat that the first release saved
    room[HOST].restart()
    room.connect("Bo")
    assert "may be in use by Cleo." in str(room[HOST].peer.why_not_resign)
    room.connect("Cleo")
    assert room[HOST].peer.why_not_resign is None


def test_a_guest_learns_from_each_welcome_what_the_host_reads():
    room = Room(("Anna", "Bo"))
    guest = room["Bo"].peer
    for first_release in True, False:
        room[HOST].first_release = first_release
        guest.arrived(room[HOST].as_sent(room[HOST].peer.answer(NONCE, room["Bo"].hello())))
        assert (guest.why_not_resign is not None) == first_release


def test_a_resigned_hosts_complaint_is_shown_as_its_word():
    room = Room()
    room.carry_out(HOST, room[HOST].peer.play(Resign()))
    room.deliver()
    room.send(HOST, "Bo", Stop(HOST, "Cleo", "points"))
    assert (room["Bo"].told, room["Bo"].broke_off) == (["Anna says: Cleo sent a wrong score."], None)


def test_a_guest_who_cannot_read_a_resignation_is_told_why_it_is_dropped():
    room = Room()
    room.play(3)
    resignation = room["Bo"].forge(Resigned(2, "Bo"))
    room["Cleo"].first_release = True
    room.connect("Cleo")
    effects = room[HOST].peer.receive("Bo", resignation)
    assert [each for each in effects if isinstance(each, Send) and each.to == "Cleo"] == [
        Send("Cleo", Refused("protocol"))
    ]


def test_a_host_whose_guests_say_done_too_early_is_not_settled():
    room = Room()
    for guest in "Bo", "Cleo":
        room.send(guest, HOST, Done())
    room.play(1)
    assert not room[HOST].peer.settled
