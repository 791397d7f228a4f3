"""The levels of computer player. This file needs no numpy, so that any command can name them."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from knobeln_events import KnobelnError, Player
from knobeln_events.game.events import LONGEST_NAME
from knobeln_events.game.names import same_name

_LABEL = "py-"  # no level starts with this


def is_bot_file(text: str) -> bool:
    return text.lower().endswith(".py")


def label_of(file: str) -> str:
    """What the log calls this file's player. It is no path, so a log can never make Knobeln run code."""
    return (_LABEL + re.sub("[^a-z0-9_-]", "_", Path(file).stem.lower()))[:24]


def is_file_label(label: str) -> bool:
    return label.startswith(_LABEL)


class Level(NamedTuple):
    """A weaker level has a person's bad habits. Random moves would look absurd."""

    foresight: float  # how much later turns count; with less, jokers and Chance go early and the bonus slips
    haste: float = 0  # how much more the points at hand count from the second throw on
    plans_joker: bool = True  # whether holds count on a joker, or it comes to mind only after the third throw
    plays_to_win: bool = False  # and not for points


LEVELS = {
    "beginner": Level(foresight=0.05, haste=1.6, plans_joker=False),
    "club": Level(foresight=0.34),
    "expert": Level(foresight=1),
    "champion": Level(foresight=1, plays_to_win=True),
}


def validate_bot(text: str) -> str:
    """A level in lower case, or the path of a bot file as it was typed."""
    if is_bot_file(text):
        return text
    if text.lower() not in LEVELS:
        raise KnobelnError(
            'There is no level "{level}". Choose from {levels}, or give a file that ends in .py.',
            level=text[:40],
            levels=", ".join(LEVELS),
        )
    return text.lower()


def computer_players(bots: Sequence[str], taken: Sequence[str] = ()) -> list[Player]:
    """A player for each level or bot file, named after it: Expert, Expert 2."""
    players: list[Player] = []
    for bot in bots:
        label, called = (label_of(bot), _told_apart(bot, bots)) if is_bot_file(bot) else (bot, bot)
        words = "".join(letter if letter.isalnum() else " " for letter in called).split()
        title = " ".join(words).title()[: LONGEST_NAME - 2].strip() or "Bot"
        names = (f"{title[: LONGEST_NAME - 1 - len(str(n))]} {n}" if n > 1 else title for n in count(1))
        seated = [*taken, *(player.name for player in players)]
        players.append(Player(next(name for name in names if not same_name(name, seated)), bot=label))
    return players


def _told_apart(file: str, bots: Sequence[str]) -> str:
    """The file's name, after those of its folders that some namesake lacks: "anna bot" for anna/bot.py."""
    path = Path(file)
    others = [Path(bot).parent.resolve().parts for bot in bots if Path(bot).name.lower() == path.name.lower()]
    own = [folder for folder in path.parent.resolve().parts if not all(folder in each for each in others)]
    return " ".join([*own, path.stem])
