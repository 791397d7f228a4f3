"""Judge a recorded line: ask `decide` what its move should have caused, and compare."""

from typing import Literal, assert_never

from msgspec import Struct

from knobeln_events.errors import N_, Sentence
from knobeln_events.game import events, moves, refusals
from knobeln_events.game.decide import decide, refuse_throw
from knobeln_events.game.events import Event, GameEnded, GameStarted, Rolled, Scored
from knobeln_events.game.refusals import Refusal
from knobeln_events.game.rules import Box
from knobeln_events.game.state import Game, begin
from knobeln_events.line import KEEPER, Line, line_text, signed, signers

# In the order in which a line is checked.
FaultKind = Literal["unreadable", "hash", "signature", "rule", "dice", "points"]
NO_BLAME = N_("That shows nothing against anyone.")


class Fault(Struct, frozen=True):
    """The first line of a log that fails a check. `str(fault)` says it in English."""

    line: int
    kind: FaultKind
    reason: Sentence
    round: int | None = None
    event: Event | None = None  # what the line records, if it can be read

    @property
    def damaged(self) -> bool:
        """True if the line cannot be read as an event, so that it shows nothing against any player."""
        return self.kind == "unreadable"

    @property
    def sentence(self) -> Sentence:
        if self.round is None:
            return Sentence("line {line}: {reason}", line=self.line, reason=self.reason)
        return Sentence(
            "line {line}, round {round}: {reason}", line=self.line, round=self.round, reason=self.reason
        )

    @property
    def complaint(self) -> Sentence:
        """What it means for the whole file."""
        if self.damaged:
            return Sentence(
                "The file is DAMAGED at {fault} {note}", fault=self.sentence, note=Sentence(NO_BLAME)
            )
        return Sentence("The log has a fault at {fault}", fault=self.sentence)

    def __str__(self) -> str:
        return str(self.sentence)


Objection = tuple[FaultKind, Sentence]


def objection(game: Game | None, line: Line, chained: bool) -> Objection | None:
    """The first check that a readable line fails as the game's next. Before line 1 there is no game."""
    event = line.event
    if game is None:
        if isinstance(event, GameStarted):
            return _wrong_proof(begin(event), line, chained)
        return "rule", Sentence("A log begins with game_started.")
    hash_is_all = chained and line.signatures is None and not game.source.live  # as on most lines
    wrong_proof, move = None if hash_is_all else _wrong_proof(game, line, chained), move_behind(game, event)
    expected = None if move is None else decide(game, move)
    if not wrong_proof and expected == event:
        return None
    # Only a faulty line pays for finding out which check it fails first.
    if reason := _wrong_shape(game, event):
        return "unreadable", reason
    return wrong_proof or _difference(game, event, expected)


def move_behind(game: Game, event: Event) -> moves.Move | None:
    """The move that a player must have made to cause an event. No move starts a game."""
    if type(event) is Rolled:  # the usual three come before the slower `match`, as in `evolve`
        return moves.EnterDice(event.dice) if game.source.typed else moves.Roll(event.shares, event.draw)
    if type(event) is events.Held:
        return moves.Hold(event.dice)
    if type(event) is Scored:
        return moves.EnterPoints(event.box, event.points) if game.source.pad else moves.Score(event.box)
    match event:
        case events.JokerUsed():
            return moves.UseJoker(event.face, event.to)
        case events.DiceNoted():
            return moves.EnterDice(event.dice)
        case events.JokerNoted():
            return moves.NoteJoker(event.player if event.format else None)
        case events.Corrected():
            return moves.Correct(event.player, event.box, event.points, event.to)
        case events.Written():
            return moves.Write(event.player, event.box, event.points)
        case events.Cleared():
            return moves.Clear(event.player, event.box)
        case events.Moved():
            return moves.Correct(event.player, event.box, event.points, event.to, event.to_player)
        case events.ExtraCorrected():
            return moves.CorrectExtra(event.player, event.extra)
        case events.Swapped():
            return moves.Swap(event.player, event.other)
        case events.Reopened():
            return moves.Reopen()
        case events.Renamed():
            return moves.Rename(event.player, event.to)
        case events.Resigned():
            return moves.Resign()
        case events.TakenBack():
            return moves.Undo()
        case GameEnded():
            return moves.End()
        case GameStarted():
            return None
        case _:
            assert_never(event)


