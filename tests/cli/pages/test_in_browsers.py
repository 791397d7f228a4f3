"""The page as its readers meet it. Each test runs in every engine, on a phone unless it says otherwise."""

import json
import random
import re
from hashlib import sha256
from itertools import combinations, pairwise
from pathlib import Path

import pytest
from filelock import FileLock
from selenium.webdriver import Keys

from knobeln_events import Box, Resign, Roll, Score, new_game
from tests.helpers import (
    AMERICAN_GAME,
    COPIED_PAD,
    FOUR,
    LIVE,
    PAD,
    REAL_RESIGNED,
    ROOT,
    SCANDINAVIAN_GAME,
    TWO,
    played,
    rechained,
    saved,
    written,
)

from .browsers import DESKTOP, ENGINES, PHONE, until
from .pages import AS_PLAYED, CHRISTMAS, CORRECTED_LATE, RECEIPT_AS_PLAYED, season

FORGED_CHRISTMAS = ROOT / "replays" / "christmas-forged.jsonl"
LONG_NAMES = ["Grandmother", "Christopher", "Alexandra", "Maximilian"]
HOSTILE = ["</script><b>", "<img src onerror>", "W" * 24, "'\"&amp;{{7*7}}"]
OFFICE = [*LONG_NAMES, *HOSTILE, "Søren", "李明", "مريم", "Bo"]
FINGER = 44

# A driver cannot turn scripts off or emulate a printer in every engine, so these edit a copy of the page.
NO_SCRIPT = "script-src 'unsafe-inline'", "script-src 'none'"
PRINT = "@media screen", "@media not all and (width)", "@media print", "@media all"
DARK = "screen and (prefers-color-scheme: dark)", "all"
_CONTENTS = "(range => (range.selectNodeContents(e), range))(new Range())"
_WATCH_ERRORS = "<script>errors = []; onerror = (message) => errors.push(message)</script></head>"


def engine(name):
    further = [] if name == "chromium" else [pytest.mark.thorough]
    return pytest.param(name, marks=[pytest.mark.xdist_group(name), *further])


@pytest.fixture(scope="module", params=list(map(engine, ENGINES)))
def browser(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"HOME": str(folder), "TZ": "America/Los_Angeles", "SE_OFFLINE": "true"}.items():
            patch.setenv(name, value)
        with ENGINES[request.param](folder) as started:
            patch.undo()
            yield started


@pytest.fixture(scope="module")
def pages(tmp_path_factory, worker_id):
    """A folder that all workers of this run share, so that each report is written once for all engines."""
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


@pytest.fixture
def opened(browser, pages, knobeln, solution):
    """Opens a log's report or a folder's season page, and fails if its script has an error."""

    def open_report(log, *options, link="", size=PHONE, edits=(), command="report"):
        key = repr((command, log.read_bytes() if log.is_file() else log.resolve(), options))
        page = pages / f"{sha256(key.encode()).hexdigest()}.html"
        with FileLock(page.with_suffix(".lock")):
            if not page.exists():
                knobeln(command, log, "--out", page, *options)
        html = page.read_text("utf-8").replace("</head>", _WATCH_ERRORS)
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert old in html
            html = html.replace(old, new)
        file = Path(f"page-{len(list(Path().glob('page-*')))}.html").resolve()
        file.write_text(html, "utf-8")
        browser.resize(size)
        browser.go(file.as_uri() + link)
        return browser

    yield open_report
    assert browser.run("return window.errors ?? []") == []


@pytest.fixture
def family():
    """The game of four, under names too long for a phone's columns."""
    text = FOUR.read_text("utf-8")
    for old, new in zip(["Søren", "Jürgen", "李明", "Anne Marie"], LONG_NAMES, strict=True):
        text = text.replace(old, new)
    return written(Path("family.jsonl"), rechained(map(json.loads, text.splitlines())))


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    """A season of twelve, with names that are long, hostile or written from the right."""
    chance = random.Random(1)
    games = [{name: chance.randint(5, 30) for name in chance.sample(OFFICE, 4)} for _game in range(40)]
    return season(games, tmp_path_factory.mktemp("office") / "season")


