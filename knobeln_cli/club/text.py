"""A club's games and tables as its members see them, and what its organiser reads."""

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import chain
from pathlib import Path
from typing import Self

from msgspec import Struct

from knobeln_cli.language import _, local_time, say
from knobeln_cli.live.addresses import is_loopback
from knobeln_cli.live.messages import Offer
from knobeln_cli.text import Text, grid
from knobeln_cli.wording.story import score_line
from knobeln_events import Game, GameStarted, Player
from knobeln_events.errors import N_, Sentence
from knobeln_events.game.names import same_name
from knobeln_events.game.rules import KNOBELN
from knobeln_events.line import fingerprint
from knobeln_events.verify.copies import Weighing
from knobeln_events.verify.history import first_line

Owners = Mapping[str, str]  # the member that each key is linked to

ID_DIGITS = 32  # of a game's first hash
_SHORT_ID = 8


class Club(Struct, frozen=True):
    """What decides whether a game counts at a club, and for whom."""

    id: str
    owners: dict[str, str]
    earlier: frozenset[str] | None  # None until the organiser has upgraded

    def hosted(self, start: GameStarted) -> bool:
        if start.club:
            return start.club == self.id
        return self.earlier is None or first_line(start).hash[:ID_DIGITS] in self.earlier


class ClubGame(Struct, frozen=True):
    """A game in the archive. If it has several versions, this describes the best supported."""

    id: str
    start: GameStarted
    round: int
    finished: bool
    totals: tuple[int, ...]
    resigned: tuple[str, ...]
    versions: int
    disputed: bool  # nothing shows which version was played

    @classmethod
    def of(cls, id: str, game: Game, versions: int, *, disputed: bool) -> Self:
        resigned = tuple(game.names[seat] for seat in game.resigned)
        return cls(id, game.start, game.round, game.finished, game.totals, resigned, versions, disputed)


class OpenTable(Struct, frozen=True):
    players: tuple[str, ...]  # the host first
    offer: Offer
    invite: str


def table_line(table: OpenTable) -> str:
    return _(
        "{players}: {count} of {seats} seats taken. {rules}, jokers: {jokers}.",
        players=", ".join(table.players),
        count=len(table.players),
        seats=table.offer.seats,
        rules=say(table.offer.rule_set.sentence),
        jokers=table.offer.jokers,
    )


def table_json(table: OpenTable) -> dict[str, object]:
    offer, seated = table.offer, {"host": table.players[0], "players": table.players, "invite": table.invite}
    return {**seated, "seats": offer.seats, **offer.rule_set.as_json, "jokers": offer.jokers}


def no_table(card: Path) -> Sentence:
    return Sentence("No table is open. Open one with: {command}", command=command("host --open", card))


def club_tables(tables: Sequence[OpenTable], card: Path) -> list[str]:
    if not tables:
        return [say(no_table(card))]
    if len(tables) == 1:
        return [table_line(tables[0]), _("To take a seat: {command}", command=command("join", card))]
    lines = chain(*((table_line(each), "  " + command(f"join {each.invite}", card)) for each in tables))
    return [*lines, _("To choose at the terminal: {command}", command=command("join", card))]


def member_names(start: GameStarted, owners: Owners) -> dict[str, str]:
    """What to call each seat, by its typed name. Seats that would be called alike get their number."""
    names = [owners.get(str(player.key), player.name) for player in start.players]
    return {
        typed: name if names.count(name) == 1 else f"{name} ({number})"
        for number, (typed, name) in enumerate(zip(start.names, names, strict=True), 1)
    }


def about_seats(players: Sequence[Player], owners: Owners) -> list[Sentence]:
    """What the typed names do not show."""
    told, members = [], [owners.get(str(player.key)) for player in players]
    for seat, (player, member) in enumerate(zip(players, members, strict=True)):
        if member is None:
            notice = N_(
                "The key of {player} is no member's. "
                "Until it is, the game does not count in the club's table."
            )
        elif member in members[:seat]:
            notice = N_("{member} has two seats, so the game does not count in the club's table.")
        elif not same_name(player.name, [member]):
            notice = N_("The member {member} plays under the name {player}.")
        else:
            continue
        told.append(Sentence(notice, member=member, player=player.name))
    return told


