"""Answer what a person asks for at the prompt, other than a move."""

from os.path import expanduser
from pathlib import Path
from typing import assert_never

from knobeln_cli.play.consoles.console import Console
from knobeln_cli.play.exits import Leave
from knobeln_cli.play.typed.parser import Request, parse
from knobeln_cli.play.typed.words import NotUnderstood, Word
from knobeln_cli.views.base.language import _, say
from knobeln_cli.views.game.card import card
from knobeln_cli.views.game.rules import rules_text
from knobeln_cli.views.play.help import prompt_help
from knobeln_cli.views.play.lobby import fingerprints
from knobeln_cli.views.play.refusal import refusal_text
from knobeln_events import Game, KnobelnError, Log, Move, Refusal, decide
from knobeln_events.game.moves import Choice
from knobeln_events.game.refusals import ThrowFirst
from knobeln_events.storage.log import save_copy
from knobeln_events.storage.recorder import Recorder


def parse_or_answer(line: str, recorder: Recorder, console: Console) -> list[Move]:
    """The moves that a line asks for. Anything else is answered or refused here."""
    try:
        parsed = parse(line, recorder.game)
        if not isinstance(parsed, Request):
            return parsed
        _answer(parsed, recorder, console)
    except NotUnderstood as error:
        console.refuse(say(error.sentence))
    return []


def _answer(request: Request, recorder: Recorder, console: Console) -> None:
    game = recorder.game
    match request.word:
        case Word.QUIT:
            raise Leave
        case Word.CARD:
            console.page(lambda width: card(game, width, playing=True))
        case Word.RULES:
            console.page(lambda width: rules_text(game.rules, game.start.jokers, width))
        case Word.HELP:
            console.page(lambda width: prompt_help(game, width, saved=isinstance(recorder, Log)))
        case Word.WHO:
            console.tell(fingerprints(game.start.players) if game.source.live else ", ".join(game.names))
        case Word.HINT:
            _hint(request.rest, game, console)
        case Word.SAVE:
            _save(request.rest, recorder, console)
        case _:
            assert_never(request.word)


def _hint(idea: str, game: Game, console: Console) -> None:
    if game.source.live:
        console.refuse(_("There are no hints in a live game. Review it afterwards."))
    elif not game.source.has_throws:
        console.refuse(_("A pad does not know the throws. For a hint, run: knobeln advise 13356"))
    elif game.throw_due:
        console.refuse(refusal_text(ThrowFirst(), game))
    elif (move := _idea(idea, game) if idea else None) and isinstance(refusal := decide(game, move), Refusal):
        console.refuse(refusal_text(refusal, game))
    else:
        from knobeln_cli.views.strategy.advice import hint_view

        console.tell(hint_view(game, move))


def _idea(text: str, game: Game) -> Move:
    moves = parse(text, game)
    if isinstance(moves, Request) or not isinstance(moves[0], Choice):
        raise NotUnderstood("A hint judges a hold, a joker or a box, as in: hint 66, or hint fh.")
    return moves[0]


def _save(file: str, recorder: Recorder, console: Console) -> None:
    if not isinstance(recorder, Log):
        console.refuse(_("A retry is never saved, so that it cannot pass for the game."))
    elif not file:
        console.tell(_("Every move is saved already, in {file}", file=recorder.path))
    else:
        try:
            save_copy(Path(expanduser(file)), recorder.history.lines)  # noqa: PTH111 (Path raises on ~nobody)
        except KnobelnError as error:
            if not console.interactive:
                raise
            console.refuse(say(error.sentence))
        else:
            console.tell(_("A copy is now in {file}", file=file))
