import asyncio


def test_a_connection_that_dies_with_frames_unsent_is_noticed(club):
    async def send_until_lost():
        async with club.connected("Bo") as broker, asyncio.timeout(20):
            club.kill()
            while not broker.lost.is_set():
                broker.send("table.x", b"frame")
                await asyncio.sleep(0)

    asyncio.run(send_until_lost())


def test_no_message_deafens_a_listener(club):
    odd = [
        b"HPUB table.x 4 4\r\nNATS",
        b"HPUB table.x 9 9\r\nNATS/1.0 ",
        b"HPUB table.x 17 17\r\nNATS/1.0 \xff\xff\xff \r\n\r\n",
        *(b"PUB table.x a%cb 0\r\n" % byte for byte in b"\xff\x00\x0b\x0c\x1c\x85"),
        *(b"HPUB table.x a%cb 4 4\r\nNATS" % byte for byte in b"\x0b\x0c"),
        b"PUB table.x \x0b 0\r\n",
    ]

    async def listen():
        heard = []
        async with (
            club.connected("Bo") as bo,
            bo.listening("table.x", lambda message: heard.append(message.data)),
        ):
            await bo.flush()
            for message in odd:
                async with club.connected("Dan") as dan:
                    await dan._client._send_command(message + b"\r\n")
                    await dan.flush()
                bo.send("table.x", message)
                async with asyncio.timeout(20):
                    while message not in heard:
                        assert not bo.lost.is_set(), message
                        await asyncio.sleep(0.01)

    asyncio.run(listen())
