"""The protocol among honest players who crash, and against one who cheats."""

import pytest
from msgspec import Raw
from msgspec.structs import replace

from knobeln_cli.live.messages import PROTOCOL, Challenge, Lines, Propose, Refused, Share, Stop, Vouch
from knobeln_events import Box, Held, Player, Roll, Rolled, Scored, new_game
from knobeln_events.game.rules import RULES
from knobeln_events.log import encode
from knobeln_events.verify.audit import audit_bytes
from knobeln_events.verify.history import first_line
from tests.helpers import written

from .room import HOST, NONCE, Chair, Room, assert_same_sound_game, carrying, shares_from, stopped


def test_honest_players_note_a_line_before_they_send_or_reveal_for_it():
    room = Room()
    room.play()
    assert_same_sound_game(room)
    for name, chair in room.chairs.items():
        for message, on_disk, state in chair.sent:
            if isinstance(message, Share):
                assert message.after == state.line == chair.lines[on_disk - 1].hash
            if isinstance(message, Vouch) and not on_disk:
                assert message.hash == state.start
            if isinstance(message, Lines) and message.lines:
                line = chair.lines[message.at]
                assert message.at < on_disk
                assert name not in (line.signatures or ()) or state.line == line.hash


@pytest.mark.parametrize("name", ["Anna", "Bo"])
@pytest.mark.parametrize("moves_before", [0, 72], ids=["first round", "last round"])
def test_a_crash_between_any_two_effects_changes_nothing(name, moves_before):
    undisturbed = Room(("Anna", "Bo"))
    undisturbed.play()
    for effects in range(24):
        room = Room(("Anna", "Bo"))
        room.play(moves_before)
        room[name].effects_left = effects
        room.play(90)
        assert room[name].effects_left is None or effects > 20
        assert_same_sound_game(room)
        assert room[name].lines == undisturbed[name].lines


@pytest.mark.parametrize("effects", range(1, 5))
def test_a_guest_who_crashes_while_signing_the_start_comes_back(effects):
    room = Room(("Anna", "Bo"), seated=False)
    room["Bo"].effects_left = effects
    room.connect("Bo")
    room.deliver()
    room.play()
    assert_same_sound_game(room)


def test_the_chains_last_for_the_longest_game():
    longest = max(RULES.values(), key=lambda rules: rules.rounds)
    room = Room(("Anna", "Bo", "Cleo", "Dan"), rules=longest)
    for chair in room.chairs.values():
        chair.throws = 3
    room.play()
    assert_same_sound_game(room)
    assert sum(isinstance(line.event, Rolled) for line in room[HOST].lines) == 180


def test_a_wrong_signature_for_the_start():
    room = Room(("Anna", "Bo"), seated=False)
    room.connect("Bo")
    room.mail.clear()
    room.send("Bo", HOST, Vouch(room[HOST].state.start, room["Bo"].key.sign("something else")))
    assert (stopped(room[HOST]), room[HOST].lines) == ("Bo sent a line without the right signatures.", [])


@pytest.mark.parametrize("seats", [("Cleo", "Bo"), ("Anna", "Cleo")], ids="-".join)
def test_a_guest_signs_only_a_start_with_the_host_and_a_seat_for_itself(seats):
    room = Room(seated=False)
    room.connect("Bo")
    start = first_line(new_game([room[name].peer.me for name in seats]))
    room.send(HOST, "Bo", Propose(Raw(start.encode())))
    assert stopped(room["Bo"]) == "Anna offered the start of a different game."
    assert room["Bo"].state.start is None


def test_the_movers_first_share_waits_for_their_roll():
    room = Room()
    room.play(3)
    assert (room["Bo"].peer.may_move, len(shares_from(room["Bo"])), len(shares_from(room["Cleo"]))) == (
        True,
        2,
        3,
    )


def test_a_wrong_share_from_a_guest():
    room = Room()
    room.send("Bo", HOST, Share(room[HOST].lines[-1].hash, "6" * 64))
    room.play(1)
    assert stopped(room[HOST]).startswith("Bo sent a wrong share")
    assert stopped(room["Cleo"]).startswith("Anna says: Bo sent a wrong share")


def test_a_wrong_share_from_the_host():
    room = Room()
    shares = ("6" * 64, *(shares_from(room[name])[0].share for name in ("Bo", "Cleo")))
    room.send(HOST, "Bo", carrying(room[HOST].peer.history.next_line(Rolled(HOST, (6,) * 5, shares))))
    assert "Anna sent a throw that does not follow" in stopped(room["Bo"])