def address(page):
    return page.run("return location.hash")


def filled_boxes(page):
    return page.texts("#card td:not(.later) a")


def fits_sideways(page):
    return page.run("return document.documentElement.scrollWidth <= innerWidth")


def lines_taken(page, selector):
    """For each element, how many lines its contents run over."""
    boxes = f"[...{_CONTENTS}.getClientRects()]"
    side = "getComputedStyle(e).writingMode.startsWith('vertical') ? box.left : box.top"
    return page.each(
        selector, f"(at => 1 + (Math.max(...at) - Math.min(...at) > 8))({boxes}.map((box) => {side}))"
    )


def smallest_gap(page, selector):
    """Between the texts of elements in a row."""
    texts = page.each(selector, f"{_CONTENTS}.getBoundingClientRect().toJSON()")
    return min(right["left"] - left["right"] for left, right in pairwise(texts))


def test_the_first_screen_tells_the_story_by_the_readers_clock(opened):
    page = opened(CHRISTMAS)
    assert page.text("header").endswith("Bo wins with 251. 12 points ahead of Anna.")
    assert page.texts("#ranking li") == ["1 Bo 251", "2 Anna 239"]
    assert "Bo throws 3 4 4 4 4. Bo's chance to win went from 23% to 100%." in page.text("#decisive")
    assert page.in_view("header, #ranking, #decisive")
    assert page.boxes("#verdict")[0]["top"] > page.boxes("#card")[0]["top"]
    assert "December 24, 2026" in page.text("time")
    assert "10:00" in page.text("time")  # 18:00 UTC in California


def test_buttons_keys_and_slider_step_and_the_card_fills_in(opened):
    page = opened(TWO, size=DESKTOP)
    assert page.texts("#total td") == page.texts("#scores b") == ["195", "201"]
    page.tap("#first")
    assert filled_boxes(page) == []
    page.tap("#forward")
    assert page.text("#told") == "Anna throws 1 2 3 5 6."
    assert page.each("#dice use", "e.getAttribute('href')") == [f"#face-{face}" for face in "12356"]
    page.find("#forward").send_keys(Keys.ARROW_RIGHT)
    assert (page.text("#told"), page.text("#dice figcaption").strip()) == ("Anna holds 6.", "held")
    page.find("#slider").send_keys(Keys.ARROW_RIGHT * 4)
    assert (page.texts("#total td"), filled_boxes(page), address(page)) == (["3", "0"], ["3"], "#step-6")
    page.tap("#back")
    assert page.text("#told") == "Anna throws 1 1 1 4 6."
    page.tap("#slider")
    assert address(page) == "#step-" + page.each("#slider", "e.value")[0] != "#step-5"
    page.tap("#last")
    assert len(filled_boxes(page)) == 26


def test_the_replay_opens_on_dice_and_its_main_button_works(opened):
    page = opened(TWO)
    assert (len(page.boxes("#dice figure:not(.blank)")), page.text("#forward")) == (5, "Watch again")
    page.tap("#forward")
    assert (page.text("#told"), page.text("#forward")) == ("Anna throws 1 2 3 5 6.", "Next")


@pytest.mark.parametrize("players", [4, 6])
def test_dice_throws_totals_and_controls_are_in_view_together(opened, family, players):
    page = opened(family if players == 4 else PAD, link="#round-1-seat-3")
    until(lambda: page.in_view("#dice, #throws, #scores b, #slider, #buttons"))
    assert page.boxes("#throws > *")
    assert min(box["height"] for box in page.boxes("#slider, button")) >= FINGER
    before = page.boxes("#forward")
    page.tap("#forward")
    assert page.boxes("#forward") == before
    assert fits_sideways(page)


