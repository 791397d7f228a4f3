"""Keys are linked to members, and games count for those."""

import asyncio
import shutil
from pathlib import Path

import msgspec

from knobeln_cli.club import server as registry
from knobeln_cli.club.archive import game_id
from knobeln_cli.club.members import MOST_KEYS, Request, ask_members, club_members, link_text
from knobeln_cli.club.organiser import ClubFolder
from knobeln_events import Resign, new_game
from tests.helpers import key_of, live_players, played

from .club import store, wins


def test_a_borrowed_name_is_seen_through(club, start, knobeln, monkeypatch):
    anna = start("Anna", "host", "--club", club.card("Anna"), moves=["roll", "score chance"])
    bo = start("Bo", "join", anna.stdout.readline().split()[-1], "Dan", "--club", club.card("Bo"))
    while (line := anna.stdout.readline()) != "The member Bo plays under the name Dan.\n":
        assert line
    print("resign", file=bo.stdin, flush=True)
    assert [player.wait(60) for player in (anna, bo)] == [0, 0]
    monkeypatch.setenv("KNOBELN_CLUB", str(club.card("Cleo")))
    (game,), watched = knobeln("club", "games", "--json").json, None
    assert (game["players"], game["members"]) == (["Anna", "Dan"], ["Anna", "Bo"])
    assert "Bo 0 (resigned)" in knobeln("club", "games").out
    watched = knobeln("watch", game["id"])
    assert ("Bo resigns" in watched.out, "Dan resigns" in watched.out) == (True, False)
    assert wins(knobeln, "--club", club.card("Cleo")) == {"Anna": 1, "Bo": 0}
    assert wins(knobeln, "Anna/games", "--club", club.card("Cleo")) == {"Anna": 1, "Bo": 0}


def test_only_games_of_different_members_count_from_any_of_their_machines(club, knobeln):
    for member, key in ("Anna", "Anna"), ("Anna", "Laptop"), ("Bo", "Bo"):
        club_members(club.card(member), key_of(key))
    ids = {}
    for loser, winner in ("Bo", "Anna"), ("Bo", "Laptop"), ("Laptop", "Anna"), ("Cleo", "Bo"):
        store(club, lines := played(new_game(live_players([loser, winner])), [Resign()]).lines)
        ids[loser] = game_id(lines[0])
    card = "--club", club.card("Dan")
    left_out, listed = knobeln("stats", *card).err, knobeln("club", "games", *card).out
    assert [loser for loser, id in ids.items() if id in left_out] == ["Laptop", "Cleo"]
    assert ("Anna (1) 0 (resigned), Anna (2) 0" in listed, "Cleo? 0 (resigned), Bo 0" in listed) == (
        True,
        True,
    )
    for loser, notice in ("Laptop", "Anna has two seats"), ("Cleo", "The key of Cleo is no member's"):
        watched = knobeln("watch", ids[loser], *card)
        assert notice in watched.out + watched.err
    knobeln("club", "remove", club.folder, "Bo")
    club.kill()
    club.start()
    assert wins(knobeln, *card) == {"Anna": 2, "Bo": 0}


def test_nobody_can_claim_anothers_key(club, knobeln):
    key = key_of("Anna")

    async def claim():
        async with club.connected("Anna") as anna, club.connected("Bo") as bo:
            for signer, text in (
                (key, link_text(anna.card.club, anna.user)),
                (key, link_text("another club", bo.user)),
                (key_of("Bo"), link_text(bo.card.club, bo.user)),
            ):
                await bo.ask(
                    f"members.{bo.user}", msgspec.json.encode(Request(key.public, signer.sign(text)))
                )
            await bo.ask(f"members.{bo.user}", msgspec.json.encode(Request(key.public)))
            proof = key_of("Bo").sign(link_text(anna.card.club, anna.user))
            as_anna = msgspec.json.encode(Request(key_of("Bo").public, proof))
            await bo._client.publish(f"members.{anna.user}", as_anna, reply=f"inbox.{anna.user}.x")
            assert (await ask_members(bo)).owners == {}
            await ask_members(anna, key)
            assert (await ask_members(bo, key)).owners == {key.public: "Anna"}  # even if he gets hold of it

    asyncio.run(claim())
    for number in range(MOST_KEYS):
        club_members(club.card("Bo"), key_of(str(number)))
    assert "remove an unused one" in knobeln("id", "--club", club.card("Bo")).err
    assert knobeln("id", "--json", "--club", club.card("Dan")).json["member"] == "Dan"
    assert "count for Dan" in knobeln("id", "--club", club.card("Cleo")).out


def test_the_list_is_sent_only_to_who_asked_and_only_so_often(club):
    async def ask():
        async with club.connected("Dan") as dan, club.connected("Bo") as bo:
            stray, answers, own = [], [], f"inbox.{dan.user}.x"
            async with dan.listening("table.x", stray.append), dan.listening(own, answers.append):
                await dan._client.publish(f"members.{dan.user}", b"\xff", reply=f"inbox.{dan.user}.y")
                for reply in ["table.x"] + [own] * 2000:
                    await dan._client.publish(f"members.{dan.user}", b"{}", reply=reply)
                await dan.flush()
                assert len((await ask_members(bo)).names) == 4
                await dan.flush()
                await asyncio.sleep(0.05)
            assert (stray, 0 < len(answers) < 1000) == ([], True)

    asyncio.run(ask())


def test_a_damaged_list_of_keys_is_named_and_kept(knobeln):
    knobeln("club", "init", "club", "Anna")
    Path("club/keys.json").write_text("{")
    assert (
        "keys.json is damaged" in knobeln("club", "serve", "club").err,
        Path("club/keys.json").read_text(),
    ) == (True, "{")


def test_a_server_that_was_down_learns_the_keys_from_the_others(club):
    """Any answer on the organiser's subject stands for another server of a cluster."""
    club_members(club.card("Bo"), key_of("Bo"))
    shutil.copytree(club.folder, "copy", ignore=shutil.ignore_patterns("keys.json", "archive"))

    async def start_beside():
        async with club.as_organiser() as organiser:
            await registry.keep_registry(ClubFolder(Path("copy")), organiser, ready=organiser.lost.set)

    asyncio.run(start_beside())
    assert ClubFolder(Path("copy")).keys() == {key_of("Bo").public: "Bo"}
