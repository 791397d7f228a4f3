"""Judge a recorded line: ask `decide` what its move should have caused, and compare."""

from typing import assert_never

from knobeln_events.format.line import Line
from knobeln_events.format.signing import line_text, signed, signers
from knobeln_events.game import refusals
from knobeln_events.game.decide import decide, refuse_throw
from knobeln_events.game.events import (
    Event,
    GameEnded,
    GameStarted,
    Held,
    JokerUsed,
    Rolled,
    Scored,
    TakenBack,
)
from knobeln_events.game.moves import End, EnterDice, Hold, Move, Roll, Score, Undo, UseJoker
from knobeln_events.game.refusals import Refusal
from knobeln_events.game.state import Game, begin
from knobeln_events.sentence import Sentence

from .fault import FaultKind

Objection = tuple[FaultKind, Sentence]


def objection(game: Game | None, line: Line, chained: bool) -> Objection | None:
    """The first check that a readable line fails as the game's next. Before line 1 there is no game."""
    event = line.event
    if first := game is None:
        if not isinstance(event, GameStarted):
            return "rule", Sentence("A log begins with game_started.")
        game = begin(event)
    assert game is not None
    live = game.source.live
    if isinstance(event, Rolled) and (event.shares is not None) != live:
        return "unreadable", Sentence("A throw has shares in a live game, and in no other.")
    if not chained:
        return "hash", Sentence(
            "The hash does not match. This line was changed, or a line before it is missing or out of place."
        )
    if (live or line.signatures is not None) and (reason := _wrong_signatures(game, line)):
        return "signature", reason
    if first:
        return None
    if isinstance(event, GameStarted):
        return "rule", Sentence("The game has started already. A file holds one game.")
    expected = decide(game, move_behind(game, event))
    return None if expected == event else _difference(game, event, expected)


def move_behind(game: Game, event: Rolled | Held | JokerUsed | Scored | TakenBack | GameEnded) -> Move:
    match event:
        case Rolled():
            return EnterDice(event.dice) if game.source.typed else Roll(event.shares)
        case Held():
            return Hold(event.dice)
        case Scored():
            return Score(event.box)
        case JokerUsed():
            return UseJoker(event.face, event.to)
        case TakenBack():
            return Undo()
        case GameEnded():
            return End()
        case _:
            assert_never(event)


def _difference(game: Game, event: Event, expected: Event | Refusal) -> Objection:
    mover = expected.player if isinstance(expected, TakenBack) else game.player
    named = getattr(event, "player", mover)
    if isinstance(expected, refusals.GameOver) or (
        isinstance(event, TakenBack) and isinstance(expected, Refusal)
    ):
        return "rule", expected.sentence
    if named != mover:
        return "rule", Sentence(
            "The move belongs to {mover}, but the line names {named}.", mover=mover, named=named
        )
    if isinstance(event, Rolled) and (refusal := refuse_throw(game, event.dice)):
        return "rule", refusal.sentence
    match event, expected:
        case Rolled(), Rolled() as due:
            return "dice", Sentence(
                "{player}'s throw is recorded as {recorded}, but the game's dice give {due}.",
                player=mover, recorded=event.dice, due=due.dice,
            )  # fmt: skip
        case Scored(), Scored() as scored:
            return "points", Sentence(
                "{player}'s {box} is recorded as {recorded}, but {dice} scores {due}.",
                player=mover, box=event.box, recorded=event.points, dice=game.dice, due=scored.points,
            )  # fmt: skip
        case GameEnded(), GameEnded() as ended:
            return "points", Sentence(
                "The result is recorded as {recorded}, but the cards give {due}.",
                recorded=_result(event), due=_result(ended),
            )  # fmt: skip
    assert isinstance(expected, Refusal), "any other allowed move causes the very event that it came from"
    # A throw that keeps the rules can only be refused for its shares.
    return "dice" if isinstance(event, Rolled) else "rule", expected.sentence


def _result(ended: GameEnded) -> Sentence:
    totals, winners = "/".join(map(str, ended.totals)), ", ".join(ended.winners) or "-"
    return Sentence("{totals}, won by {winners}", totals=totals, winners=winners)


def _wrong_signatures(game: Game, line: Line) -> Sentence | None:
    needed, signatures = signers(game, line.event), line.signatures or {}
    if not needed and line.signatures is not None:
        return Sentence("The line has signatures, where none belong.")
    keys = {player.name: player.key for player in game.start.players}
    for name in needed:
        key = keys.get(name)
        if name not in signatures:
            return Sentence("The line lacks the signature of {player}.", player=name)
        if key is None or not signed(line_text(line.hash), signatures[name], key):
            return Sentence("The signature of {player} does not fit this line.", player=name)
    for name in signatures:
        if name not in needed:
            return Sentence("The line has a signature of {player} that does not belong there.", player=name)
    return None