@pytest.mark.parametrize(("cheat", "victim", "moves"), [("Anna", "Bo", 1), ("Bo", "Anna", 4)])
class TestInTheirOwnTurn:
    @pytest.fixture
    def room(self, moves):
        room = Room()
        room.play(moves)
        return room

    def test_a_wrong_score(self, room, cheat, victim):
        room.send(cheat, victim, room[cheat].forge(Scored(cheat, Box.CHANCE, 31)))
        assert stopped(room[victim]).startswith(f"{cheat} sent a wrong score. At line")
        kept = audit_bytes(b"\n".join(room[victim].broke_off.evidence))
        assert (kept.fault.kind, len(kept.history.lines)) == ("points", len(room[victim].lines))

    def test_asking_for_shares_before_the_hold_is_signed(self, room, cheat, victim):
        before = shares_from(room[victim]), list(room[victim].lines)
        room.send(cheat, victim, carrying(room[cheat].peer.history.next_line(Held(cheat, ()))))
        assert stopped(room[victim]).startswith(f"{cheat} sent a line without the right signatures")
        assert (shares_from(room[victim]), room[victim].lines) == before

    def test_changing_the_hold_after_seeing_the_shares(self, room, cheat, victim, knobeln, tmp_path):
        dice, line = room[cheat].game.dice, len(room[cheat].lines)
        room.play(1)
        room.send(cheat, victim, room[cheat].forge(Held(cheat, dice[:1]), after=line))
        assert stopped(room[victim]).startswith(f"{cheat} signed two different moves")
        ours = written(tmp_path / "ours", [encode(room[victim].lines)])
        theirs = written(tmp_path / "theirs", [b"\n".join(room[victim].broke_off.evidence)])
        assert knobeln("verify", ours, theirs, "--json").json[0]["diverges"]["blamed"] == [cheat]

    def test_a_rewound_history_after_a_reconnect(self, room, cheat, victim):
        dice, line = room[cheat].game.dice, len(room[cheat].lines)
        room.play(1)
        whole = list(room[victim].lines)
        room.send(cheat, victim, Lines(0, [Raw(each.encode()) for each in whole[:line]]))
        assert room[victim].told == [
            f"{cheat} came back with a log that lacks their own line {line + 1}. That line stands."
        ]
        other = room[cheat].forge(Held(cheat, dice[:2]), after=line)
        room.send(cheat, victim, Lines(0, [*(Raw(each.encode()) for each in whole[:line]), *other.lines]))
        assert stopped(room[victim]).startswith(f"{cheat} signed two different moves")
        assert room[victim].lines == whole


def test_a_share_before_a_throw_is_due():
    room = Room()
    room.play(4)
    room.send("Bo", HOST, Share(room[HOST].lines[-1].hash, "6" * 64))
    assert stopped(room[HOST]) == "Bo sent a share before a throw was due."


def test_a_move_in_anothers_name():
    room = Room()
    room.play(4)
    room.send(HOST, "Cleo", room[HOST].forge(Held("Bo", ()), signed_as="Bo"))
    assert stopped(room["Cleo"]).startswith("Anna sent a line without the right signatures")


def test_a_move_out_of_turn():
    room = Room()
    room.play(4)
    room.send("Cleo", HOST, room["Cleo"].forge(Held("Cleo", ())))
    assert "Cleo sent a move that breaks the rules" in stopped(room[HOST])
    assert "The move belongs to Bo" in stopped(room[HOST])


def test_showing_two_guests_different_histories(knobeln, tmp_path):
    room = Room()
    room.play(1)
    host = room.chairs.pop(HOST)
    for guest, dice in ("Bo", ()), ("Cleo", host.game.dice[:1]):
        room.send(HOST, guest, host.forge(Held(HOST, dice)))
    # Both reveal, but only one of the histories can go on with both of them.
    room.chairs[HOST] = host
    room.send("Bo", HOST, carrying(room["Bo"].lines[-1]))
    assert stopped(room["Cleo"]).startswith("Anna signed two different moves")
    logs = [written(tmp_path / guest, [encode(room[guest].lines[:3])]) for guest in ("Bo", "Cleo")]
    assert knobeln("verify", *logs, "--json").json[0]["diverges"]["blamed"] == [HOST]


def test_a_line_from_the_other_guests_history():
    room = Room()
    room.play(1)
    host = room.chairs.pop(HOST)
    room.send(HOST, "Cleo", host.forge(Held(HOST, host.game.dice[:1])))
    honest = Room()
    honest.play(2)
    room.send(HOST, "Cleo", carrying(honest[HOST].lines[3]))
    assert stopped(room["Cleo"]).startswith("Anna sent something from a different history")


@pytest.mark.parametrize(
    "wrap", [carrying, lambda line: Propose(Raw(replace(line, signatures=None).encode()))]
)
def test_replaying_an_old_games_start(wrap):
    old, room = Room(game="old"), Room(seated=False)
    room.connect("Bo")
    room.send(HOST, "Bo", wrap(old[HOST].lines[0]))
    assert stopped(room["Bo"]) == "Anna offered the start of a different game."
    assert (room["Bo"].lines, room["Bo"].state.start, shares_from(room["Bo"])) == ([], None, [])


def test_an_anchor_is_signed_into_one_start_even_across_a_crash():
    room = Room(seated=False)
    room.connect("Bo")
    room.deliver()
    for jokers in 3, 2:
        start = first_line(new_game([room[HOST].peer.me, room["Bo"].peer.me], jokers=jokers))
        room.send(HOST, "Bo", Propose(Raw(start.encode())))
        room.crash("Bo")
    assert sum(isinstance(message, Vouch) for message, _, _ in room["Bo"].sent) == 1
    assert "different game" in stopped(room["Bo"])


