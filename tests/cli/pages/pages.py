"""Games to make pages of, and ways to read a page's HTML."""

import html
import json
import re
from datetime import date, timedelta
from pathlib import Path

from msgspec.structs import replace

from knobeln_events import Box, End, EnterPoints, Resign, new_game
from tests.helpers import DATA, ROOT, played, saved

CHRISTMAS = ROOT / "replays" / "christmas.jsonl"
AS_PLAYED, CORRECTED_LATE, NAMES_SWAPPED, LIVE_AS_PLAYED, LIVE_FORK = (
    DATA / "disputes" / f"{name}.jsonl"
    for name in ("pad-as-played", "pad-corrected-late", "pad-names-swapped", "live-as-played", "live-fork")
)
RECEIPT_AS_PLAYED = "7a80d6a0-7aa45d69-45390aee-f7c7a4f7"


def section(page, name):
    found = re.search(rf'<section id="{name}".*?</section>|<{name}\b.*?</{name}>', page, re.DOTALL)
    return found[0] if found else ""


def words(page, name):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", section(page, name))).split())


def links(page, name):
    return re.findall('href="#(round-[^"]*)"', section(page, name))


def frames(page):
    """The replay's steps, as its script unpacks them."""
    steps = json.loads(re.search('<script id="frames".*?>(.*?)</script>', page)[1])
    for at in range(1, len(steps)):
        steps[at] = [old if new is None else new for old, new in zip(steps[at - 1], steps[at], strict=True)]
    fields = "turn", "title", "text", "note", "dice", "bonuses", "extras", "totals", "chances"
    return [dict(zip(fields, step, strict=True)) for step in steps]


def pad(chances, then=(), *, day=0, file="pad.jsonl", **settings):
    """Everyone strikes every box, and then has these points in Chance. None resigns."""
    start = new_game(chances, pad=True, jokers=0, **settings)
    if day:
        start = replace(start, started_at=f"{date(2025, 12, 31) + timedelta(day)}T18:00:00Z")
    moves = [EnterPoints(box, 0) for box in start.rule_set.boxes if box != Box.CHANCE for _name in chances]
    moves += (EnterPoints(Box.CHANCE, points) if points else Resign() for points in chances.values())
    return saved(Path(file), played(start, [*moves, *then]))


def season(results, folder="season"):
    """A folder of closed pads, a day apart from New Year's Day 2026 on. Each result is as `pad` takes it."""
    Path(folder).mkdir()
    for day, chances in enumerate(results, 1):
        pad(chances, [End()], day=day, file=f"{folder}/{day}.jsonl")
    return Path(folder)
