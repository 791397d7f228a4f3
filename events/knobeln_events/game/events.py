"""What can happen in a game. msgspec checks the constraints when it reads a line, not in constructors."""

from typing import Annotated, Literal, final

from msgspec import Meta, Struct

from .rules import DICE, FEWEST_PLAYERS, JOKERS, KNOBELN, MOST_ON_A_PAD, MOST_PLAYERS, RULES, Box, Rules

FORMAT = 4  # the newest that this version reads
LONGEST_NAME = 24
LONGEST_SEED = 200

# Control, invisible and direction-changing characters: with them one name could pass for another.
UNPRINTABLE = r"\u0000-\u001f\u007f-\u009f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff"


def _whole(pattern: str) -> str:
    # Python's "$" alone would let a final line feed through.
    return rf"^{pattern}$(?!\n)"


Name = Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME, pattern=_whole(f"[^{UNPRINTABLE}:=]*"))]
Seed = Annotated[str, Meta(min_length=1, max_length=LONGEST_SEED, pattern=_whole(f"[^{UNPRINTABLE}]*"))]
Level = Annotated[str, Meta(pattern=_whole("[a-z0-9_-]{1,24}"))]
Hex = Annotated[str, Meta(pattern=_whole("[0-9a-f]{64}"))]
Hex32 = Annotated[str, Meta(pattern=_whole("[0-9a-f]{32}"))]
Signature = Annotated[str, Meta(pattern=_whole("[0-9a-f]{128}"))]
Time = Annotated[str, Meta(pattern=_whole("[0-9]{4}(-[0-9]{2}){2}T[0-9]{2}(:[0-9]{2}){2}Z"))]
Face = Annotated[int, Meta(ge=1, le=6)]
# As wide as canonical JSON allows, so that a huge score is reported as wrong points, not as unreadable.
Points = Annotated[int, Meta(ge=0, lt=2**53)]
DiceSource = Literal["fresh", "seed", "table", "shared", "pad"]
OtherRules = Literal["american", "german", "scandinavian"]  # Knobeln's own are never named
FiveDice = Annotated[tuple[Face, ...], Meta(min_length=DICE, max_length=DICE)]

_PER_SEAT = Meta(min_length=FEWEST_PLAYERS, max_length=MOST_ON_A_PAD)
_ALL = r"(([1-9][0-9]?|1[0-9]{2}|200)[+])?all"
_BoxPoints = Annotated[int, Meta(ge=1, le=200)] | bool | Annotated[str, Meta(pattern=_whole(_ALL))]
_AlikePoints = (
    Annotated[int, Meta(ge=1, le=200)] | bool | Annotated[str, Meta(pattern=_whole(f"({_ALL}|matching)"))]
)


class Fields(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """The base of every event. Defaults are left out, so a new optional field changes no old hash."""


class Player(Fields, frozen=True):
    """One seat. A computer player has `bot`; a player in a live game has `key` and `anchor`."""

    name: Name
    bot: Level | None = None
    key: Hex | None = None
    anchor: Hex | None = None


class HouseBoxes(Fields, frozen=True):
    """The lower boxes that score otherwise. With false, the card has no such box."""

    one_pair: _AlikePoints | None = None
    two_pairs: _AlikePoints | None = None
    three_of_a_kind: _AlikePoints | None = None
    four_of_a_kind: _AlikePoints | None = None
    full_house: _BoxPoints | None = None
    small_straight: _BoxPoints | None = None
    large_straight: _BoxPoints | None = None
    yatzy: _BoxPoints | None = None
    chance: _BoxPoints | None = None

    def __post_init__(self) -> None:
        if any(getattr(self, box) is True for box in self.__struct_fields__):
            raise ValueError("a box is never true")


class House(Fields, frozen=True):
    """A family's changes to a rule set."""

    name: Name | None = None
    bonus: Annotated[int, Meta(ge=0, le=200)] | None = None
    bonus_at: Annotated[int, Meta(ge=1, le=105)] | None = None
    extra: Annotated[int, Meta(ge=0, le=200)] | None = None
    five_alike_is_full_house: bool | None = None
    four_alike_is_two_pairs: bool | None = None
    boxes: HouseBoxes | None = None


class GameStarted(Fields, frozen=True, tag="game_started"):
    """The first line: who plays, and where the dice come from."""

    format: Literal[1, 2, 3, 4]
    started_at: Time
    players: Annotated[tuple[Player, ...], _PER_SEAT]
    jokers: Annotated[int, Meta(ge=0, le=JOKERS)]
    dice_source: DiceSource
    seed: Seed | None = None
    id: Hex | None = None  # random, so that no two games have the same first hash
    rules: OtherRules | None = None
    copied: bool | None = None  # a pad that is copied from paper: only the day of `started_at` is known
    keeper: Hex | None = None  # the public key of the machine that started the game, and may seal its end
    club: Hex32 | None = None  # where a live game is hosted
    house: House | None = None

    @property
    def needed_format(self) -> Literal[1, 2, 3, 4]:
        """The oldest format that can express this line. It must have that one."""
        if self.keeper or self.club or self.house or self.dice_source == "fresh":
            return 4
        return 3 if self.rules or self.copied else 2 if self.dice_source == "pad" else 1

    @property
    def needs_id(self) -> bool:
        return self.keeper is not None or self.dice_source in ("fresh", "pad")

    @property
    def rule_set(self) -> Rules:
        base = RULES[self.rules] if self.rules else KNOBELN
        return base.changed(self.house) if self.house else base

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.players)


