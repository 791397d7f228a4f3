"""What a club's organiser and members read."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from knobeln_cli.views.base.language import _, local_time
from knobeln_cli.views.base.text import Text, grid
from knobeln_cli.views.game.card import score_line
from knobeln_events import GameStarted
from knobeln_events.format.signing import fingerprint

from .ending import resume_command
from .lobby import invitation

_SHORT_ID = 8


class ClubGame(Struct, frozen=True):
    """A game in the archive. If it has several versions, this describes the best supported."""

    id: str
    start: GameStarted
    round: int
    rounds: int
    finished: bool
    totals: tuple[int, ...]
    resigned: tuple[str, ...]
    versions: int


def club_invitation(invite: str) -> list[str]:
    return [invitation(invite)[0], _("Each guest runs: knobeln join INVITE NAME --club CARD")]


def archive_behind(log: Path) -> str:
    return _(
        "The club's archive may lack the latest lines of this game. To add them later, run: {command}",
        command=resume_command(log),
    )


def club_games(games: Sequence[ClubGame]) -> Sequence[Text | str]:
    if not games:
        return [_("The club has no games yet. Start one with: knobeln host NAME --club CARD")]
    head = [Text(word, "dim") for word in (_("game"), _("date"), _("state"), _("score"))]
    return [*grid([head, *map(_row, games)], "<<<<"), _("To follow one: knobeln watch GAME --club CARD")]


def club_game_json(game: ClubGame) -> dict[str, object]:
    names = game.start.names
    return {
        "id": game.id,
        "players": names,
        "finished": game.finished,
        "totals": dict(zip(names, game.totals, strict=True)),
        "started_at": game.start.started_at,
        "resigned": game.resigned,
        "fingerprints": {player.name: fingerprint(str(player.key)) for player in game.start.players},
        "versions": game.versions,
    }


def fetched(games: Sequence[ClubGame], written: Sequence[Path]) -> list[str]:
    summary = _(
        "Games in the archive: {games}. Files that are new or longer: {files}.",
        games=len(games),
        files=len(written),
    )
    return [*map(str, written), summary]


def disputed(game: ClubGame, folder: Path) -> str:
    return _(
        "The game {id} has {count} signed versions. Compare them with: {command}",
        id=game.id[:_SHORT_ID],
        count=game.versions,
        command=f"knobeln verify {shlex.quote(str(folder / game.id))}*.jsonl",
    )


def cards_written(cards: Sequence[Path]) -> list[str]:
    return [*map(str, cards), _("Give each member their own card, in private: it holds their password.")]


def where_to_serve(folder: Path, servers: Sequence[object], *, local_only: bool) -> list[str]:
    quoted = shlex.quote(str(folder))
    lines = [_("The cards dial {servers}.", servers=", ".join(map(str, servers)))]
    if local_only:
        opening = f"knobeln club move {quoted} --listen 0.0.0.0"
        lines.append(_("The server listens on this machine only. To open it: {command}", command=opening))
    serve = f"knobeln club serve {quoted}{' --server N' if len(servers) > 1 else ''}"
    return [*lines, _("Start the server with: {command}", command=serve)]


def _row(game: ClubGame) -> list[Text]:
    if game.versions > 1:
        state = Text(_("{count} versions", count=game.versions), "bad")
    elif game.finished:
        state = Text(_("finished"))
    else:
        state = Text(
            _("round {round} of {rounds}", round=min(game.round, game.rounds), rounds=game.rounds), "mark"
        )
    date = local_time(game.start.started_at, "%Y-%m-%d")
    score = score_line(game.start.names, game.totals, game.resigned)
    return [Text(game.id[:_SHORT_ID], "bold"), Text(date), state, Text(score)]
