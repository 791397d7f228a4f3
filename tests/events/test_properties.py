"""What holds for any game, and for any bytes. FUZZ=100000 in the environment runs these at length."""

import json
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from knobeln_events import Box, KnobelnError, Log, Roll, Score, fold, new_game
from knobeln_events.game.rules import RULES
from knobeln_events.log import encode
from knobeln_events.verify.audit import audit_bytes
from tests.events.packagings import PACKAGINGS, cut_at, filled, quoted
from tests.helpers import (
    AMERICAN_GAME,
    FOUR,
    FREE_PAD,
    LIVE,
    REAL,
    fields_of,
    played,
    random_game,
    random_live_game,
    random_pad,
    rechained,
)

numbers, rule_sets = st.integers(0, 10**9), st.sampled_from(list(RULES))
games = st.builds(random_game, numbers, rules=rule_sets)
pads = st.builds(random_pad, numbers, rules=rule_sets, free=st.booleans())
any_games = st.builds(
    lambda make, number, resign, rules: make(number, resign=resign, rules=rules)[0],
    st.sampled_from([random_game, random_pad, partial(random_pad, free=True), random_live_game]),
    numbers,
    st.booleans(),
    rule_sets,
)
few = settings(max_examples=settings().max_examples // 10)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(0, 7) | st.floats(allow_nan=False) | st.text(),
    lambda inner: (
        st.lists(inner, max_size=6) | st.dictionaries(st.sampled_from(["name", "key", "Anna"]), inner)
    ),
    max_leaves=8,
)
LOGS = [log.read_bytes()[:4000] for log in (FOUR, REAL, LIVE)]


@few
@given(games | pads)
def test_any_legal_game_verifies_and_is_the_fold_of_its_events(game):
    history, _ = game
    found = audit_bytes(encode(history.lines))
    assert found.fault is None
    assert found.history.game.cards == fold(line.event for line in history.lines).cards == history.game.cards


@few
@given(games | pads, st.randoms())
def test_stopping_and_resuming_anywhere_changes_nothing(game, chance):
    history, moves = game
    stops = sorted(chance.choices(range(len(moves) + 1), k=3))
    with TemporaryDirectory() as folder:
        path = Path(folder, "log")
        Log.create(path, history.game.start).close()
        for start, stop in zip([0, *stops], [*stops, None], strict=True):
            with Log.open(path) as log:
                for move in moves[start:stop]:
                    log.play(move)
        assert path.read_bytes() == encode(history.lines)


@few
@given(games | pads, st.randoms())
def test_any_one_changed_line_is_found_where_it_is(game, chance):
    lines = encode(game[0].lines).splitlines(keepends=True)
    for harm in ["edit", "drop", "repeat", "swap"] * 3:
        assert_is_found(harm, lines[:], chance)


def assert_is_found(harm, lines, chance):
    at = chance.randrange(1, len(lines) - 1)
    line, following = lines[at : at + 2]
    place = chance.choice([place for place, byte in enumerate(line) if bytes([byte]).isalnum()])
    edited = line[:place] + (b"2" if line[place : place + 1] == b"1" else b"1") + line[place + 1 :]
    lines[at : at + 2] = {
        "edit": [edited, following],
        "drop": [following],
        "repeat": [line, line, following],
        "swap": [following, line],
    }[harm]
    assert audit_bytes(b"".join(lines)).fault.line == at + 1 + (harm == "repeat")


@given(
    st.sampled_from(LOGS),
    st.lists(st.tuples(st.integers(0, 4000), st.integers(0, 40), st.binary(max_size=6)), max_size=4),
)
def test_damaged_bytes_never_yield_a_different_history(data, splices):
    original = [line.hash for line in audit_bytes(data).history.lines]
    untouched = data[: min([at for at, _, _ in splices], default=None)].count(b"\n")
    for at, length, junk in splices:
        data = data[:at] + junk + data[at + length :]
    try:
        found = audit_bytes(data)
    except KnobelnError:
        return
    hashes = [line.hash for line in found.history.lines] if found.history else []
    assert hashes == original[: len(hashes)]
    assert len(hashes) >= untouched


@given(st.sampled_from([REAL, FOUR, LIVE, AMERICAN_GAME, FREE_PAD]), st.integers(0, 39), st.data())
def test_any_value_in_any_field_gets_a_verdict(log, at, data):
    fields = fields_of(log)[:40]
    name = data.draw(
        st.sampled_from(sorted({*fields[at], "shares", "signatures", "extra", "format"} - {"hash"}))
    )
    value = data.draw(values | st.sampled_from([line[name] for line in fields if name in line] or [0]))
    unchanged = json.dumps(fields[at].get(name, ...), default=str) == json.dumps(value)
    fields[at][name] = value
    try:
        fault = audit_bytes(b"".join(rechained(fields))).fault
    except KnobelnError:
        assert at == 0
    else:
        assert fault is None or (fault.line > at and str(fault) and not unchanged)


@few
@given(any_games, st.sampled_from(sorted(set(PACKAGINGS) - {"cut at 1"})))
def test_any_game_in_any_packaging_reads_as_the_clean_log(history, form):
    found = audit_bytes(PACKAGINGS[form](encode(history.lines).decode()))
    assert (found.fault, found.history.receipt) == (None, history.receipt)


@given(
    st.lists(
        st.from_regex(r'[aø李"\\{}>🎲]{1,6}( [b>\]]{1,4})?', fullmatch=True),
        min_size=2,
        max_size=4,
        unique=True,
    ),
    st.sampled_from([cut_at, filled]),
    st.integers(8, 120),
    st.sampled_from(["", "> ", ">>> ", "> > "]),
)
def test_any_names_survive_any_wrapping_and_quoting(names, wrap, width, marks):
    history = played(new_game(names, seed="god jul"), [Roll(), Score(Box.CHANCE)] * len(names))
    found = audit_bytes(quoted(wrap(encode(history.lines).decode(), width), marks).encode())
    assert (found.fault, found.history.receipt) == (None, history.receipt)


@given(
    st.sampled_from(LOGS),
    st.sampled_from(sorted(PACKAGINGS)),
    st.lists(
        st.tuples(
            st.floats(0, 1),
            st.integers(0, 40),
            st.binary(max_size=6) | st.sampled_from([b"\n", b'"', b"{", b"}", b"\n> ", b"=", b"\\", b"--"]),
        ),
        max_size=3,
    ),
)
def test_a_damaged_package_never_yields_a_different_history(log, form, splices):
    log = log[: log.rindex(b"\n", 0, 1500) + 1]
    original = [line.hash for line in audit_bytes(log).history.lines]
    data = PACKAGINGS[form](log.decode())
    for share, length, junk in splices:
        at = int(share * len(data))
        data = data[:at] + junk + data[at + length :]
    try:
        found = audit_bytes(data)
    except KnobelnError:
        return
    lines = found.history.lines if found.history else []
    assert [line.hash for line in lines] == original[: len(lines)]
    assert [line.number for line in lines] == sorted({line.number for line in lines})
    assert lines or found.fault
