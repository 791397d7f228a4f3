from pathlib import Path

import click

from knobeln_cli.userdata.identity import key_path, own_key
from knobeln_cli.views.base import terminal
from knobeln_cli.views.base.language import _
from knobeln_events import KnobelnError
from knobeln_events.format.signing import Key, fingerprint

from ._club_card import typed_club_option
from ._options import json_option, language_option


@click.command("id")
@typed_club_option
@json_option
@language_option
def command(card: Path | None, as_json: bool) -> None:
    """Show the fingerprint that you sign live games with.

    Your key is made on first use. Playing at a club links it to your membership, and so does --club.

    \b
    Examples:
      knobeln id
      knobeln id --club Anna.card
    """
    key = own_key()
    member = _link(card, key) if card else None
    if as_json:
        found = {"fingerprint": fingerprint(key.public), "key": key.public}
        terminal.show_json(found | ({"member": member} if member else {}))
        return
    where = _("Others know you by this fingerprint. Keep its key to yourself: {file}", file=key_path())
    linked = [_("At the club, this key's games count for {member}.", member=member)] if member else []
    terminal.show([fingerprint(key.public), where, *linked])


def _link(card: Path, key: Key) -> str:
    from knobeln_cli.live.club.members import MOST_KEYS, club_members

    if member := club_members(card, key).get(key.public):
        return member
    raise KnobelnError(
        "A member can have {most} keys. Ask the organiser to remove an unused one from keys.json.",
        most=MOST_KEYS,
    )
