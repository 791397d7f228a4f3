"""The JSON schema of a line, from the event types."""

import json

import msgspec

from knobeln_events import Event
from knobeln_events.line import EVENT_TYPES, Proof
from tests.helpers import ROOT

SCHEMA = ROOT / "events" / "schema.json"


def schema():
    document = msgspec.json.schema(Event)
    proof = msgspec.json.schema(Proof)["$defs"]["Proof"]["properties"]
    del proof["signatures"]["default"]
    for kind in EVENT_TYPES.values():
        document["$defs"][kind.__name__]["properties"] |= proof
        document["$defs"][kind.__name__]["required"].append("hash")
    # To Python an absent field is None. In a log it is never null.
    for definition in document["$defs"].values():
        for name, field in definition.get("properties", {}).items():
            if "anyOf" in field:
                kinds = [kind for kind in field["anyOf"] if kind != {"type": "null"}]
                definition["properties"][name] = {"anyOf": kinds} if kinds[1:] else kinds[0]
    document["$defs"]["GameStarted"]["properties"]["copied"] = {"const": True}
    for box in document["$defs"]["HouseBoxes"]["properties"].values():
        box["not"] = {"const": True}
    _for_any_engine(document)
    head = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "One line of a Knobeln log, in format 1 to 4",
    }
    return (
        json.dumps(head | {"anyOf": document["anyOf"], "$defs": document["$defs"]}, indent=2, sort_keys=True)
        + "\n"
    )


def _for_any_engine(part):
    """RE2 has no look-ahead and no \\u escape. A rule of its own refuses the line feed that "$" lets by."""
    for child in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        _for_any_engine(child)
    if isinstance(part, dict) and "(?!" in part.get("pattern", ""):
        part["pattern"] = part["pattern"].removesuffix(r"(?!\n)").encode().decode("unicode_escape")
        part["not"] = {"pattern": "\n"}


def refresh():
    SCHEMA.write_text(schema(), encoding="utf-8")
