import click

from knobeln_cli.userdata.identity import key_path, own_key
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_events.format.signing import fingerprint

from ._options import json_option, language_option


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
