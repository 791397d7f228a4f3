import re
from pathlib import Path

import click
from click.core import ParameterSource

from knobeln_cli.strategy.view import View
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_cli.views.game.boxes import named_box
from knobeln_events import Box, KnobelnError
from knobeln_events.game.rules import JOKERS, THROWS, UPPER_BOXES, Dice, Rules

from ._options import GAME, json_option, language_option, rules_option

_SHOWN = 8


@click.command("advise")
@click.argument("dice", nargs=-1, metavar="[DICE]")
@click.option(
    "--throw",
    type=click.IntRange(1, THROWS),
    default=1,
    show_default=True,
    metavar="N",
    help="Which throw this was.",
)
@rules_option
@click.option(
    "--jokers",
    type=click.IntRange(0, JOKERS),
    metavar="N",
    help="Jokers left. By default as many as a game starts with.",
)
@click.option("--filled", default="", metavar="BOX,BOX", help="The boxes that are filled.")
@click.option("--upper", type=int, metavar="POINTS", help="The total of the filled upper boxes.")
@click.option("--yatzy", type=int, metavar="POINTS", help="What the filled Yatzy box holds: 0 or 50.")
@click.option("--game", type=GAME, metavar="GAME", help="Take the position from a log, and show win chances.")
@click.option(
    "--line", type=click.IntRange(1), metavar="N", help="The position after this line. By default the last."
)
@json_option
@language_option
@click.pass_context
def command(
    ctx: click.Context,
    dice: tuple[str, ...],
    throw: int,
    rules: Rules,
    jokers: int | None,
    filled: str,
    upper: int | None,
    yatzy: int | None,
    game: Path | None,
    line: int | None,
    as_json: bool,
) -> int:
    """Show the best moves in any position.

    \b
    Examples:
      knobeln advise 13356
      knobeln advise 22256 --throw 3 --jokers 1 --filled sixes,chance --upper 18
      knobeln advise 44446 --rules american --filled yatzy --yatzy 50
      knobeln advise --game anna-bo --line 42
    """
    if game is not None:
        sources = map(ctx.get_parameter_source, ("throw", "rules", "jokers", "filled", "upper", "yatzy"))
        if dice or ParameterSource.COMMANDLINE in sources:
            raise KnobelnError(
                "--game takes the position from the log. Leave out the dice, --throw, --rules, --jokers, "
                "--filled, --upper and --yatzy."
            )
        return _advise_in_game(game, line, as_json)
    if line is not None:
        raise KnobelnError("--line is a line of a log. Name the log with --game.")
    if not dice:
        raise KnobelnError("Give five dice, as in 13356, or a log with --game.")
    from knobeln_cli.strategy.solver.described import described_card

    thrown, boxes = _dice(" ".join(dice)), _boxes(filled)
    card = described_card(boxes, upper or 0, rules.jokers if jokers is None else jokers, rules, yatzy or 0)
    _advise_for_points(View(0, (card,), thrown, throw), as_json)
    if upper is None and boxes.intersection(UPPER_BOXES):
        terminal.complain(
            _("This assumes --upper 0. Give the total of the filled upper boxes if it is more.")
        )
    if yatzy is None and rules.extra and Box.YATZY in boxes:
        terminal.complain(_("This assumes --yatzy 0. If that box holds 50, add: --yatzy 50"))
    return 0


def _advise_for_points(view: View, as_json: bool) -> None:
    from knobeln_cli.strategy.solver.move_values import advice
    from knobeln_cli.views.strategy.options import option_json, options_grid, rules_lines
    from knobeln_cli.views.strategy.waiting import wait_for_solver

    wait_for_solver(view.rules, view.card.jokers, chances=False)
    options = advice(view)
    if as_json:
        terminal.show_json(list(map(option_json, options)))
    else:
        terminal.show([*rules_lines(view.rules), *options_grid(options[:_SHOWN])])


def _advise_in_game(file: Path, line: int | None, as_json: bool) -> int:
    from knobeln_cli.strategy.chances.forecast import ranked_moves
    from knobeln_cli.strategy.chances.win import win_chances
    from knobeln_cli.views.strategy import position
    from knobeln_cli.views.strategy.advice import advice_lines, move_json
    from knobeln_cli.views.strategy.waiting import wait_for_solver

    from ._one_log import print_fault, read, sound_part

    found = read(file)
    whole = sound_part(found)
    if line is not None and line > whole.lines[-1].number:
        if print_fault(found):
            return 1
        raise KnobelnError(
            "The log ends at line {last}, so it has no line {line}.", last=whole.lines[-1].number, line=line
        )
    history = whole if line is None else whole.until(line)
    game = history.game
    if refusal := position.no_choice(history):
        if game.order_known and not (as_json or game.over):
            wait_for_solver(game.rules, game.start.jokers)
            terminal.show(position.chances_lines(game, win_chances(game)))
        if print_fault(found):
            return 1
        raise refusal
    wait_for_solver(game.rules, game.start.jokers)
    moves = ranked_moves(game)
    if as_json:
        terminal.show_json(list(map(move_json, moves)))
    else:
        terminal.show([*position.position_lines(history), ""])
        terminal.show(advice_lines(moves, game.card.total, _SHOWN, terminal.width()))
    return print_fault(found)


def _dice(text: str) -> Dice:
    digits = re.sub(r"[\s,]", "", text)
    if not re.fullmatch("[1-6]{5}", digits):
        raise KnobelnError('"{text}" is no throw. Give five faces from 1 to 6, as in 13356.', text=text[:30])
    return tuple(sorted(map(int, digits)))


def _boxes(text: str) -> set[Box]:
    boxes = [named_box(name) for name in text.split(",") if name.strip()]
    for box in boxes:
        if boxes.count(box) > 1:
            raise KnobelnError("--filled names {box} twice. A box is filled only once.", box=box)
    return set(boxes)
