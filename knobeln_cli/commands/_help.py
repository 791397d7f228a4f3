"""`--help` in the user's language. click describes the commands, and this lays them out."""

import inspect
from collections.abc import Iterator, Sequence

import click

from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _, translated
from knobeln_cli.views.base.text import Text, glossary, paragraphs
from knobeln_events.sentence import N_

Section = tuple[str, Sequence[str]]  # a heading, and the commands under it


class Sectioned(click.Group):
    """A group whose help lists its commands under headings."""

    sections: Sequence[Section] = ()


def with_help(command: click.Command) -> click.Command:
    """Give a command, and those under it, this `--help` in place of click's."""
    if command.add_help_option:
        command.add_help_option = False
        command.params.append(
            click.Option(
                ["-h", "--help"],
                is_flag=True,
                is_eager=True,
                expose_value=False,
                callback=_on_help,
                help="Show this help.",
            )
        )
        for child in command.commands.values() if isinstance(command, click.Group) else ():
            with_help(child)
    return command


def help_lines(ctx: click.Context) -> list[Text]:
    command, width = ctx.command, terminal.width()
    prose, examples = description(command)
    usage = " ".join([ctx.command_path, *command.collect_usage_pieces(ctx)])
    lines = [Text(_("Usage: {usage}", usage=usage), "bold")]
    for paragraph in prose:
        lines += [Text(), *paragraphs([translated(paragraph)], width)]
    for heading, entries in [*_commands(ctx), (_("Options:"), list(_options(ctx)))]:
        lines += [Text(), Text(heading, "bold"), *("  " + line for line in glossary(entries, width - 2))]
    if examples:
        lines += [Text(), Text(_("Examples:"), "bold"), *map(Text, examples)]
    return lines


def description(command: click.Command) -> tuple[list[str], list[str]]:
    """The paragraphs of a command's docstring, and the lines of its examples."""
    prose, _mark, examples = inspect.cleandoc(command.help or "").partition("\b")
    return [" ".join(part.split()) for part in prose.split("\n\n") if part.strip()], examples.splitlines()[2:]


def _on_help(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        terminal.show(help_lines(ctx))
        ctx.exit()


def _commands(ctx: click.Context) -> Iterator[tuple[str, list[tuple[Text, str]]]]:
    group = ctx.command
    if not isinstance(group, click.Group):
        return
    sections = (
        group.sections if isinstance(group, Sectioned) else [(N_("Commands:"), group.list_commands(ctx))]
    )
    column = max(map(len, group.list_commands(ctx)))
    for heading, names in sections:
        found = filter(None, (group.get_command(ctx, name) for name in names))
        yield (
            _(heading),
            [(Text(each.name, "mark").left(column), translated(description(each)[0][0])) for each in found],
        )


def _options(ctx: click.Context) -> Iterator[tuple[Text, str]]:
    for option in ctx.command.params:
        if isinstance(option, click.Option) and not option.hidden:
            value = "" if option.is_flag else " " + option.make_metavar(ctx)
            notes = [translated(option.help or "")]
            if isinstance(option.type, click.IntRange) and option.type.max is not None:
                notes.append(_("From {least} to {most}.", least=option.type.min, most=option.type.max))
            shown = ctx.show_default if option.show_default is None else option.show_default
            if shown and isinstance(option.default, str | int) and not option.is_flag:
                notes.append(_("By default {value}.", value=option.default))
            if option.required:
                notes.append(_("Required."))
            yield Text(", ".join(option.opts) + value, "mark"), " ".join(notes)
