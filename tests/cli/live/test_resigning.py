"""Resignations among honest players who crash, and against cheats."""

import pytest
from msgspec import Raw
from msgspec.structs import replace

from knobeln_cli.live.messages import Lines, Share, Vouch
from knobeln_events import Held, Resign, Resigned, Roll, Rolled, decide
from knobeln_events.game.dice import throw
from knobeln_events.game.refusals import WrongShare

from .room import HOST, Room, assert_same_sound_game, carrying, shares_from, stopped

FOUR = ("Anna", "Bo", "Cleo", "Dan")


def until_turn_of(room, name):
    while not room[name].peer.may_move:
        room.play(1)


def resign(room, name):
    until_turn_of(room, name)
    room.carry_out(name, room[name].peer.play(Resign()))
    room.deliver()


@pytest.mark.parametrize(
    ("seats", "leavers"),
    [
        (2, {"Anna": (1, 0)}),
        (2, {"Bo": (2, 1)}),
        (3, {"Anna": (2, 0)}),
        (3, {"Cleo": (13, 0)}),
        (4, {"Bo": (1, 0), "Cleo": (1, 0)}),
        (4, {"Anna": (1, 2), "Bo": (3, 0), "Dan": (2, 1)}),
    ],
    ids=str,
)
def test_the_others_play_on_to_the_end(seats, leavers):
    room = Room(FOUR[:seats])
    for name, moment in leavers.items():
        room[name].resigns_at = moment
    room.play()
    assert_same_sound_game(room)
    assert set(room[HOST].lines[-1].signatures) == set(room.chairs) - set(leavers)
    assert not any(chair.told for chair in room.chairs.values())


@pytest.mark.parametrize("leaver", ["Anna", "Bo"])
@pytest.mark.parametrize(("seats", "victim"), [(2, "Anna"), (2, "Bo"), (3, "Anna"), (3, "Bo"), (3, "Cleo")])
def test_a_crash_around_a_resignation_changes_nothing(seats, victim, leaver):
    def play(effects):
        room = Room(FOUR[:seats])
        until_turn_of(room, leaver)
        room[leaver].resigns_at = (1, 0)
        if seats == 3:
            room["Cleo"].resigns_at = (2, 0)
        room[victim].effects_left = effects
        room.play(20)
        return room

    undisturbed = play(None)
    for effects in range(16):
        room = play(effects)
        assert_same_sound_game(room)
        assert room[victim].lines == undisturbed[victim].lines
        assert not any(chair.told for chair in room.chairs.values())


def test_shares_that_were_out_for_the_leavers_throw_serve_no_other():
    room = Room(FOUR)
    until_turn_of(room, "Bo")
    resign(room, "Bo")
    out = {name: shares_from(room[name])[-1].share for name in ("Cleo", "Dan")}
    resign(room, "Cleo")
    room.play(1)
    thrown = room["Dan"].game.last
    assert isinstance(thrown, Rolled)
    assert len(thrown.shares) == 2
    assert not set(thrown.shares) & {share.share for share in shares_from(room["Dan"])[:-1]}
    stale = (thrown.shares[0], out["Dan"])
    assert decide(room["Dan"].game.before, Roll(stale)) == WrongShare("Dan")


def test_a_host_cannot_reuse_the_shares_that_it_saw_before_resigning():
    room = Room()
    seen = tuple(shares_from(room[name])[0].share for name in ("Bo", "Cleo"))
    resign(room, HOST)
    foreseen = Rolled("Bo", throw((), seen, 2, 1, 1), seen)
    room.send(HOST, "Cleo", carrying(room[HOST].peer.history.next_line(foreseen)))
    assert isinstance(room["Cleo"].game.last, Resigned)
    assert room["Cleo"].told[0].startswith("Anna sent a throw that does not follow")


def test_a_guest_may_leave_once_the_host_has_the_line_and_holds_nobody_up():
    room = Room()
    until_turn_of(room, "Bo")
    room.carry_out("Bo", room["Bo"].peer.play(Resign()))
    room.mail.clear()
    assert (room["Bo"].peer.resigned, room["Bo"].peer.settled) == (True, False)
    room.leave("Bo")
    room.connect("Bo")
    room.mail.popleft()  # so the guest hears the host's log, which still lacks the line
    room.deliver()
    assert not room["Bo"].peer.settled
    room.crash("Bo")
    room.deliver()
    assert room["Bo"].peer.settled
    room.leave("Bo", goodbye=True)
    del room.chairs["Bo"]
    assert room[HOST].peer.absent == room["Cleo"].peer.absent == ()
    room.play()
    assert_same_sound_game(room)


def test_a_host_who_resigned_is_needed_until_the_end():
    room = Room()
    resign(room, HOST)
    assert (room[HOST].peer.resigned, room[HOST].peer.settled) == (True, False)
    room.leave("Bo")
    assert room["Bo"].peer.absent == (HOST,)


