"""The protocol's single checks, each on its own: who is blamed, what is kept, and what is not sent."""

import pytest
from msgspec import Raw
from msgspec.structs import replace

from knobeln_cli.live.messages import Lines, Propose, Refused, Share, Stop, proof_text
from knobeln_cli.live.peer import Save
from knobeln_events import Box, Resign, Resigned, Roll, Scored

from .room import HOST, NONCE, Chair, Room, carrying, shares_from, stopped

OTHER_HISTORY = "Bo sent something from a different history of this game."


def encoded(lines):
    return [line.encode() for line in lines]


def sent(chair, kind):
    return [message for message, _, _ in chair.sent if isinstance(message, kind)]


@pytest.mark.parametrize("message", [Share(NONCE, NONCE), Lines(2, [])])
def test_a_message_that_follows_a_line_that_the_host_lacks(message):
    room = Room()
    room.send("Bo", HOST, message)
    assert stopped(room[HOST]) == OTHER_HISTORY
    assert stopped(room["Cleo"]) == f"Anna says: {OTHER_HISTORY}"


def test_a_share_in_the_lobby():
    room = Room(seated=False)
    room.connect("Bo")
    room.send("Bo", HOST, Share(NONCE, NONCE))
    assert stopped(room[HOST]) == OTHER_HISTORY


def test_a_resignation_in_place_of_a_throw_is_kept_as_evidence():
    """Nobody signs a throw, so there are no two signatures to blame."""
    room = Room()
    room.play(4)
    *earlier, throw = room["Bo"].lines
    forged = room["Bo"].forge(Resigned(2, "Bo"), after=throw.number - 1)
    room.send("Bo", HOST, forged)
    assert stopped(room[HOST]) == OTHER_HISTORY
    assert room[HOST].broke_off.evidence == [*encoded(earlier), bytes(forged.lines[0])]


def test_junk_in_place_of_an_earlier_line_is_kept_after_the_lines_before_it():
    room = Room()
    room.play(2)
    room.send("Bo", HOST, Lines(1, [Raw(b"{\n}")]))
    assert stopped(room[HOST]).startswith("Bo sent a line that is not an event. At line 2")
    assert room[HOST].broke_off.evidence == [room[HOST].lines[0].encode(), b"{ }"]


@pytest.mark.parametrize("proposed", [True, False])
def test_another_games_start_is_kept_as_evidence(proposed):
    room, other = Room(), Room(game="other")[HOST].lines[0]
    room.send(HOST, "Bo", Propose(Raw(other.encode())) if proposed else carrying(other))
    assert stopped(room["Bo"]) == "Anna offered the start of a different game."
    assert room["Bo"].broke_off.evidence == [other.encode()]


def test_a_proposal_that_is_no_event():
    room = Room(seated=False)
    room.connect("Bo")
    room.send(HOST, "Bo", Propose(Raw(b"{}")))
    assert stopped(room["Bo"]) == "Anna sent a line that is not an event."


def test_after_a_break_off_the_mover_makes_no_move_and_takes_no_line():
    room = Room()
    room.play(1)
    score = room[HOST].forge(Scored(HOST, Box.CHANCE, sum(room[HOST].game.dice)))
    room.send("Bo", HOST, room["Bo"].complain("Cleo", "rule"))
    assert room[HOST].peer.play(Roll()) == room["Cleo"].peer.receive(HOST, score) == []


def test_nothing_is_sent_back_to_where_it_came_from():
    room = Room(("Anna", "Bo"))
    room.play(6)
    assert not any(b'"signatures":{"Bo"' in message.encode().encode() for message in sent(room[HOST], Lines))
    room.send("Bo", HOST, room["Bo"].complain(HOST, "rule"))
    other = Room(("Anna", "Bo"))
    other.send(HOST, "Bo", other[HOST].complain("Bo", "rule"))
    assert sent(room[HOST], Stop) == sent(other["Bo"], Stop) == []


def test_the_host_notes_the_start_before_it_proposes_it():
    host = Room()[HOST]
    noted = {state.start for message, _, state in host.sent if isinstance(message, Propose)}
    assert noted == {host.lines[0].hash}


def test_a_line_that_was_stored_but_not_noted_is_noted_before_it_is_sent():
    room = Room()
    room.play(3)
    host = room[HOST]
    host.state.line = host.lines[0].hash
    host.restart()
    room.mail.clear()
    host.sent.clear()
    room.connect("Bo")
    (noted,) = [state.line for message, _, state in host.sent if isinstance(message, Lines)]
    assert noted == host.lines[-1].hash


def test_a_reconnect_never_moves_the_note_back():
    room = Room()
    room.play(2)
    bo = room["Bo"]
    assert bo.state.line == bo.lines[2].hash  # the hold that it revealed a share for
    bo.restart()
    effects = bo.peer.arrived(room[HOST].peer.answer(NONCE, bo.hello()))
    assert not any(isinstance(effect, Save) for effect in effects)


def test_a_restarted_mover_reveals_nothing_until_they_roll():
    room = Room()
    room.play(3)
    revealed = len(shares_from(room["Bo"]))
    room.crash("Bo")
    assert not room["Bo"].peer.may_move  # until it has the host's log
    room.deliver()
    assert room["Bo"].peer.may_move
    assert len(shares_from(room["Bo"])) == revealed


def test_the_game_stands_still_while_anyone_is_away_although_their_share_is_in():
    room = Room()
    room.leave("Cleo")
    room.play(1)
    assert (len(room[HOST].lines), room[HOST].peer.may_move) == (1, False)
    assert [room[name].peer.absent for name in room.chairs] == [("Cleo",), ("Cleo",), (HOST,)]
    assert room["Cleo"].peer.say_goodbye() == []


def test_a_restarted_guest_knows_its_host_and_sends_nothing_before_it_connects():
    room = Room()
    room["Bo"].restart()
    guest = room["Bo"].peer
    assert (guest.host, guest.absent, guest.signed_start) == (room[HOST].peer.me, (HOST,), True)
    assert guest.say_goodbye() == []


def test_a_guest_in_the_lobby_sees_the_seats():
    room = Room(seated=False)
    guest = room["Bo"].peer
    assert (guest.absent, guest.signed_start) == ((), False)
    room.connect("Bo")
    room.deliver()
    assert ([player.name for player in guest.players], guest.seats) == (["Anna", "Bo"], 3)


def test_nobody_may_leave_for_good_before_the_end():
    lobby, playing = Room(seated=False), Room()
    playing.play(3)
    assert not any(chair.peer.settled for room in (lobby, playing) for chair in room.chairs.values())


def test_the_host_stays_until_each_guest_has_said_that_it_has_the_last_line():
    room = Room(("Anna", "Bo"))
    room.carry_out(HOST, room[HOST].peer.play(Resign()))
    room.deliver()
    assert room[HOST].peer.settled
    room[HOST].restart()
    assert not room[HOST].peer.settled


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"anchor": None}, "proof"), ({"bot": "expert"}, "proof"), ({"name": "\u2800"}, "name")],
)
def test_a_signed_hello_still_needs_an_anchor_a_person_and_a_visible_name(change, reason):
    bo = Chair("Bo", "first")
    player = replace(bo.peer.me, **change)
    hello = replace(bo.hello(), player=player, proof=bo.key.sign(proof_text("guest", NONCE, player)))
    assert Room(seated=False)[HOST].peer.answer(NONCE, hello) == Refused(reason)
