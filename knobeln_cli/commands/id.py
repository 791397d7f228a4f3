import click

from knobeln_cli.home.identity import key_path, own_key
from knobeln_cli.views import terminal
from knobeln_cli.views.language import _
from knobeln_events.signing import fingerprint

from .options import json_option, language_option


@click.command("id")
@json_option
@language_option
def command(as_json: bool) -> None:
    """Show the fingerprint that you sign live games with.

    Your key is made on first use.

    \b
    Example:
      knobeln id
    """
    key = own_key().public
    if as_json:
        terminal.show_json({"fingerprint": fingerprint(key), "key": key})
    else:
        where = _("Others know you by this fingerprint. Keep its key to yourself: {file}", file=key_path())
        terminal.show([fingerprint(key), where])
