"""What host and guest know of each other: who is there."""

import pytest
from msgspec import Raw

from knobeln_cli.live.messages import Done, Propose, Refused
from knobeln_cli.live.peer import Send
from knobeln_events import Resign, new_game
from knobeln_events.game.new_game import amended
from knobeln_events.game.rules import KNOBELN
from knobeln_events.verify.history import first_line

from .room import HOST, NONCE, Chair, Room, assert_same_sound_game, stopped

CLUB = "c" * 32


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


def test_a_host_starts_with_those_who_have_come_once_there_are_two():
    room = Room(seated=False)
    host, late = room[HOST].peer, room.chairs.pop("Cleo")
    assert host.start() == []
    room.connect("Bo")
    room.carry_out(HOST, host.start())
    assert (host.start(), host.answer(NONCE, late.hello())) == ([], Refused("full"))
    room.deliver()
    room.play()
    assert_same_sound_game(room)


@pytest.mark.parametrize("victim", ["Anna", "Bo", "Cleo"])
def test_the_host_need_not_have_the_first_seat(victim):
    room = Room(seated=False)
    host = room[HOST].peer
    host.open_lobby(host.offer, lambda players: new_game([*players[1:], players[0]]))
    for guest in "Bo", "Cleo":
        room.connect(guest)
    room.deliver()
    room.play(4)
    room.crash(victim)
    room.deliver()
    room.play()
    assert_same_sound_game(room)
    assert room["Bo"].game.names == ("Bo", "Cleo", "Anna")


def at_a_club(**members):
    room = Room(("Anna", "Bo"), seated=False)
    for chair in room.chairs.values():
        chair.peer.club = CLUB
        chair.peer.owners = {room[name].key.public: member for name, member in members.items()}
    return room


def test_a_club_game_names_its_club():
    room = at_a_club(Anna="Anna", Bo="Bo")
    room.connect("Bo")
    room.deliver()
    assert (room["Bo"].game.start.club, room["Bo"].game.start.format) == (CLUB, 4)


@pytest.mark.parametrize("members", [{"Anna": "Anna"}, {"Bo": "Bo"}, {"Anna": "Anna", "Bo": "ANNA"}])
def test_nobody_signs_at_a_club_unless_the_seats_are_different_members(members):
    room = at_a_club(**members)
    assert room[HOST].peer.answer(NONCE, room["Bo"].hello()) == Refused("member")
    room[HOST].peer.owners = {chair.key.public: name for name, chair in room.chairs.items()}  # so it claims
    room.connect("Bo")
    room.deliver()
    assert stopped(room["Bo"]) == "Anna offered a club game whose seats are not all different members."
    assert room["Bo"].state.start is None


@pytest.mark.parametrize(
    ("club", "changes"),
    [
        (None, {"club": CLUB}),
        (CLUB, {}),
        (CLUB, {"club": "d" * 32}),
        (None, {"rules": KNOBELN.changed({"bonus": 1})}),
    ],
)
def test_a_guest_signs_no_other_club_and_no_house_rules_unseen(club, changes):
    room = at_a_club(Anna="Anna", Bo="Bo")
    room["Bo"].peer.club = club
    room.connect("Bo")
    room.mail.clear()
    start = new_game([chair.peer.me for chair in room.chairs.values()], rules=changes.get("rules", KNOBELN))
    room.send(HOST, "Bo", Propose(Raw(first_line(amended(start, club=changes.get("club"))).encode())))
    assert (stopped(room["Bo"]), room["Bo"].state.start) == (
        "Anna offered the start of a different game.",
        None,
    )
