"""Answer what a person asks for at the prompt, other than a move."""

from os.path import expanduser
from pathlib import Path
from typing import assert_never

from knobeln_cli.play.consoles.console import Console
from knobeln_cli.play.exits import Leave
from knobeln_cli.play.practice import Practice
from knobeln_cli.play.typed.parser import Request, parse
from knobeln_cli.play.typed.words import NotUnderstood, Word
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.game.card import card
from knobeln_cli.views.game.rules import rules
from knobeln_cli.views.play.help import prompt_help
from knobeln_cli.views.play.lobby import fingerprints
from knobeln_cli.views.play.refusal import refusal_text
from knobeln_events import Game, Hold, KnobelnError, Log, Move, Refusal, Roll, Score, UseJoker, decide
from knobeln_events.game.refusals import ThrowFirst
from knobeln_events.storage.log import save_copy


def hear(line: str, log: Log | Practice, console: Console) -> list[Move]:
    """The moves that a line asks for. Anything else is answered or refused here."""
    try:
        wish = parse(line, log.game)
        if not isinstance(wish, Request):
            return wish
        _answer(wish, log, console)
    except NotUnderstood as error:
        console.refuse(say(error.sentence))
    return []


def _answer(request: Request, log: Log | Practice, console: Console) -> None:
    game = log.game
    match request.word:
        case Word.QUIT:
            raise Leave
        case Word.CARD:
            console.page(lambda width: card(game, width, playing=True))
        case Word.RULES:
            console.page(lambda width: rules(width, game.start.jokers))
        case Word.HELP:
            console.page(lambda width: prompt_help(game, width, saved=isinstance(log, Log)))
        case Word.WHO:
            console.tell(fingerprints(game.start.players) if game.source.live else ", ".join(game.names))
        case Word.HINT:
            _hint(request.rest, game, console)
        case Word.SAVE:
            _save(request.rest, log, console)
        case _:
            assert_never(request.word)


def _hint(idea: str, game: Game, console: Console) -> None:
    if game.source.live:
        console.refuse(_("There are no hints in a live game. Review it afterwards."))
    elif game.source.pad:
        console.refuse(_("A pad does not know the throws. For a hint, run: knobeln advise 13356"))
    elif game.throw_due:
        console.refuse(refusal_text(ThrowFirst(), game))
    elif (move := _idea(idea, game) if idea else None) and isinstance(refusal := decide(game, move), Refusal):
        console.refuse(refusal_text(refusal, game))
    else:
        from knobeln_cli.views.strategy.advice import hint

        console.tell(*hint(game, move))


def _idea(text: str, game: Game) -> Move:
    moves = parse(text, game)
    if isinstance(moves, Request) or not isinstance(moves[0], Roll | Hold | UseJoker | Score):
        raise NotUnderstood("A hint judges a hold, a joker or a box, as in: hint 66, or hint fh.")
    return moves[0]


def _save(file: str, log: Log | Practice, console: Console) -> None:
    if isinstance(log, Practice):
        console.refuse(_("A retry is never saved, so that it cannot pass for the game."))
    elif not file:
        console.tell(_("Every move is saved already, in {file}", file=log.path))
    else:
        try:
            save_copy(Path(expanduser(file)), log.history.lines)  # noqa: PTH111 (Path raises on ~nobody)
        except KnobelnError as error:
            if not console.interactive:
                raise
            console.refuse(say(error.sentence))
        else:
            console.tell(_("A copy is now in {file}", file=file))
