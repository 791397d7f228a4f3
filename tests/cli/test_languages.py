from gettext import GNUTranslations
from pathlib import Path
from string import Formatter

import pytest

from knobeln_cli.language import CATALOGUES
from tests.helpers import FORGED, SETTINGS, TWO, moves_of
from tests.refresh import catalogues


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text)} - {None}


@pytest.mark.parametrize("language", catalogues.TRANSLATED)
def test_every_message_is_translated_with_its_placeholders(language):
    translations = {message.id: message.string for message in catalogues.catalogue(language) if message.id}
    assert translations.keys() == catalogues.messages()
    assert [
        text for text, other in translations.items() if not other or placeholders(other) != placeholders(text)
    ] == []


@pytest.mark.parametrize("language", catalogues.TRANSLATED)
def test_the_compiled_catalogue_is_current(language):
    with (CATALOGUES / f"{language}.mo").open("rb") as file:
        compiled = GNUTranslations(file)
    assert all(compiled.gettext(m.id) == m.string for m in catalogues.catalogue(language) if m.id)


@pytest.mark.parametrize(
    ("variables", "arguments", "word"),
    [
        ({}, ["rules"], "Ones"),
        ({"LANG": "da_DK.UTF-8"}, ["rules"], "Enere"),
        ({"LANG": "da_DK.UTF-8", "LC_ALL": "de_AT"}, ["rules"], "Einser"),
        ({"LANGUAGE": "fr:de", "LANG": "da_DK"}, ["rules"], "Einser"),
        ({"LANG": "fr_FR"}, ["rules"], "Ones"),
        ({"LANG": "de_DE"}, ["--lang", "da", "rules"], "Enere"),
        ({"LANG": "de_DE"}, ["rules", "--lang", "en"], "Ones"),
    ],
)
def test_how_the_language_is_chosen(knobeln, monkeypatch, variables, arguments, word):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert word in knobeln(*arguments).out


@pytest.mark.parametrize("language", catalogues.TRANSLATED)
def test_logs_and_json_are_the_same_in_every_language(knobeln, solution, language):
    knobeln("play", *SETTINGS[TWO], "--log", "log", "--lang", language, moves=moves_of(TWO))
    assert Path("log").read_bytes() == TWO.read_bytes()
    for command in "verify", "replay", "audit", "review", "stats":
        arguments = command, FORGED / "second-joker.jsonl", "--json"
        assert knobeln(*arguments, "--lang", language).out == knobeln(*arguments).out


@pytest.mark.parametrize("language", catalogues.TRANSLATED)
def test_a_verdict_and_a_review(knobeln, solution, snapshot, language):
    Path("log").write_bytes((FORGED / "forged-points.jsonl").read_bytes())
    assert (
        "".join(knobeln(command, "log", "--lang", language).out for command in ("verify", "review"))
        == snapshot
    )
