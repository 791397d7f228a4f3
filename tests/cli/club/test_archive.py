"""Reading the archive, and what a member cannot do to it."""

import asyncio
import json
import math
from contextlib import closing, nullcontext
from hashlib import sha256
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import msgspec
import pytest

from knobeln_cli.club import games
from knobeln_cli.club.archive import (
    GET_INFO,
    GET_MESSAGE,
    MOST_VERSIONS,
    STREAM,
    Archive,
    ArchiveDown,
    ArchiveFull,
    Batch,
    Uploader,
    Versions,
    batches,
    game_id,
)
from knobeln_cli.club.broker import ask_members
from knobeln_cli.club.games import find_game, follow
from knobeln_events import Box, Held, Hold, KnobelnError, Resign, Roll, Score, audit, new_game
from knobeln_events.errors import FaultyLog
from knobeln_events.game.rules import KNOBELN
from knobeln_events.log import encode
from tests.helpers import LIVE, TWO, live_players, played

from .club import store, wins

LINES = audit(LIVE).history.lines
ID = game_id(LINES[0])


START = new_game(live_players(["Anna", "Bo"]))
ROUND = [Roll(), Score(Box.CHANCE), Roll(), Score(Box.CHANCE)]


def following(club, id, patience=0):
    found = games.read_games(club.card("Bo"), lambda done, total: None).games
    return closing(follow(club.card("Bo"), find_game(found, id, club.card("Bo")), patience))


def test_fetch_writes_only_what_is_new_and_skips_junk(club, knobeln, monkeypatch):
    monkeypatch.setenv("KNOBELN_CLUB", str(club.card("Bo")))
    assert knobeln("club", "games", "--json").json == []
    held = next(at for at, line in enumerate(LINES) if isinstance(line.event, Held))
    unsigned = [*LINES[:held], msgspec.structs.replace(LINES[held], signatures=None)]
    junk = [
        b"",
        b"\xff",
        b"[" * 9999,
        b'{"after":"","lines":[1]}',
        *batches(unsigned, 0),
        *batches(LINES, 50),
    ]
    store(club, LINES[:20], junk=junk)
    store(club, audit(TWO).history.lines)  # sound, but nobody has signed it
    store(club, LINES, id="0" * 32)
    store(club, LINES, id="no-id")
    file = Path("out", f"{ID}.jsonl")
    assert knobeln("club", "fetch", "--out", "out").out.splitlines()[:-1] == [str(file)]
    assert file.read_bytes() == encode(LINES[:20])
    assert [(game["id"], game["finished"]) for game in knobeln("club", "games", "--json").json] == [
        (ID, False)
    ]
    with monkeypatch.context() as patch:
        patch.delattr(Versions, "take")
        assert "new or longer: 0" in knobeln("club", "fetch", "--out", "out").out
    store(club, LINES, 20)
    assert "new or longer: 1" in knobeln("club", "fetch", "--out", "out").out
    (verdict,), (game,) = knobeln("verify", "out", "--json").json, knobeln("club", "games", "--json").json
    assert (verdict["finished"], verdict["totals"]) == (game["finished"], game["totals"])
    assert (game["finished"], game["players"]) == (True, list(LINES[0].event.names))
    assert f"{ID[:8]}  " in knobeln("club", "games").out
    file.write_text("my notes")
    knobeln("club", "fetch", "--out", "out")
    assert (file.read_text(), Path("out", f"{ID}-2.jsonl").read_bytes()) == ("my notes", encode(LINES))


def test_damage_that_keeps_a_files_size_is_noticed(club, knobeln, monkeypatch):
    def spoil(file, old, new):
        assert old in file.read_bytes()
        file.write_bytes(file.read_bytes().replace(old, new, 1))

    monkeypatch.setenv("KNOBELN_CLUB", str(club.card("Bo")))
    store(club, LINES)
    knobeln("club", "fetch", "--out", "out")
    spoil(Path("out", f"{ID}.jsonl"), b'"rolled"', b'"rollex"')
    assert f"{ID}.jsonl has changed" in knobeln("club", "fetch", "--out", "out").err
    assert Path("out", f"{ID}-2.jsonl").read_bytes() == encode(LINES)

    def cached():
        return games.read_games(club.card("Bo"), lambda done, total: None, logs=True).files[0]

    spoil(cached(), b'"rolled"', b'"rollex"')
    assert cached().read_bytes() == encode(LINES)
    listed = knobeln("club", "games", "--json").json
    spoil(cached().with_name(".club-index.json"), b'"versions":1', b'"versions":7')
    assert knobeln("club", "games", "--json").json == listed


