"""The docs say what the product does: their examples run, and their lists are whole."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

import knobeln_events
from knobeln_cli.main import knobeln as group

from .helpers import ROOT
from .refresh import picture, schema

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def text_of(name):
    return (ROOT / name).read_text("utf-8")


def blocks(page, language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.M | re.S))


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.stem)


@pytest.fixture
def replays():
    shutil.copytree(ROOT / "replays", "replays")


@pages_with("console")
def test_commands_print_what_is_shown(page, replays, solution, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for example in re.split(r"^\$ ", blocks(page, "console"), flags=re.M)[1:]:
        command, shown = example.split("\n", 1)
        printed = subprocess.run(f"{command} 2>&1", shell=True, stdout=subprocess.PIPE).stdout.decode()
        assert doctest.OutputChecker().check_output(shown, printed, LOOSELY), f"$ {command}\n{printed}"


@pages_with("pycon")
def test_python_gives_what_is_shown(page, replays):
    examples = doctest.DocTestParser().get_doctest(blocks(page, "pycon"), {}, page.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_readme_lists_the_page_and_its_links_lead_somewhere(page):
    assert page.name == "README.md" or f"({page.relative_to(ROOT).as_posix()})" in text_of("README.md")
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text_of(page)):
        headings = re.findall(r"^#+ (.*)", text_of(page.parent / (file or page.name)), re.M)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def commands(parent=group, path=()):
    for name in parent.list_commands(None):
        command = parent.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield " ".join([*path, name]), command


@pytest.mark.parametrize("name", dict(commands()))
def test_a_command_has_an_example_and_its_options_are_listed(knobeln, name):
    assert re.search(rf"Examples:\n.*knobeln {name}", knobeln(*name.split(), "-h").out)
    (usage,) = re.findall(rf"^knobeln {name}\b.*", blocks("docs/scripting.md", "text"), re.M)
    options = {option for param in dict(commands())[name].params for option in param.opts}
    assert set(re.findall(r"--[\w-]+", usage)) == {o for o in options if o.startswith("--")} - {
        "--lang",
        "--help",
    }


def test_every_public_name_is_documented():
    documented = re.findall(r"`(\w+)", text_of("docs/python.md"))
    assert set(knobeln_events.__all__) - set(documented) == set()


def test_the_schema_is_current():
    assert text_of(schema.SCHEMA) == schema.schema()


def test_the_picture_is_current():
    assert text_of(picture.PICTURE) == picture.picture()
