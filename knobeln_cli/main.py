"""The group of commands. Errors become exit codes here."""

import sys
from collections.abc import Sequence
from importlib import import_module
from itertools import pairwise, takewhile

import click

from knobeln_events.errors import N_, FaultyLog, KnobelnError, Stopped, cause

from . import language, terminal
from .commands.help import COMMON_OPTIONS, Group, complaint, printing_option, show_help
from .language import _

# Each file of commands, with its heading in the help.
_FILES = {
    "play": (N_("Play:"), ("play", "resume", "list", "rules")),
    "live": (N_("Play with friends at other machines:"), ("host", "join", "id")),
    "club": (N_("Play from different homes:"), ("club",)),
    "look_back": (N_("Watch and look back:"), ("replay", "watch", "report", "stats", "import")),
    "dispute": (N_("Settle a dispute:"), ("verify", "audit")),
    "coach": (N_("Play better:"), ("review", "retry", "advise", "simulate")),
    "help": (N_("Set up:"), ("completion",)),
}
_FILE_OF = {name: file for file, (_heading, names) in _FILES.items() for name in names}


class _LazyGroup(Group):
    """Imports only the file of the command that is run. For an unknown name, click looks through them all."""

    sections = tuple(_FILES.values())

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_FILE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for file in [_FILE_OF[cmd_name]] if cmd_name in _FILE_OF else _FILES:
            for declared in vars(import_module(f"knobeln_cli.commands.{file}")).values():
                if isinstance(declared, click.Command) and _FILE_OF.get(declared.name or "") == file:
                    self.add_command(declared)
        return super().get_command(ctx, cmd_name)


def _show_version(ctx: click.Context) -> None:
    from importlib.metadata import version

    terminal.show([f"knobeln {version('knobeln')}"])


@click.group(
    cls=_LazyGroup,
    params=[printing_option(["--version"], "Show the version.", _show_version), *COMMON_OPTIONS],
    invoke_without_command=True,
)
@click.pass_context
def knobeln(ctx: click.Context) -> None:
    """Yatzy with three jokers, and a log that a referee can trust.

    At a terminal, knobeln alone opens the menu.

    \b
    Examples:
      knobeln play Anna Bo
      knobeln verify --help
    """
    if ctx.invoked_subcommand:
        return
    if all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        ctx.exit(_run_click(["play"]))
    show_help(ctx)


def _run_click(arguments: Sequence[str] | None) -> int:
    width = terminal.width()
    return knobeln.main(arguments, prog_name="knobeln", standalone_mode=False, terminal_width=width) or 0


def run(arguments: Sequence[str] | None = None) -> int:
    """Without arguments it takes the process's own. Only then does click expand `*.jsonl` on Windows."""
    terminal.match_locale()
    asked = _asked_language(sys.argv[1:] if arguments is None else arguments)
    language.choose(asked or language.from_locale())
    try:
        return _run_click(arguments)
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
