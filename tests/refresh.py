"""Make the generated files again: python -m tests.refresh

Tests fail while one of them is out of date. A new message needs translating in the .po files first.
"""

import ast
import json
from html import escape
from io import BytesIO
from tempfile import TemporaryDirectory

import click
import msgspec
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment
from jinja2.nodes import Call

from knobeln_cli.commands._help import description
from knobeln_cli.main import knobeln
from knobeln_cli.views.base.language import CATALOGUES, LANGUAGES
from knobeln_events import Event
from knobeln_events.format.line import EVENT_TYPES, Seal

from .helpers import ROOT, TWO, moves_of, sources
from .terminal import Terminal

SCHEMA = ROOT / "events" / "schema.json"
PICTURE = ROOT / "docs" / "screen.svg"
TRANSLATED = [language for language in LANGUAGES if language != "en"]


def schema():
    document = msgspec.json.schema(Event)
    seal = msgspec.json.schema(Seal)["$defs"]["Seal"]["properties"]
    del seal["signatures"]["default"]
    for kind in EVENT_TYPES.values():
        document["$defs"][kind.__name__]["properties"] |= seal
        document["$defs"][kind.__name__]["required"].append("hash")
    # To Python an absent field is None. In a log it is never null.
    for definition in document["$defs"].values():
        for name, field in definition.get("properties", {}).items():
            if "anyOf" in field:
                definition["properties"][name] = field["anyOf"][0]
    _for_any_engine(document)
    head = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "One line of a Knobeln log, in format 1 or 2",
    }
    return (
        json.dumps(head | {"anyOf": document["anyOf"], "$defs": document["$defs"]}, indent=2, sort_keys=True)
        + "\n"
    )


def _for_any_engine(part):
    """RE2 has no look-ahead and no \\u escape. A rule of its own refuses the line feed that "$" lets by."""
    for child in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        _for_any_engine(child)
    if isinstance(part, dict) and "(?!" in part.get("pattern", ""):
        part["pattern"] = part["pattern"].removesuffix(r"(?!\n)").encode().decode("unicode_escape")
        part["not"] = {"pattern": "\n"}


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
    yield from description(command)[0]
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


def picture():
    """The screen of a real game at a real pseudo-terminal."""
    moves = moves_of(TWO).splitlines()[:23]  # up to a third throw, where a joker is on offer
    with TemporaryDirectory() as home, Terminal(home, "play", "Anna", "Bo", "--seed", "jul") as terminal:
        terminal.wait_for_prompt()
        for move in moves:
            terminal.enter(move)
        rows = [
            [terminal.screen.buffer[y][x] for x in range(80)] for y in range(terminal.screen.cursor.y + 1)
        ]
    height = 19 * len(rows) + 24
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 792 {height}" width="792" font-size="16"'
        ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
        f'<rect width="792" height="{height}" rx="8" fill="#171a1e"/>',
        *(_picture_row(y, row) for y, row in enumerate(rows)),
        "</svg>\n",
    ]
    return "\n".join(lines)


def _picture_row(y, row):
    """Each letter has its own place, so the columns line up in any font."""
    by_colour = {}
    for x, cell in enumerate(row):
        if cell.data.strip():
            colour = {"green": "#7ee2a8", "cyan": "#6fd6f0"}.get(
                cell.fg, "#ffffff" if cell.bold else "#c2c8cf"
            )
            by_colour.setdefault(colour, []).append((f"{12 + 9.6 * x:g}", escape(cell.data)))
    texts = ""
    for colour, cells in by_colour.items():
        places, letters = zip(*cells, strict=True)
        texts += f'<text y="{27 + 19 * y}" fill="{colour}" x="{" ".join(places)}">{"".join(letters)}</text>'
    return texts


def refresh():
    SCHEMA.write_text(schema(), encoding="utf-8")
    for language in TRANSLATED:
        old, new = catalogue(language), Catalog(locale=language, project="Knobeln", fuzzy=False)
        new.mime_headers, new.header_comment = old.mime_headers, old.header_comment
        for message in sorted(messages()):
            new.add(message, old[message].string if message in old else "")
        with (CATALOGUES / f"{language}.po").open("wb") as file:
            write_po(file, new, width=0)
        (CATALOGUES / f"{language}.mo").write_bytes(compiled(language))
    PICTURE.write_text(picture(), encoding="utf-8")


if __name__ == "__main__":
    refresh()
