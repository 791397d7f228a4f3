"""What the page says, read from its HTML."""

import base64
import os
import re
from functools import partial
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from knobeln_cli.coach.review import review_log
from knobeln_cli.pages.render import spread
from knobeln_cli.pages.turns import chart_marks
from knobeln_cli.solver.chances import Chances
from knobeln_cli.wording.story import line_told
from knobeln_events import (
    Cleared,
    Hold,
    Moved,
    Reopened,
    Roll,
    Score,
    Swapped,
    UseJoker,
    audit,
    legal_moves,
    new_game,
)
from knobeln_events.verify.timeline import Timeline
from tests.helpers import (
    AMERICAN_GAME,
    COPIED_PAD,
    DATA,
    FORGED,
    FOUR,
    FREE_PAD,
    GERMAN_GAME,
    PAD,
    REAL_RESIGNED,
    SCANDINAVIAN_GAME,
    TWO,
    fields_of,
    lines_of,
    live_players,
    play,
    played,
    random_game,
    random_live_game,
    random_pad,
    receipt_at,
    saved,
    written,
)

from .pages import CHRISTMAS, frames, pad, section, words


@pytest.mark.parametrize(
    ("log", "options", "parts"),
    [
        (CHRISTMAS, [], ["header", "result", "chances", "luck", "verdict"]),
        (CHRISTMAS, ["--claim", "Anna=264", "--claim", "Bo:rank=1", "--claim", "Ana:bonus=35"], ["ruling"]),
        (DATA / "receipt-taken-back.jsonl", ["--receipt", "f7197f6c-6a2a2607-2b0f1e87-cd0c5b52"], ["ruling"]),
        (PAD, ["--claim", "Anna:chance=22"], ["ruling", "result", "chances", "luck"]),
        (REAL_RESIGNED, [], ["header", "result"]),
        (FORGED / "forged-points.jsonl", [], ["header", "ruling", "verdict", "result", "turns"]),
    ],
    ids=["story", "claims", "receipt", "pad", "resigned", "fault"],
)
def test_the_words(report, snapshot, log, options, parts):
    page = report(log, *options)
    assert "\n".join(words(page, part).replace(". ", ".\n") + "\n" for part in parts) == snapshot


@pytest.mark.parametrize(
    ("chances", "opening", "decided"),
    [
        ((20, 21), "Bo wins with 21. A single point ahead of Anna.", True),
        ((20, 20), "Anna, Bo share the win with 20.", False),
        ((9, 20, 9), "Bo wins with 20. 11 points ahead of Anna, Cleo.", True),
        ((20, 20, 9), "Anna, Bo share the win with 20. 11 points ahead of Cleo.", False),
        ((20, None), "Anna wins, because Bo resigned.", True),
    ],
)
def test_the_margin(report, chances, opening, decided):
    page = report(pad(dict(zip(["Anna", "Bo", "Cleo"], chances, strict=False))))
    assert words(page, "header").endswith(opening)
    assert ("The deciding moment" in page) == decided
    assert "the pad is not closed" in words(page, "result")


def test_a_lead_that_was_lost_again_did_not_decide_the_game(solution):
    review = review_log(audit(pad({"Anna": 21, "Bo": 20})).history)
    annas = [0.5, 0.05, 0.95, 0.4, 0.55, 0.8, *[0.9] * 20, 1]
    steps = [
        replace(step, chances=Chances((win, 1 - win), exact=True))
        for step, win in zip(review.steps, annas, strict=True)
    ]
    (decisive,) = (mark for mark in chart_marks(replace(review, steps=steps)) if mark.decisive)
    assert (decisive.step, decisive.note) == (5, "Anna's chance to win went from 55% to 80%.")


def test_an_unfinished_game_has_totals_so_far_and_no_ranks(report):
    page = report(written(Path("log"), lines_of(TWO)[:7]))
    assert words(page, "header").endswith("Unfinished, in round 1 of 13.")
    assert words(page, "result") == "Anna so far 3 Bo so far 0"


