"""Join an event that was wrapped over several lines.

Only a break in a name or a seed is in doubt: the mail program may have dropped a space there.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, product

_STRING = re.compile(rb'("[^"\\]*(?:\\\n*.[^"\\]*)*")')
_BREAK = re.compile(rb"((?<! ) *\n[ \n]*)")
_NEW_TEXT = b'"name"', b'"seed"', b'"to"'  # the fields whose text no earlier line can have

_Options = Sequence[bytes]  # for one stretch of the line, the likeliest first


def unwrapped(text: bytes) -> bytes:
    """With nothing in place of the breaks."""
    return b"".join(line.strip() for line in text.split(b"\n"))


def readings(text: bytes, names: Sequence[str]) -> Iterator[bytes]:
    """The lines that may have been wrapped into this text, the likeliest first. There can be very many."""
    stretches = list(_stretches(text, names))
    likeliest = [options[0] for options in stretches]
    yield b"".join(likeliest)
    yield unwrapped(text)
    in_doubt = [at for at, options in enumerate(stretches) if len(options) > 1]
    for count in range(1, len(in_doubt) + 1):
        for places in combinations(in_doubt, count):
            # Third choices, such as a doubled space, are too rare to come up several times in a line.
            for others in product(*(stretches[at][1 : None if count < 3 else 2] for at in places)):
                reading = likeliest.copy()
                for at, other in zip(places, others, strict=True):
                    reading[at] = other
                yield b"".join(reading)


def names_in(first_line: bytes) -> list[str]:
    """The players of a readable first line, whose signatures name them a second time."""
    return [player["name"] for player in json.loads(first_line)["players"]]


def _stretches(text: bytes, names: Sequence[str]) -> Iterator[_Options]:
    ends_early, line, key = _short_lines(text), 0, b""
    for at, piece in enumerate(_STRING.split(text)):
        is_string = at % 2
        if b"\n" not in piece:
            yield [piece]
        elif not is_string:
            yield [unwrapped(piece)]
        elif key in _NEW_TEXT:
            yield from _new_text(piece, ends_early[line:])
        else:
            yield _known_names(unwrapped(piece), names) or [unwrapped(piece)]
        line += piece.count(b"\n")
        key = unwrapped(piece) if is_string else key


def _new_text(string: bytes, ends_early: Sequence[bool]) -> Iterator[_Options]:
    line = 0
    for piece in _BREAK.split(string):
        if b"\n" in piece:
            likeliest = piece.replace(b"\n", b"") or (b" " if ends_early[line] else b"")
            yield list(dict.fromkeys([likeliest, b"", b" ", b"  "]))
            line += piece.count(b"\n")
        else:
            yield [piece]


def _short_lines(text: bytes) -> list[bool]:
    """A line short of the margin, in both bytes and letters, was probably broken at a space."""
    sizes = [(len(line), len(line.decode(errors="replace"))) for line in text.split(b"\n")]
    most_bytes, most_letters = map(max, zip(*sizes, strict=True))
    return [size < most_bytes and letters < most_letters for size, letters in sizes]


def _known_names(string: bytes, names: Sequence[str]) -> _Options:
    with suppress(ValueError):
        letters = json.loads(string).replace(" ", "")
        return [json.dumps(name).encode() for name in names if name.replace(" ", "") == letters]
    return []
