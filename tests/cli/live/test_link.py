"""Two ends of a link, with the frames between them in the test's hands."""

import asyncio
from contextlib import aclosing
from types import SimpleNamespace

import pytest
from nacl.public import Box, PrivateKey

from knobeln_cli.live.connection import MOST_UNSEATED, Door
from knobeln_cli.live.link import Frame, GuestLink, Table, unsealed

from .room import HOST, Room


def heard(*frames):
    """What a guest's end makes of the host's frames, until the link ends."""

    async def listen():
        guest, messages = GuestLink(bytes(Table.new().key.public_key), "code", lambda data: None), []
        for frame in frames:
            guest.hear(frame.sealed(guest.box))
        with pytest.raises(ConnectionError):
            while True:
                messages.append(await asyncio.wait_for(guest.receive(), 5))
        return messages

    return asyncio.run(listen())


def message(count, link=b"new"):
    return Frame(True, "message", link, count, b"%s %d" % (link, count))


def test_repeats_and_an_old_links_frames_are_ignored():
    old = [message(1, b"old"), Frame(True, "close", b"old")]
    frames = message(0), message(0), *old, message(1), Frame(True, "close", b"new")
    assert heard(*frames) == [b"new 0", b"new 1"]


@pytest.mark.parametrize("late", [message(2), Frame(True, "beat", b"new", 2)])
def test_a_gap_ends_the_link(late):
    assert heard(message(0), late, message(1)) == [b"new 0"]


def test_silence_ends_the_link(monkeypatch):
    monkeypatch.setattr("knobeln_cli.live.link._SLOWEST_BEAT", 0.01)
    assert heard(message(0)) == [b"new 0"]


def test_a_frame_opens_only_at_the_other_end_of_its_own_box():
    box, other = (Box(PrivateKey.generate(), PrivateKey.generate().public_key) for _ in range(2))
    sealed = message(0).sealed(box)
    assert unsealed(sealed, box, from_host=True) == message(0)
    assert unsealed(sealed, box, from_host=False) is unsealed(sealed, other, from_host=True) is None


def test_links_without_a_seat_cannot_keep_a_guest_out():
    async def crowd():
        table, opened = Table.new(), []
        async with aclosing(Door(table, SimpleNamespace(peer=Room(seated=False)[HOST].peer))) as door:

            def post(data):
                opened.append(door.take(data, lambda guest, frame: None))

            for _ in range(MOST_UNSEATED + 1):
                GuestLink(bytes(table.key.public_key), table.code, post)
            while len(opened) <= MOST_UNSEATED:
                await asyncio.sleep(0)
            return [link.ended.is_set() for link in opened if link]

    assert asyncio.run(crowd()) == [True] + [False] * MOST_UNSEATED
