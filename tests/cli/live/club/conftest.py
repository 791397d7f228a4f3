import shutil

import pytest

from .club import Club


@pytest.fixture
def nats_server():
    if not shutil.which("nats-server"):
        pytest.skip("nats-server is not on the PATH; Debian's package of that name has it")


@pytest.fixture
def club(nats_server, home):
    with Club("club") as running:
        yield running
