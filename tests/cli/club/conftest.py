import pytest

from .club import Club


@pytest.fixture
def club(nats_server, home):
    with Club("club") as running:
        yield running
