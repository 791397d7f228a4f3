"""Why a move is not allowed, in words that suit both the player at the prompt and a referee."""

from msgspec import Struct
from msgspec.structs import asdict

from knobeln_events.errors import N_, Sentence

from .rules import Box, Dice, Rules


class Refusal(Struct, frozen=True):
    """`str(refusal)` is a full English sentence."""

    text = ""

    @property
    def sentence(self) -> Sentence:
        return Sentence(self.text, **asdict(self))

    def __str__(self) -> str:
        return str(self.sentence)


class WrongPoints(Refusal, frozen=True):
    """The move itself is allowed, but not with these points."""


class GameOver(Refusal, frozen=True):
    text = N_("The game is over.")


class GameNotOver(Refusal, frozen=True):
    text = N_("The game cannot end while a box is open.")


class ThrowFirst(Refusal, frozen=True):
    text = N_("The dice must be thrown first.")


class HoldFirst(Refusal, frozen=True):
    text = N_("The dice are on the table already. A hold comes before the next throw.")


class NoThrowLeft(Refusal, frozen=True):
    text = N_("This turn has had all its throws.")


class NothingToThrow(Refusal, frozen=True):
    text = N_("A hold must leave a die to throw. To keep them all, fill a box.")


class NoSuchFace(Refusal, frozen=True):
    face: int
    text = N_("A die shows 1 to 6, never {face}.")


class FaceMissing(Refusal, frozen=True):
    face: int
    dice: Dice

    @property
    def sentence(self) -> Sentence:
        by_count = (
            N_("The dice show no {face}: {dice}."),
            N_("The dice show only one {face}: {dice}."),
            N_("The dice show only two {face}s: {dice}."),
            N_("The dice show only three {face}s: {dice}."),
        )
        return Sentence(by_count[self.dice.count(self.face)], **asdict(self))


class BoxFilled(Refusal, frozen=True):
    box: Box
    points: int
    text = N_("{box} is filled already, with {points}.")


class NoSuchBox(Refusal, frozen=True):
    box: Box
    rules: Rules
    text = N_("This game has no box {box} ({rules}).")


class JokerTooEarly(Refusal, frozen=True):
    throws: int
    text = N_("A joker is allowed only after a turn's last throw, and this is throw {throws}.")


class SecondJoker(Refusal, frozen=True):
    text = N_("Only one joker is allowed in a turn.")


class NoJokerLeft(Refusal, frozen=True):
    player: str
    text = N_("{player} has no joker left.")


class JokerChangesNothing(Refusal, frozen=True):
    text = N_("A joker must turn the die to another face.")


class RealDiceNeeded(Refusal, frozen=True):
    text = N_("This game is played with real dice, so their faces must be typed in.")


class NotRealDice(Refusal, frozen=True):
    text = N_("Dice are typed in only in a game started with --real-dice or --pad.")


class NotFiveDice(Refusal, frozen=True):
    count: int
    text = N_("All five faces on the table are needed, not {count}.")


class HeldDiceLost(Refusal, frozen=True):
    held: Dice
    dice: Dice
    text = N_("The held dice {held} are not all among {dice}.")


class DrawNeeded(Refusal, frozen=True):
    text = N_("A throw with fresh dice needs a draw. Log.play makes one.")


class SharesNeeded(Refusal, frozen=True):
    text = N_("A throw in a live game needs one share from each player.")


class WrongShare(Refusal, frozen=True):
    player: str
    text = N_("The share of {player} is not the next link of their chain.")


class NothingToTakeBack(Refusal, frozen=True):
    text = N_("There is nothing to take back.")


class ThrowStands(Refusal, frozen=True):
    text = N_("A box or a joker can be taken back only until the next throw. Throws and holds stand.")


class LiveMovesStand(Refusal, frozen=True):
    text = N_("Nothing can be taken back in a live game.")


class NotAPad(Refusal, frozen=True):
    text = N_("Only a score pad takes typed points, corrections, or a joker without its faces.")


class PadHasNoThrows(Refusal, frozen=True):
    text = N_("A score pad records no throws.")


class PointsNeeded(Refusal, frozen=True):
    box: Box
    text = N_("{box} needs its points, or the five dice.")


class ImpossiblePoints(WrongPoints, frozen=True):
    box: Box
    points: int
    nearest: tuple[int, ...]  # the possible scores just below and above; at either end there is only one

    @property
    def sentence(self) -> Sentence:
        by_count = (
            N_("No dice score {points} in {box}. The nearest possible score is {low}."),
            N_("No dice score {points} in {box}. The nearest possible scores are {low} and {high}."),
        )
        low, high = self.nearest[0], self.nearest[-1]
        return Sentence(by_count[low != high], box=self.box, points=self.points, low=low, high=high)


class OtherPoints(WrongPoints, frozen=True):
    box: Box
    points: int
    dice: Dice
    due: int
    text = N_("{dice} scores {due} in {box}, not {points}.")


class BoxOpen(Refusal, frozen=True):
    player: str
    box: Box
    text = N_("{player}'s {box} is still open, so there is nothing to correct.")


class NoExtraPoints(WrongPoints, frozen=True):
    rules: Rules
    text = N_("This game has no extra points ({rules}).")


class ImpossibleExtra(WrongPoints, frozen=True):
    player: str
    extra: int
    each: int
    most: int
    text = N_(
        "{player} cannot have {extra} extra points. Each {each} needs points in the Yatzy box, and another "
        "box that five alike could have filled. This card allows {most} at most."
    )


class ExtraLeftOver(WrongPoints, frozen=True):
    player: str
    extra: int
    most: int
    text = N_("{player}'s {extra} extra points would no longer fit the card. Correct them to {most} first.")


class NotClosed(Refusal, frozen=True):
    text = N_("The pad is open already.")


class NothingToCorrect(Refusal, frozen=True):
    text = N_("The pad says that already.")


class NoSuchPlayer(Refusal, frozen=True):
    player: str
    text = N_("Nobody in this game is called {player}.")


class NotAName(Refusal, frozen=True):
    most: int
    text = N_("A name needs 1 to {most} visible characters, without : and =.")


class NameTaken(Refusal, frozen=True):
    name: str
    text = N_("The name {name} belongs to another seat.")