def test_a_card_of_final_dice_alone_shows_no_mistakes(report):
    page = report(DATA / "final-dice-only.jsonl")
    assert "Cannot be judged" in words(page, "luck")
    assert not re.search("it was better|The move cost|played best", page)


def test_nobody_played_best_before_everyone_has_thrown(report):
    assert "played best" not in report(written(Path("log"), lines_of(TWO)[:7]))


def test_a_player_who_resigned_has_no_chance_to_estimate(report):
    page = report(PAD)
    assert re.search(r"Cleo resigns. Cleo's chance to win went from ~\d+% to 0%", words(page, "chances"))
    steps = frames(page)
    left = next(at for at, step in enumerate(steps) if step["text"] == "Cleo resigns.")
    assert {step["chances"][2] for step in steps[left:]} == {"resigned"}


def test_only_a_corrected_box_has_a_star(report):
    card = section(report(PAD), "card")
    starred = re.findall(r'href="#([^"]*)"><span>\d+</span>\*', card)
    assert starred == ["round-1-seat-5", "round-1-seat-1", "round-6-seat-6"]
    assert re.search(
        r'href="#round-12-seat-5"><span>12</span></a>', card
    )  # Fours, moved away and filled again


@pytest.mark.parametrize(
    ("log", "rules"),
    [(PAD, None), (AMERICAN_GAME, "American"), (GERMAN_GAME, "German"), (SCANDINAVIAN_GAME, "Scandinavian")],
)
def test_the_card_and_a_rulings_boxes_add_up_under_all_rules(report, log, rules):
    game = audit(log).history.game
    seat = max(range(len(game.cards)), key=lambda seat: game.cards[seat].extra)
    page = report(log, "--claim", f"{game.names[seat]}={game.totals[seat]}")
    assert re.findall("American|German|Scandinavian", words(page, "header")) == ([rules] if rules else [])
    chips = re.findall(r"(\d+)</a></li>", section(page, "ruling").partition('class="grounds"')[2])
    assert sum(map(int, chips)) == game.totals[seat]
    rows = [re.findall("<td.*?</td>", row, re.DOTALL) for row in section(page, "card").split("<tr")[2:]]
    *cells, total = (int(re.sub(r"<[^>]*>|\*", "", row[seat])) for row in rows)
    assert sum(cells) == total == game.totals[seat]
    assert len(cells) == game.rules.rounds + 1 + bool(game.rules.extra)
    assert f"Round {game.rules.rounds} " in words(page, "turns")


def test_extra_points_show_in_their_turn_and_can_be_claimed(report):
    game = audit(AMERICAN_GAME).history.game
    name, extra = max(
        zip(game.names, (card.extra for card in game.cards), strict=True), key=lambda each: each[1]
    )
    page = report(AMERICAN_GAME, "--claim", f"{name}:extra={extra}")
    assert f"Does {name} have {extra} extra points? The claim {name}:extra={extra} holds." in words(
        page, "ruling"
    )
    assert words(page, "turns").count("+ 100 extra") == sum(card.extra for card in game.cards) // 100 > 0
    assert (frames(page)[0]["extras"], max(frames(page)[-1]["extras"])) == ([0] * len(game.cards), extra)


@pytest.mark.parametrize("log", [FREE_PAD, COPIED_PAD])
def test_without_an_order_of_play_there_are_no_chances_and_no_rounds(report, log):
    page = report(log)
    assert not re.search('id="chances"|deciding moment<|Round \\d|chance to win', page)
    assert {chance for step in frames(page) for chance in step["chances"]} <= {"", "resigned"}
    assert "order of play is unknown" in words(page, "changes")


def test_every_change_to_a_free_pad_is_told(report):
    history = audit(FREE_PAD).history
    entries = [entry for entry in Timeline(history).entries if entry.corrects]
    assert {type(entry.event) for entry in entries} >= {Cleared, Moved, Swapped, Reopened}
    page = report(FREE_PAD)
    told = " ".join(words(page, part) for part in ("ruling", "changes", "turns"))
    assert [entry.line for entry in entries if line_told(entry, history.game.names) not in told] == []


