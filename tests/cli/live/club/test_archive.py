"""Reading the archive, and what a member cannot do to it."""

import asyncio
import json
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from knobeln_cli.live.club.archive.follow import follow
from knobeln_cli.live.club.archive.stream import GET_INFO, GET_MESSAGE, STREAM, Archive, ArchiveFull
from knobeln_cli.live.club.archive.uploader import Uploader
from knobeln_cli.live.club.archive.versions import MOST_VERSIONS, Batch, Versions, batches, game_id
from knobeln_events import Box, Held, Hold, KnobelnError, Roll, Score, audit, new_game
from knobeln_events.errors import FaultyLog
from knobeln_events.game.dice import holds
from knobeln_events.storage.log import encode
from tests.helpers import LIVE, TWO, live_players, played

LINES = audit(LIVE).history.lines
ID = game_id(LINES[0])


def store(club, lines, start=0, *, id=None, junk=()):
    async def append():
        async with club.connected("Dan") as broker:
            for message in *junk, *batches(lines, start):
                await broker.ask(f"games.{broker.user}.{id or game_id(lines[0])}", message)

    asyncio.run(append())


def two_versions():
    start = new_game(live_players(["Anna", "Bo"]))
    as_played = played(start, [Roll(), Score(Box.CHANCE), Roll(), Score(Box.CHANCE)])
    return as_played.lines, played(start, [Roll(), Hold(()), Hold(()), Score(Box.ONES)]).lines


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
        patch.delattr(Archive, "read")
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


def test_two_signed_versions_are_both_kept_and_reported(club, knobeln):
    as_played, other = two_versions()
    store(club, other)
    store(club, as_played)
    for _ in range(2):
        assert (
            "has 2 signed versions" in knobeln("club", "fetch", "--out", "out", "--club", club.card("Bo")).err
        )
    assert {path.read_bytes() for path in Path("out").glob("*.jsonl")} == {encode(as_played), encode(other)}
    assert knobeln("verify", "out", "--json").json[0]["diverges"]["blamed"] == ["Anna"]
    assert "2 versions" in knobeln("club", "games", "--club", club.card("Bo")).out
    with closing(follow(club.card("Bo"), game_id(other[0]))) as following:
        assert next(following) == as_played[:2]
        with pytest.raises(FaultyLog, match="from line 3 on"):
            next(following)


def test_one_player_cannot_crowd_out_the_game_as_played():
    as_played, _ = two_versions()
    start, versions = as_played[0].event, Versions(game_id(as_played[0]))
    for dice in holds(as_played[1].event.dice)[:3]:
        for box in Box:
            versions.take(*batches(played(start, [Roll(), Hold(dice), Hold(()), Score(box)]).lines, 0))
    versions.take(*batches(as_played, 0))
    assert (len(versions), len(versions.histories())) == (40, MOST_VERSIONS)
    assert versions.histories()[0].lines == as_played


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
    with pytest.raises(KnobelnError, match="no game with the id"):
        next(follow(club.card("Bo"), "nonsense"))
    with closing(follow(club.card("Bo"), ID[:8])) as following:
        assert next(following) == LINES[:9]
        club.kill()
        assert next(following) == []
        club.start()
        store(club, LINES)
        assert [line for lines in following for line in lines] == LINES[9:]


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
            for subject in ">", "inbox.>", "inbox.*.>", f"inbox.{bo.user}.>", "$JS.>", "table.>":
                await dan._client.subscribe(subject, cb=note)
            await dan._client.publish(f"games.{bo.user}.{ID}", b"junk")
            await dan._client.flush()
            assert await Archive(bo).marks() == {}
            bo.send("table.last", b"")
            async with asyncio.timeout(30):
                while not overheard:
                    await asyncio.sleep(0.01)
        assert overheard == ["table.last"]

    asyncio.run(attempts())