def test_back_restores_the_finished_card_and_any_box_can_be_chosen_next(opened):
    page = opened(TWO)
    page.tap("#card a[href='#round-1-seat-1']")
    assert filled_boxes(page) == ["3"]
    page.find("#card a[href='#round-4-seat-1']").send_keys(Keys.ENTER)
    assert (page.text("#told"), address(page)) == ("Anna scores 25 in Full house.", "#round-4-seat-1")
    page.back()
    until(lambda: filled_boxes(page) == ["3"])
    page.back()
    until(lambda: len(filled_boxes(page)) == 26)


def test_the_address_follows_the_step_and_one_turn_is_highlighted(opened):
    page = opened(TWO, link="#round-2-seat-1")
    until(lambda: page.in_view("#forward"))
    page.tap("#forward")
    told = page.text("#told")
    for _before_and_after_reloading in range(2):
        colours = page.each("#turns li", "[e.id, getComputedStyle(e).backgroundColor]")
        assert [turn for turn, colour in colours if colour != colours[0][1]] == ["round-2-seat-2"]
        assert page.text("#told") == told
        assert told.startswith("Bo throws")
        page.reload()


def test_back_and_reload_keep_the_readers_place(opened):
    page = opened(TWO, link="#step-5")
    until(lambda: page.in_view("#dice"))
    page.run("document.querySelector('#round-9-seat-1').scrollIntoView()")
    page.tap("#round-9-seat-1 a")
    assert page.in_view("#dice")
    page.back()
    until(lambda: page.text("#told") == "Anna throws 1 1 1 4 6.")
    until(lambda: page.in_view("#round-9-seat-1"))
    page.reload()
    until(lambda: page.in_view("#round-9-seat-1"))
    page.run("requestAnimationFrame(() => requestAnimationFrame(() => (window.drawn = true)))")
    until(lambda: page.run("return window.drawn"))
    assert (page.in_view("#round-9-seat-1"), page.text("#told")) == (True, "Anna throws 1 1 1 4 6.")


def test_the_top_links_keep_the_step(opened):
    page = opened(TWO, link="#step-6")
    until(lambda: page.in_view("#dice"))
    page.tap("nav a[href='#card']")
    until(lambda: page.in_view("#card h2, #bonus"))
    assert (filled_boxes(page), address(page)) == (["3"], "#step-6")


def test_the_first_releases_links_still_work(opened):
    page = opened(TWO, link="#round-2-seat-2")
    assert page.text("#told") == "Bo scores 30 in Small straight."
    page.run("location.hash = '#step-5'")
    until(lambda: page.text("#told") == "Anna throws 1 1 1 4 6." and page.in_view("#dice"))
    assert len(page.boxes("#verdict, #table, #replay, #card, #luck, #chart, #turns")) == 7


def test_names_throws_labels_and_marks_keep_their_room(opened, family):
    page = opened(family)
    for size in (320, 600), PHONE, (740, 600), DESKTOP:
        page.resize(size)
        assert fits_sideways(page)
        names = "#ranking bdi, #card thead bdi, #scores bdi, #turns bdi, #bands bdi"
        assert set(page.texts(names)) == set(LONG_NAMES)
        assert set(lines_taken(page, names)) == {1}
        assert not any(page.each("#card thead th, #scores bdi", "e.scrollWidth > e.clientWidth"))
        assert set(lines_taken(page, "#turns li .throws > *")) == {1}
        assert page.texts("#rounds span") == [str(round) for round in range(1, 14)]
        assert smallest_gap(page, "#rounds span") >= 4
        pins = page.boxes(".pin")
        assert len(pins) == 6
        assert min(min(pin["width"], pin["height"]) for pin in pins) > FINGER - 0.1
        assert all(left["right"] <= right["left"] for left, right in combinations(pins, 2))


@pytest.mark.parametrize("language", ["da", "de"])
def test_luck_figures_keep_apart(opened, language):
    page = opened(REAL_RESIGNED, "--lang", language)  # it has the most figures
    assert fits_sideways(page)
    boxes = page.boxes("#luck dl:first-of-type > div")
    assert len(boxes) >= 10
    assert all(b["left"] - a["right"] >= 8 for a, b in pairwise(boxes) if a["top"] == b["top"])


