"""Who is at a live table."""

from collections.abc import Sequence

from knobeln_cli.views.base.language import _, local_time
from knobeln_events import GameStarted, Player
from knobeln_events.format.signing import fingerprint


def invitation(invite: str, *, local_only: bool = False) -> list[str]:
    """Scripts take the invite from the end of the first line."""
    lines = [f"{_('Invite:')} {invite}", _("Each guest runs: knobeln join INVITE NAME")]
    if local_only:
        lines.append(_("It works on this machine only. For your local network, add --listen 0.0.0.0"))
    return lines


def lobby(players: Sequence[Player], seats: int, absent: Sequence[str], quit: Sequence[str]) -> list[str]:
    if not players:
        return []
    if absent:
        return [absence(absent, quit)]
    return [
        _("Seated, {count} of {seats}: {players}", count=len(players), seats=seats, players=_named(players))
    ]


def absence(absent: Sequence[str], quit: Sequence[str]) -> str:
    """Those who quit are among the absent."""
    told = [_("{player} has quit, and can resume.", player=name) for name in quit]
    if lost := [name for name in absent if name not in quit]:
        told.append(_("No connection. Waiting for {players} to reconnect.", players=", ".join(lost)))
    return " ".join(told)


def wrong_date(start: GameStarted) -> str:
    return _(
        "{host} has dated this game {time}, over a day off your clock. "
        "The date decides its place in a season. If it is wrong, quit now and ask for a new game.",
        host=start.names[0],
        time=local_time(start.started_at),
    )


def fingerprints(players: Sequence[Player]) -> str:
    return _("Fingerprints, to note down: {players}", players=_named(players))


def _named(players: Sequence[Player]) -> str:
    return ", ".join(f"{player.name} {fingerprint(player.key)}" for player in players if player.key)