@final
class Rolled(Fields, frozen=True, tag="rolled", repr_omit_defaults=True):
    """All five faces on the table after a throw."""

    player: Name
    dice: FiveDice
    shares: Annotated[tuple[Hex, ...], Meta(min_length=FEWEST_PLAYERS, max_length=MOST_PLAYERS)] | None = None
    draw: Hex32 | None = None  # with fresh dice: the random digits that this throw follows from


@final
class Held(Fields, frozen=True, tag="held"):
    """The faces kept for a second or third throw."""

    player: Name
    dice: Annotated[tuple[Face, ...], Meta(max_length=DICE - 1)]


class JokerUsed(Fields, frozen=True, tag="joker_used"):
    """One die that showed `face` now shows `to`."""

    player: Name
    face: Face
    to: Face


@final
class Scored(Fields, frozen=True, tag="scored", repr_omit_defaults=True):
    """A box is filled and the turn ends. The points leave out the bonus and any extra ones."""

    player: Name
    box: Box
    points: Points
    extra: Points | None = None


class DiceNoted(Fields, frozen=True, tag="dice_noted"):
    """On a pad: the turn's final dice, from which its points are worked out."""

    player: Name
    dice: FiveDice


class JokerNoted(Fields, frozen=True, tag="joker_noted", repr_omit_defaults=True):
    """On a pad: a joker was used in this turn or, in format 3, by a player who is not next."""

    player: Name
    format: Literal[3] | None = None


class Corrected(Fields, frozen=True, tag="corrected"):
    """On a pad: a filled box gets other points. With `to`, it is emptied and that box gets the points."""

    player: Name
    box: Box
    points: Points
    to: Box | None = None


class Renamed(Fields, frozen=True, tag="renamed"):
    """On a pad: a player's name is corrected. Later lines use the new one."""

    player: Name
    to: Name


class Written(Fields, frozen=True, tag="written"):
    """On a pad: a box is filled out of turn."""

    format: Literal[3]
    player: Name
    box: Box
    points: Points


class Cleared(Fields, frozen=True, tag="cleared"):
    """On a pad: a filled box is open again."""

    format: Literal[3]
    player: Name
    box: Box


class Moved(Fields, frozen=True, tag="moved"):
    """On a pad: a box is emptied, and the box `to` on another player's card gets the points."""

    format: Literal[3]
    player: Name
    box: Box
    points: Points
    to_player: Name
    to: Box


class ExtraCorrected(Fields, frozen=True, tag="extra_corrected"):
    """On a pad: a card's extra points are set."""

    format: Literal[3]
    player: Name
    extra: Points


class Swapped(Fields, frozen=True, tag="swapped"):
    """On a pad: two cards exchange their names."""

    format: Literal[3]
    player: Name
    other: Name


class Reopened(Fields, frozen=True, tag="reopened"):
    """On a pad: the game is no longer finished, and takes corrections again."""

    format: Literal[3]


class Resigned(Fields, frozen=True, tag="resigned"):
    """A player takes no more turns. The line carries its format, since the first line may say 1."""

    format: Literal[2]
    player: Name


class TakenBack(Fields, frozen=True, tag="taken_back"):
    """The latest event that still stands is cancelled."""

    player: Name


class GameEnded(Fields, frozen=True, tag="game_ended"):
    """The result: every total and the winners' names, in seat order."""

    totals: Annotated[tuple[Points, ...], _PER_SEAT]
    winners: Annotated[tuple[Name, ...], Meta(max_length=MOST_ON_A_PAD)]


Correction = Corrected | Cleared | Moved | ExtraCorrected | Renamed | Swapped | Reopened
PadEvent = DiceNoted | JokerNoted | Written | Correction
Event = GameStarted | Rolled | Held | JokerUsed | Scored | PadEvent | Resigned | TakenBack | GameEnded
