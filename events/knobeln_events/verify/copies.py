"""Weigh the copies of one game against each other. The order in which they come makes no difference."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Literal

from msgspec import Struct

from knobeln_events.line import Line, receipt

from .changes import overturns
from .history import History

Support = Literal["played", "ruled_out", "undecided"]
Ground = Literal["receipt", "signatures"]


class Divergence(Struct, frozen=True):
    line: int  # where this copy parts from the other
    other: int
    blamed: list[str]  # who signed both, at that line or later
    signed_by: list[str]  # who signed this one there
    support: Support


class Weighing(Struct, frozen=True):
    """A copy is known by its index."""

    versions: list[int]  # the copies that are no mere piece of another, the best supported first
    played: int | None
    agreed: int = 0  # how many lines all versions share
    divergences: dict[int, Divergence] = {}
    grounds: frozenset[Ground] = frozenset()  # that speak for the played version
    conflict: bool = False  # the grounds point to different versions
    blamed: list[str] = []
    receipts_clash: bool = False  # they point to different versions, so they have no say

    def support(self, copy: int) -> Support | None:
        return self.divergences[copy].support if copy in self.divergences else None


def weigh(copies: Sequence[History], receipts: Collection[str] = ()) -> Weighing:
    """A version was played if it beats every other where those two part.

    Each pair is compared at its own first differing line, so that a second fork cannot protect the first.
    """

    def grounds(ours: int, theirs: int) -> set[Ground]:
        return _grounds(copies[ours], copies[theirs], () if clash else receipts)

    def beats(ours: int, theirs: int) -> bool:
        return bool(grounds(ours, theirs)) and not grounds(theirs, ours)

    best, *others = versions = _versions(copies)
    if not others:
        return Weighing(versions, best, len(copies[best].lines))
    matched = [
        {receipt(line.hash) for line in copies[each].lines}.intersection(receipts) for each in versions
    ]
    clash = set().union(*matched) not in matched
    for version in others:
        best = version if beats(version, best) else best
    others = sorted((each for each in versions if each != best), key=lambda each: beats(best, each))
    decided = beats(best, others[0])
    agreed, earliest = min(
        ((parting(copies[best], copies[each]) or 0, each) for each in others), key=lambda pair: pair[0]
    )
    divergences = {}
    for index, copy in enumerate(copies):
        other = earliest if parting(copy, copies[best]) is None else best
        support: Support = "undecided" if not decided else "ruled_out" if other == best else "played"
        if at := parting(copy, copies[other]):
            ours, theirs = _signers(copy, at), _signers(copies[other], at)
            both = [name for name in ours if name in theirs]
            line = copy.lines[at].number if copy.lines[at:] else copy.lines[-1].number + 1
            divergences[index] = Divergence(line, other, both, ours, support)
    return Weighing(
        [best, *others],
        best if decided else None,
        agreed,
        divergences,
        frozenset(ground for each in others if decided for ground in grounds(best, each)),
        any(grounds(best, each) and grounds(each, best) for each in others),
        _blamed([copies[each] for each in versions]),
        clash,
    )


def parting(ours: History, theirs: History) -> int | None:
    """The index of the first line on which two copies disagree. None if one only goes further."""
    short, long = sorted((ours, theirs), key=lambda copy: len(copy.lines))
    # A hash covers all lines before it, so the copies agree up to one place and never after it.
    at = bisect_left(range(len(short.lines)), True, key=lambda i: short.lines[i].hash != long.lines[i].hash)
    # Only a reopening can follow the end.
    overturned = short.game.finished and at == len(short.lines) < len(long.lines) and overturns(long, at)
    return at if at < len(short.lines) or overturned else None


def signed_both(ours: Line, theirs: Line) -> list[str]:
    """Who signed two different sound lines at one position."""
    return [name for name in ours.signatures or () if name in (theirs.signatures or ())]


def _versions(copies: Sequence[History]) -> list[int]:
    """The longest first. Of equal copies, the first stands for all."""
    versions, through = [], defaultdict[str, list[History]](list)
    for index in sorted(range(len(copies)), key=lambda i: (-len(copies[i].lines), copies[i].receipt)):
        copy = copies[index]
        if all(parting(copy, longer) for longer in through[copy.lines[-1].hash]):
            versions.append(index)
            for line in copy.lines:
                through[line.hash].append(copy)
    return versions


def _grounds(ours: History, theirs: History, receipts: Collection[str]) -> set[Ground]:
    """What speaks for our version, and not for theirs."""
    at, found = parting(ours, theirs) or 0, set[Ground]()
    if receipts and any(receipt(line.hash) in receipts for line in ours.lines[at:]):
        found.add("receipt")
    if not unsigned_by(ours, at) and unsigned_by(theirs, at):
        found.add("signatures")
    return found


def unsigned_by(copy: History, at: int) -> list[str]:
    """The players who are still in a copy, and have signed nothing from this index on."""
    signers = _signers(copy, at)
    return [name for name in copy.game.playing if name not in signers]


def _signers(copy: History, at: int) -> list[str]:
    return list(dict.fromkeys(name for line in copy.lines[at:] for name in line.signatures or ()))


def _blamed(versions: Sequence[History]) -> list[str]:
    """Whoever signed in two versions. An honest player's furthest signature covers all their others."""

    def signed_two(name: str) -> bool:
        signed = [(_last_signature(name, version), version.lines) for version in versions]
        _at, furthest = max(signed, key=lambda each: each[0])
        return any(lines[at].hash != furthest[at].hash for at, lines in signed)

    return list(filter(signed_two, versions[0].game.start.names))


def _last_signature(name: str, copy: History) -> int:
    return max((at for at, line in enumerate(copy.lines) if name in (line.signatures or ())), default=0)
