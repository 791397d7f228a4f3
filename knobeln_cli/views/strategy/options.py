"""The best moves for points, where only one card is known."""

from collections.abc import Sequence

from knobeln_cli.strategy.solver.move_values import Option
from knobeln_cli.views.base.language import _, decimal, say
from knobeln_cli.views.base.text import Text, grid
from knobeln_events.game.rules import KNOBELN, Rules

from .words import move_text


def rules_lines(rules: Rules) -> list[Text]:
    return [] if rules is KNOBELN else [Text(say(rules.sentence), "dim")]


def options_grid(options: Sequence[Option]) -> list[Text]:
    rows = [[Text(word, "dim") for word in (_("move"), _("points to come"), _("loss"))]]
    for option in options:
        cells = move_text(option.move), decimal(option.expected), decimal(option.loss)
        rows.append([Text(cell, "" if option.loss else "good") for cell in cells])
    return grid(rows, "<>>")


def option_json(option: Option) -> dict[str, object]:
    return {"move": str(option.move), "expected": round(option.expected, 3), "loss": round(option.loss, 3)}
