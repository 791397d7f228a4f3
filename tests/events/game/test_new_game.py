import time
import unicodedata
from datetime import UTC, datetime

import pytest

from knobeln_events import KnobelnError, Player, new_game
from knobeln_events.game.names import same_name
from tests.helpers import live_players

SPACES = [chr(code) for code in range(0x10000) if unicodedata.category(chr(code)) == "Zs"]
BLANKS = ["  ", " \u00a0", "\u115f", "\u1160", "\u180e", "\u2800", "\u3164", "\uffa0"]


@pytest.mark.parametrize(
    ("players", "settings", "message"),
    [
        (["Ann", "ann"], {}, "The name Ann is taken"),
        (["\u00e9", "E\u0301"], {}, "The name \u00e9 is taken"),
        (["A", " "], {}, "1 to 24 characters, not 0"),
        (["A", "\u2800"], {}, "1 to 24 characters, not 0"),
        (["A", "x" * 25], {}, "1 to 24 characters, not 25"),
        (["A", "B:C"], {}, "out of the name B:C"),
        (["A", "B=C"], {}, "out of the name B=C"),
        (["A", "B\u202e"], {}, r"character U\+202E"),
        (["A", "B\udcff"], {}, r"character U\+DCFF"),
        ("A", {}, "2 to 4 players, not 1"),
        ("ABCDE", {}, "2 to 4 players, not 5"),
        ("ABCDEFG", {"pad": True}, "2 to 6 players, not 7"),
        ("AB", {"jokers": 4}, "0 to 3 jokers, not 4"),
        ("AB", {"jokers": -1}, "0 to 3 jokers, not -1"),
        ("AB", {"seed": " "}, "1 to 200 characters, not 0"),
        ("AB", {"seed": "x" * 201}, "1 to 200 characters, not 201"),
        ("AB", {"seed": "x", "real_dice": True}, "Real dice take no seed"),
        ("AB", {"pad": True, "seed": "x"}, "A pad records no throws"),
        ("AB", {"pad": True, "real_dice": True}, "A pad records no throws"),
        (["A", Player("B", bot="expert")], {"pad": True}, "A pad records no throws"),
        (live_players("AB"), {"pad": True}, "A pad cannot be a live game"),
    ],
)
def test_bad_settings_are_refused(players, settings, message):
    with pytest.raises(KnobelnError, match=message):
        new_game(players, **settings)


def test_the_limits_themselves_are_allowed():
    start = new_game(["A", "x" * 24], seed="y" * 200, jokers=0)
    assert (start.names, start.seed, start.jokers) == (("A", "x" * 24), "y" * 200, 0)


def test_every_kind_of_space_in_a_name_is_one_plain_space():
    for space in [*SPACES, *BLANKS]:
        assert new_game([f"{space}Jo{space}Ann{space}", "Bo"]).names == ("Jo Ann", "Bo"), ascii(space)
        assert same_name("jo ann", ["Bo", f"Jo{space}Ann"]) == f"Jo{space}Ann"
        with pytest.raises(KnobelnError, match="is taken"):
            new_game(["Jo Ann", f"Jo{space}Ann"])


def test_a_seed_keeps_its_spaces_so_that_it_gives_the_dice_that_it_always_gave():
    assert new_game("AB", seed=" a\u00a0b  e\u0301 ").seed == "a\u00a0b  \u00e9"


def test_an_exact_name_wins_over_one_that_differs_in_case():
    assert [same_name(text, ["ann", "Ann"]) for text in ("Ann", "ANN", "Bo")] == ["Ann", "ann", None]


def test_a_game_without_a_seed_draws_128_bits():
    first, second = (new_game(["A", "B"]).seed for _ in range(2))
    assert first != second
    assert len(bytes.fromhex(first)) == 16


def test_only_a_pad_starts_in_format_2_and_no_two_pads_start_alike():
    others = [new_game("AB"), new_game("AB", real_dice=True), new_game(live_players("AB"))]
    assert [(start.format, start.id) for start in others] == [(1, None)] * 3
    first, second = (new_game("AB", pad=True) for _ in range(2))
    assert (first.format, len(first.id)) == (2, 64)
    assert first != second


def test_the_start_is_in_utc_whatever_the_local_zone(monkeypatch, request):
    request.addfinalizer(time.tzset)
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "XXX-14")
        time.tzset()
        assert new_game("AB").started_at == "2026-12-24T18:00:00Z"
        patch.delenv("SOURCE_DATE_EPOCH")
        before = datetime.now(UTC).replace(microsecond=0)
        started = datetime.strptime(new_game("AB").started_at, "%Y-%m-%dT%H:%M:%S%z")
        assert before <= started <= datetime.now(UTC)


@pytest.mark.parametrize("epoch", ["soon", "9" * 30])
def test_a_bad_epoch_is_named(monkeypatch, epoch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", epoch)
    with pytest.raises(KnobelnError, match="SOURCE_DATE_EPOCH is not a time"):
        new_game("AB")