def test_a_guest_cannot_send_a_stop_in_anothers_name():
    room = Room()
    room.send("Bo", HOST, replace(room["Bo"].complain(HOST, "points"), by="Cleo"))
    assert not any(chair.broke_off for chair in room.chairs.values())


def test_a_guests_own_complaint_reaches_the_others_as_their_word():
    room = Room()
    room.send(HOST, "Cleo", Lines(9, []))
    assert stopped(room["Bo"]).startswith("Cleo says: Anna sent something from a different history")


@pytest.mark.parametrize("forgery", ["own key", "other game", "other culprit", "other offence", "nobody"])
def test_a_host_cannot_put_words_in_a_guests_mouth(forgery):
    room, stop = Room(), Stop("Cleo", "Bo", "wrong_share", proof="")
    cleo, anchor = room["Cleo"].key, room["Cleo"].peer.me.anchor
    forged = {
        "own key": replace(stop, proof=room[HOST].key.sign(stop.text(anchor))),
        "other game": replace(stop, proof=cleo.sign(stop.text(Chair("Cleo", "old").peer.me.anchor))),
        "other culprit": replace(stop, proof=cleo.sign(replace(stop, culprit=HOST).text(anchor))),
        "other offence": replace(stop, proof=cleo.sign(replace(stop, offence="hash").text(anchor))),
        "nobody": replace(stop, by="Dan", proof=cleo.sign(stop.text(anchor))),
    }
    room.send(HOST, "Bo", forged[forgery])
    assert (room["Bo"].broke_off, room["Bo"].told) == (None, [])


def test_who_gets_no_seat():
    room = Room(seated=False)
    room.connect("Bo")
    host = room[HOST].peer

    def answer(chair, **changes):
        return host.answer(NONCE, replace(chair.peer.hello(Challenge(PROTOCOL, NONCE), NONCE), **changes))

    assert (
        answer(Chair("anna", "first", key_of="Anna"))
        == answer(Chair("Bob", "first", key_of="Bo"))
        == Refused("key")
    )
    assert answer(Chair("bo", "first")) == answer(Chair(" Dan", "first")) == Refused("name")
    assert answer(Chair("Dan", "first"), player=room["Bo"].peer.me) == Refused("proof")
    assert answer(Chair("Dan", "first"), player=Player("Dan")) == Refused("proof")
    room.connect("Cleo")
    assert answer(Chair("Dan", "first")) == Refused("full")


def test_a_guest_who_leaves_the_lobby_frees_the_seat():
    room = Room(seated=False)
    room.connect("Bo")
    room[HOST].peer.left("Bo")
    assert [player.name for player in room[HOST].peer.players] == [HOST]


@pytest.mark.parametrize("name", ["Bo", "BO"])
def test_in_the_lobby_a_key_gets_its_seat_back_and_keeps_it(name):
    room = Room(("Anna", "Bo", "Cleo", "Dan"), seated=False)
    for guest in "Bo", "Cleo":
        room.connect(guest)
    room.deliver()
    silent = room.chairs.pop("Bo")
    room.chairs[name] = Chair(name, "second try", key_of="Bo")
    room.connect(name)
    assert room[HOST].peer.answer(NONCE, silent.hello()) == Refused("key")
    room.connect("Dan")
    room.deliver()
    assert room["Dan"].game.start.players[1] == room[name].peer.me
    assert room[HOST].peer.answer(NONCE, Chair(name, "third try", key_of="Bo").hello()) == Refused("key")


def test_a_player_who_quit_is_told_apart_from_one_who_was_cut_off():
    room = Room(("Anna", "Bo", "Cleo", "Dan"))
    room.leave("Bo", goodbye=True)
    room.leave("Cleo")
    for name in HOST, "Dan":
        assert (room[name].peer.absent, room[name].peer.quit) == (("Bo", "Cleo"), ("Bo",))
    room.connect("Bo")
    room.leave("Bo")
    assert room["Dan"].peer.quit == ()
    room.carry_out(HOST, room[HOST].peer.say_goodbye())
    room.leave("Dan")
    assert room["Dan"].peer.quit == (HOST,)
    room.connect("Dan")
    room["Dan"].peer.left(HOST)
    assert (room["Dan"].peer.absent, room["Dan"].peer.quit) == ((HOST,), ())


def test_a_returning_guest_trusts_only_the_same_host():
    room, other = Room(), Room(game="other", seated=False)
    hello = room["Bo"].peer.hello(Challenge(PROTOCOL, NONCE), NONCE)
    assert not room["Bo"].peer.trusts(NONCE, other[HOST].peer.answer(NONCE, hello))
    assert not room["Bo"].peer.trusts("1" * 64, room[HOST].peer.answer(NONCE, hello))


def test_nobody_moves_out_of_their_own_turn():
    assert Room()["Bo"].peer.play(Roll()) == []
