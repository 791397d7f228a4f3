"""A new game's first event, made from what people type."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from knobeln_events.errors import KnobelnError

from .events import FORMAT, LONGEST_NAME, LONGEST_SEED, UNPRINTABLE, DiceSource, GameStarted, Player
from .rules import FEWEST_PLAYERS, JOKERS, MOST_PLAYERS


def new_game(
    players: Iterable[str | Player], *, seed: str | None = None, jokers: int = JOKERS, real_dice: bool = False
) -> GameStarted:
    """Seat the players in order. Without a seed or real dice, a seed of 128 random bits is drawn."""
    seated: list[Player] = []
    for entry in players:
        player = Player(entry) if isinstance(entry, str) else entry
        seated.append(replace(player, name=validate_name(player.name, [other.name for other in seated])))
    if not FEWEST_PLAYERS <= len(seated) <= MOST_PLAYERS:
        raise KnobelnError("A game needs 2 to 4 players, not {count}.", count=len(seated))
    if not 0 <= jokers <= JOKERS:
        raise KnobelnError("Each player can have 0 to 3 jokers, not {count}.", count=jokers)
    source: DiceSource = "shared" if seated[0].key else "table" if real_dice else "seed"
    if source == "seed":
        seed = os.urandom(16).hex() if seed is None else validate_seed(seed)
    elif seed is not None:
        raise KnobelnError("Real dice take no seed. Leave out one of the two.")
    return GameStarted(FORMAT, _now(), tuple(seated), jokers, source, seed)


def validate_name(text: str, taken: Sequence[str] = ()) -> str:
    """A name as the log keeps it. Raises if it cannot be one, or is taken."""
    name = _tidied(text)
    if not 1 <= len(name) <= LONGEST_NAME:
        raise KnobelnError("A name needs 1 to 24 characters, not {count}.", count=len(name))
    if ":" in name or "=" in name:
        raise KnobelnError("Leave : and = out of the name {name}, because claims use them.", name=name)
    if twin := same_name(name, taken):
        raise KnobelnError("The name {name} is taken. Choose one that differs in more than case.", name=twin)
    return name


def same_name(text: str, names: Sequence[str]) -> str | None:
    """The name that a person means by this text, whatever its case and form."""
    if text in names:
        return text
    return next((name for name in names if folded(name) == folded(text)), None)


def validate_seed(text: str) -> str:
    seed = _tidied(text)
    if not 1 <= len(seed) <= LONGEST_SEED:
        raise KnobelnError("A seed needs 1 to 200 characters, not {count}.", count=len(seed))
    return seed


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text.strip()).casefold())


def _tidied(text: str) -> str:
    text = unicodedata.normalize("NFC", text.strip())
    # Surrogates are how Python passes on bytes that it could not decode.
    if found := re.search(rf"[{UNPRINTABLE}\ud800-\udfff]", text):
        raise KnobelnError(
            "Names and seeds cannot hold the invisible or unreadable character {code}. Leave it out.",
            code=f"U+{ord(found[0]):04X}",
        )
    return text


def _now() -> str:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        now = datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
    except (ValueError, OverflowError, OSError):
        raise KnobelnError("SOURCE_DATE_EPOCH is not a time in seconds. Correct it or unset it.") from None
    return now.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"
