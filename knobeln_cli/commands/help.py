"""Click's help, completion and complaints about a command line, in the user's language."""

import re
from collections.abc import Callable, Iterable, Sequence
from types import TracebackType

import click

from knobeln_cli import terminal
from knobeln_cli.language import LANGUAGES, _, translated
from knobeln_cli.text import Text
from knobeln_events.errors import N_

_ZSH_HEAD = "#compdef knobeln\n"
_ZSH_SET_UP = "(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i; }\n"


def printing_option(names: Sequence[str], help: str, show: Callable[[click.Context], None]) -> click.Option:
    """Click's own --help and --version print past `terminal`, and then exit 1 at a closed pipe."""

    def callback(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
        if wanted and not ctx.resilient_parsing:
            show(ctx)
            ctx.exit()

    return click.Option(names, is_flag=True, is_eager=True, expose_value=False, callback=callback, help=help)


def show_help(ctx: click.Context) -> None:
    terminal.show(
        Text(line, "bold" if re.fullmatch(r"\S.*:", line) else "") for line in ctx.get_help().split("\n")
    )


# `main` has chosen the language already, so --lang only checks and documents it.
COMMON_OPTIONS = (
    click.Option(
        ["--lang"],
        type=click.Choice(LANGUAGES, case_sensitive=False),
        expose_value=False,
        help="The language. By default the locale's, or else English.",
    ),
    printing_option(["-h", "--help"], "Show this help.", show_help),
)


class _Formatter(click.HelpFormatter):
    """Click lays the help out, and this translates each piece as it is written."""

    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, args, _("Usage:") + " ")

    def write_heading(self, heading: str) -> None:
        super().write_heading((_("Options:") if heading == "Options" else translated(heading)).rstrip(":"))

    def write_text(self, text: str) -> None:
        super().write_text("\n\n".join(map(translated, prose(text))))
        if examples := text.partition("\b")[2].splitlines()[2:]:
            self.write_paragraph()
            super().write_text("\n".join(["\b", _("Examples:"), *examples]))

    def write_dl(self, rows: Iterable[tuple[str, str]], col_max: int = 30, col_spacing: int = 2) -> None:
        super().write_dl([(term, _meaning(text)) for term, text in rows], col_max, col_spacing)


class _Context(click.Context):
    formatter_class = _Formatter

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> bool | None:
        if isinstance(error, click.UsageError):
            error.ctx = error.ctx or self  # the parser leaves it out of some
        return super().__exit__(kind, error, trace)


class Group(click.Group):
    """Gives each of its commands translated help, and the common options."""

    context_class = _Context
    sections: Sequence[tuple[str, Sequence[str]]] = ()  # each heading, and the commands under it

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (command := super().get_command(ctx, cmd_name)) and COMMON_OPTIONS[0] not in command.params:
            command.context_class = _Context
            command.params += COMMON_OPTIONS
        return command

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        column = max(map(len, self.list_commands(ctx)))
        for heading, names in self.sections or [(N_("Commands:"), self.list_commands(ctx))]:
            found = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(heading):
                formatter.write_dl([(f"{each.name:{column}}", prose(each.help or "")[0]) for each in found])
        click.Command.format_options(self, ctx, formatter)


def prose(docstring: str) -> list[str]:
    """The paragraphs before a command's examples, each on one line."""
    return [" ".join(part.split()) for part in docstring.partition("\b")[0].split("\n\n") if part.strip()]


def _meaning(text: str) -> str:
    """An option's help, and the notes in brackets that click adds to it."""
    own, bracket, notes = text.partition("  [")
    return (
        translated(own) + bracket + notes.replace("default", _("default")).replace("required", _("required"))
    )


def complaint(error: click.UsageError) -> str:
    """Click's complaints are in English only, so the usual ones are worded here."""
    match error:
        case click.NoSuchCommand(command_name=name, possibilities=near):
            return _("There is no command {name}.", name=name) + _suggestion(near)
        case click.NoSuchOption(option_name=name, possibilities=near):
            return _("There is no option {name}.", name=name) + _suggestion(near)
        case click.MissingParameter(param=click.Parameter() as param):
            return _("{name} is missing.", name=_name(param))
        case click.BadParameter(param=click.Parameter() as param) if needs := _needs(param.type):
            return _("{name} must be {needs}.", name=_name(param), needs=needs)
        case click.BadOptionUsage(option_name=name) if "not take" in error.message:
            return _("{name} takes no value.", name=name)
        case click.BadOptionUsage(option_name=name):
            return _("{name} needs a value.", name=name)
    if extra := re.fullmatch(r"Got unexpected extra arguments? \((.*)\)", error.message, re.DOTALL):
        return _("That is more than the command takes: {extra}", extra=extra[1])
    return error.format_message()


def _suggestion(near: Sequence[str] | None) -> str:
    return " " + _("Did you mean {word}?", word=near[0]) if near else ""


def _name(param: click.Parameter) -> str:
    return param.opts[-1] if isinstance(param, click.Option) else param.human_readable_name


def _needs(kind: object) -> str | None:
    match kind:
        case click.Choice(choices=choices):
            return _("one of {choices}", choices=", ".join(map(str, choices)))
        case click.IntRange(min=least, max=None):
            return _("a whole number of at least {least}", least=least)
        case click.IntRange(min=least, max=most):
            return _("a whole number from {least} to {most}", least=least, most=most)
        case click.FloatRange(min=least, max=most):
            return _("a number from {least} to {most}", least=least, most=most)
        case click.types.IntParamType():
            return _("a whole number")
        case click.Path(file_okay=False):
            return _("a folder")
        case click.Path(dir_okay=False):
            return _("a file")
    return None


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion_command(ctx: click.Context, shell: str) -> None:
    """Print a shell's completion script.

    It completes commands, levels and saved games. Put the line for your shell in its start-up file.

    \b
    Examples:
      eval "$(knobeln completion bash)"
      eval "$(knobeln completion zsh)"
      knobeln completion fish | source
    """
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer is not None
    script = completer(ctx.find_root().command, {}, "knobeln", "_KNOBELN_COMPLETE").source()
    terminal.show_bytes(f"{script.replace(_ZSH_HEAD, _ZSH_HEAD + _ZSH_SET_UP)}\n".encode())
