"""The rulebook. Playing, resuming, verifying and checking a remote player all ask `decide`."""

from collections.abc import Callable
from typing import Self, assert_never

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from . import events, moves, refusals
from .dice import canonical, follows, holds, missing, throw
from .events import Event, Held, PadEvent, Rolled, Scored
from .moves import CardMove, Choice, Move, PadMove, Roll
from .refusals import Refusal
from .rules import DICE, FACES, THROWS, Box, Card, Dice, Rules
from .state import Game, evolve

_NO_DRAW = "0" * 32


def decide(game: Game, move: Move) -> Event | Refusal:
    """The one event that a move causes, or why the move is not allowed."""
    if game.over and (game.finished or not isinstance(move, game.source.late_moves)):
        reopens = isinstance(move, moves.Reopen) and game.source.correctable
        return events.Reopened(3) if reopens else refusals.GameOver()
    if type(move) is Roll and game.throw_due:
        return _roll(game, move.shares, move.draw)
    if isinstance(move, Choice) and not game.source.pad:
        return choose(game, game.player, move)
    if type(move) is moves.Resign:
        return refusals.ThrowFirst() if isinstance(game.last, Held) else events.Resigned(2, game.player)
    if type(move) is moves.Undo:
        return _undo(game)
    if type(move) is moves.End:
        return events.GameEnded(game.totals, game.winners) if game.over else refusals.GameNotOver()
    if game.source.pad:
        return _write(game, move)
    return _enter_dice(game, move.dice) if isinstance(move, moves.EnterDice) else refusals.NotAPad()


def due(game: Game) -> Move | None:
    """The move that follows by itself: the throw after a hold, or the end after the last turn.

    A pad's end is never due, so that its last box can still be corrected.
    """
    if type(game.last) is Held and game.source.throws_itself:
        return Roll()
    if game.over and not game.finished and not game.source.correctable:
        return moves.End()
    return None


class Attempt(Struct, frozen=True):
    """What some moves would do. With a refusal, `events` and `game` reach up to the refused move."""

    events: list[Event]
    game: Game
    refusal: Refusal | None = None
    refused: Move | None = None


def attempt(game: Game, *wanted: Move, draw: Callable[[Game], str] = lambda game: _NO_DRAW) -> Attempt:
    """Play moves in thought, each with what falls due after it. Without any, play what is due.

    `draw` is asked for each throw of fresh dice. Only a `Recorder` passes one, so no real draw is seen early.
    """
    caused: list[Event] = []
    for move in wanted or [due(game)]:
        while move is not None:
            drawn = game.source.fresh and type(move) is Roll and game.throw_due
            event = decide(game, Roll(draw=draw(game)) if drawn else move)
            if isinstance(event, Refusal):
                return Attempt(caused, game, event, move)
            caused.append(event)
            game = evolve(game, event)
            move = due(game)
    return Attempt(caused, game)


def allowed(game: Game, move: Move) -> bool:
    found = decide(game, move)
    return not isinstance(found, Refusal) or type(found) is refusals.DrawNeeded


def legal_moves(game: Game) -> list[Move]:
    """The rolls, holds, jokers and boxes that are allowed. Typed dice, undo and the like are left out."""
    possible = candidates(game) if game.source.has_throws else _pad_candidates(game)
    return [move for move in possible if allowed(game, move)]


def _undo(game: Game) -> events.TakenBack | Refusal:
    if not game.source.can_take_back:
        return refusals.LiveMovesStand()
    if isinstance(game.last, events.GameStarted | events.GameEnded | events.Reopened):
        return refusals.NothingToTakeBack()
    if not isinstance(game.last, game.source.can_take_back):
        return refusals.ThrowStands()
    return events.TakenBack(game.last.player)


# A choice after a throw: a hold, a joker or a box.


class View(Struct, frozen=True):
    """The table as a player sees it after a throw or a joker. There is no seed in it."""

    seat: int  # the mover's place in `cards`, from 0
    cards: tuple[Card, ...]
    dice: Dice
    throws: int  # made in this turn
    joker_used: bool = False  # in this turn
    resigned: tuple[int, ...] = ()  # seats

    @classmethod
    def of(cls, game: Game) -> Self:
        return cls(game.seat, game.cards, game.dice, game.throws, game.joker_used, game.resigned)

    @property
    def card(self) -> Card:
        """The mover's own card."""
        return self.cards[self.seat]

    @property
    def rules(self) -> Rules:
        return self.card.rules

    @property
    def throw_due(self) -> bool:
        return not self.throws

    @property
    def moves(self) -> list[Move]:
        return list(choices(self))


