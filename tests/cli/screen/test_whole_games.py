"""One game, played three ways at a real pseudo-terminal, gives the same log byte for byte."""

import re
from pathlib import Path

import pytest

from knobeln_cli.wording.card import SHORT_NAMES, worth_of_boxes
from knobeln_events import Held, JokerUsed, Rolled, Scored, audit
from tests.helpers import SETTINGS, TWO
from tests.terminal import DOWN, RIGHT, Terminal

LOG = Path("game.jsonl")


def dice_on(terminal):
    """Each die's face, whether it is held, and its column, as a player reads them off the screen."""
    rows = terminal.rows
    below = next(at for at, row in enumerate(rows) if re.search("[╰╚]", row))
    edges = [found.span() for found in re.finditer("[╰╚].*?[╯╝]", rows[below])]
    labels = [rows[below + 1][left:right] for left, right in edges]
    return [int(re.search(r"\d", label)[0]) for label in labels], ["held" in label for label in labels], edges


def to_touch(terminal, event):
    """The places of the dice to press or click, each as often as it takes."""
    faces, held, _edges = dice_on(terminal)
    if isinstance(event, JokerUsed):
        return [faces.index(event.face)] * ((event.to - event.face) % 6)
    wanted, touched = list(event.dice), []
    for at in sorted(range(5), key=lambda at: not held[at]):
        if keep := faces[at] in wanted:
            wanted.remove(faces[at])
        touched += [at] * (keep != held[at])
    return sorted(touched)


def typed(terminal, event, before):
    match event:
        case Rolled():
            terminal.enter("")
        case Held():
            terminal.enter("".join(map(str, event.dice)) or "roll")
        case JokerUsed():
            terminal.enter(f"joker {event.face} {event.to}")
        case Scored():
            terminal.enter(event.box)


def by_keys(terminal, event, before):
    keys = ""
    if isinstance(event, Scored):
        boxes, worth = before.card.open_boxes, worth_of_boxes(before)
        keys = DOWN * ((boxes.index(event.box) - boxes.index(max(worth, key=worth.get))) % len(boxes) + 1)
    elif not isinstance(event, Rolled):
        at = -1
        for place in to_touch(terminal, event):
            keys, at = keys + RIGHT * (place - at) + " ", place
        keys = keys or RIGHT + "  "
    terminal.enter(keys)


def by_clicks(terminal, event, before):
    if isinstance(event, Scored):
        clicks = terminal.mouse(f"{SHORT_NAMES[event.box]} {event.box.sentence}") * 2
    elif isinstance(event, Rolled):
        clicks = terminal.mouse("[Throw]")
    else:
        edges = dice_on(terminal)[2]
        y = next(y for y, row in enumerate(terminal.rows) if re.search("[╰╚]", row))
        clicks = "".join(f"\x1b[<0;{edges[at][0] + 3};{y}M" for at in to_touch(terminal, event) or [0, 0])
        button = terminal.mouse("[Throw]" if isinstance(event, Held) else "[Write]")
        clicks += button
    terminal.enter(clicks, end="")


@pytest.mark.parametrize("make", [typed, by_keys, by_clicks])
def test_a_whole_game(make):
    with Terminal("home", "play", *SETTINGS[TWO], "--log", LOG) as terminal:
        terminal.wait_for_prompt()
        for line, before, _after in list(audit(TWO).history.walk())[:-1]:
            if not isinstance(before.last, Held):
                make(terminal, line.event, before)
        assert re.search(r"(?s)Anna +Bo.*1s Ones.*Total.*wins with.*\[y/N\]", terminal.text)
        terminal.press("\r")
        assert (terminal.exit_code(), terminal.restored) == (0, True)
    assert LOG.read_bytes() == TWO.read_bytes()
