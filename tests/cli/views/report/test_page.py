"""What the page says, read from its HTML."""

import base64
import html
import os
import re
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from knobeln_cli.strategy.chances.win import Chances
from knobeln_cli.strategy.review.decisions import review_log
from knobeln_cli.views.report.chart import spread
from knobeln_cli.views.report.moments import chart_marks
from knobeln_events import Box, EnterPoints, Hold, Resign, Roll, Score, UseJoker, audit, legal_moves, new_game
from tests.helpers import (
    DATA,
    FORGED,
    FOUR,
    PAD,
    REAL_RESIGNED,
    ROOT,
    TWO,
    fields_of,
    lines_of,
    live_players,
    play,
    played,
    random_game,
    random_live_game,
    random_pad,
    rechained,
    saved,
    written,
)

CHRISTMAS = ROOT / "replays" / "christmas.jsonl"


@pytest.fixture
def report(knobeln, solution):
    def page(log, *options):
        assert knobeln("report", log, "--out", "page.html", *options).code < 2
        return Path("page.html").read_text("utf-8")

    return page


def section(page, name):
    found = re.search(rf'<section id="{name}".*?</section>|<{name}\b.*?</{name}>', page, re.DOTALL)
    return found[0] if found else ""


def words(page, name):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", section(page, name))).split())


def links(page, name):
    return re.findall('href="#(round-[^"]*)"', section(page, name))


def pad(*chances):
    """Everyone strikes every box, and then has these points in Chance."""
    moves = [EnterPoints(box, 0) for box in list(Box)[:-1] for _player in chances]
    start = new_game(["Anna", "Bo", "Cleo"][: len(chances)], pad=True)
    moves += (EnterPoints(Box.CHANCE, points) if points else Resign() for points in chances)
    return saved(Path("pad.jsonl"), played(start, moves))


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
    page = report(pad(*chances))
    assert words(page, "header").endswith(opening)
    assert ("The deciding moment" in page) == decided
    assert "the pad is not closed" in words(page, "result")


def test_a_lead_that_was_lost_again_did_not_decide_the_game(solution):
    review = review_log(audit(pad(21, 20)).history)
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


def test_a_claim_links_to_the_turns_that_decide_it(report):
    assert links(report(TWO, "--claim", "Anna:full_house=25"), "ruling") == ["round-4-seat-1"]
    assert links(report(TWO, "--claim", "Bo=1"), "ruling") == [f"round-{n}-seat-2" for n in range(1, 14)]
    assert links(report(TWO, "--claim", "Bo:rank=1"), "ruling") == ["round-13-seat-1", "round-13-seat-2"]


def test_the_boxes_and_the_bonus_of_a_ruling_add_up_to_its_total(report):
    page = report(PAD, "--claim", "Anna=257")
    chips = re.findall(r"(\d+)</a></li>", section(page, "ruling"))
    assert (len(chips), sum(map(int, chips))) == (14, 257)


@pytest.mark.parametrize(
    ("line", "change", "turn", "boxes", "caveat"),
    [
        (1, {"dice": [6, 6, 6, 6, 6]}, ["round-1-seat-1"], 0, "partial"),
        (6, {"points": 4}, ["round-1-seat-1"], 1, "partial"),
        (6, {"player": "Nobody"}, ["round-1-seat-1"], 0, "partial"),
        (7, {"type": "juggled"}, ["round-1-seat-2"], 0, "partial"),
        (-1, {"winners": ["Anna"]}, [], 0, "before the fault"),
    ],
)
def test_a_fault_is_marked_as_far_as_its_line_tells(report, line, change, turn, boxes, caveat):
    fields = fields_of(TWO)
    fields[line] |= change
    page = report(written(Path("log"), rechained(fields)))
    assert re.findall(r'<li id="([^"]*)" data-step="\d+" class="faulty"', page) == turn
    assert section(page, "card").count('class="faulty"') == boxes
    assert f'<a href="#{(turn or ["fault"])[0]}">' in section(page, "ruling")
    assert f"Total {caveat}" in words(page, "card")
    assert not re.search('wins with|class="rank"|deciding moment<', page)


def test_a_fault_in_the_first_line_still_gives_a_page(report):
    page = report(written(Path("log"), [TWO.read_bytes().replace(b"jul", b"jol")]), "--claim", "Bo=201")
    assert "line 1: The hash" in words(page, "ruling")
    assert "UNDECIDED" in words(page, "ruling")


@pytest.mark.parametrize("make", [random_game, random_pad, random_live_game])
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