def card_at_start(turn: Game | View) -> Card:
    """The mover's card as it was when the present turn began."""
    return replace(turn.card, jokers=turn.card.jokers + 1) if turn.joker_used else turn.card


def choose(turn: Game | View, player: str, move: Choice) -> Held | events.JokerUsed | Scored | Refusal:
    if type(move) is moves.Hold:  # most lines of a log pass here, and `match` is slow on a Struct
        return _hold(turn, player, move.dice)
    if type(move) is moves.Score:
        return _score(turn, player, move.box)
    if type(move) is Roll:
        return _hold(turn, player, ())
    return _use_joker(turn, player, move.face, move.to)


def choices(turn: Game | View) -> list[Choice]:
    """The legal moves, in the order that breaks ties: boxes, holds from the largest, then jokers."""
    legal = [move for move in candidates(turn) if not isinstance(choose(turn, "", move), Refusal)]
    kinds: dict[type, int] = {moves.Score: 0, moves.Hold: 1, Roll: 1, moves.UseJoker: 2}
    return sorted(legal, key=lambda move: (kinds[type(move)], -len(getattr(move, "dice", ()))))


def candidates(turn: Game | View) -> list[Choice]:
    """Every choice that could be legal with the dice on the table."""
    kept = [moves.Hold(held) for held in holds(turn.dice) if held]
    jokers = [moves.UseJoker(face, to) for face in sorted(set(turn.dice)) for to in FACES]
    return [Roll(), *kept, *jokers, *map(moves.Score, turn.card.open_boxes)]


def _refuse_joker(turn: Game | View, player: str) -> Refusal | None:
    if turn.joker_used:
        return refusals.SecondJoker()
    return None if turn.card.jokers else refusals.NoJokerLeft(player)


def _refuse_box(card: Card, box: Box) -> Refusal | None:
    if (place := card.rules.places.get(box)) is None:
        return refusals.NoSuchBox(box, card.rules)
    return None if (filled := card.boxes[place]) is None else refusals.BoxFilled(box, filled)


def _refuse_dice(dice: Dice) -> Refusal | None:
    """Refuse anything but five faces from 1 to 6."""
    return _refuse_faces(dice) if len(dice) == DICE else refusals.NotFiveDice(len(dice))


def _scored(turn: Game | View, player: str, box: Box) -> Scored:
    """What the dice on the table earn in an open box."""
    card, dice = turn.card, turn.dice
    return Scored(player, box, card.points_for(box, dice), card.extra_for(box, dice) or None)


def _hold(turn: Game | View, player: str, dice: Dice) -> Held | Refusal:
    if turn.throw_due:
        return refusals.ThrowFirst()
    if turn.throws == THROWS:
        return refusals.NoThrowLeft()
    if len(dice) >= DICE:
        return refusals.NothingToThrow()
    return _refuse_missing(dice, turn.dice) or Held(player, tuple(sorted(dice)))


def _use_joker(turn: Game | View, player: str, face: int, to: int) -> events.JokerUsed | Refusal:
    if refusal := _refuse_joker(turn, player):
        return refusal
    if turn.throw_due:
        return refusals.ThrowFirst()
    if turn.throws < THROWS:
        return refusals.JokerTooEarly(turn.throws)
    if face == to:
        return refusals.JokerChangesNothing()
    return _refuse_missing((face,), turn.dice) or _refuse_faces((to,)) or events.JokerUsed(player, face, to)


def _score(turn: Game | View, player: str, box: Box) -> Scored | Refusal:
    if turn.throw_due:
        return refusals.ThrowFirst()
    return _refuse_box(turn.card, box) or _scored(turn, player, box)


def _refuse_missing(wanted: Dice, dice: Dice) -> Refusal | None:
    face = missing(wanted, dice)
    if face is None:
        return None
    return _refuse_faces(wanted) or refusals.FaceMissing(face, dice)


