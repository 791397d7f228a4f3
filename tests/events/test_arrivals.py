"""The two rules for reading a log, on files as they arrived and on any others."""

import json
from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knobeln_events import KnobelnError, audit
from knobeln_events.verify.audit import NoVerdict, audit_bytes
from tests.helpers import DATA, FOUR, LIVE, PAD, lines_of

from .packagings import CONTAINERS, PACKAGINGS, as_markup, mailed, page, zipped

ARRIVALS = DATA / "arrivals"
LOGS = [b"".join(lines_of(log)[:8]).decode() for log in (FOUR, LIVE, PAD)]
FORMS = sorted(set(PACKAGINGS) - {"cut at 1", "cut inside letters"})
HASH = sha256(b"forged").hexdigest()
one, some = st.sampled_from, settings(max_examples=settings().max_examples // 2)


def outcome(data):
    try:
        found = audit_bytes(data)
    except NoVerdict as error:
        return str(error)
    return "sound" if not found.fault else "damaged" if found.fault.damaged else found.fault.kind


@pytest.mark.parametrize(
    "name",
    [
        "last-line-edited.txt",
        "marked.eml",
        "mislabelled.eml",
        "no-break-spaces.txt",
        "odd-filename.eml",
        "phone-number-below.txt",
        "quoted-twice.txt",
    ],
)
def test_an_honest_arrival_gives_the_clean_result(name):
    found = audit(ARRIVALS / name)
    assert (found.fault, found.torn, found.history.game.finished) == (None, False, True)
    assert found.history.receipt == "59132e3f-a124a74c-5aed7715-a61730a6"


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [("dos.txt", 1, "unknown encoding"), ("forged-tail-curly.txt", 27, "not readable JSON")],
)
def test_an_arrival_that_cannot_be_made_out_is_damaged(name, line, cause):
    fault = audit(ARRIVALS / name).fault
    assert (fault.line, fault.damaged, cause in str(fault)) == (line, True, True)


def test_a_damaged_mail_passes_on_every_event_and_nothing_else():
    mail = (ARRIVALS / "private.eml").read_bytes()
    assert audit_bytes(mail).data.split() == [line for line in mail.splitlines() if b'"hash"' in line]


@pytest.mark.parametrize("form", [str.encode, *map(PACKAGINGS.get, CONTAINERS)])
@pytest.mark.parametrize("at", [3, 8])
@pytest.mark.parametrize(
    "words",
    [
        'The secret is {"type"',
        '{"secret": "1234"}',
        '{"type":"scored" a secret} \n> and the secret before it',
        '{"type": oops}\n{"hash": "the secret is that the spare key is under the mat"}',
    ],
)
def test_private_words_among_the_events_are_left_out_and_the_verdict_stays(form, at, words):
    lines = LOGS[2].splitlines()
    found = audit_bytes(form("\n".join([*lines[:at], words, *lines[at:], "PS: a secret", ""])))
    again = audit_bytes(found.data)
    assert (b"secret" in found.data, found.data.count(b'"hash"')) == (False, 8)
    assert (again.fault.line, again.fault.damaged) == (found.fault.line, True)


@pytest.mark.parametrize("link", ["https://example.org/leave?token={}&x=1", "<example.org/u/{}>"])
def test_a_token_in_a_link_is_no_stray_hash(link):
    footer = f"To unsubscribe: {link.format(HASH)}\n"
    for data in mailed(footer, LOGS[0].encode()), (LOGS[0] + footer).encode(), (footer + LOGS[0]).encode():
        assert outcome(data) == "sound"
    assert outcome(f"{LOGS[0]}{footer}{{”hash”:”{HASH}”}}".encode()) == "damaged"


def test_a_mail_whose_two_bodies_differ_gets_no_verdict():
    assert "more than one log" in outcome((ARRIVALS / "html-shows-forgery.eml").read_bytes())


