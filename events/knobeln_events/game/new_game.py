"""A new game's first event, made from what people type."""

import os
from collections.abc import Iterable
from datetime import UTC, datetime

from msgspec.structs import replace

from knobeln_events.errors import KnobelnError

from .events import DiceSource, GameStarted, Player
from .names import validate_name, validate_seed
from .rules import FEWEST_PLAYERS, JOKERS
from .sources import SOURCES


def new_game(
    players: Iterable[str | Player],
    *,
    seed: str | None = None,
    jokers: int = JOKERS,
    real_dice: bool = False,
    pad: bool = False,
) -> GameStarted:
    """Seat the players in order. Without a seed, real dice or a pad, a seed of 128 random bits is drawn."""
    seated: list[Player] = []
    for entry in players:
        player = Player(entry) if isinstance(entry, str) else entry
        seated.append(replace(player, name=validate_name(player.name, [other.name for other in seated])))
    live = any(player.key for player in seated)
    if pad and (real_dice or seed is not None or any(player.bot for player in seated)):
        raise KnobelnError("A pad records no throws, so it takes no computer player, seed or --real-dice.")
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
    pad_id = os.urandom(32).hex() if source.pad else None
    return GameStarted(source.format, _now(), tuple(seated), jokers, dice_source, seed, pad_id)


def _now() -> str:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        now = datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
    except (ValueError, OverflowError, OSError):
        raise KnobelnError("SOURCE_DATE_EPOCH is not a time in seconds. Correct it or unset it.") from None
    return now.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"
