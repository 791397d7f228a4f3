"""The language that people read. Logs, JSON and moves are English in all of them."""

import gettext
import os
import re
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path

from knobeln_events import Box
from knobeln_events.errors import Sentence

LANGUAGES = ("en", "da", "de")
CATALOGUES = Path(__file__).parent / "locale"

_chosen: str | None = None


def choose(language: str | None) -> None:
    """With None, the locale variables decide."""
    global _chosen
    _chosen = language


def current() -> str:
    return _chosen or from_locale()


def _(template: str, /, **values: object) -> str:
    return say(Sentence(template, **values))


def say(sentence: Sentence) -> str:
    return sentence.say(translated)


def translated(text: str) -> str:
    """For a text that has no values, and may have braces."""
    return text and _catalogue(current()).gettext(text)


def title(box: Box) -> str:
    return say(box.sentence)


def decimal(value: float, *, signed: bool = False, digits: int = 1) -> str:
    text = f"{value:{'+' if signed else ''}z.{digits}f}"
    return text if current() == "en" else text.replace(".", ",")


def percent(share: float) -> str:
    return f"{share:.0%}"


def local_time(utc: str, form: str = "%Y-%m-%d %H:%M %Z") -> str:
    """A log's time by this machine's clock."""
    time = datetime.fromisoformat(utc)
    with suppress(OverflowError, OSError, ValueError):  # at the ends of the calendar
        time = time.astimezone()
    return time.strftime(form)


def from_locale() -> str:
    """The variables in gettext's own order."""
    setting = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    wishes = (re.split("[_.@-]", wish)[0].lower() for wish in setting.split(":"))
    return next((wish for wish in wishes if wish in LANGUAGES), "en")


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    with (CATALOGUES / f"{language}.mo").open("rb") as file:
        return gettext.GNUTranslations(file)
