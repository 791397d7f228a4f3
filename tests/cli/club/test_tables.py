"""Whole games through a real server, with trouble on the way."""

import asyncio
import os
import random
from collections import Counter

from knobeln_cli.club.archive import STREAM, Archive
from knobeln_cli.club.broker import Broker
from knobeln_cli.live.messages import Share, Stop

from .club import Table


def play(club, table, trouble=None):
    async def game():
        async with table.playing():
            if trouble:
                await trouble()
            await table.finish()
        assert await table.ended_alike(club)

    asyncio.run(game())


def test_the_server_is_killed_and_restarted_in_mid_game(club):
    seats = 3
    table = Table(club, seats, last_round=9)

    async def trouble():
        await table.reach(2)
        club.kill()
        await table.until(lambda: all(seat.peer.absent for seat in table.seats))
        await asyncio.to_thread(club.start)

    play(club, table, trouble)
    assert "connection to the club's server is lost" in str(table.seats[1].notices.get_nowait())


def test_frames_are_lost_and_doubled(club, monkeypatch):
    seats = 3
    send, chance, copies = Broker.send, random.Random(seats), Counter()

    def send_badly(broker, subject, data):
        (count,) = chance.choices([0, 1, 2], [2, 78, 20])
        copies[count] += 1
        for _ in range(count):
            send(broker, subject, data)

    monkeypatch.setattr(Broker, "send", send_badly)
    play(club, Table(club, seats))
    assert copies[0] and copies[2]


def test_a_members_junk_and_replayed_frames_change_no_game(club):
    table, seen = Table(club, 3, last_round=4), []

    async def trouble():
        async with club.connected("Dan") as dan:

            async def note(message):
                seen.append((message.subject, message.data))

            await dan._client.subscribe("table.>", cb=note)
            await table.reach(5)
            frames, senders = list(seen), [dict(seat.senders) for seat in table.seats]
            forged = [Stop("Bo", "Anna", "points", "6" * 128), Share(table.lines[-1].hash, "6" * 64)]
            for subject in {subject for subject, _ in frames}:
                await dan._client._send_command(f"PUB {subject} ".encode() + b"\xff 0\r\n\r\n")
                for junk in (
                    b"",
                    bytes(32),
                    bytes(99),
                    os.urandom(99),
                    *(each.encode().encode() for each in forged),
                ):
                    dan.send(subject, junk)
                for _, data in reversed(frames):
                    for version in data, data[32:], frames[-1][1][:32] + data:
                        dan.send(subject, version)
            await dan._outbox.join()
            await dan._client.flush()
            assert not any(b"Anna" in data or table.host._invite.code.encode() in data for _, data in frames)
        await table.finish()
        assert [seat.senders for seat in table.seats] == senders  # not even a link has ended

    play(club, table, trouble)


def test_guests_supply_what_the_host_keeps_out_of_the_archive(club, monkeypatch):
    append = Archive.append

    async def unless_host(archive, id, message):
        if archive._broker.user != club.settings.members["Anna"].user:
            await append(archive, id, message)

    monkeypatch.setattr(Archive, "append", unless_host)
    play(club, Table(club, 2))


def test_play_goes_on_while_the_archive_is_down_and_it_catches_up(club):
    table = Table(club, 2, last_round=6)

    async def game():
        async with club.as_organiser() as organiser:
            assert b'"success":true' in await organiser.ask(f"$JS.API.STREAM.DELETE.{STREAM}", b"")
            async with table.playing():
                await table.reach(7)
                await Archive(organiser).create(1)
                await table.until(lambda: table.host._uploader.stored == len(table.lines))
                assert await club.archived(table.lines[0]) == [table.seats[0].log.path.read_bytes()]

    asyncio.run(game())


def test_a_move_that_could_not_be_saved_does_not_reach_the_archive(club):
    table = Table(club, 2, last_round=0)

    async def game():
        async with table.playing():
            await table.reach(1)
            anna = table.seats[0]
            anna.log.path.unlink()
            anna.last_round = 1
            anna.run(list)
            while not anna.failure:
                await asyncio.sleep(0.01)
        assert len(anna.peer.history.lines) == 2
        assert (await club.archived(table.lines[0]))[0].count(b"\n") == 1

    asyncio.run(game())
