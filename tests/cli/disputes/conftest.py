import pytest


@pytest.fixture
def support(knobeln):
    return lambda *arguments: [v.get("support") for v in knobeln("verify", *arguments, "--json").json]