def _refuse_faces(dice: Dice) -> Refusal | None:
    return next((refusals.NoSuchFace(face) for face in dice if face not in FACES), None)


# The throws.


def _roll(game: Game, shares: tuple[str, ...] | None, draw: str | None) -> Rolled | Refusal:
    seat, number = game.seat + 1, game.throws + 1
    if game.source.seeded:
        return Rolled(game.player, throw(game.held, str(game.start.seed), seat, game.round, number))
    if game.source.fresh and draw:
        return Rolled(game.player, throw(game.held, draw, seat, game.round, number), None, draw)
    if game.source.fresh:
        return refusals.DrawNeeded()
    if game.source.typed:
        return refusals.RealDiceNeeded()
    if shares is None or len(shares) != len(game.shares):
        return refusals.SharesNeeded()
    for player, share, previous in zip(game.playing, shares, game.shares, strict=True):
        if not follows(share, previous, game.skipped_links):
            return refusals.WrongShare(player)
    return Rolled(game.player, throw(game.held, shares, seat, game.round, number), shares)


def _enter_dice(game: Game, dice: Dice) -> Rolled | Refusal:
    if not game.source.typed:
        return refusals.NotRealDice()
    return _refuse_dice(dice) or refuse_throw(game, dice) or Rolled(game.player, tuple(sorted(dice)))


def refuse_throw(game: Game, dice: Dice) -> Refusal | None:
    """Why no throw could show these dice now, whatever their source."""
    if not game.source.has_throws:
        return refusals.PadHasNoThrows()
    if not game.throw_due:
        return refusals.NoThrowLeft() if game.throws == THROWS else refusals.HoldFirst()
    if missing(game.held, dice):
        return refusals.HeldDiceLost(game.held, dice)
    return None


# A score pad.


def _write(game: Game, move: Choice | moves.EnterDice | PadMove) -> Scored | PadEvent | Refusal:
    if isinstance(move, CardMove):
        return _refuse_unknown(game, move.player) or _change_card(game, game.card_of(move.player), move)
    match move:
        case moves.EnterPoints():
            return _refuse_box(game.card, move.box) or _enter_points(game, move.box, move.points)
        case moves.Score():
            return _refuse_box(game.card, move.box) or _work_out_points(game, move.box)
        case moves.EnterDice():
            return _refuse_dice(move.dice) or events.DiceNoted(game.player, tuple(sorted(move.dice)))
        case moves.NoteJoker():
            player = game.player if move.player is None else move.player
            return _refuse_unknown(game, player) or _note_joker(game, player)
        case moves.Reopen():
            return refusals.NotClosed()
        case Roll() | moves.Hold() | moves.UseJoker():
            return refusals.PadHasNoThrows()
        case _:
            assert_never(move)


def _pad_candidates(game: Game) -> list[PadMove]:
    """Every joker and score that could be legal for the next player."""
    possible = game.rules.possible_points
    entries = (moves.EnterPoints(box, points) for box in game.card.open_boxes for points in possible(box))
    return [moves.NoteJoker(), *entries]


def _enter_points(game: Game, box: Box, value: int) -> Scored | Refusal:
    if not game.dice:
        return _refuse_entry(game.card, box, value) or Scored(game.player, box, value)
    due = _scored(game, game.player, box)
    return due if value == due.points else refusals.OtherPoints(box, value, game.dice, due.points)


def _work_out_points(game: Game, box: Box) -> Scored | Refusal:
    """Score the noted dice. Without any, a box with fixed points, such as Yatzy, gets those."""
    if game.dice:
        return _scored(game, game.player, box)
    score = game.rules.fixed_points(box)
    return refusals.PointsNeeded(box) if score is None else Scored(game.player, box, score)


def _note_joker(game: Game, player: str) -> events.JokerNoted | Refusal:
    if player == game.player:
        return _refuse_joker(game, player) or events.JokerNoted(player)
    return events.JokerNoted(player, 3) if game.card_of(player).jokers else refusals.NoJokerLeft(player)