@pytest.mark.parametrize(
    "below",
    ['"Carpe diem"', "22334455", "{o,o}", "[[home]]", "12\n" * 40, "It ends in\n{last}\nbest, Bo"],
)
@pytest.mark.parametrize("end", ["", "\n"])
def test_ordinary_words_below_a_log_are_set_aside(below, end):
    last = json.loads(LOGS[0].splitlines()[-1])["hash"]
    found = audit_bytes((LOGS[0] + below.replace("{last}", last) + end).encode())
    assert (found.fault, list(map(str, found.warnings))) == (None, ["The text below the log was set aside."])


strays = one(
    [
        HASH,
        f"Bo scored 50 ({HASH[:30]}\n> {HASH[30:]})",
        f"Anna: {{”type”:”scored”,”hash”:”{HASH}”}}",
        f"{{”type”:”scored”,”hash”:”{HASH}”}}",
        f'{{"type":"taken_back","player":"Bo","hash":"{"0" * 64}"}} (edited)',
    ]
)


@some
@given(one(LOGS), st.integers(0, 8), strays, one(CONTAINERS), st.booleans())
def test_no_stray_hash_in_the_text_is_dropped_in_silence(log, at, stray, form, line_end):
    lines = log.splitlines()
    text = "\n".join([*lines[:at], stray, *lines[at:]]) + "\n" * line_end
    assert outcome(PACKAGINGS[form](text)) != "sound"


@some
@given(one(LOGS), strays, one(FORMS))
def test_no_stray_hash_in_another_part_is_dropped_in_silence(log, stray, form):
    packed = PACKAGINGS[form](log)
    for data in (
        zipped(game=packed, **{".notes": stray.encode("utf-16")}),
        mailed(stray, packed),
        mailed("Hi", packed, markup=as_markup(stray)),
        mailed("Hi", packed) + stray.encode(),
        mailed("Hi", packed).replace(b"Our game", HASH.encode(), 1),
        page(packed) + stray.encode(),
    ):
        assert "more than one log" in outcome(data)


def test_a_body_that_shows_other_points_under_the_same_hashes_is_not_dropped():
    shown = as_markup(LOGS[2].replace('"points":', '"points":1', 1))
    assert "more than one log" in outcome(mailed(LOGS[2], markup=shown))


@some
@given(
    one(LOGS),
    one(FORMS),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=6)), max_size=3),
)
def test_damage_to_an_honest_log_counts_against_nobody(log, form, splices):
    """At worst it leaves a readable event that its hash or signature no longer fits."""
    data = PACKAGINGS[form](log)
    for share, length, junk in splices:
        at = int(share * len(data))
        data = data[:at] + junk + data[at + length :]
    assert outcome(data) not in ("rule", "dice", "points")


@some
@given(one(LOGS), st.integers(1, 8), st.text(), one(CONTAINERS))
def test_text_that_is_no_event_is_at_worst_damage(log, at, words, form):
    lines = log.splitlines()
    text = "\n".join([*lines[:at], words, *lines[at:], ""])
    assert outcome(PACKAGINGS[form](text)) in ("sound", "damaged")


FIELDS = ["Content-Type", "Content-Disposition", "Content-Transfer-Encoding", "Subject"]
VALUES = ["text/plain", "text/html", "multipart/mixed", "message/rfc822", "base64", "uue"]
OPTIONS = [
    f"; {name}{star}={value}"
    for name in ("charset", "boundary", "filename")
    for star in ("", "*", "*0", "*0*")
    for value in ("a", "idna''%ff", "utf-7", "\0", 'ø"')
]


@some
@given(st.lists(st.tuples(one(FIELDS), one(VALUES), st.lists(one(OPTIONS), max_size=4)), max_size=3))
def test_no_mail_raises_anything_but_a_refusal(headers):
    head = "".join(f"{name}: {value}{''.join(options)}\n" for name, value, options in headers)
    try:
        assert audit_bytes(f"{head}Content-Type: text/plain\n\n{LOGS[0]}".encode()).history
    except KnobelnError as error:
        assert "mail" in str(error)
