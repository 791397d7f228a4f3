from pathlib import Path

import pytest


@pytest.fixture
def report(knobeln, solution):
    def page(*arguments):
        ran = knobeln("report", *arguments, "--out", "page.html")
        assert ran.code < 2, ran.err
        return Path("page.html").read_text("utf-8")

    return page
