"""Club games through a real nats-server on loopback."""

import asyncio
import gc
import json
import os
import resource
import time
from collections import Counter
from contextlib import AsyncExitStack
from pathlib import Path
from unittest.mock import patch

from knobeln_cli.club.archive import GET_INFO, Archive, Versions
from tests.cli.club.club import Club, Table

from .live import live_game, write_script
from .measure import Row, knobeln, medians, ratio

TABLES = 200
CLUSTER_TABLES = 20
PATIENCE = 1800  # seconds


def rows(folder):
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 8192), most_files))
    gc.set_threshold(100_000)  # as Knobeln sets it
    script = write_script(folder)
    with Club(folder / "one-table") as club:
        sides = medians(9, lambda: live_game(folder, script, club), lambda: live_game(folder, script))
    yield ratio("a club game of four, to a direct one", *sides, 2)
    # From here on all players share this process. Real ones would not wait for each other's disks.
    with patch.object(os, "fsync", lambda file: None):
        with Club(folder / "many-tables") as club:
            yield many_tables(club)
            yield fetching(club)
            yield league_table(club)
        with Club(folder / "cluster", servers=3) as club:
            yield from leader_killed(club)


def many_tables(club):
    tables = [Table(club, 4, club.folder / f"table-{number}", last_round=0) for number in range(TABLES)]

    async def play():
        async with AsyncExitStack() as stack:
            for table in tables:
                await stack.enter_async_context(table.playing())
                await table.reach(1)
            began = time.perf_counter()
            await asyncio.gather(*(table.finish(PATIENCE) for table in tables))
            taken = time.perf_counter() - began
        megabytes, seconds = server_use(club)
        size = sum(file.stat().st_size for file in (club.folder / "archive").rglob("*.blk"))
        measured = f"{taken:.0f} s; the server took {seconds:.0f} s of CPU, {megabytes:.0f} MB of memory"
        measured += f" and {size / TABLES / 1000:.0f} kB of disk a game"
        equal = sum([await table.ended_alike(club) for table in tables])
        work = f"{TABLES} tables of four at once: those that end with equal logs"
        return Row(work, measured, equal, TABLES, at_least=True, unit="")

    return asyncio.run(play())


def fetching(club):
    fetch = knobeln("club", "fetch", "--out", club.folder / "fetched", "--club", club.card("Bo"))
    (first,), (again,) = medians(1, fetch), medians(3, fetch)
    return ratio("`club fetch` of those games with nothing new, to the first time", again, first, 0.25)


def league_table(club):
    from_club = knobeln("stats", "--club", club.card("Bo"))
    from_club()
    sides = medians(5, from_club, knobeln("stats", club.folder / "fetched"))
    return ratio("`stats --club` of them with nothing new, to `stats` on the fetched folder", *sides, 1.5)


def leader_killed(club):
    tables = [
        Table(club, 4, club.folder / f"table-{number}", last_round=9) for number in range(CLUSTER_TABLES)
    ]
    append, acknowledged = Archive.append, []

    async def noting(archive, id, message):
        await append(archive, id, message)
        acknowledged.append((id, message))

    async def play():
        async with AsyncExitStack() as stack:
            for table in tables:
                await stack.enter_async_context(table.playing())
            await asyncio.gather(*(table.reach(5) for table in tables))
            async with club.as_organiser() as organiser:
                leader = json.loads(await organiser.ask(GET_INFO, b""))["cluster"]["leader"]
            club.kill(int(leader.rpartition("-")[2]))
            before = len(acknowledged)
            await asyncio.gather(*(table.finish(PATIENCE) for table in tables))
            for table in tables:
                await table.until(lambda table=table: table.host._uploader.stored == len(table.lines))
        equal = sum([await table.ended_alike(club) for table in tables])
        # Seats supply again what is missing, so equal logs alone would not show that nothing was lost.
        stored = await stored_messages(club, {id for id, _ in acknowledged})
        lost = (Counter(acknowledged) - stored).total()
        work = "three servers, the leader killed in mid-game: games that end with equal logs"
        return [
            Row(work, f"{len(tables)} tables of four", equal, len(tables), at_least=True, unit=""),
            Row(
                "acknowledged writes that are lost",
                f"{len(acknowledged)}, {before} before the kill",
                lost,
                0,
                unit="",
            ),
        ]

    with patch.object(Archive, "append", noting):
        return asyncio.run(play())


async def stored_messages(club, ids):
    stored = Counter()

    class Unchecked(Versions):
        def take(self, message):
            stored[self.id, message] += 1

    async with club.connected("Dan") as broker:
        for id in ids:
            await Archive(broker).read(Unchecked(id))
    return stored


def server_use(club):
    """Peak memory in MB and processor seconds, from Linux's /proc."""
    parent = club.serving[1].pid
    process = Path("/proc", Path(f"/proc/{parent}/task/{parent}/children").read_text().split()[0])
    peak = int((process / "status").read_text().partition("VmHWM:")[2].split()[0])
    ticks = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
    return peak * 1024 / 1e6, sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
