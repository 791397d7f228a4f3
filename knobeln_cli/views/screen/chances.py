"""Everyone's chance to win, on one line."""

from knobeln_cli.strategy.chances.win import win_chances
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.text import Text
from knobeln_cli.views.game.scores import score_line
from knobeln_cli.views.strategy.waiting import wait_for_solver
from knobeln_cli.views.strategy.words import chance_text
from knobeln_events import Game


def chances_line(game: Game) -> Text:
    wait_for_solver(game.rules, game.start.jokers)
    win, exact = (chances := win_chances(game)).win, chances.exact
    shown = [chance_text(win[game.names.index(name)], exact, 0) for name in game.playing]
    line = score_line(game.playing, shown)
    return Text(
        _("Chances to win: {chances}", chances=line)
        if exact
        else _("Estimated chances to win: {chances}", chances=line)
    )
