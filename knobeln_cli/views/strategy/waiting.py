"""The wait for the solver, the first time that it is needed."""

from knobeln_cli.strategy.solver import cache
from knobeln_cli.views.base.language import _
from knobeln_cli.views.base.terminal import progress
from knobeln_events.game.rules import Rules


def wait_for_solver(rules: Rules, jokers: int, *, chances: bool = True, bonus: bool = False) -> None:
    """Show a progress bar if the solver has work to do. Advice for points alone needs no `chances`."""
    with progress(_("Solving the game, just this once")) as report:
        cache.solution(rules, jokers, report)
    if chances:
        with progress(_("Working out win chances, just this once")) as report:
            cache.risk(rules, jokers, report)
    if bonus:
        with progress(_("Working out bonus chances, just this once")) as report:
            cache.bonus_chances(rules, jokers, report)