def test_a_copied_pad_has_a_day_and_no_time(report):
    day = fields_of(COPIED_PAD)[0]["started_at"][:10]
    assert re.findall("<time.*?</time>", report(COPIED_PAD)) == [f"<time>{day}</time>"]


@pytest.mark.parametrize("make", [random_game, random_pad, partial(random_pad, free=True), random_live_game])
@pytest.mark.parametrize("number", range(2))
def test_every_link_has_its_target_wherever_a_log_ends(report, make, number):
    history, _moves = make(number, resign=number > 0)
    for end in 1, 2 + 6 * number, len(history.lines):
        claim = f"{history.game.names[0]}:rank=1"
        page = report(saved(Path("log"), history.until(end)), "--claim", claim)
        ids = re.findall(r' id="([^"]*)"', page)
        assert len(ids) == len(set(ids))
        assert set(re.findall('href="#([^"]*)"', page)) <= set(ids)


def test_the_page_needs_no_other_file_and_carries_the_logs_bytes(report):
    page = report(FOUR)
    (outside,) = re.findall(r'(?:href|src)="([^#][^"]*)"', page)
    assert base64.b64decode(outside.removeprefix("data:application/jsonl;base64,")) == FOUR.read_bytes()
    assert "default-src 'none'" in page


def test_a_file_name_that_is_no_text_is_spelled_out(report):
    page = report(written(Path(os.fsdecode(b"\xff\x1b.jsonl")), lines_of(TWO)[:1]))
    assert r"\udcff\x1b.jsonl" in words(page, "verdict")


@pytest.mark.parametrize(
    ("names", "download"),
    [
        (["Grandmother", "Christopher", "Alexandra", "Maximilian"], "log.jsonl"),
        ([letter * 24 for letter in "ЖЯ李🎲"], "log.jsonl.gz"),
    ],
    ids=["ordinary names", "the longest names"],
)
def test_the_longest_live_game_of_four_stays_under_300_kb(report, names, download):
    history = played(new_game(live_players(names)))
    while not (game := history.game).finished:
        jokers = [move for move in legal_moves(game) if isinstance(move, UseJoker)]
        moves = [Roll()] if game.throw_due else [Hold(game.dice[:2])] if game.throws < 3 else jokers
        assert play(history, (moves or [Score(game.card.open_boxes[0])])[0]) is None
    page = report(saved(Path("log"), history), "--lang", "de")
    assert len(page.encode()) < 300_000
    assert f'download="{download}"' in page
    Path("sent.html").write_text(page, "utf-8")
    assert audit("sent.html").data == Path("log").read_bytes()


@given(st.lists(st.floats(0, 100), max_size=6).map(sorted))
def test_marks_are_spread_until_each_has_its_room(places):
    room = 100 / 6
    edges = [-room / 2, *spread(places, room), 100 + room / 2]
    assert all(right - left > room - 0.02 for left, right in pairwise(edges))


def test_the_page_tells_whether_its_game_is_sealed(report):
    sealed, other = (DATA / "sealed" / f"{name}.jsonl" for name in ("as-played", "other-ending"))
    page = report(sealed)
    assert "· sealed" in words(page, "header")
    assert "Kept and sealed by one machine" in words(page, "verdict")
    assert section(page, "chances") and section(page, "luck")
    page = report(other)
    assert ("sealed" in words(page, "header"), "but not sealed" in words(page, "verdict")) == (False, True)
    assert "It has the seal" in words(report(other, sealed), "ruling")
    Path("cut").write_bytes(b"".join(other.read_bytes().splitlines(True)[:45]))
    page = report("cut", sealed, f"--receipt={receipt_at(other, 45)}")
    assert ("UNDECIDED" in words(page, "ruling"), "sealed" in words(page, "header")) == (True, False)
