"""Help, completion and complaints about a command line, in the user's language."""

import inspect
from collections.abc import Sequence
from typing import Any

import click
from click.shell_completion import get_completion_class

from knobeln_cli import terminal
from knobeln_cli.language import _, nearest, translated
from knobeln_cli.text import Text
from knobeln_events.errors import N_


class Command(click.Command):
    allow_extra_args = True  # so that `parse_args` can word the complaint

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            rest = super().parse_args(ctx, args)
        except click.UsageError as error:
            error.ctx = ctx  # the parser leaves it out of some
            raise
        if rest and not ctx.resilient_parsing and not isinstance(self, Group):
            ctx.fail(_("That is more than the command takes: {extra}", extra=" ".join(rest)))
        return rest

    def get_help_option(self, ctx: click.Context) -> click.Option:
        return _HELP

    def format_usage(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        usage = " ".join([ctx.command_path, *self.collect_usage_pieces(ctx)])
        formatter.write_text(_("Usage: {usage}", usage=usage))

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_paragraph()
        formatter.write_text("\n\n".join(map(translated, description(self)[0])))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [
            each for each in self.get_params(ctx) if isinstance(each, click.Option) and not each.hidden
        ]
        with formatter.section(_("Options:").rstrip(":")):
            formatter.write_dl([_help_record(option, ctx) for option in options])

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if examples := description(self)[1]:
            formatter.write("\n".join(["", _("Examples:"), *examples]))


class Group(Command, click.Group):
    sections: Sequence[tuple[str, Sequence[str]]] = ()  # each heading, and the commands under it

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Commands are declared as plain click ones, and get these hooks here."""
        if (plain := super().get_command(ctx, cmd_name)) is None:
            return None
        if isinstance(plain, click.Group):
            return Group(cmd_name, plain.commands, True, **_declared(plain))
        return Command(cmd_name, **_declared(plain))

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, known = args[0], self.list_commands(ctx)
        if name not in known and not ctx.resilient_parsing:
            if near := nearest(name, known):
                ctx.fail(_("There is no command {name}. Did you mean {word}?", name=name, word=near))
            ctx.fail(_("There is no command {name}.", name=name))
        return super().resolve_command(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        column = max(map(len, self.list_commands(ctx)))
        for heading, names in self.sections or [(N_("Commands:"), self.list_commands(ctx))]:
            found = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(_(heading).rstrip(":")):
                formatter.write_dl(
                    [(f"{each.name:{column}}", translated(description(each)[0][0])) for each in found]
                )
        super().format_options(ctx, formatter)


def help_lines(ctx: click.Context) -> list[Text]:
    return [
        Text(line, "bold" if line.endswith(":") and line[0] != " " else "")
        for line in ctx.get_help().splitlines()
    ]


def description(command: click.Command) -> tuple[list[str], list[str]]:
    """The paragraphs of a command's docstring, and the lines of its examples."""
    prose, _mark, examples = inspect.cleandoc(command.help or "").partition("\b")
    return [" ".join(part.split()) for part in prose.split("\n\n") if part.strip()], examples.splitlines()[2:]


def complaint(error: click.UsageError) -> str:
    """Built from the error's parts, since click's own wording differs between its versions."""
    match error:
        case click.NoSuchOption(option_name=name, possibilities=[near, *_others]):
            return _("There is no option {name}. Did you mean {word}?", name=name, word=near)
        case click.NoSuchOption(option_name=name):
            return _("There is no option {name}.", name=name)
        case click.MissingParameter(param=click.Parameter() as param):
            return _("{name} is missing.", name=_name(param))
        case click.BadParameter(param=click.Parameter() as param) if needs := _needs(param.type):
            return _("{name} must be {needs}.", name=_name(param), needs=needs)
        case click.BadOptionUsage(option_name=name, ctx=click.Context() as ctx):
            if any(
                name in param.opts and getattr(param, "is_flag", False)
                for param in ctx.command.get_params(ctx)
            ):
                return _("{name} takes no value.", name=name)
            return _("{name} needs a value.", name=name)
    return error.format_message()


def _declared(command: click.Command) -> dict[str, Any]:
    return {name: getattr(command, name) for name in ("context_settings", "callback", "params", "help")}


def _show_help(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        terminal.show(help_lines(ctx))
        ctx.exit()


_HELP = click.Option(
    ["-h", "--help"],
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_help,
    help=N_("Show this help."),
)


def _help_record(option: click.Option, ctx: click.Context) -> tuple[str, str]:
    notes, extra = [translated(option.help or "")], option.get_help_extra(ctx)
    if isinstance(option.type, click.IntRange) and option.type.max is not None:
        notes.append(_("From {least} to {most}.", least=option.type.min, most=option.type.max))
    if "default" in extra and not option.is_flag:
        notes.append(_("By default {value}.", value=extra["default"]))
    if option.required:
        notes.append(_("Required."))
    return ", ".join(option.opts) + ("" if option.is_flag else f" {option.make_metavar(ctx)}"), " ".join(
        notes
    )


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


_ZSH_HEAD = "#compdef knobeln\n"
_ZSH_SET_UP = "(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i; }\n"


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
    completer = get_completion_class(shell)
    assert completer is not None
    script = completer(ctx.find_root().command, {}, "knobeln", "_KNOBELN_COMPLETE").source()
    terminal.show_bytes(f"{script.replace(_ZSH_HEAD, _ZSH_HEAD + _ZSH_SET_UP)}\n".encode())