def test_a_losers_uploads_erase_no_game(club, knobeln, monkeypatch):
    """Anna has resigned. She uploads, first, many longer versions in which she has not."""
    monkeypatch.setenv("KNOBELN_CLUB", str(club.card("Bo")))
    for name in "Anna", "Bo":
        club.link(name)
    start = club.game("Anna", "Bo")
    as_played = played(start, [*ROUND, Resign()]).lines
    for box in list(KNOBELN.boxes)[:11]:
        store(club, played(start, [*ROUND, Roll(), Hold(()), Hold(()), Score(box)]).lines)
    store(club, played(start, [Resign()]).lines[:-1])
    store(club, as_played)
    for _ in range(2):
        assert "has 13 signed versions" in knobeln("club", "fetch", "--out", "out").err
    assert len(list(Path("out").glob("*.jsonl"))) == MOST_VERSIONS
    assert Path("out", f"{game_id(as_played[0])}.jsonl").read_bytes() == encode(as_played)
    assert knobeln("verify", "out", "--json").json[0]["diverges"]["blamed"] == ["Anna"]
    assert "finished, 13 versions" in knobeln("club", "games").out
    watched = knobeln("watch", game_id(as_played[0]))
    assert (watched.code, watched.out.splitlines()[-1].startswith("Bo wins")) == (0, True)
    assert wins(knobeln, "--club", club.card("Bo")) == wins(knobeln, "out") == {"Bo": 1, "Anna": 0}


def test_a_spectator_waits_until_signatures_tell_which_version_is_played(club, knobeln):
    as_played, forged = played(START, [*ROUND, Resign()]).lines, played(START, [Resign()]).lines[:-1]
    id = game_id(forged[0])
    store(club, forged)
    with following(club, id, patience=math.inf) as updates:
        assert next(updates).history.lines == forged
        store(club, as_played[:3])
        undecided = next(updates)
        assert (undecided.history.lines, "Waiting for" in str(undecided.warnings[-1])) == (forged[:1], True)
        assert knobeln("club", "games", "--json", "--club", club.card("Bo")).json[0]["disputed"]
        with following(club, id) as impatient, pytest.raises(FaultyLog, match="from line 2 on"):
            list(impatient)
        store(club, as_played)
        assert [update.history.lines for update in updates] == [as_played]


def test_long_subjects_break_nothing_and_junk_is_read_once(club, knobeln, monkeypatch):
    async def flood():
        async with club.connected("Dan") as dan:
            for number in range(4400):
                dan.send(f"games.{dan.user}.{number:x>3900}", b"1")
            await dan._outbox.join()
            await dan._client._send_command(f"HPUB games.{dan.user}.{ID} 4 4\r\nNATS\r\n".encode())
            await Archive(dan).append(ID, b"1")

    monkeypatch.setenv("KNOBELN_CLUB", str(club.card("Bo")))
    monkeypatch.setattr(games, "MOST_HELD", 2**22)  # so that the game's two halves are checked apart
    store(club, LINES[:9])
    asyncio.run(flood())
    store(club, LINES[:50], 9)
    assert [game["id"] for game in knobeln("club", "games", "--json").json] == [ID]
    store(club, LINES[:90], 50)
    get, asked = Archive.get, []
    monkeypatch.setattr(Archive, "get", lambda archive, seqs: asked.extend(seqs) or get(archive, seqs))
    (file,) = games.read_games(club.card("Bo"), lambda done, total: None, logs=True).files
    assert (file.read_bytes(), sorted(asked)) == (encode(LINES[:90]), [1, 4404, 4404, 4405])


@pytest.mark.parametrize("moving", [True, False])
def test_a_write_waits_behind_a_burst_but_not_for_an_archive_that_stands_still(monkeypatch, moving):
    monkeypatch.setattr("knobeln_cli.club.archive._STALLED", 0.01)
    stored = count(step=moving)

    async def ask(subject, data, seconds):
        if subject != GET_INFO:  # a second here stands for 50
            await asyncio.wait_for(asyncio.sleep(0.2), seconds / 50)
        return json.dumps({"state": {"last_seq": int(next(stored))}})

    with nullcontext() if moving else pytest.raises(ArchiveDown):
        asyncio.run(Archive(SimpleNamespace(user="bo", ask=ask)).append(ID, b"1"))


