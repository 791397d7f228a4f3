"""Two ends of a link, with the frames between them in the test's hands."""

import asyncio

import pytest
from nacl.public import Box, PrivateKey

from knobeln_cli.club import tables as links
from knobeln_cli.club.tables import Frame, Link, unsealed

BOX = Box(PrivateKey.generate(), PrivateKey.generate().public_key)


def heard(*frames):
    """What a guest's end makes of the host's frames, until the link ends."""

    async def listen():
        guest, messages = Link(BOX, lambda data: None, code="code"), []
        for frame in frames:
            guest.take(frame)
        with pytest.raises(ConnectionError):
            while True:
                messages.append(await asyncio.wait_for(guest.receive(), 5))
        return messages

    return asyncio.run(listen())


def message(count, link=b"new"):
    return Frame(True, "message", link, count, b"%s %d" % (link, count))


def test_repeats_and_an_old_links_frames_are_ignored():
    old = [message(1, b"old"), Frame(True, "close", b"old")]
    assert heard(message(0), message(0), *old, message(1), Frame(True, "close", b"new")) == [
        b"new 0",
        b"new 1",
    ]


def test_a_gap_ends_the_link():
    assert (
        heard(message(0), message(2), message(1))
        == heard(message(0), Frame(True, "beat", b"new", 2))
        == [b"new 0"]
    )


def test_silence_ends_the_link(monkeypatch):
    monkeypatch.setattr(links, "_SLOWEST_BEAT", 0.01)
    assert heard(message(0)) == [b"new 0"]


def test_a_frame_opens_only_at_the_other_end_of_its_own_box():
    sealed, other = message(0).sealed(BOX), Box(PrivateKey.generate(), PrivateKey.generate().public_key)
    assert unsealed(sealed, BOX, from_host=True) == message(0)
    assert unsealed(sealed, BOX, from_host=False) is unsealed(sealed, other, from_host=True) is None
