import asyncio


def test_a_connection_that_dies_with_frames_unsent_is_noticed(club):
    async def send_until_lost():
        async with club.connected("Bo") as broker, asyncio.timeout(20):
            club.kill()
            while not broker.lost.is_set():
                broker.send("table.x", b"frame")
                await asyncio.sleep(0)

    asyncio.run(send_until_lost())
