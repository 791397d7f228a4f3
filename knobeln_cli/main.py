"""The group of commands. Errors become exit codes here."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from knobeln_events import KnobelnError
from knobeln_events.errors import FaultyLog, cause

from .commands._options import language_option
from .play.exits import Stopped
from .views.base import language
from .views.base.terminal import complain

COMMANDS = (
    *("play", "resume", "list", "rules", "host", "join", "id"),
    *("replay", "verify", "audit", "report", "stats", "advise", "review", "simulate", "completion"),
)


class LazyGroup(click.Group):
    """Imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"knobeln_cli.commands.{cmd_name}").command
        return command


@click.group(
    cls=LazyGroup, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="knobeln", message="knobeln %(version)s")
@language_option
@click.pass_context
def knobeln(ctx: click.Context) -> None:
    """Yatzy with three jokers, and a log that a referee can trust.

    \b
    Example:
      knobeln play Anna Bo
    """
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())


def run(arguments: Sequence[str]) -> int:
    language.choose(None)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        return knobeln.main(arguments, prog_name="knobeln", standalone_mode=False) or 0
    except click.Abort:
        return 130
    except click.ClickException as error:
        # Not click's own display, which would pass on escape sequences from the arguments.
        context = getattr(error, "ctx", None)
        complain(error.format_message(), f"Try: {context.command_path if context else 'knobeln'} --help")
        return 2
    except KnobelnError as error:
        complain(language.say(error.sentence))
        return 1 if isinstance(error, FaultyLog | Stopped) else 2
    except OSError as error:
        complain(f"{error.filename or 'knobeln'}: {cause(error)}")
        return 2