def _change_card(game: Game, card: Card, move: CardMove) -> Scored | PadEvent | Refusal:
    player = move.player
    match move:
        case moves.Write() if player == game.player and not game.over:  # in turn, it is an ordinary line
            return _write(game, moves.EnterPoints(move.box, move.points))
        case moves.Write(box=box, points=points):
            return _refuse_entry(card, box, points) or events.Written(3, player, box, points)
        case moves.Clear():
            return (
                _refuse_open(player, card, move.box)
                or _refuse_left_over(player, card.filled(move.box, None))
                or events.Cleared(3, player, move.box)
            )
        case moves.Correct() if move.to_player not in (None, player):
            return _refuse_open(player, card, move.box) or _move(game, card, move, str(move.to_player))
        case moves.Correct():
            return _refuse_open(player, card, move.box) or _correct(card, move)
        case moves.CorrectExtra():
            return _refuse_extra(player, card, move.extra) or events.ExtraCorrected(3, player, move.extra)
        case moves.Rename():
            return _rename(game, move)
        case moves.Swap() if move.other == player:
            return refusals.NothingToCorrect()
        case moves.Swap():
            return _refuse_unknown(game, move.other) or events.Swapped(3, player, move.other)
        case _:
            assert_never(move)


def _correct(card: Card, move: moves.Correct) -> events.Corrected | Refusal:
    if move.to is None and card[move.box] == move.points:
        return refusals.NothingToCorrect()
    emptied, to = card.filled(move.box, None), move.to or move.box
    return (
        _refuse_entry(card if move.to else emptied, to, move.points)
        or _refuse_left_over(move.player, emptied.filled(to, move.points))
        or events.Corrected(move.player, move.box, move.points, move.to)
    )


def _move(game: Game, card: Card, move: moves.Correct, to_player: str) -> events.Moved | Refusal:
    to = move.to or move.box
    return (
        _refuse_unknown(game, to_player)
        or _refuse_entry(game.card_of(to_player), to, move.points)
        or _refuse_left_over(move.player, card.filled(move.box, None))
        or events.Moved(3, move.player, move.box, move.points, to_player, to)
    )


def _rename(game: Game, move: moves.Rename) -> events.Renamed | Refusal:
    if move.to == move.player:
        return refusals.NothingToCorrect()
    if not _is_name(move.to):
        return refusals.NotAName(events.LONGEST_NAME)
    # A name on the first line stays reserved for its seat, so that it never points to another card.
    for names in game.start.names, game.names:
        if move.to in names and names.index(move.to) != game.names.index(move.player):
            return refusals.NameTaken(move.to)
    return events.Renamed(move.player, move.to)


def _is_name(text: str) -> bool:
    """Whether a log can hold this name."""
    try:
        msgspec.json.decode(canonical(text), type=events.Name)
    except ValueError:
        return False
    return True


def _refuse_entry(card: Card, box: Box, value: int) -> Refusal | None:
    """Refuse anything but possible points in an open box."""
    if refusal := _refuse_box(card, box):
        return refusal
    possible = card.rules.possible_points(box)
    if value in possible:
        return None
    below, above = [each for each in possible if each < value], [each for each in possible if each > value]
    return refusals.ImpossiblePoints(box, value, (*below[-1:], *above[:1]))


def _refuse_open(player: str, card: Card, box: Box) -> Refusal | None:
    refusal = _refuse_box(card, box) or refusals.BoxOpen(player, box)
    return None if isinstance(refusal, refusals.BoxFilled) else refusal


def _refuse_extra(player: str, card: Card, extra: int) -> Refusal | None:
    if extra == card.extra:
        return refusals.NothingToCorrect()
    if not card.rules.extra:
        return refusals.NoExtraPoints(card.rules)
    if extra not in range(0, card.most_extra + 1, card.rules.extra):
        return refusals.ImpossibleExtra(player, extra, card.rules.extra, card.most_extra)
    return None


def _refuse_left_over(player: str, card: Card) -> Refusal | None:
    """Refuse a card that keeps extra points without the boxes that earned them."""
    left_over = card.extra > card.most_extra
    return refusals.ExtraLeftOver(player, card.extra, card.most_extra) if left_over else None


def _refuse_unknown(game: Game, player: str) -> Refusal | None:
    return None if player in game.names else refusals.NoSuchPlayer(player)
