import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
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
    click.echo(completer(ctx.find_root().command, {}, "knobeln", "_KNOBELN_COMPLETE").source())
