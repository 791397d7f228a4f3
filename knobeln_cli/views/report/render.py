"""Fill a template. Whatever it prints is escaped, so users' text stays text."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from knobeln_cli.views.base import language
from knobeln_cli.views.base.letters import escaped


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)


def unbroken(text: str) -> str:
    """With no-break spaces between dice, so that no line ends in the middle of a throw."""
    return re.sub(r"(?<=\b\d) (?=\d\b)", "\xa0", text)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"_": language._, "title": language.title, "language": language.current}
    environment.filters["unbroken"] = unbroken
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment


def _printable(value: object) -> object:
    """A file's name or a claim can hold anything, even bytes that are no letters."""
    return escaped(value) if isinstance(value, str) and not isinstance(value, Markup) else value
