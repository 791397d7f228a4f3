import json

import pytest
import re2
from jsonschema import Draft202012Validator, ValidationError, validators

from tests.helpers import LIVE, ROOT, TWO, fields_of

SCHEMA = json.loads((ROOT / "events" / "schema.json").read_text("utf-8"))


def pattern_in_re2(validator, pattern, value, schema):
    if isinstance(value, str) and not re2.search(pattern, value):
        yield ValidationError(f"{value!r} does not match")


ENGINES = {
    "re": Draft202012Validator,
    "re2": validators.extend(Draft202012Validator, {"pattern": pattern_in_re2}),
}


@pytest.fixture(params=ENGINES)
def fits(request):
    return ENGINES[request.param](SCHEMA).is_valid


def test_every_pattern_compiles_in_re2():
    patterns = set()
    json.loads(json.dumps(SCHEMA), object_hook=lambda part: patterns.add(part.get("pattern")))
    assert len([re2.compile(pattern) for pattern in patterns - {None}]) == 10


def test_it_takes_a_line_of_each_shape_in_the_sample_logs(fits):
    shapes = {
        (line["type"], *line): line for log in (ROOT / "replays").rglob("*.jsonl") for line in fields_of(log)
    }
    assert len({shape[0] for shape in shapes}) == 18
    assert all(map(fits, shapes.values()))


def test_it_refuses_a_null(fits):
    assert not fits(fields_of(TWO)[1] | {"shares": None})


@pytest.mark.parametrize("ending", ["\n", "\0", "\u202e"], ids=ascii)
def test_it_refuses_any_text_that_ends_in_a_line_feed_or_an_invisible_character(fits, ending):
    start, live = fields_of(TWO)[0], fields_of(LIVE)[0]
    first, second = start["players"]
    name, signature = live["signatures"].popitem()
    for line in [
        *(start | {key: start[key] + ending} for key in ("seed", "started_at", "hash")),
        start | {"players": [first, {"name": second["name"] + ending}]},
        start | {"players": [first, second | {"bot": "expert" + ending}]},
        live | {"signatures": {name: signature + ending}},
        live | {"signatures": {name + ending: signature}},
    ]:
        assert not fits(line), line
