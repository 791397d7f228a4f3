"""The catalogues of translations, from the messages in the source."""

import ast
from io import BytesIO

import click
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment
from jinja2.nodes import Call

from knobeln_cli.commands.help import prose
from knobeln_cli.language import CATALOGUES, LANGUAGES
from knobeln_cli.main import knobeln
from tests.helpers import ROOT, sources

TRANSLATED = [language for language in LANGUAGES if language != "en"]


def messages():
    """Babel's own extractor would miss a call inside an f-string on Python 3.11."""
    nodes = [node for path in sources() for node in ast.walk(ast.parse(path.read_bytes()))]
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    markers = {"_", "N_", "Sentence", *_with_subclasses("KnobelnError", classes)}
    calls = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") in markers]
    found = {call.args[0].value for call in calls if call.args and isinstance(call.args[0], ast.Constant)}
    for path in (ROOT / "knobeln_cli").rglob("*.html"):
        template = Environment().parse(path.read_text("utf-8"))
        found |= {
            call.args[0].value for call in template.find_all(Call) if getattr(call.node, "name", "") == "_"
        }
    return found | set(_help_texts(knobeln))


def _help_texts(command):
    yield from prose(command.help)
    yield from (param.help for param in command.params if isinstance(param, click.Option) and param.help)
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from _help_texts(command.get_command(None, name))


def _with_subclasses(name, classes):
    children = [node.name for node in classes if name in map(ast.unparse, node.bases)]
    return [name, *(each for child in children for each in _with_subclasses(child, classes))]


def catalogue(language):
    with (CATALOGUES / f"{language}.po").open("rb") as file:
        return read_po(file)


def compiled(language):
    file = BytesIO()
    write_mo(file, catalogue(language))
    return file.getvalue()


def refresh():
    for language in TRANSLATED:
        old, new = catalogue(language), Catalog(locale=language, project="Knobeln", fuzzy=False)
        new.mime_headers, new.header_comment = old.mime_headers, old.header_comment
        for message in sorted(messages()):
            new.add(message, old[message].string if message in old else "")
        with (CATALOGUES / f"{language}.po").open("wb") as file:
            write_po(file, new, width=0)
        (CATALOGUES / f"{language}.mo").write_bytes(compiled(language))
