"""The questions for those who came without arguments."""

from types import SimpleNamespace

import pytest

from knobeln_cli.club.organiser import ClubFolder
from knobeln_cli.commands import seating
from knobeln_cli.live.messages import Offer
from knobeln_cli.play.console import Leave
from knobeln_events.game.rules import RULES


def answering(*answers):
    """A choice is given as the start of its words."""
    left = list(answers)

    def choose(question, options):
        answer = left.pop(0)
        return next(at for at, option in enumerate(options) if option.startswith(answer))

    return SimpleNamespace(read=lambda prompt: left.pop(0), choose=choose)


@pytest.fixture
def chosen(monkeypatch):
    """What the menu would go on to play. Nothing listens or dials."""

    def place(console, way, name):
        return SimpleNamespace(host=lambda offer, log: (way, name, offer), join=lambda log: (way, name))

    monkeypatch.setattr(seating, "Place", place)
    monkeypatch.setattr(seating, "for_host", lambda way, offer: way)
    return lambda *answers: seating.host_or_join(answering(*answers), lambda: (RULES["german"], 1), None)


def test_hosting(chosen, capsys):
    assert chosen("Host", "3", "a:b", " Anna ") == (("0.0.0.0", 7776), "Anna", Offer(3, "german", 1))
    assert "Leave : and =" in capsys.readouterr().err


def test_joining(chosen, capsys):
    transport, name = chosen("Join with", "Bo", "ws://127.0.0.1:1/#" + "a" * 48, "Bo")
    assert (transport.route, name) == ({"invite": "ws://127.0.0.1:1/#" + "a" * 48}, "Bo")
    assert "is not an invite" in capsys.readouterr().err
    with pytest.raises(Leave):
        chosen("Join with", "quit")


def test_a_member_is_offered_the_club_and_is_not_asked_their_name(chosen, monkeypatch, tmp_path):
    ClubFolder(tmp_path / "club").create(["Anna"], "127.0.0.1", (), 1)
    monkeypatch.setenv("KNOBELN_CLUB", str(card := tmp_path / "club" / "Anna.card"))
    offer = Offer(2, "german", 1)
    assert chosen("Open a table", "2") == (card, "Anna", offer)
