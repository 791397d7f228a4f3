"""Keys are linked to members, and games count for those."""

import asyncio
from pathlib import Path

import msgspec

from knobeln_cli.club.archive import game_id
from knobeln_cli.club.broker import IDS_IN_A_REPLY, MOST_KEYS, Request, ask_members, link_text, until_one_ends
from knobeln_cli.club.games import read_club
from knobeln_cli.club.organiser import ClubFolder
from knobeln_cli.club.server import Registry
from knobeln_events import Resign, Roll, Score, new_game
from knobeln_events.game.new_game import amended
from knobeln_events.game.rules import KNOBELN
from knobeln_events.line import fingerprint
from tests.cli.live.players import said
from tests.helpers import key_of, live_players, played

from .club import Club, store, wins


def linked(club):
    return sorted(read_club(club.card("Dan")).owners.values())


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
        club.link(member, key)
    ids = {}
    for loser, winner in ("Bo", "Anna"), ("Bo", "Laptop"), ("Laptop", "Anna"), ("Cleo", "Bo"):
        store(club, lines := played(club.game(loser, winner), [Resign()]).lines)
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
        club.link("Bo", str(number))
    assert "knobeln club unlink" in knobeln("id", "--club", club.card("Bo")).err
    assert knobeln("id", "--json", "--club", club.card("Dan")).json["member"] == "Dan"
    assert "linked to Dan" in knobeln("id", "--club", club.card("Cleo")).err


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
                assert await ask_members(dan)  # in the next second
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


def test_while_the_list_is_damaged_the_last_good_one_stays_in_use(club, knobeln):
    club.link("Anna")
    file = club.folder / "keys.json"
    file.write_text("{,}")
    said(club.serving[1], "keys.json is damaged")
    assert "could not store your key" in knobeln("host", "--club", club.card("Bo")).err
    club.kill()
    club.start()
    assert (linked(club), file.read_text()) == (["Anna"], "{,}")
    file.unlink()
    club.link("Bo")
    assert linked(club) == ["Anna", "Bo"]


def test_unlinking_holds_across_a_clusters_restart_and_a_key_can_be_linked_anew(club, knobeln):
    """The lists of a cluster's three folders talk through one server, which is quicker to start."""
    folders, key = list(map(ClubFolder, Club("cluster", servers=3).folders)), key_of("Bo").public

    async def serve_until(owners):
        async def agreed():
            while any(folder.keys().owners != owners for folder in folders):
                await asyncio.sleep(0.02)

        async with club.as_organiser() as broker, asyncio.timeout(30):
            await until_one_ends(agreed(), *(Registry(folder).keep(broker, list) for folder in folders))

    folders[0].change_keys(lambda keys: keys.linking(key, "Bo"))
    asyncio.run(serve_until({key: "Bo"}))
    assert "linked to Bo" in knobeln("club", "unlink", folders[1].path, fingerprint(key).upper()).out
    asyncio.run(serve_until({}))
    folders[2].change_keys(lambda keys: keys.linking(key, "Cleo"))
    asyncio.run(serve_until({key: "Cleo"}))


def test_unlinking_holds_at_once_while_the_server_runs(club, knobeln):
    for name in "Anna", "Bo":
        club.link(name)
    knobeln("club", "unlink", club.folder, fingerprint(key_of("Bo").public))
    assert linked(club) == ["Anna"]


def test_a_game_counts_only_where_it_was_hosted_and_then_without_its_last_lines(club, knobeln):
    for name in "Anna", "Bo":
        club.link(name)
    private = new_game(live_players(["Anna", "Bo"]))
    for start in private, amended(private, club="0" * 32):
        store(club, played(start, [Resign()]).lines)
    card = "--club", club.card("Dan")
    knobeln("club", "fetch", "--out", "out", *card)
    assert wins(knobeln, *card) == wins(knobeln, "out", *card) == {}
    assert knobeln("club", "games", *card).out.count("not a club game") == 2
    moves = [move for box in KNOBELN.boxes for move in [Roll(), Score(box)] * 2]
    whole = played(club.game("Anna", "Bo"), moves)
    store(club, whole.lines[:-1])  # one of them never signed the end
    assert wins(knobeln, *card) == {name: int(name in whole.game.winners) for name in ("Anna", "Bo")}


def test_a_long_list_of_earlier_games_comes_in_parts(club):
    ids = [f"{number:032x}" for number in range(3 * IDS_IN_A_REPLY)]
    club.kill()
    ClubFolder(club.folder).save_earlier_games(ids)
    club.start()
    assert read_club(club.card("Bo")).earlier == set(ids)
