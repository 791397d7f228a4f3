"""click's complaints about a command line, in the user's language."""

import re
from collections.abc import Sequence

import click

from knobeln_cli.views.base.language import _, nearest
from knobeln_cli.views.base.text import Text

from ._help import help_lines


def complaint(error: click.ClickException) -> Sequence[Text | str]:
    ctx = error.ctx if isinstance(error, click.UsageError) else None
    if ctx and isinstance(error, click.exceptions.NoArgsIsHelpError):
        return help_lines(ctx)
    return [_reason(error), _("Try: {command}", command=f"{ctx.command_path if ctx else 'knobeln'} --help")]


def _reason(error: click.ClickException) -> str:
    """Built from the error's parts, since click's own wording differs between its versions."""
    match error:
        case click.NoSuchOption(option_name=name, possibilities=[near, *_others]):
            return _("There is no option {name}. Did you mean {word}?", name=name, word=near)
        case click.NoSuchOption(option_name=name):
            return _("There is no option {name}.", name=name)
        case click.MissingParameter(param=click.Parameter() as param):
            return _("{name} is missing.", name=_name(param))
        case click.BadParameter(param=click.Parameter() as param) if needs := _needs(param):
            return _("{name} must be {needs}.", name=_name(param), needs=needs)
        case click.BadOptionUsage(option_name=name) if "does not take" in error.message:
            return _("{name} takes no value.", name=name)
        case click.BadOptionUsage(option_name=name):
            return _("{name} needs a value.", name=name)
    if extra := re.fullmatch(r"Got unexpected extra arguments? \((.*)\)", error.message, re.DOTALL):
        return _("That is more than the command takes: {extra}", extra=extra[1])
    if (unknown := re.match(r"No such command ['\"](.*)['\"]", error.message)) and isinstance(
        error, click.UsageError
    ):
        return _unknown_command(unknown[1], error.ctx)
    return error.format_message()


def _unknown_command(name: str, ctx: click.Context | None) -> str:
    known = ctx.command.list_commands(ctx) if ctx and isinstance(ctx.command, click.Group) else []
    if near := nearest(name, known):
        return _("There is no command {name}. Did you mean {word}?", name=name, word=near)
    return _("There is no command {name}.", name=name)


def _name(param: click.Parameter) -> str:
    return param.opts[-1] if isinstance(param, click.Option) else param.human_readable_name


def _needs(param: click.Parameter) -> str | None:
    match param.type:
        case click.Choice(choices=choices):
            return _("one of {choices}", choices=", ".join(map(str, choices)))
        case click.IntRange(min=least, max=None):
            return _("a whole number of at least {least}", least=least)
        case click.IntRange(min=least, max=most):
            return _("a whole number from {least} to {most}", least=least, most=most)
        case click.types.IntParamType():
            return _("a whole number")
        case click.Path(file_okay=False):
            return _("a folder")
        case click.Path(dir_okay=False):
            return _("a file")
    return None
