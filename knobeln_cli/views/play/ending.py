"""What players read when they leave the table."""

import shlex
from pathlib import Path

from knobeln_cli.userdata.saved_games import short_name
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.card import card, outcome, ranking
from knobeln_events.verify.history import History


def result(history: History, path: Path, width: int) -> list[Text]:
    game = history.game
    lines = [
        *card(game, width),
        Text(),
        Text(outcome(game), "good"),
        ranking(game),
        *whereabouts(history, path),
    ]
    if game.start.seed is not None:
        lines.append(
            Text(_("The same dice again: {command}", command=f"--seed {shlex.quote(game.start.seed)}"))
        )
    return [*lines, Text(_("Luck or skill? {command}", command=f"knobeln review {quoted_name(path)}"))]


def whereabouts(history: History, path: Path) -> list[Text]:
    return [_receipt(history), Text(_("Saved in {file}", file=path))]


def farewell(history: History, path: Path) -> list[Text]:
    return [
        Text(_("The game is saved. Go on with: {command}", command=resume_command(path))),
        _receipt(history),
    ]


def resume_command(path: Path) -> str:
    return f"knobeln resume {quoted_name(path)}"


def quoted_name(path: Path) -> str:
    return shlex.quote(short_name(path))


def _receipt(history: History) -> Text:
    return Text(_("Receipt, to note down: {receipt}", receipt=history.receipt))
