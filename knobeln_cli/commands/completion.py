import click
from click.shell_completion import get_completion_class

from knobeln_cli.views.base import terminal

_ZSH_HEAD = "#compdef knobeln\n"
_ZSH_SET_UP = "(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i; }\n"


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
    script = completer(ctx.find_root().command, {}, "knobeln", "_KNOBELN_COMPLETE").source()
    terminal.show_bytes(f"{script.replace(_ZSH_HEAD, _ZSH_HEAD + _ZSH_SET_UP)}\n".encode())
