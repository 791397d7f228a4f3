import pytest

from knobeln_events import audit
from tests.helpers import EXPECTED, LIVE, REAL, ROOT, TWO, fields_of, lines_of, rechained, sample, written


@pytest.mark.parametrize("expected", EXPECTED, ids=lambda expected: expected["file"])
def test_sample_logs_get_a_second_implementations_verdicts(expected):
    found = audit(sample(expected["file"]))
    game = found.history.game
    assert (found.fault and {"line": found.fault.line, "kind": found.fault.kind}) == expected["fault"]
    assert dict(zip(game.names, game.totals, strict=True)) == expected["totals"]
    assert found.fault or found.history.receipt == expected["receipt"]


def test_the_released_example_still_opens():
    assert audit(ROOT / "replays" / "christmas.jsonl").history.game.finished


@pytest.mark.parametrize(
    ("log", "line", "change", "kind"),
    [
        (TWO, 1, {"jokers": 4}, "unreadable"),
        (TWO, 1, {"seed": None}, "unreadable"),
        (TWO, 1, {"dice_source": "table"}, "unreadable"),
        (TWO, 1, {"started_at": "2026-02-30T18:00:00Z"}, "unreadable"),
        (TWO, 1, {"started_at": "2026-12-24T24:00:00Z"}, "unreadable"),
        (TWO, 1, {"started_at": "2016-12-31T23:59:60Z"}, "unreadable"),
        (TWO, 1, {"players": [{"name": name} for name in "ABCDE"]}, "unreadable"),
        (TWO, 1, {"players": [{"name": "A", "key": "0" * 64}, {"name": "B"}]}, "unreadable"),
        (TWO, -1, {"totals": [0] * 5}, "unreadable"),
        (TWO, -1, {"winners": ["Anna"] * 5}, "unreadable"),
        (TWO, 1, {"players": [{"name": "A"}, {"name": "A"}]}, "unreadable"),
        (TWO, 1, {"players": [{"name": "A\n"}, {"name": "B"}]}, "unreadable"),
        (TWO, 1, {"players": [{"name": "A", "bot": None}, {"name": "B"}]}, "unreadable"),
        (TWO, 2, {"dice": [6, 5, 3, 2, 1]}, "unreadable"),
        (TWO, 2, {"dice": [1, 2, 3, 5, 7]}, "unreadable"),
        (TWO, 2, {"shares": ["0" * 64] * 2}, "unreadable"),
        (TWO, 2, {"note": "x"}, "unreadable"),
        (TWO, 7, {"points": 3.0}, "unreadable"),
        (TWO, 7, {"points": True}, "unreadable"),
        (TWO, 3, {"signatures": {}}, "signature"),
        (TWO, 2, {"player": "Bo"}, "rule"),
        (TWO, 3, {"dice": [6, 6]}, "rule"),
        (TWO, 4, {"dice": [1, 1, 1, 1, 1]}, "rule"),
        (REAL, 4, {"dice": [2, 2, 2, 2, 2]}, "rule"),
        (TWO, 4, {"dice": [6, 6, 6, 6, 6]}, "dice"),
        (TWO, 7, {"points": 4}, "points"),
        (TWO, -1, {"winners": ["Anna"]}, "points"),
        (TWO, -1, {"totals": [201, 195]}, "points"),
        (LIVE, 2, {"signatures": {"Anna": "0" * 128}}, "signature"),
        (LIVE, 3, {"signatures": {}}, "signature"),
    ],
)
def test_a_careful_forgery_fails_the_first_check_that_applies(tmp_path, log, line, change, kind):
    fields = fields_of(log)
    line = len(fields) if line < 0 else line
    fields[line - 1] |= change
    fault = audit(written(tmp_path / "log", rechained(fields))).fault
    assert (fault.line, fault.kind) == (line, kind)


@pytest.mark.parametrize("again", [-1, -2])
def test_nothing_may_follow_the_end(tmp_path, again):
    fields = fields_of(TWO)
    fault = audit(written(tmp_path / "log", rechained([*fields, fields[again]]))).fault
    assert (fault.line, fault.kind) == (len(fields) + 1, "rule")


@pytest.mark.parametrize("twice", [b'"points":50,"points":3', b'"points":3,"hash":"' + b"0" * 64 + b'"'])
def test_a_field_given_twice_is_unreadable(tmp_path, twice):
    lines = lines_of(TWO)
    lines[6] = lines[6].replace(b'"points":3', twice)
    fault = audit(written(tmp_path / "log", lines)).fault
    assert (fault.line, fault.kind, "one field twice" in str(fault)) == (7, "unreadable", True)


def test_a_bot_label_is_not_interpreted(tmp_path):
    fields = fields_of(TWO)
    fields[0]["players"][1]["bot"] = "deep-thought_2"
    assert audit(written(tmp_path / "log", rechained(fields))).fault is None


def test_blank_lines_count_in_line_numbers(tmp_path):
    lines = lines_of(sample("forged-points.jsonl"))
    assert audit(written(tmp_path / "log", [b"\n", b" \r\n", *lines])).fault.line == 15
