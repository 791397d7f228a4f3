"""The group of commands. Errors become exit codes here."""

import sys
from collections.abc import Sequence
from importlib import import_module
from itertools import pairwise, takewhile

import click

from knobeln_events import KnobelnError
from knobeln_events.errors import N_, FaultyLog, cause

from . import language, terminal
from .commands.help import Group, complaint, help_lines
from .commands.options import language_option
from .language import _
from .play.exits import Stopped

SECTIONS = (
    (N_("Play:"), ("play", "resume", "list", "rules")),
    (N_("Play with friends at other machines:"), ("host", "join", "club", "id")),
    (N_("Watch and look back:"), ("replay", "watch", "report", "stats")),
    (N_("Settle a dispute:"), ("verify", "audit")),
    (N_("Play better:"), ("review", "retry", "advise", "simulate")),
    (N_("Set up:"), ("completion",)),
)
COMMANDS = tuple(name for _heading, names in SECTIONS for name in names)
_FILES = {
    "play": ("play", "resume", "list", "rules"),
    "live": ("host", "join", "id"),
    "club": ("club",),
    "look_back": ("replay", "watch", "report", "stats"),
    "dispute": ("verify", "audit"),
    "coach": ("review", "retry", "advise", "simulate"),
    "help": ("completion",),
}


class LazyGroup(Group):
    """Imports only the command that is run."""

    sections = SECTIONS

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for file in (file for file, names in _FILES.items() if cmd_name in names):
            for declared in vars(import_module(f"knobeln_cli.commands.{file}")).values():
                if isinstance(declared, click.Command) and declared.name == cmd_name:
                    self.add_command(declared)
        return super().get_command(ctx, cmd_name)


def _show_version(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        from importlib.metadata import version

        terminal.show([f"knobeln {version('knobeln')}"])
        ctx.exit()


@click.group(cls=LazyGroup, invoke_without_command=True, subcommand_metavar="[COMMAND] [ARGS]...")
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version.",
)
@language_option
@click.pass_context
def knobeln(ctx: click.Context) -> None:
    """Yatzy with three jokers, and a log that a referee can trust.

    \b
    Examples:
      knobeln play
      knobeln verify --help
    """
    if ctx.invoked_subcommand is None:
        terminal.show(help_lines(ctx))


def run(arguments: Sequence[str] | None = None) -> int:
    """Without arguments it takes the process's own. Only then does click expand `*.jsonl` on Windows."""
    terminal.match_locale()
    asked = _asked_language(sys.argv[1:] if arguments is None else arguments)
    language.choose(asked or language.from_locale())
    try:
        return (
            knobeln.main(
                arguments, prog_name="knobeln", standalone_mode=False, terminal_width=terminal.width()
            )
            or 0
        )
    except click.Abort:
        return 130
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "knobeln"
        terminal.complain(complaint(error), _("Try: {command}", command=f"{command} --help"))
        return 2
    except KnobelnError as error:
        terminal.complain(language.say(error.sentence))
        return 1 if isinstance(error, FaultyLog | Stopped) else 2
    except OSError as error:
        terminal.complain(f"{error.filename or 'knobeln'}: {cause(error)}")
        return 2
    finally:
        terminal.release()
        terminal.plain = False


def _asked_language(arguments: Sequence[str]) -> str | None:
    """Found before click runs, so that its complaints and `--help` are in that language too."""
    words = [part for word in takewhile(lambda word: word != "--", arguments) for part in word.split("=", 1)]
    asked = [value.lower() for option, value in pairwise(words) if option == "--lang"]
    return next((value for value in reversed(asked) if value in language.LANGUAGES), None)
