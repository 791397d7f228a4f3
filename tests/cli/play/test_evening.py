"""From a bare `play` to the evening's last game."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from knobeln_cli.commands import seating
from knobeln_cli.play import seats
from knobeln_cli.play.loop import tally
from knobeln_events import Resign, audit, new_game
from knobeln_events.game.rules import RULES
from tests.helpers import given, played
from tests.terminal import Terminal


def saved_game(name):
    return audit(f"home/games/{name}.jsonl").history.game


@pytest.mark.parametrize(
    ("kind", "game", "expected"),
    [
        ("Here", "Knobeln", ("fresh", "knobeln", 3)),
        ("score pad", "Yatzy: 15 boxes", ("pad", "scandinavian", 0)),
        ("every throw", "Kniffel", ("table", "german", 0)),
    ],
)
def test_a_newcomer_is_led_to_their_kind_of_game(typing, kind, game, expected):
    typing("play", lines=[kind, game, "Anna", "Bo", ""])
    game = saved_game("anna-bo")
    assert (game.start.dice_source, game.rules.name, game.start.jokers) == expected


def test_what_the_options_say_is_not_asked(typing):
    assert typing("play", "--pad", "--rules", "yahtzee", lines=["Anna, Bo", ""]).asked == []
    typing("play", "--pad", "--jokers", "1", lines=["Kniffel", "Cleo, Dan", ""])
    assert (saved_game("anna-bo").rules.name, saved_game("cleo-dan").start.jokers) == ("american", 1)


def test_a_newcomer_alone_chooses_the_opponent(typing):
    typing("play", lines=["Here", "Knobeln", "Anna", "", "Expert"])
    assert [player.bot for player in saved_game("anna-expert").start.players] == [None, "expert"]


def test_a_newcomer_may_type_several_names_on_a_line(typing):
    typist = typing(
        "play", lines=["Here", "Knobeln", "Anna,", "Bo, anna", "Bo, Cleo, Dan, Eva", "Bo, Cleo,Dan"]
    )
    assert "room for 4 players" in typist.refused[1]
    assert saved_game("anna-bo-cleo-dan").names == ("Anna", "Bo", "Cleo", "Dan")


def test_the_menu_offers_the_unfinished_game(knobeln, typing):
    knobeln("play", "Anna", "Bo", "--pad", moves="ch 22")
    typing("play", lines=["Anna 22, Bo 0", "fh"])
    assert saved_game("anna-bo").totals == (22, 25)


def test_the_first_choice_goes_on_or_else_plays_the_last_table_again(knobeln, typing):
    knobeln("play", "Ana", "Bo", "--pad", "--rules", "kniffel", "--jokers", "1", moves="rename Ana=Anna")
    typing("play", lines=["", "resign", "y", "y", "n"])
    assert saved_game("ana-bo").finished
    typing("play", "C", "D", "--pad", "--date", "2026-11-03", lines=["resign", "y", "y"])  # no table
    typing("play", lines=["", "ch 22"])
    game = saved_game("anna-bo")
    assert (game.names, game.totals, game.rules.name, game.start.jokers) == (
        ("Anna", "Bo"),
        (22, 0),
        "german",
        1,
    )


def test_the_last_table_keeps_its_computer_and_gets_fresh_dice(knobeln, typing):
    knobeln("play", "Anna", "--bot", "expert", "--seed", "jul", moves="resign")
    Path("mine.py").write_text("def choose(view): ...")
    knobeln("play", "Anna", "--bot", "mine.py", moves="resign")
    Path("home/games/junk.jsonl").write_text("junk")
    typing("play", "--log", "again.jsonl", lines=["Play again: Anna, Expert"])
    start = audit("again.jsonl").history.game.start
    assert ([player.bot for player in start.players], start.dice_source) == ([None, "expert"], "fresh")


def test_given_rules_are_not_lost_to_the_first_choice(knobeln, typing):
    knobeln("play", "Anna", "Bo", "--pad")
    typing("play", "--rules", "yatzy", lines=["", "Cleo, Dan", ""])
    assert saved_game("cleo-dan").rules.name == "scandinavian"


def test_the_menu_offers_the_house_rules_of_earlier_games(knobeln, typing):
    for bonus in range(36, 41):
        Path("ours.toml").write_text(f'name = "No. {bonus}"\nbonus = {bonus}\njokers = 1')
        knobeln("play", "A", "B", "--pad", "--rules", "ours.toml")
    Path("ours.toml").unlink()
    typist = typing("play", "--pad", lines=["No. 39", "Cleo, Dan", ""])
    start = saved_game("cleo-dan").start
    assert (start.rule_set.house, start.jokers) == ({"name": "No. 39", "bonus": 39}, 1)
    assert re.findall(r"No\. (\d+)", str(typist.options)) == ["40", "39", "38"]


def test_friends_at_other_machines_get_a_live_game_with_the_chosen_rules(typing, monkeypatch):
    chosen = []
    monkeypatch.setattr(seating, "host_or_join", lambda console, choose, log: chosen.append(choose()) or 0)
    typing("play", lines=["other machines", "Kniffel"])
    assert chosen == [(RULES["german"], 0)]


def test_a_rematch_keeps_the_settings_moves_the_seats_and_counts_the_evening(typing):
    two_resign = "resign", "y", "resign", "y", "y"
    typist = typing(
        *("play", "Ana", "Bo", "Cleo", "--pad", "--jokers", "1", "--rules", "kniffel", "--log", "eve.jsonl"),
        lines=["rename Ana=Anna", "ya", *two_resign, "y", "fh", "ch 9", "ls", *two_resign, "n"],
    )
    assert "Another game, with Bo starting?" in typist.asked
    assert "after 2 games: Anna 2 (90), Bo 0 (25), Cleo 0 (9)" in typist.results[1]
    game = audit("eve-2.jsonl").history.game
    assert (game.names, game.start.jokers, game.start.dice_source, game.rules.name) == (
        ("Bo", "Cleo", "Anna"), 1, "pad", "german",
    )  # fmt: skip


def test_a_rematch_has_new_dice_and_a_free_file_and_the_computer_keeps_its_player(typing, solution):
    Path("eve-2.jsonl").write_text("mine")
    typing("play", "Anna", "--seed", "jul", "--log", "eve.jsonl", lines=["resign", "y", "y"])
    game = audit("eve-3.jsonl").history.game
    assert (game.names, game.player, game.start.seed == "jul") == (("Club", "Anna"), "Anna", False)


def test_the_tally_follows_names_where_seats_do_not_move():
    game = played(new_game(["Anna", "Bo"]), [Resign()]).game
    assert str(tally([game, game])[0]).endswith("Bo 2 (0), Anna 0 (0)")


def test_no_rematch_follows_a_copied_sheet_or_a_late_correction(knobeln, typing):
    knobeln("play", "C", "D", "--pad", moves="resign")
    reopened = typing("resume", "--reopen", lines=["y"])
    copied = typing("play", "A", "B", "--pad", "--date", "2026-11-03", lines=["resign", "y", "y"])
    for typist in reopened, copied:
        assert typist.results and not [question for question in typist.asked if "Another" in question]


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_longest_card_stays_in_view_at_the_end(knobeln, language):
    names, boxes = ["Anna", "Bo", "Cleo", "Dan"], RULES["scandinavian"].boxes
    moves = "".join(f"roll\n{box}\n" * 4 for box in boxes).removesuffix("yatzy\n")
    knobeln("play", *names, "--rules", "yatzy", moves=moves)
    with Terminal("home", "resume", "--lang", language) as terminal:
        terminal.wait_for("Dan>")
        terminal.press("ya\r")
        terminal.wait_for("/N]")
        assert all(name in terminal.text.split("1s")[0] for name in names)


def test_so_does_a_pad_with_fifteen_boxes_and_extra_points():
    Path("ours.toml").write_text(
        'based_on = "kniffel"\n[boxes]\none_pair = "matching"\ntwo_pairs = "matching"'
    )
    with Terminal("home", "play", "Anna", "Bo", "Cleo", "--pad", "--rules", "ours.toml") as terminal:
        terminal.press("ya\rAnna 6s 30\rextra Anna 50\rresign\ry\rresign\ry\ry\r")
        terminal.wait_for("Another game")
        assert ("Cleo" in terminal.rows[0], "Extra points" in terminal.text) == (True, True)


def test_the_solver_starts_with_a_game_at_a_terminal(monkeypatch):
    started = []
    monkeypatch.setattr(seats, "start_solving", lambda rules, jokers: started.append(pad))
    for pad in False, True:
        log = SimpleNamespace(game=given(pad=pad), play=None)
        for interactive in False, True:
            seats.LocalSeats(log, SimpleNamespace(interactive=interactive), [None] * 2, [None] * 2)
    assert started == [False]
