"""What holds for any game, and for any bytes. FUZZ=100000 in the environment runs these at length."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from knobeln_events import KnobelnError, Log, fold
from knobeln_events.format.decode import decode
from knobeln_events.storage.log import encode
from knobeln_events.verify.audit import audit_text
from tests.helpers import FOUR, LIVE, REAL, fields_of, random_game, rechained

games = st.integers(0, 10**9).map(random_game)
few = settings(max_examples=settings().max_examples // 10)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(0, 7) | st.floats(allow_nan=False) | st.text(),
    lambda inner: (
        st.lists(inner, max_size=6) | st.dictionaries(st.sampled_from(["name", "key", "Anna"]), inner)
    ),
    max_leaves=8,
)
LOGS = [log.read_bytes()[:4000] for log in (FOUR, REAL, LIVE)]


def checked(data):
    return audit_text(decode(data))


@few
@given(games)
def test_any_legal_game_verifies_and_is_the_fold_of_its_events(played):
    history, _ = played
    found = checked(encode(history.lines))
    assert found.fault is None
    assert found.history.game.cards == fold(line.event for line in history.lines).cards == history.game.cards


@few
@given(games, st.randoms())
def test_stopping_and_resuming_anywhere_changes_nothing(played, chance):
    history, moves = played
    stops = sorted(chance.choices(range(len(moves) + 1), k=3))
    with TemporaryDirectory() as folder:
        path = Path(folder, "log")
        Log.create(path, history.game.start).close()
        for start, stop in zip([0, *stops], [*stops, None], strict=True):
            with Log.open(path) as log:
                for move in moves[start:stop]:
                    log.play(move)
        assert path.read_bytes() == encode(history.lines)


@given(games, st.sampled_from(["edit", "drop", "repeat", "swap"]), st.randoms())
def test_any_one_changed_line_is_found_where_it_is(played, harm, chance):
    lines = encode(played[0].lines).splitlines(keepends=True)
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
    assert checked(b"".join(lines)).fault.line == at + 1 + (harm == "repeat")


@given(
    st.sampled_from(LOGS),
    st.lists(st.tuples(st.integers(0, 4000), st.integers(0, 40), st.binary(max_size=6)), max_size=4),
)
def test_damaged_bytes_never_yield_a_different_history(data, splices):
    original = [line.hash for line in checked(data).history.lines]
    for at, length, junk in splices:
        data = data[:at] + junk + data[at + length :]
    try:
        found = checked(data)
    except KnobelnError:
        return
    hashes = [line.hash for line in found.history.lines] if found.history else []
    assert hashes == original[: len(hashes)]
    assert found.history or str(found.fault)


@given(st.sampled_from([REAL, FOUR, LIVE]), st.integers(0, 39), st.data())
def test_any_value_in_any_field_gets_a_verdict(log, at, data):
    fields = fields_of(log)[:40]
    name = data.draw(st.sampled_from(sorted({*fields[at], "shares", "signatures"} - {"hash"})))
    value = data.draw(values | st.sampled_from([line[name] for line in fields if name in line] or [0]))
    unchanged = json.dumps(fields[at].get(name, ...), default=str) == json.dumps(value)
    fields[at][name] = value
    try:
        fault = checked(b"".join(rechained(fields))).fault
    except KnobelnError:
        assert at == 0
    else:
        assert fault is None or (fault.line > at and str(fault) and not unchanged)
