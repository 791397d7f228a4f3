import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import FORGED, FOUR, LIVE, TWO, lines_of, written

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.fixture(scope="module")
def browser():
    if not BROWSER:
        pytest.skip("no Chromium is installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def opened(browser, knobeln, solution):
    """Opens a log's report, and fails if the page has an error or asks for anything but itself."""
    trouble = []

    def open_report(log, link="", **settings):
        knobeln("report", log, "--out", "page.html")
        page = browser.new_page(**settings)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda request: "page.html" in request.url or trouble.append(request.url))
        page.goto(Path("page.html").resolve().as_uri() + link)
        return page

    yield open_report
    for context in browser.contexts:
        context.close()
    assert trouble == []


def test_buttons_keys_and_slider_step_and_the_card_fills_in(opened):
    page = opened(TWO)
    totals, told, filled = page.locator("#total td"), page.locator("#told"), page.locator("#card a:visible")
    expect(totals).to_have_text(["195", "201"])
    page.click("#first")
    expect(filled).to_have_count(0)
    page.click("#forward")
    expect(told).to_have_text("Anna throws 1 2 3 5 6.")
    assert [use.get_attribute("href") for use in page.locator("#dice use").all()] == [
        f"#face-{n}" for n in "12356"
    ]
    page.keyboard.press("ArrowRight")
    expect(told).to_have_text("Anna holds 6.")
    page.locator("#slider").fill("6")
    expect(totals).to_have_text(["3", "0"])
    expect(filled).to_have_text(["3"])
    page.locator("#slider").press("ArrowLeft")
    expect(told).to_have_text("Anna throws 1 1 1 4 6.")


def test_a_box_and_a_link_lead_to_their_turn(opened):
    page = opened(TWO)
    page.locator("#card tr", has_text="Full house").locator("a").first.press("Enter")
    expect(page.locator("#told")).to_have_text("Anna scores 25 in Full house.")
    assert page.url.endswith("#round-4-seat-1")
    linked = opened(TWO, "#round-2-seat-2")
    expect(linked.locator("#told")).to_have_text("Bo scores 30 in Small straight.")
    expect(linked.locator("#dice")).to_be_in_viewport()


def test_the_chart_has_a_line_for_each_player_and_marks_that_lead_to_their_moment(opened):
    page = opened(TWO)
    expect(page.locator("#chart polyline")).to_have_count(2)
    page.locator("#chart a", has_text="joker 2 1").locator("path").click()
    expect(page.locator("#told")).to_contain_text("Bo turns a 2 into a 1")


def test_without_scripts_card_verdict_and_turns_remain(opened):
    page = opened(LIVE, java_script_enabled=False)
    assert page.locator("#card a:visible").count() == page.locator("#turns li:visible").count() == 39
    assert "fingerprint" in page.inner_text("#verdict")
    assert not page.is_visible("#replay")


def test_a_faulty_log_leads_with_the_fault(opened):
    page = opened(FORGED / "forged-points.jsonl")
    assert page.inner_text("body").startswith("This log has a fault\n\nline 13, round 1")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_hostile_and_long_names_stay_text_on_a_phone(opened, knobeln, scheme):
    names = ["</script><b>", "<img src onerror>", "W" * 24, "'\"&amp;{{7*7}}"]
    knobeln("play", *names, "--seed", "</script><!--", "--log", "log", moves="roll\nch\nroll")
    page = opened("log", viewport={"width": 320, "height": 640}, color_scheme=scheme)
    expect(page.locator("#card thead th")).to_have_text(names)
    expect(page.locator("#told")).to_contain_text(names[1])
    expect(page.locator("header")).to_contain_text("</script><!--")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_four_players_stay_under_300_kb(knobeln, solution):
    assert knobeln("report", FOUR, "--out", "page.html", "--lang", "de").code == 0
    assert Path("page.html").stat().st_size < 300_000
    assert "Søren gewinnt mit 254." in Path("page.html").read_text("utf-8")


def test_a_report_replaces_a_page_but_never_a_log(knobeln, solution):
    log = written(Path("log"), lines_of(TWO)[:1])
    assert [knobeln("report", log, "--out", out).code for out in ("page", "page", log, "no/folder")] == [
        0,
        0,
        2,
        2,
    ]
    assert lines_of(log) == lines_of(TWO)[:1]


def test_a_fault_in_the_first_line_still_gives_a_page(knobeln):
    log = written(Path("log"), [TWO.read_bytes().replace(b"jul", b"jol")])
    assert knobeln("report", log, "--out", "page").code == 1
    assert "line 1: The hash" in Path("page").read_text("utf-8")
