"""The position at a line of a log, as `advise --game` shows it."""

from knobeln_cli.strategy.chances.win import Chances
from knobeln_cli.views.base.language import _, title
from knobeln_cli.views.base.text import Text, grid
from knobeln_cli.views.game.scores import score_line
from knobeln_events import Game, KnobelnError
from knobeln_events.verify.history import History

from .options import rules_lines
from .words import chance_text, estimate_note


def position_lines(history: History) -> list[Text]:
    game = history.game
    where = _(
        "Line {line}, round {round}: {player} has {dice} after throw {throw}.",
        line=history.lines[-1].number,
        round=game.round,
        player=game.player,
        dice=game.dice,
        throw=game.throws,
    )
    totals = score_line(game.playing, [game.totals[game.names.index(name)] for name in game.playing])
    return [
        *rules_lines(game.rules),
        Text(where, "bold"),
        Text(_("Totals: {totals}. Jokers left: {jokers}.", totals=totals, jokers=game.card.jokers)),
        Text(_("Open: {boxes}.", boxes=", ".join(map(title, game.card.open_boxes)))),
    ]


def chances_lines(game: Game, chances: Chances) -> list[Text]:
    head = [Text(word, "dim") for word in ("", _("total"), _("chance to win"))]
    rows = [
        [name, str(total), _("resigned") if seat in game.resigned else chance_text(win, chances.exact)]
        for seat, (name, total, win) in enumerate(zip(game.names, game.totals, chances.win, strict=True))
    ]
    note = [] if chances.exact else [Text(estimate_note(), "dim")]
    return [*rules_lines(game.rules), *grid([head, *rows], "<>>"), *note]


def no_choice(history: History) -> KnobelnError | None:
    """Why there is no move to advise on after the last of these lines."""
    game, line = history.game, history.lines[-1].number
    if not game.order_known:
        return KnobelnError("This pad has no throws to judge, and no order of play to give chances for.")
    if not game.source.has_throws:
        return KnobelnError(
            "A score pad has no throws, so there is no move to judge. For the chances turn by turn, "
            "use: knobeln review"
        )
    if not (game.over or game.throw_due):
        return None
    choices = [at.number for at, _before, after in history.walk() if after.throws and not after.throw_due]
    if not choices:
        return KnobelnError(
            "No dice have been thrown by line {line}, so there is no move to choose.", line=line
        )
    if game.over:
        return KnobelnError(
            "The game is over at line {line}. Choose a line with a throw, such as: --line {other}",
            line=line,
            other=choices[-1],
        )
    return KnobelnError(
        "A throw is due after line {line}. Choose a line with a throw, such as: --line {other}",
        line=line,
        other=choices[-1],
    )