def _wrong_shape(game: Game, event: Event) -> Sentence | None:
    """Why a line of this type, or with these fields, cannot be in this kind of game at all."""
    source = game.source
    for box in getattr(event, "box", None), getattr(event, "to", None):
        if isinstance(box, Box) and box not in game.rules.places:
            return refusals.NoSuchBox(box, game.rules).sentence
    if isinstance(event, Scored) and event.extra is not None and not game.start.rules:
        return refusals.NoExtraPoints(game.rules).sentence
    if isinstance(event, Rolled):
        if (event.shares is not None) != source.live:
            return Sentence("A throw has shares in a live game, and in no other.")
        if (event.draw is not None) != source.fresh:
            return Sentence("A throw has a draw in a game with fresh dice, and in no other.")
    elif isinstance(event, events.PadEvent) and not source.pad:
        return Sentence("The line belongs on a score pad, and this game is not one.")
    elif isinstance(event, GameEnded) and max(len(event.totals), len(event.winners)) > source.most_players:
        return Sentence("The game has more than {most} players.", most=source.most_players)
    return None


def _wrong_proof(game: Game, line: Line, chained: bool) -> Objection | None:
    if not chained:
        return "hash", Sentence(
            "The hash does not match. This line was changed, or a line before it is missing or out of place."
        )
    return ("signature", reason) if (reason := _wrong_signatures(game, line)) else None


def _difference(game: Game, event: Event, expected: Event | Refusal | None) -> Objection:
    if expected is None:
        return "rule", Sentence("The game has started already. A file holds one game.")
    if _needs_no_format_3(game, event):
        return "rule", Sentence("The line has format 3, but an older kind of line records this move.")
    if reason := _wrong_player(game, event, expected):
        return "rule", reason
    if isinstance(event, Rolled) and not game.over and (refusal := refuse_throw(game, event.dice)):
        return "rule", refusal.sentence
    if isinstance(expected, refusals.SharesNeeded | refusals.WrongShare):
        return "dice", expected.sentence
    if isinstance(expected, Refusal):
        return "points" if isinstance(expected, refusals.WrongPoints) else "rule", expected.sentence
    match event, expected:
        case Rolled(), Rolled() if game.source.seeded:
            # The real game may not have come to this throw yet, so the seed's dice stay unsaid.
            return "dice", Sentence(
                "{player}'s throw is recorded as {recorded}, but the seed gives other dice.",
                player=game.player, recorded=event.dice,
            )  # fmt: skip
        case Rolled(), Rolled() as due:
            return "dice", Sentence(
                "{player}'s throw is recorded as {recorded}, but the game's dice give {due}.",
                player=game.player, recorded=event.dice, due=due.dice,
            )  # fmt: skip
        case Scored(), Scored() as scored if event.points == scored.points:
            recorded = "-" if event.extra is None else event.extra
            return "points", Sentence(
                "{player}'s extra points are recorded as {recorded}, but the turn earns {due}.",
                player=game.player, recorded=recorded, due=scored.extra or "-",
            )  # fmt: skip
        case Scored(), Scored() as scored:
            return "points", Sentence(
                "{player}'s {box} is recorded as {recorded}, but {dice} scores {due}.",
                player=game.player, box=event.box, recorded=event.points, dice=game.dice, due=scored.points,
            )  # fmt: skip
        case GameEnded(), GameEnded() as ended:
            return "points", Sentence(
                "The result is recorded as {recorded}, but the cards give {due}.",
                recorded=_result(event), due=_result(ended),
            )  # fmt: skip
    raise AssertionError("any other event equals the one that its move causes")


def _needs_no_format_3(game: Game, event: Event) -> bool:
    if isinstance(event, events.Written | events.JokerNoted):
        return bool(event.format) and event.player == game.player and not game.over
    return isinstance(event, events.Moved) and event.to_player == event.player


def _wrong_player(game: Game, event: Event, expected: Event | Refusal) -> Sentence | None:
    out_of_turn = isinstance(event, events.JokerNoted) and event.format
    if out_of_turn or isinstance(event, events.Written | events.Correction):
        return None  # these may name any seat
    if isinstance(expected, Refusal) and (game.over or isinstance(event, events.TakenBack)):
        return None  # whose turn it is does not matter here
    mover = expected.player if isinstance(expected, events.TakenBack) else game.player
    if (named := getattr(event, "player", mover)) == mover:
        return None
    return Sentence("The move belongs to {mover}, but the line names {named}.", mover=mover, named=named)


def _result(ended: GameEnded) -> Sentence:
    totals, winners = "/".join(map(str, ended.totals)), ", ".join(ended.winners) or "-"
    return Sentence("{totals}, won by {winners}", totals=totals, winners=winners)


def _wrong_signatures(game: Game, line: Line) -> Sentence | None:
    needed, signatures = signers(game, line.event), line.signatures or {}
    if game.start.keeper and isinstance(line.event, GameEnded):
        if [*signatures] == [KEEPER] and signed(line_text(line.hash), signatures[KEEPER], game.start.keeper):
            return None
        return Sentence("The seal is not that of the game's keeper, or does not fit this line.")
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