def test_the_host_waits_until_the_guest_who_ended_the_game_has_the_last_line():
    room = Room(FOUR[:2])
    until_turn_of(room, "Bo")
    bo = room.chairs.pop("Bo")
    room.send("Bo", HOST, bo.forge(Resigned(2, "Bo")))
    assert (room[HOST].game.finished, room[HOST].peer.settled) == (True, False)


def test_a_guest_who_asked_for_a_throw_and_crashed_unnoticed_may_resign():
    room = Room()
    until_turn_of(room, "Bo")
    room.leave("Cleo")
    room.play(1)
    room["Bo"].restart()
    room.connect("Bo")
    room.deliver()
    resignation = room["Bo"].peer.play(Resign())
    room.connect("Cleo")
    room.deliver()
    room.carry_out("Bo", resignation)
    room.deliver()
    room.play()
    assert_same_sound_game(room)


@pytest.mark.parametrize(("leaver", "to"), [("Bo", HOST), (HOST, "Bo")])
def test_a_resigned_seat_cannot_break_the_game_off(leaver, to):
    room = Room()
    resign(room, leaver)
    chair, at = room[leaver], len(room[leaver].lines)
    room.play(1)
    last = room[to].lines[-1].hash
    messages = [
        chair.complain("Cleo", "points"),
        Lines(at + 1, [Raw(b"{}")]),
        Lines(999, []),
        chair.forge(Resigned(2, leaver)),
        chair.forge(Held(leaver, ()), after=at - 1),
    ]
    for message in messages + ([Share(last, "6" * 64), Vouch(last, "6" * 128)] if to == HOST else []):
        room.send(leaver, to, message)
    room.play()
    assert_same_sound_game(room)


def test_junk_straight_after_a_resignation_does_not_stall_the_game():
    room = Room()
    until_turn_of(room, "Bo")
    resignation = room.chairs.pop("Bo").forge(Resigned(2, "Bo"))
    room.send("Bo", HOST, replace(resignation, lines=[*resignation.lines, Raw(b"{}")]))
    room.play()
    assert_same_sound_game(room)


def test_junk_straight_after_the_deciding_resignation_does_not_keep_the_game_open():
    room = Room(FOUR[:2])
    until_turn_of(room, "Bo")
    resignation = room.chairs.pop("Bo").forge(Resigned(2, "Bo"))
    room.send("Bo", HOST, replace(resignation, lines=[*resignation.lines, Raw(b"{}")]))
    assert room[HOST].game.finished


class TestAgainstACheat:
    @pytest.fixture
    def room(self):
        room = Room()
        until_turn_of(room, "Bo")
        return room

    def test_resigning_in_anothers_name(self, room):
        room.send(HOST, "Cleo", room[HOST].forge(Resigned(2, "Bo"), signed_as="Bo"))
        assert stopped(room["Cleo"]).startswith("Anna sent a line without the right signatures")

    def test_resigning_out_of_turn(self, room):
        room.send("Cleo", HOST, room["Cleo"].forge(Resigned(2, "Cleo")))
        assert stopped(room[HOST]).startswith("Cleo sent a move that breaks the rules")

    def test_resigning_while_a_hold_awaits_its_throw(self, room):
        room.play(1)
        room.leave("Cleo")
        room.play(1)
        room.send("Bo", HOST, room["Bo"].forge(Resigned(2, "Bo")))
        assert "The dice must be thrown first" in stopped(room[HOST])

    def test_resigning_in_place_of_a_hold_whose_throw_was_seen(self, room):
        room.play(1)
        at = len(room["Bo"].lines)
        room.play(1)
        room.send("Bo", HOST, room["Bo"].forge(Resigned(2, "Bo"), after=at))
        assert stopped(room[HOST]).startswith("Bo signed two different moves")

    def test_replaying_a_resignation_from_another_game(self, room):
        old = Room(game="old")
        resign(old, "Bo")
        room.send(HOST, "Cleo", carrying(old["Bo"].lines[-1]))
        assert stopped(room["Cleo"]).startswith("Anna sent something from a different history")

    def test_replaying_a_resignation_changes_nothing_in_its_place_and_is_caught_elsewhere(self, room):
        resign(room, "Bo")
        replayed = carrying(room["Bo"].lines[-1])
        room.play(1)
        before = list(room["Cleo"].lines)
        room.send(HOST, "Cleo", replayed)
        assert (room["Cleo"].lines, room["Cleo"].broke_off) == (before, None)
        room.send(HOST, "Cleo", replace(replayed, at=len(before)))
        assert stopped(room["Cleo"]).startswith("Anna sent something from a different history")

    def test_a_player_who_stayed_is_still_caught(self, room):
        resign(room, "Bo")
        room.send("Cleo", HOST, Share(room[HOST].lines[-1].hash, "6" * 64))
        assert stopped(room[HOST]).startswith("Cleo sent a wrong share")