def test_fifteen_rounds_fit_a_small_phone(opened):
    page = opened(SCANDINAVIAN_GAME, size=(320, 600))
    assert (len(page.texts("#rounds span")), fits_sideways(page)) == (15, True)
    assert smallest_gap(page, "#rounds span") >= 4


def test_extra_points_fill_in_with_the_replay(opened):
    page = opened(AMERICAN_GAME)
    assert set(page.texts("#extra td")) != {"0"}
    page.tap("#first")
    assert set(page.texts("#extra td")) == {"0"}


def test_a_copied_pad_keeps_its_day_and_shows_no_chances(opened):
    page = opened(COPIED_PAD, link="#step-3")
    assert re.fullmatch(r"\w+ \d+, 2026", page.text("time"))
    assert page.text("#scores small").strip() == ""


def test_a_ruling_on_two_copies_starts_on_the_first_screen(opened):
    page = opened(CORRECTED_LATE, AS_PLAYED, "--receipt", RECEIPT_AS_PLAYED, size=(320, 600))
    assert page.text(".answer:first-child").startswith("The evidence supports pad-as-played.jsonl.")
    assert page.in_view(".answer:first-child")
    assert (len(page.boxes("[download]")), fits_sideways(page)) == (2, True)


def test_six_players_fit_a_small_phone(opened):
    page = opened(PAD, size=(320, 600))
    assert fits_sideways(page)
    assert smallest_gap(page, "#total td") >= 4
    assert set(lines_taken(page, "#card thead bdi")) == {1}


def test_each_mark_opens_its_own_move_and_explains_it_there(opened, family):
    page = opened(family)
    moments = zip(page.texts("#moments strong"), page.texts("#moments .moment > span"), strict=True)
    for number, (event, note) in enumerate(moments, 1):
        page.tap(f".pin:nth-of-type({number})")
        assert (page.text("#told"), page.text("#note")) == (event, note)
        assert page.in_view("#dice, #told, #note")
    assert "points on average. With " in page.text("#moments")


def test_a_fault_is_marked_in_the_replay_the_box_and_the_turn(opened):
    page = opened(FORGED_CHRISTMAS, link="#round-13-seat-1")
    fault = "line 135, round 13: Anna's Full house is recorded as 25, but 4 5 5 6 6 scores 0."
    until(lambda: page.in_view("#told, #scores, #replay .warning"))
    assert page.text("#told") == page.text("#round-13-seat-1 .warning") == fault
    assert "Partial totals" in page.text("#replay .warning")
    assert page.text("#total") == "Total partial 239 201"
    assert page.texts("#ranking .total") == ["partial 239", "partial 201"]
    assert page.each("#card .faulty", "[e.closest('tr').cells[0].innerText, e.parentNode.cellIndex]") == [
        ["Full house", 1]
    ]
    assert "unfinished" not in page.text("body").lower()
    page.tap("#first")
    page.tap("#ruling a")
    assert page.text("#told") == fault
    assert page.in_view("#told")


def test_a_ruling_comes_first_and_leads_to_its_turn(opened):
    page = opened(CHRISTMAS, "--claim", "Bo=251", "--claim", "Anna:full_house=25")
    assert page.texts(".finding") == [
        "The claim Bo=251 holds.",
        "The claim Anna:full_house=25 does NOT hold: the log gives 0.",
    ]
    assert page.in_view(".answer")
    page.tap(".grounds:last-child a")
    assert page.text("#told") == "Anna scores 0 in Full house."
    assert page.in_view("#dice")


def test_a_pads_box_shows_what_stood_in_it_at_each_step(opened):
    page = opened(PAD, link="#round-1-seat-1")
    box = "#card a[href='#round-1-seat-1']"
    assert (page.text(box), page.text("#plate"), page.boxes("#dice")) == ("22*", "Chance 22", [])
    assert page.text("#remarks") == "line 10: Anna's Chance is corrected from 22 to 19."
    page.run("dispatchEvent(new Event('beforeprint'))")
    assert (page.text(box), filled_boxes(page)) == ("19*", page.texts("#card td a"))
    page.run("dispatchEvent(new Event('afterprint'))")
    assert page.text(box) == "22*"