def test_an_archive_that_replaced_another_is_read_from_its_start(club, knobeln):
    other = played(START, ROUND).lines
    store(club, LINES[:9])
    assert ID[:8] in knobeln("club", "games", "--club", club.card("Bo")).out
    club.kill()
    (club.folder / "archive").rename("old-archive")
    club.start()
    store(club, other)
    listed = knobeln("club", "games", "--json", "--club", club.card("Bo")).json
    assert [game["id"] for game in listed] == [game_id(other[0])]


def test_what_an_older_version_could_not_read_is_read_again(club, knobeln):
    store(club, LINES[:9])
    knobeln("club", "fetch", "--out", "out", "--club", club.card("Bo"))
    file = Path("out/.club-index.json")
    index = json.dumps(json.loads(file.read_text().split("\n")[1]) | {"entries": {}, "format": 2})
    file.write_text(f"{sha256(index.encode()).hexdigest()}\n{index}")
    assert "archive: 1." in knobeln("club", "fetch", "--out", "out", "--club", club.card("Bo")).out


def test_a_line_that_readers_would_skip_does_not_count_as_stored(club):
    store(club, LINES[:5], junk=batches(LINES, 5))
    misplaced = Batch(LINES[2].hash, [msgspec.Raw(line.encode()) for line in LINES[5:50]])
    store(club, [], id=ID, junk=[msgspec.json.encode(misplaced)])

    async def supply():
        async with club.connected("Bo") as broker:
            await Uploader(Archive(broker), lambda: LINES).finish()
        assert await club.archived(LINES[0]) == [encode(LINES)]

    asyncio.run(supply())


def test_following_a_game_across_a_restart_of_the_server(club):
    store(club, LINES[:9])
    store(club, [], id=ID[:8].ljust(32, "0"), junk=[b"junk"])
    with pytest.raises(KnobelnError, match=r"no game with the id .* --club "):
        following(club, "nonsense")
    with following(club, ID[:8]) as updates:
        assert next(updates).history.lines == LINES[:9]
        club.kill()
        club.start()
        store(club, LINES)
        assert list(updates)[-1].history.lines == LINES


def test_a_member_cannot_delete_purge_or_evict_a_game(club):
    store(club, LINES)
    verbs = ("DELETE", "PURGE", "MSG.DELETE", "UPDATE")
    targets = [*(f"$JS.API.STREAM.{verb}.{STREAM}" for verb in verbs), f"$JS.API.CONSUMER.CREATE.{STREAM}"]

    async def attempts():
        async with club.as_organiser() as organiser, club.connected("Dan") as dan:
            own, client = f"games.{dan.user}.{ID}", dan._client
            for target in targets:
                for body in (
                    b"",
                    b'{"seq":1}',
                    b'{"stream_name":"GAMES","config":{"deliver_subject":"table.x"}}',
                ):
                    await client.publish(target, body)
                # The server sends its reply to any subject, whatever the member may publish to.
                for asked, body in (own, b""), (GET_INFO, b""), (GET_MESSAGE, b'{"seq":1}'):
                    await client.publish(asked, body, reply=target)
                await client.publish(f"$JS.API.DIRECT.GET.{STREAM}", b'{"seq":1}', reply=target)
            for scope in "all", "sub":
                await client.request(own, b"", 30, headers={"Nats-Rollup": scope})
            info = json.loads(await organiser.ask(GET_INFO, b""))
            state = info["state"]
            assert (state["messages"], state["consumer_count"]) == (state["last_seq"], 0)
            small = info["config"] | {"max_bytes": 2**18}
            assert b"error" not in await organiser.ask(targets[3], json.dumps(small).encode())
            with pytest.raises(ArchiveFull, match="maximum bytes"):
                for _ in range(99):
                    await Archive(dan).append(ID, b"1" * 2**14)
        assert await club.archived(LINES[0]) == [encode(LINES)]

    asyncio.run(attempts())


def test_a_member_cannot_read_anothers_inbox_or_write_as_another(club):
    async def attempts():
        overheard = []

        async def note(message):
            overheard.append(message.subject)

        async with club.connected("Bo") as bo, club.connected("Dan") as dan:
            for subject in ">", "inbox.>", "inbox.*.>", f"inbox.{bo.user}.>", "$JS.>", "members.*", "table.>":
                await dan._client.subscribe(subject, cb=note)
            await dan._client.publish(f"games.{bo.user}.{ID}", b"junk")
            await dan._client.flush()
            assert await Archive(bo).last_seq() == 0
            await ask_members(bo)
            bo.send("table.last", b"")
            async with asyncio.timeout(30):
                while not overheard:
                    await asyncio.sleep(0.01)
        assert overheard == ["table.last"]

    asyncio.run(attempts())
