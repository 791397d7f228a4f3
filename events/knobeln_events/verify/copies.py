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
Ground = Literal["receipt", "signatures", "seal"]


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


def weigh(copies: Sequence[History], receipts: Collection[str] = ()) -> Weighing:
    """A version was played if it beats every other where those two part."""
    found = _Scales(copies, receipts, seal_ends=False).weigh()
    if found.played is None and any(copy.sealed for copy in copies):
        # Or else whoever holds a sealed pad could void it, by reopening it in two different ways.
        strict = _Scales(copies, receipts, seal_ends=True).weigh()
        return found if strict.played is None else strict
    return found


class _Scales:
    def __init__(self, copies: Sequence[History], receipts: Collection[str], *, seal_ends: bool) -> None:
        self.copies = copies
        self.seal_ends = seal_ends  # a copy that goes on unsealed after a seal is another version
        self.sealed = {copy.receipt: index for index, copy in enumerate(copies) if copy.sealed}.values()
        self.versions = self._versions()
        matched = [{receipt(line.hash) for line in copies[v].lines} & {*receipts} for v in self.versions]
        self.clash = set().union(*matched) not in matched
        self.receipts = () if self.clash else receipts

    def weigh(self) -> Weighing:
        """Each pair is compared at its own first differing line, so that no fork can protect another."""
        best, *others = self.versions
        if not others:
            return Weighing([best], best, len(self.copies[best].lines))
        for version in others:
            best = version if self._beats(version, best) else best
        others = sorted((v for v in self.versions if v != best), key=lambda v: self._beats(best, v))
        decided = self._beats(best, others[0])
        earliest = min(others, key=lambda version: self._parting(best, version))
        divergences = {}
        for index, copy in enumerate(self.copies):
            other = best if self._parting(index, best) else earliest
            support: Support = "undecided" if not decided else "ruled_out" if other == best else "played"
            if at := self._parting(index, other):
                ours, theirs = _signers(copy, at), _signers(self.copies[other], at)
                line = copy.lines[at].number if copy.lines[at:] else copy.lines[-1].number + 1
                divergences[index] = Divergence(line, other, [n for n in ours if n in theirs], ours, support)
        return Weighing(
            [best, *others],
            best if decided else None,
            self._parting(best, earliest),
            divergences,
            frozenset(ground for each in others if decided for ground in self._grounds(best, each)),
            any(self._grounds(best, each) and self._grounds(each, best) for each in others),
            _blamed([self.copies[each] for each in self.versions]),
            self.clash,
        )

    def _versions(self) -> list[int]:
        """The longest first. Of equal copies, the first stands for all."""
        versions, through = [], defaultdict[str, list[int]](list)
        order = [(-len(copy.lines), copy.receipt, at) for at, copy in enumerate(self.copies)]
        for *_key, index in sorted(order):
            lines = self.copies[index].lines
            if all(self._parting(index, longer) for longer in through[lines[-1].hash]):
                versions.append(index)
                for line in lines:
                    through[line.hash].append(index)
        return versions

    def _parting(self, ours: int, theirs: int) -> int:
        """The index of the first line on which two copies disagree, or 0 if one only goes further."""
        short, long = sorted((self.copies[ours], self.copies[theirs]), key=lambda copy: len(copy.lines))
        # A hash covers all lines before it, so the copies agree up to one place and never after it.
        at = bisect_left(
            range(len(short.lines)), True, key=lambda i: short.lines[i].hash != long.lines[i].hash
        )
        if at < len(short.lines):
            return at
        reopened = short.game.finished and at < len(long.lines)
        unsealed = self.seal_ends and short.sealed and not long.sealed
        return at if reopened and (unsealed or overturns(long, at)) else 0

    def _beats(self, ours: int, theirs: int) -> bool:
        return bool(self._grounds(ours, theirs)) and not self._grounds(theirs, ours)

    def _grounds(self, ours: int, theirs: int) -> set[Ground]:
        """What speaks for our version, and not for theirs."""
        at, found = self._parting(ours, theirs), set[Ground]()
        if self.receipts and any(
            receipt(line.hash) in self.receipts for line in self.copies[ours].lines[at:]
        ):
            found.add("receipt")
        if _signed_by_all(self.copies[ours], at) and not _signed_by_all(self.copies[theirs], at):
            found.add("signatures")
        if self._has_seal(ours, theirs) and not self._has_seal(theirs, ours):
            found.add("seal")
        return found

    def _has_seal(self, ours: int, theirs: int) -> bool:
        """Whether a sealed copy belongs to our version, and not to theirs."""
        return any(not self._parting(copy, ours) and self._parting(copy, theirs) for copy in self.sealed)


def signed_both(ours: Line, theirs: Line) -> list[str]:
    """Who signed two different sound lines at one position."""
    return [name for name in ours.signatures or () if name in (theirs.signatures or ())]


def _signed_by_all(copy: History, at: int) -> bool:
    return {*copy.game.playing} <= {*_signers(copy, at)}


def _signers(copy: History, at: int) -> list[str]:
    """The players who signed a line from this index on. A seal is no player's signature."""
    lines = copy.lines[at:] if copy.game.source.live else []
    return list(dict.fromkeys(name for line in lines for name in line.signatures or ()))


def _blamed(versions: Sequence[History]) -> list[str]:
    """Whoever signed in two versions. All that an honest player signed is in one of them."""

    def signed_two(name: str) -> bool:
        signed = {line.hash for each in versions for line in each.lines if name in (line.signatures or ())}
        return not any(signed <= {line.hash for line in each.lines} for each in versions)

    game = versions[0].game
    return list(filter(signed_two, game.names)) if game.source.live else []