def about_versions(ruling: Weighing) -> list[Sentence]:
    if len(ruling.versions) == 1:
        return []
    undecided = N_(
        "The archive has several versions from line {line} on. "
        "Waiting for signatures that tell which is played."
    )
    decided = N_(
        "The archive has several versions from line {line} on. This is the one that all players went on with."
    )
    return [Sentence(undecided if ruling.played is None else decided, line=ruling.agreed + 1)]


def club_games(games: Sequence[ClubGame], club: Club, card: Path) -> Sequence[Text | str]:
    if not games:
        tables = command("club tables", card)
        return [_("No game has started at the club yet. To see who is waiting: {command}", command=tables)]
    head = [Text(word, "dim") for word in (_("game"), _("date"), _("state"), _("score"))]
    lines: list[Text | str] = [*grid([head, *(_row(game, club) for game in games)], "<<<<")]
    if any(player.key not in club.owners for game in games for player in game.start.players):
        lines.append(_("? marks a typed name whose key is no member's."))
    return [*lines, _("To follow one: {command}", command=command("watch GAME", card))]


def club_game_json(game: ClubGame, club: Club) -> dict[str, object]:
    names, players = game.start.names, game.start.players
    return {
        "id": game.id,
        "players": names,
        "members": [club.owners.get(str(player.key)) for player in players],
        **game.start.rule_set.as_json,
        "finished": game.finished,
        "totals": dict(zip(names, game.totals, strict=True)),
        "started_at": game.start.started_at,
        "resigned": game.resigned,
        "fingerprints": {player.name: fingerprint(str(player.key)) for player in players},
        "versions": game.versions,
        "disputed": game.disputed,
        "hosted_here": club.hosted(game.start),
    }


def fetched(games: Sequence[ClubGame], written: Set[Path]) -> list[str]:
    summary = N_("Games in the archive: {games}. Files that are new or longer: {files}.")
    return [*sorted(map(str, written)), _(summary, games=len(games), files=len(written))]


def fetch_remarks(games: Sequence[ClubGame], changed: Set[Path], folder: Path) -> Iterator[str]:
    for file in sorted(changed):
        yield _(
            "{file} has changed since it was fetched. It stays, and the game is now beside it.", file=file
        )
    for game in games:
        if game.versions > 1:
            verify = f"knobeln verify {shlex.quote(str(folder / game.id))}*.jsonl"
            remark = N_("The game {id} has {count} signed versions. Compare them with: {command}")
            yield _(remark, id=game.id[:_SHORT_ID], count=game.versions, command=verify)


def cards_written(cards: Sequence[Path]) -> list[str]:
    return [*map(str, cards), _("Give each member their own card, in private: it holds their password.")]


def where_to_serve(folder: Path, listen: str, servers: Sequence[object]) -> Iterator[str]:
    quoted = shlex.quote(str(folder))
    yield _("The cards dial {servers}.", servers=", ".join(map(str, servers)))
    if is_loopback(listen):
        opening = f"knobeln club move {quoted} --listen 0.0.0.0"
        yield _("The server listens on this machine only. To open it: {command}", command=opening)
    serve = f"knobeln club serve {quoted}{' --server N' if len(servers) > 1 else ''}"
    yield _("Start the server with: {command}", command=serve)


def _row(game: ClubGame, club: Club) -> list[Text]:
    start, rules = game.start, game.start.rule_set
    if game.disputed:
        state = Text(_("disputed"), "bad")
    elif game.finished:
        state = Text(_("finished"))
    else:
        round = min(game.round, rules.rounds)
        state = Text(_("round {round} of {rounds}", round=round, rounds=rules.rounds), "mark")
    if game.versions > 1:
        state += ", " + _("{count} versions", count=game.versions)
    if not club.hosted(start):
        state += ", " + _("not a club game")
    names = member_names(start, club.owners)
    for player in start.players:
        names[player.name] += "" if player.key in club.owners else "?"
    score = score_line(list(names.values()), game.totals, [names[name] for name in game.resigned])
    if rules != KNOBELN:
        score += f" ({say(rules.sentence)})"
    day = local_time(start.started_at, "%Y-%m-%d")
    return [Text(game.id[:_SHORT_ID], "bold"), Text(day), state, Text(score)]


def command(words: str, card: Path) -> str:
    """A command that works as printed."""
    is_set = Path(os.environ.get("KNOBELN_CLUB", "")) == card
    return f"knobeln {words}" if is_set else f"knobeln {words} --club {shlex.quote(str(card))}"