def test_without_scripts_only_the_replay_is_missing(opened):
    page = opened(LIVE, edits=NO_SCRIPT)
    assert page.boxes("#replay") == []
    assert len(page.boxes("#card td a")) == len(page.boxes("#turns li")) == 39
    assert "fingerprint" in page.text("#verdict")
    assert page.text("time").endswith(":00 UTC")
    assert (
        page.each("a[href^='#']", "Boolean(document.querySelector(e.hash)?.offsetHeight)").count(False) == 0
    )
    page.tap(".pin")
    until(lambda: page.in_view("#moment-1"))


def test_print_has_the_whole_game_and_no_controls(opened):
    page = opened(TWO, size=(700, 700), edits=PRINT)
    assert page.boxes("#replay, nav, #download") == []
    assert len(page.boxes("#ranking, #chart, #card, #verdict, #turns")) == 5
    assert fits_sideways(page)


def test_hostile_names_stay_text(opened):
    history = played(
        new_game(HOSTILE, seed="</script><!--"), [Roll(), Score(Box.CHANCE), Roll(), *[Resign()] * 3]
    )
    page = opened(
        saved(Path("log"), history), "--claim", "<i>x=1", link="#step-3", size=(320, 600), edits=DARK
    )
    assert page.texts("#card thead th") == HOSTILE
    assert page.text("#told").startswith(HOSTILE[1])
    assert "</script><!--" in page.text("#verdict")
    assert "<i>x=1" in page.text("#ruling")
    assert fits_sideways(page)


@pytest.mark.parametrize(
    ("language", "sizes"), [("en", [(320, 600)]), ("da", [PHONE]), ("de", [PHONE, DESKTOP])]
)
def test_the_season_fits_and_its_names_stay_text(opened, office, language, sizes):
    page = opened(office, "--lang", language, command="stats", size=sizes[0])
    page.run("for (const each of document.querySelectorAll('details')) each.open = true")
    for size in sizes:
        page.resize(size)
        assert fits_sideways(page)
        assert not any(page.each("section", "e.scrollWidth > e.clientWidth"))
        assert sorted(page.texts("#season bdi")) == sorted(OFFICE)
        assert page.in_view("h1, #season tr.first")
        assert page.run("return document.querySelectorAll('img, main script').length") == 0
        assert min(box["height"] for box in page.boxes("label, summary, nav a, .best a")) >= FINGER - 1
        assert page.in_view("header nav a")
        names, months = page.boxes(".end bdi"), page.boxes(".month")
        assert len(names) == 8
        assert all(above["bottom"] <= below["top"] for above, below in pairwise(names))
        assert all(left["right"] <= right["left"] for left, right in pairwise(months))


def test_the_seasons_days_are_the_same_on_every_clock(opened, office):
    page = opened(office, command="stats")
    assert page.texts("header time") == ["Jan 1, 2026", "Feb 9, 2026"]
    assert page.texts("#games h3 time") == ["February 2026", "January 2026"]


def test_a_players_line_and_a_score_card_open_without_scripts(opened, office):
    page = opened(office, command="stats", edits=NO_SCRIPT)
    page.tap("label[for='pick-9']")
    lines = page.each("polyline", "[e.classList[0], getComputedStyle(e).opacity]")
    assert [line for line, opacity in lines if opacity == "1"] == ["line-9"]
    page.tap("#game-1 summary")
    assert page.text("#game-1 tfoot").startswith("Total ")


def test_a_record_leads_to_its_open_card(opened, office):
    page = opened(office, command="stats")
    best = page.text(".kind dl div:first-child strong")
    page.tap(".best a")
    until(lambda: best in page.text("details[open]:target tfoot").split() and page.in_view(":target summary"))
