import gzip
import resource
from functools import partial
from pathlib import Path

import pytest

from knobeln_events import audit
from tests.helpers import DATA, FORGED, PAD, ROOT, TWO, lines_of, process, written

pytestmark = pytest.mark.usefixtures("solution")

FIRST_RELEASE = DATA / "first-release-report.html"
REFUSED = "exists already. Choose another file name."


@pytest.fixture
def log():
    return written(Path("log.jsonl"), lines_of(TWO)[:8])


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("game", "options", "code"),
    [
        (TWO, ["--claim", "Bo=201"], 0),
        (TWO, ["--claim", "Bo=201", "--claim", "Anna=201"], 1),
        (TWO, ["--claim", "Nobody=1"], 1),
        (TWO, ["--receipt", "0" * 32], 1),
        (DATA / "receipt-taken-back.jsonl", ["--receipt", "f7197f6c-6a2a2607-2b0f1e87-cd0c5b52"], 0),
        (FORGED / "forged-points.jsonl", [], 1),
        (TWO, ["--claim", "Bo"], 2),
        (ROOT / "README.md", [], 2),
    ],
)
def test_the_exit_code_is_verifys(knobeln, game, options, code):
    assert knobeln("report", game, "--out", "page.html", *options).code == code
    assert knobeln("verify", game, *options).code == code
    assert Path("page.html").exists() == (code < 2)


def test_without_a_game_it_is_the_one_played_last(knobeln):
    knobeln("play", "Cleo", "Dan", "--seed", "1", moves="roll\nchance\n")
    assert knobeln("report", "--out", "page.html").code == 0
    assert "<title>Knobeln: Cleo, Dan</title>" in Path("page.html").read_text("utf-8")


def test_an_empty_folder_gets_no_report(knobeln):
    Path("empty").mkdir()
    ran = knobeln("report", "empty", "--out", "page.html")
    assert (ran.code, "no .jsonl file" in ran.err) == (2, True)


def test_the_command_prints_the_ruling_too(knobeln):
    ran = knobeln("report", TWO, "--out", "page.html", "--claim", "Anna=201")
    assert ran.out == "The claim Anna=201 does NOT hold: the log gives 195.\nThe report is in page.html\n"


@pytest.mark.parametrize("game", [TWO, FORGED / "forged-points.jsonl"])
def test_verify_reads_the_pages_log_and_not_its_text(knobeln, game):
    knobeln("report", game, "--out", "page.html")
    Path("page.html").write_text(Path("page.html").read_text("utf-8").replace("Anna", "Mallory"), "utf-8")
    (of_page,), (of_log,) = (knobeln("verify", file, "--json").json for file in ("page.html", game))
    assert "own text proves nothing" in of_page.pop("warning")
    assert of_page | {"file": ""} == of_log | {"file": ""}


def test_a_mailed_log_on_standard_input_leaves_its_private_words_behind(knobeln):
    mail = b"Between us: Bo cheats.\n\n" + b"".join(b"> " + line for line in lines_of(TWO))
    ran = knobeln("report", "-", "--out", "page.html", moves=mail)
    assert (ran.code, "quote marks" in ran.err) == (0, True)
    html = Path("page.html").read_text("utf-8")
    assert "Bo wins with 201." in html
    assert "quote marks" in html
    assert 'download="game.jsonl"' in html
    assert "text above" not in knobeln("verify", "page.html").out


def test_a_page_carries_no_other_json_than_events(knobeln):
    Path("mail").write_bytes(TWO.read_bytes() + b'{"type":"account","password":"secret"}\n')
    assert knobeln("report", "mail", "--out", "page.html").code == 1
    assert b"secret" not in audit("page.html").data


def test_a_report_of_any_release_is_replaced_without_a_copy(knobeln, log):
    Path("page.html").write_bytes(FIRST_RELEASE.read_bytes())
    for game in log, TWO, "page.html":
        assert knobeln("report", game, "--out", "page.html").err.count("kept") == 0
    assert files().keys() == {"log.jsonl", "page.html"}
    assert b"Bo wins with 201." in files()["page.html"]


@pytest.mark.parametrize(
    "own",
    [
        b"<!doctype html>\n<title>Knobeln: our club</title>",
        b"<h1>Our family</h1>",
        b'<!DOCTYPE html><title>Blog</title>Knobeln <section id="verdict">',
        "<html>Søren</html>".encode("utf-16"),
    ],
)
def test_someones_own_page_is_kept_beside_the_report(knobeln, log, own):
    Path("index.html").write_bytes(own)
    Path("index.old.html").write_bytes(b"older")
    ran = knobeln("report", log, "--out", "index.html")
    assert (ran.code, ran.err) == (
        0,
        "Knobeln did not write index.html, so that page is kept as index.old-2.html\n",
    )
    assert (files()["index.old.html"], files()["index.old-2.html"]) == (b"older", own)
    assert b"Anna" in files()["index.html"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("log.jsonl", TWO.read_bytes()[:400]),
        ("game.html", TWO.read_bytes()),
        ("game.html", gzip.compress(TWO.read_bytes(), mtime=0)),
        ("game.html", TWO.read_bytes().replace(b'"format":1', b'"format":9')),
        ("key.json", (DATA / "key-format-1.json").read_bytes()),
    ],
    ids=["the log itself", "a log", "a packed log", "a newer log", "a key"],
)
def test_a_log_or_any_other_file_is_left_where_it_is(knobeln, log, name, data):
    Path(name).write_bytes(data)
    before = files()
    ran = knobeln("report", log, "--out", name)
    assert (ran.code, REFUSED in ran.err, files()) == (2, True, before)


def test_a_failed_write_leaves_the_old_report_whole(knobeln, log):
    knobeln("report", log, "--out", "page.html")
    before = files()
    full = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (1000, 1000))
    ran = process("report", "page.html", "--out", "page.html", "--claim", "Bo=1", preexec_fn=full)
    assert (ran.returncode, "Cannot write page.html" in ran.stderr, files()) == (2, True, before)
    assert list(Path().glob(".*")) == []


def test_a_failed_write_leaves_no_half_page(log):
    full = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (1000, 1000))
    assert process("report", log, "--out", "page.html", preexec_fn=full).returncode == 2
    assert files().keys() == {"log.jsonl"}


@pytest.mark.parametrize("command", [["report", PAD], ["report", "log.jsonl"], ["stats", "page.html"]])
@pytest.mark.parametrize("harm", [b"base64,", b"base64,*"], ids=["whole", "damaged"])
def test_a_page_that_holds_the_last_copy_of_a_line_is_kept(knobeln, log, command, harm):
    knobeln("report", TWO, "--out", "page.html")
    old = written(Path("page.html"), [files()["page.html"].replace(b"jsonl;base64,", b"jsonl;" + harm)])
    before = old.read_bytes()
    assert "kept as page.old.html" in knobeln(*command, "--out", "page.html").err
    assert files()["page.old.html"] == before != files()["page.html"]


def test_the_page_of_a_saved_game_is_replaced(knobeln, log):
    knobeln("play", "Cleo", "Dan", "--seed", "1", moves="roll\n")
    for game in "cleo-dan", log:
        knobeln("report", game, "--out", "page.html")
    assert files().keys() == {"log.jsonl", "page.html"}


def test_a_missing_folder_is_named(knobeln, log):
    ran = knobeln("report", log, "--out", "no/page.html")
    assert (ran.code, "Cannot write no/page.html" in ran.err) == (2, True)
