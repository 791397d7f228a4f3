"""A new game's first event, made from what people type."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime

from msgspec import convert
from msgspec.structs import replace

from knobeln_events.errors import KnobelnError

from .events import DiceSource, GameStarted, House, Player
from .names import validate_name, validate_seed
from .rules import FEWEST_PLAYERS, JOKERS, KNOBELN, RULES, Rules
from .state import SOURCES

_CLOCK_DIGITS = 20
_last_made = 0


def new_game(
    players: Iterable[str | Player],
    *,
    seed: str | None = None,
    jokers: int | None = None,
    real_dice: bool = False,
    pad: bool = False,
    rules: str | Rules = KNOBELN.name,
    date: date | None = None,
) -> GameStarted:
    """Seat the players in order. Without a seed, real dice or a pad, a seed of 128 random bits is drawn.

    Without `jokers`, the rules say how many. A `date` marks a pad as copied from that day's paper.
    """
    if isinstance(rules, str) and rules not in RULES:
        raise KnobelnError(
            "No rules are called {name}. Choose from: {names}.", name=rules, names=", ".join(RULES)
        )
    rules = RULES[rules] if isinstance(rules, str) else rules
    jokers = rules.jokers if jokers is None else jokers
    seated: list[Player] = []
    for entry in players:
        player = Player(entry) if isinstance(entry, str) else entry
        seated.append(replace(player, name=validate_name(player.name, [other.name for other in seated])))
    live = any(player.key for player in seated)
    if pad and (real_dice or seed is not None or any(player.bot for player in seated)):
        raise KnobelnError("A pad records no throws, so it takes no computer player, seed or --real-dice.")
    if date and not pad:
        raise KnobelnError(
            "Only a pad that is copied from paper takes a date. Add --pad, or leave out --date."
        )
    if pad and live:
        raise KnobelnError("A pad cannot be a live game. Leave out the players' keys.")
    dice_source: DiceSource = "shared" if live else "pad" if pad else "table" if real_dice else "seed"
    source = SOURCES[dice_source]
    if not FEWEST_PLAYERS <= len(seated) <= source.most_players:
        raise KnobelnError(
            "This kind of game needs {fewest} to {most} players, not {count}.",
            fewest=FEWEST_PLAYERS, most=source.most_players, count=len(seated),
        )  # fmt: skip
    if not 0 <= jokers <= JOKERS:
        raise KnobelnError("Each player can have 0 to {most} jokers, not {count}.", most=JOKERS, count=jokers)
    if source.seeded:
        seed = os.urandom(16).hex() if seed is None else validate_seed(seed)
    elif seed is not None:
        raise KnobelnError("Real dice take no seed. Leave out one of the two.")
    base, house = None if rules.name == KNOBELN.name else rules.name, convert(rules.house, House | None)
    start = GameStarted(1, _started_at(date), tuple(seated), jokers, dice_source, seed)
    return amended(start, rules=base, house=house, copied=True if date else None)


def amended(start: GameStarted, **fields: object) -> GameStarted:
    """A first event with other fields, and the id and the format that go with them."""
    start = replace(start, **fields)
    return replace(start, format=start.needed_format, id=(start.id or new_id()) if start.needs_id else None)


def new_id() -> str:
    """Nanoseconds since 1970, then random digits. So sheets of one day sort as they were entered."""
    global _last_made
    _last_made = max(time.time_ns(), _last_made + 1)  # some systems' clocks tick slowly
    return f"{_last_made:0{_CLOCK_DIGITS}x}{os.urandom(32 - _CLOCK_DIGITS // 2).hex()}"


def made_at(start: GameStarted) -> int:
    """The clock in a game's id, or 0 if it has none. The ids of releases before 1.3 are all random."""
    return int(start.id[:_CLOCK_DIGITS], 16) if start.id and start.id.startswith("0000") else 0


def day_of(start: GameStarted) -> date:
    """The day of a game by this machine's clock. A copied sheet's day is the same everywhere."""
    started = datetime.fromisoformat(start.started_at)
    with suppress(OverflowError, OSError, ValueError):  # at the ends of the calendar
        started = started if start.copied else started.astimezone()
    return started.date()


def now() -> datetime:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
    except (ValueError, OverflowError, OSError):
        raise KnobelnError("SOURCE_DATE_EPOCH is not a time in seconds. Correct it or unset it.") from None


def _started_at(day: date | None) -> str:
    if day is None:
        return now().replace(tzinfo=None).isoformat(timespec="seconds") + "Z"
    if day.toordinal() > now().toordinal() + 1:  # east of UTC it may be tomorrow
        raise KnobelnError("{date} is still to come. Give the day on which the game was played.", date=day)
    return f"{day.isoformat()[:10]}T12:00:00Z"
